"""The nodes of a discourse representation structure, after Kamp and Reyle (1993).

A *basic* DRS has only predicates, equalities, negations, implications, equivalences and disjunctions, and is a
first-order formula in another notation. A resolved DRS may also have states and modal conditions. Presuppositions
last only from composition to resolution.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple


class Sort(StrEnum):
    """What a referent stands for. The value is the letter that begins its printed name."""

    ENTITY = "x"
    EVENT = "e"
    STATE = "s"
    TIME = "t"
    DEGREE = "d"
    PROPOSITION = "p"
    WORLD = "w"


class Anchor(NamedTuple):
    """The word or fixed phrase that a referent or condition comes from.

    A silent word, such as the determiner of a bare plural, has no form, and the tokens of the word that it serves.
    """

    sentence: int  # its place in the document, from 0
    tokens: tuple[int, ...]  # their places in the sentence
    form: str
    lemma: str
    tag: str
    keys: frozenset[str]  # all that a template may call it: its lemma, its tag, its classes and its marks
    symbol: str  # the name of its predicate
    number: Fraction | None = None
    base: str = ""  # the symbol of a measure's unit, a comparison's scale or a graded adjective
    parts: tuple[tuple[str, "Constant"], ...] = ()  # of a date, such as ("Year", 1867)


NO_ANCHOR = Anchor(-1, (), "", "", "", frozenset(), "")


class Referent:
    """A discourse referent. It equals only itself, so nothing is ever captured.

    Its anchor is its name, pronoun, head noun or verb. Composition settles that, and nothing changes it afterwards.
    """

    __slots__ = ("__weakref__", "anchor", "sort")

    def __init__(self, sort: Sort, anchor: Anchor = NO_ANCHOR) -> None:
        self.sort = sort
        self.anchor = anchor

    def __repr__(self) -> str:
        return f"<{self.sort.name.lower()} {self.anchor.form!r}>"


Constant = str | Fraction
Term = Referent | Constant
NOW, SPEAKER, HEARER = "now", "speaker", "hearer"
NAMED = "Named"


class Box(NamedTuple):
    """A DRS: there are these referents, and they meet these conditions."""

    referents: tuple[Referent, ...] = ()
    conditions: tuple["Condition", ...] = ()


class Predicate(NamedTuple):
    """An atomic condition. A capitalised name is the grammar's own, and any other is a word's."""

    name: str
    arguments: tuple[Term, ...]
    anchor: Anchor = NO_ANCHOR


class Equality(NamedTuple):
    """An identity. That of a resolved anaphor has the anaphor on its left, and shares its anchor."""

    left: Term
    right: Term
    anchor: Anchor = NO_ANCHOR


class Negation(NamedTuple):
    """A box that does not hold."""

    box: Box
    anchor: Anchor = NO_ANCHOR


class Implication(NamedTuple):
    """A conditional or a universal: however the antecedent is met, the consequent is met too."""

    antecedent: Box
    consequent: Box
    anchor: Anchor = NO_ANCHOR


class Equivalence(NamedTuple):
    """Two boxes that hold or fail together."""

    left: Box
    right: Box
    anchor: Anchor = NO_ANCHOR


class Disjunction(NamedTuple):
    """Boxes of which at least one holds."""

    boxes: tuple[Box, ...]
    anchor: Anchor = NO_ANCHOR


class State(NamedTuple):
    """What is true of the holder while a state lasts. The box has no referents of its own."""

    referent: Term
    holder: Term
    box: Box
    anchor: Anchor = NO_ANCHOR


class Force(StrEnum):
    """In which of a modal condition's worlds its box holds."""

    SOME = "some"
    ALL = "all"
    EXACTLY = "exactly"  # in those and no others, so that nothing follows for a weaker or a stronger box
    AT = "at"  # the holder is itself the one world


class Modal(NamedTuple):
    """A box that is not asserted, but holds in other worlds.

    `base` names the worlds. They are the `Content` of the holder, which is an attitude or a report, or have no holder.
    """

    force: Force
    base: str
    holder: Term | None
    box: Box
    anchor: Anchor = NO_ANCHOR


