"""The meanings that an NLTK lexicon gives its words, combined along a derivation as `nltk.ccg.chart` combines them."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Any

from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import CONJUNCTION
from ccgpipe.ccg.rules import COMBINATORS, SUBSTITUTION, Rule, Step
from ccgpipe.errors import InputError
from ccgpipe.result import OK, Parse
from ccgpipe.semantics.discourse import bounded
from ccgpipe.semantics.drs.formulas import read_formula
from ccgpipe.semantics.drs.structure import FRAGMENTS
from ccgpipe.text.forms import model_forms

_MOST_READINGS = 100
Expression = Any  # NLTK's, which is slow to import


def own_formulas(parse: Parse, only_first: bool = False) -> list[Expression]:
    """The sentence's formula for each choice among the entries that give a word the same category."""
    if parse.status != OK:
        return [read_formula(FRAGMENTS.name)]
    choices = islice(product(*_word_terms(parse)), 1 if only_first else _MOST_READINGS)
    with bounded():
        formulas = {str(formula): formula for formula in (_step_terms(parse, choice)[-1] for choice in choices)}
    for text in formulas:  # an ill-typed lexicon can make what NLTK prints and cannot read
        read_formula(text)
    return list(formulas.values())


def own_step_terms(parse: Parse) -> list[Expression | None]:
    """The term of each step in postorder. Punctuation has none."""
    with bounded():
        return _step_terms(parse, [terms[0] for terms in _word_terms(parse)])


def _word_terms(parse: Parse) -> list[Sequence[Expression | None]]:
    assert parse.own_terms
    terms = []
    for word, form, category in zip(parse.words, model_forms(parse.words), parse.categories, strict=True):
        spellings = (parse.own_terms.get((spelling, category)) for spelling in (word, form, word.lower(), form.lower()))
        listed = next(filter(None, spellings), None)
        if not listed and parse.status == OK and category not in parse.grammar.punctuation:
            raise InputError(f"the lexicon gives no {{semantics}} for {word!r:.60} as {category}")
        terms.append(listed or [None])
    return terms


def _step_terms(parse: Parse, words: Sequence[Expression | None]) -> list[Expression | None]:
    terms: dict[Derivation, Expression | None] = {}
    for node in parse.tree.postorder():
        children = [terms[child] for child in node.children]
        if node.rule is Rule.CONJ and children[0] is None:  # a comma in a list means what the next conjunction does
            later = (words[at] for at in range(node.start, len(words)) if parse.categories[at] is CONJUNCTION)
            children[0] = next(later, None)
            if children[0] is None and parse.status == OK:
                raise InputError("a comma joins conjuncts, and the lexicon gives it no {semantics}")
        terms[node] = _combined(node.step, children) if children else words[node.start]
    return list(terms.values())


def _combined(step: Step, children: list[Expression | None]) -> Expression | None:
    from nltk.ccg import logic as combinators

    rule = step.rule
    if rule in (Rule.LP, Rule.RP):
        return children[rule is Rule.LP]
    if rule is Rule.GLUE or any(child is None for child in children):
        return None
    if rule is Rule.TR:
        return combinators.compute_type_raised_semantics(children[0])
    if len(children) == 1:
        return children[0]
    primary = step.primary or rule is Rule.COORD
    function, argument = children[primary], children[1 - primary]
    if rule in SUBSTITUTION:
        return combinators.compute_substitution_semantics(_with_lambdas(function, 2), _with_lambdas(argument, 1))
    if rule not in (*COMBINATORS, Rule.CONJ, Rule.COORD):
        raise InputError(f"a lexicon's {{semantics}} gives no meaning to the rule {rule}")
    degree = step.degree if rule in COMBINATORS else 0
    if not degree:
        return combinators.compute_function_semantics(function, argument)
    for _ in range(degree - 1):
        function = read_formula(r"\F G x.F(G(x))")(function).simplify()
    return combinators.compute_composition_semantics(function, _with_lambdas(argument, 1))


def _with_lambdas(term: Expression, count: int) -> Expression:
    """The same function with its first arguments spelt out, as NLTK's combinators need: \\x.walk(x) for walk."""
    from nltk.sem.logic import LambdaExpression, VariableExpression, unique_variable

    if not count:
        return term
    if isinstance(term, LambdaExpression):
        return LambdaExpression(term.variable, _with_lambdas(term.term, count - 1))
    variable = unique_variable()
    return LambdaExpression(variable, _with_lambdas(term(VariableExpression(variable)), count - 1))
