"""The lambda term of each step of a derivation, for pictures."""

from typing import Any, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import CONJUNCTION
from ccgpipe.errors import FormulaTooLarge
from ccgpipe.result import Parse
from ccgpipe.semantics.compose.fold import Fold
from ccgpipe.semantics.compose.nodes import Node, Op
from ccgpipe.semantics.compose.rebracket import rebracket
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.discourse import Discourse, bounded
from ccgpipe.semantics.drs.formulas import Notation, to_text
from ccgpipe.semantics.drs.structure import (
    NAMED,
    NO_ANCHOR,
    Anchor,
    Box,
    Condition,
    Force,
    Modal,
    Predicate,
    Presupposition,
    Referent,
    Sort,
    State,
    Term,
    Trigger,
    merge,
)
from ccgpipe.semantics.lexicon.drafts import Meaning, abstract, boxed
from ccgpipe.semantics.lexicon.templates import Templates, load_templates
from ccgpipe.semantics.lexicon.types import E, Type, argument_types, is_verb_phrase, type_of
from ccgpipe.semantics.own_terms import own_step_terms

_MODAL_NAMES = {Force.SOME: "May", Force.ALL: "Must", Force.EXACTLY: "Opaque", Force.AT: "At"}


class _Variable(Referent):
    """A lambda's variable, which may be a function's."""

    __slots__ = ("letter",)

    def __init__(self, letter: str) -> None:
        super().__init__(Sort.EVENT if letter == "e" else Sort.ENTITY, NO_ANCHOR)
        self.letter = letter


class _Lambda(NamedTuple):
    variable: _Variable
    body: Any


class _Application(NamedTuple):
    function: _Variable
    arguments: tuple[Any, ...]
    anchor: Anchor = NO_ANCHOR


def step_terms(parse: Parse, templates: Templates | None = None) -> list[str]:
    """A term for each step in postorder. The last is the finished formula.

    It is empty for punctuation, a part of a fixed phrase, a constituent that was rebracketed, and one too large.
    """
    if parse.own_terms:
        return _own_terms(parse)
    templates = templates or load_templates()
    meanings: dict[Node, Meaning] = {}
    fold = Fold(rebracket(Tree(parse, 0, templates)), meanings)
    try:
        with bounded():
            fold.box()
        formula = to_text(Discourse(templates).add(parse).basic())
    except FormulaTooLarge:
        formula = ""  # the smaller constituents still have terms
    places = [place for place, word in enumerate(fold.tree.at) if word]
    by_span: dict[tuple[int, ...], list[Node]] = {}
    for node in meanings:
        if node.op is not Op.TRACE and (node.children or node.anchor.form):
            by_span.setdefault(tuple(place for place in places if node.start <= place < node.end), []).append(node)
    terms = []
    for step in parse.tree.postorder():
        nodes = by_span.get(tuple(place for place in places if step.start <= place < step.end), [])
        alike = [node for node in nodes if node.category.without_features is step.category.without_features]
        word = None if step.children else fold.tree.at[step.start]
        fold.builder.size = 0
        if alike:
            terms.append(_term(alike[0].category, meanings[alike[0]]))
        elif word and word.op is Op.WORD and word.category is step.category is CONJUNCTION:
            terms.append(_term(word.category, fold.meaning(word)))
        elif nodes and step.category.name == "N" and nodes[0].category.name == "NP":  # it was read as a noun phrase
            is_name = nodes[0].op is Op.WORD and "NAME" in nodes[0].anchor.keys
            terms.append(f"\\x.{NAMED}(x,{nodes[0].anchor.symbol})" if is_name else "")
        else:
            terms.append(_term(nodes[0].category, meanings[nodes[0]]) if nodes and not step.category.conj else "")
    return [*terms[:-1], formula]


def _own_terms(parse: Parse) -> list[str]:
    try:
        with bounded():
            return ["" if term is None else str(term) for term in own_step_terms(parse)]
    except FormulaTooLarge:
        return [""] * len(parse.steps)


def _term(category: Category, meaning: Meaning) -> str:
    try:
        with bounded():
            return _TermNotation().value(_reify(type_of(category), meaning, _letters(category)))
    except FormulaTooLarge:
        return ""