class Trigger(StrEnum):
    """The kinds of presupposition, which differ in what may be their antecedent."""

    NAME = "name"
    DEFINITE = "definite"
    PRONOUN = "pronoun"
    REFLEXIVE = "reflexive"
    CONTROLLED = "controlled"  # the unspoken subject in "permission to leave"
    GROUP = "group"  # conjuncts that act as one
    SUM = "sum"  # conjuncts that act singly: it says nothing, but "they" may refer to it
    FACT = "fact"


class Presupposition(NamedTuple):
    """A box that is taken for granted, and is to be bound or accommodated (van der Sandt 1992).

    `referent` is the one of the box's referents that seeks an antecedent. `about` is the noun that has a controller.
    """

    trigger: Trigger
    referent: Referent | None
    box: Box
    anchor: Anchor = NO_ANCHOR
    about: Term | None = None


Condition = Predicate | Equality | Negation | Implication | Equivalence | Disjunction | State | Modal | Presupposition
FRAGMENTS = Predicate("Fragments", ())  # marks a sentence with no spanning analysis


def merge(boxes: Iterable[Box]) -> Box:
    """One box with the referents and conditions of all."""
    referents: list[Referent] = []
    conditions: list[Condition] = []
    for box in boxes:
        referents += box.referents
        conditions += box.conditions
    return Box(tuple(referents), tuple(conditions))


def boxes_of(condition: Condition) -> tuple[Box, ...]:
    """The boxes directly inside a condition."""
    if isinstance(condition, (Predicate, Equality)):
        return ()
    if isinstance(condition, (Implication, Equivalence)):
        return condition[0], condition[1]
    return condition.boxes if isinstance(condition, Disjunction) else (condition.box,)


def map_boxes(condition: Condition, change: Callable[[Box], Box]) -> Condition:
    """The condition with each box directly inside it changed, in order."""
    if isinstance(condition, (Predicate, Equality)):
        return condition
    if isinstance(condition, (Implication, Equivalence)):
        return type(condition)(change(condition[0]), change(condition[1]), condition.anchor)
    if isinstance(condition, Disjunction):
        return Disjunction(tuple(map(change, condition.boxes)), condition.anchor)
    return condition._replace(box=change(condition.box))


def terms_of(condition: Condition) -> tuple[Term, ...]:
    """The terms that a condition mentions outside its boxes."""
    if isinstance(condition, Predicate):
        return condition.arguments
    if isinstance(condition, (Equality, State)):
        return condition[0], condition[1]
    return (condition.holder,) if isinstance(condition, Modal) and condition.holder is not None else ()


def map_terms(condition: Condition, change: Callable[[Term], Term]) -> Condition:
    """The condition with each term outside its boxes changed."""
    if type(condition) is Predicate:
        return Predicate(condition.name, tuple(map(change, condition.arguments)), condition.anchor)
    if type(condition) is Equality:
        return Equality(change(condition.left), change(condition.right), condition.anchor)
    if isinstance(condition, (State, Modal)) and condition.holder is not None:
        return condition._replace(holder=change(condition.holder))
    return condition


def substituted(box: Box, values: Mapping[Term, Term]) -> Box:
    """The box with these terms replaced, however deep. A referent that is replaced is no longer introduced."""
    conditions = (
        map_boxes(map_terms(item, lambda term: values.get(term, term)), lambda inner: substituted(inner, values))
        for item in box.conditions
    )
    return Box(tuple(referent for referent in box.referents if referent not in values), tuple(conditions))


def all_conditions(box: Box) -> Iterator[Condition]:
    """Every condition, however deep, each before those inside it."""
    waiting = list(reversed(box.conditions))
    while waiting:
        yield (condition := waiting.pop())
        for inner in reversed(boxes_of(condition)):
            waiting += reversed(inner.conditions)


def free_referents(box: Box) -> list[Referent]:
    """The referents that the box mentions, and that neither it nor a box inside it introduces."""
    bound, mentioned = set(box.referents), dict[Term, None]()
    for condition in all_conditions(box):
        mentioned.update(dict.fromkeys(terms_of(condition)))
        bound.update(referent for inner in boxes_of(condition) for referent in inner.referents)
    return [term for term in mentioned if isinstance(term, Referent) and term not in bound]
