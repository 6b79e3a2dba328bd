"""A parse's logical form, and the lambda term of each of its steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.rules import Rule
from ccgpipe.errors import FormulaTooLarge
from ccgpipe.result import OK, Parse
from ccgpipe.semantics.composition import Composition
from ccgpipe.semantics.formulas import AND, ATOM, LAMBDA, TRUE, Formula, Variable, join, to_text
from ccgpipe.semantics.primitives import Meaning, abstract
from ccgpipe.semantics.resolution import first_order
from ccgpipe.semantics.templates import Templates, load_templates
from ccgpipe.semantics.types import E, Type, argument_types, is_verb_phrase, type_of

FRAGMENTS: Formula = (ATOM, "Fragments", ())  # the first conjunct, when the rest are the formulas of fragments


def logical_form(parse: Parse, templates: Templates | None = None, exhaustive: tuple[str, ...] = ()) -> Formula:
    """A closed first-order formula. Raises FormulaTooLarge. For `exhaustive`, see `first_order`."""
    with _bounded():
        composition = Composition(parse, templates or load_templates())
        pieces = composition.formulas()
        composition.meanings.clear()  # they refer back to it, and only the garbage collector would free such a cycle
        formulas = [first_order(piece, exhaustive) for piece in pieces]
        return join(AND, [FRAGMENTS, *formulas]) if len(formulas) > 1 or parse.status != OK else formulas[0]


def expression(parse: Parse) -> Any:
    from nltk.sem import Expression

    with _bounded():
        return Expression.fromstring(to_text(logical_form(parse)))


def step_terms(parse: Parse, templates: Templates | None = None) -> list[str]:
    """For each step in postorder. It is empty for punctuation, for a part of a fixed phrase, and when too large."""
    composition = Composition(parse, templates or load_templates())
    try:
        with _bounded():
            composition.formulas()
    except FormulaTooLarge:
        pass  # the smaller constituents still have terms
    terms = []
    for node in composition.tree.postorder():
        composition.builder.size = 0
        known = composition.meanings
        if node not in known and node.rule is not Rule.GLUE and node.children and node.children[-1] in known:
            composition.meaning(node)  # an N whose determiner went straight to its head
        try:
            with _bounded():
                category, meaning = known.get(node, (None, None))
                terms.append(to_text(_reify(type_of(category), meaning, _letters(category))) if category else "")
        except FormulaTooLarge:
            terms.append("")
    return terms


@contextmanager
def _bounded() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise FormulaTooLarge("its formula is nested too deeply") from None


def _letters(category: Category) -> str:
    """The variables for a category's arguments, as the templates name them."""
    if category.is_atom:
        return {"N": "x", "NP": "RP", "S": "F", "PP": "K"}.get(category.name, "pq")
    letter = {"N": "N", "NP": "Q", "S": "S"}.get(
        category.argument.name, "V" if is_verb_phrase(category.argument) else "G"
    )
    return ("x" if is_verb_phrase(category) else letter) + _letters(category.result)


def _reify(type_: Type, meaning: Meaning, letters: str = "") -> Any:
    """The normal form of a meaning, found by applying it to fresh variables."""
    if not isinstance(type_, tuple):
        return meaning
    variable = Variable(letters[:1] or ("x" if type_[0] == E else "P"))
    return LAMBDA, variable, _reify(type_[1], meaning(_reflect(type_[0], variable)), letters[1:])


def _reflect(type_: Type, variable: Variable) -> Meaning:
    """The meaning that a variable stands for."""
    types = argument_types(type_)
    if type_ == E:
        return variable
    return abstract(len(types), lambda taken: (ATOM, variable, tuple(map(_shortened, map(_reify, types, taken)))))


def _shortened(term: Any) -> Any:
    """Eta-reduced: P for \\x.P(x)."""
    if not isinstance(term, tuple) or term[0] != LAMBDA:
        return term
    body = _shortened(term[2])
    if body == TRUE:
        return "Any"
    is_last = body[0] == ATOM and body[2] and body[2][-1] in (term[1], (ATOM, term[1], ()))
    if is_last and not _mentions((body[1], body[2][:-1]), term[1]):
        return ATOM, body[1], body[2][:-1]
    return LAMBDA, term[1], body


def _mentions(term: Any, variable: Variable) -> bool:
    return any(_mentions(part, variable) for part in term) if isinstance(term, tuple) else term is variable