def _letters(category: Category) -> str:
    """The variables for a category's arguments, as the templates name them."""
    if category.is_atom:
        return {"N": "x", "NP": "RP", "S": "F", "PP": "K"}.get(category.name, "pq")
    argument = category.argument
    letter = {"N": "N", "NP": "Q", "S": "S"}.get(argument.name, "V" if is_verb_phrase(argument) else "G")
    return ("x" if is_verb_phrase(category) else letter) + _letters(category.result)


def _reify(type_: Type, meaning: Meaning, letters: str = "") -> Any:
    """The normal form of a meaning, found by applying it to fresh variables."""
    if not isinstance(type_, tuple):
        return meaning if type_ == E else boxed(meaning)
    variable = _Variable(letters[:1] or ("x" if type_[0] == E else "P"))
    return _Lambda(variable, _reify(type_[1], meaning(_reflect(type_[0], variable)), letters[1:]))


def _reflect(type_: Type, variable: _Variable) -> Meaning:
    """The meaning that a variable stands for."""
    types = argument_types(type_)
    if type_ == E:
        return variable
    return abstract(
        len(types), lambda taken: (_Application(variable, tuple(map(_shortened, map(_reify, types, taken)))),)
    )


def _shortened(term: Any) -> Any:
    """The term, eta-reduced: P for \\x.P(x)."""
    if type(term) is not _Lambda:
        return term
    body = _shortened(term.body)
    if body == Box():
        return "Any"
    only = body.conditions[0] if type(body) is Box and not body.referents and len(body.conditions) == 1 else None
    if type(only) is _Application and only.arguments:
        *rest, last = only.arguments
        is_last = last is term.variable or last == Box((), (_Application(term.variable, ()),))
        if is_last and not _mentions((only.function, *rest), term.variable):
            return Box((), (_Application(only.function, tuple(rest)),))
    return _Lambda(term.variable, body)


def _mentions(term: Any, variable: _Variable) -> bool:
    return any(_mentions(part, variable) for part in term) if isinstance(term, tuple) else term is variable


class _TermNotation(Notation):
    """Prints lambdas, and what resolution has yet to remove, by the names of the templates' primitives."""

    def value(self, value: Any) -> str:
        variables = []
        while type(value) is _Lambda:
            variables.append(self.term(value.variable))
            value = value.body
        text = self.formula(value) if type(value) is Box else self.term(value)
        return f"\\{' '.join(variables)}.{text}" if variables else text

    def term(self, term: Term) -> str:
        if isinstance(term, _Variable) and term not in self.names:
            self.names[term] = self.names.fresh(term.letter)
        return super().term(term)

    def formula(self, box: Box) -> str:
        given = [item for item in box.conditions if type(item) is Presupposition and item.referent]
        kept = tuple(item for item in box.conditions if not (type(item) is Presupposition and item.referent))
        inline = [_inline(item) for item in given if item.trigger is not Trigger.SUM]
        return super().formula(merge([*inline, Box(box.referents, kept)]))

    def condition(self, condition: Condition | _Application) -> str:
        if isinstance(condition, _Application):
            return self.atom(self.term(condition.function), [self.value(each) for each in condition.arguments])
        if isinstance(condition, Presupposition):
            return self.atom("Given", [self.formula(condition.box)])
        if isinstance(condition, State):
            return self.atom("Holds", [self.term(condition.referent), self.formula(condition.box)])
        if isinstance(condition, Modal):
            about = condition.base if condition.holder is None else self.term(condition.holder)
            name = "Implies" if condition.force is Force.ALL and condition.holder else _MODAL_NAMES[condition.force]
            return self.atom(name, [about, self.formula(condition.box)])
        return super().condition(condition)


def _inline(presupposition: Presupposition) -> Box:
    """A presupposed referent, introduced where it stands. An anaphor's antecedent is not yet known."""
    referent = presupposition.referent
    if presupposition.trigger in (Trigger.NAME, Trigger.GROUP) or referent is None:
        return presupposition.box
    name = "The" if presupposition.trigger is Trigger.DEFINITE else "Anaphor"
    return merge([Box((), (Predicate(name, (referent,)),)), presupposition.box])
