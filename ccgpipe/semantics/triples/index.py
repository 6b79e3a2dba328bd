"""An index of one sentence's DRS: what is said of each referent, and in which box."""

from typing import NamedTuple

from ccgpipe.semantics.drs.structure import (
    NOW,
    Box,
    Condition,
    Equality,
    Implication,
    Modal,
    Negation,
    Predicate,
    Referent,
    Sort,
    State,
    Term,
    boxes_of,
)

CLAUSAL = (Sort.EVENT, Sort.STATE, Sort.PROPOSITION)
_EVENT = Sort.EVENT  # an enum's members are slow to look up
_ROLES = frozenset(["Agent", "Recipient", "Theme", "Attribute", "Content"])
# The universals that these words add only repeat their clause, to say that nothing else fits it.
_EXCLUSIVE = frozenset(["only", "most", "SUPERLATIVE"])


class Place(NamedTuple):
    """A box inside a condition. The outermost box has no place, and is None."""

    outer: "Place | None"
    condition: Condition
    is_first: bool


class Index:
    """The parts of a DRS that triples are made of. A state's box counts as the box around it.

    What an ellipsis has copied from an earlier sentence is left out, since it has no words in this one.
    """

    def __init__(self, drs: Box, sentence: int) -> None:
        self.sentence = sentence
        self.home: dict[Term, Place | None] = {}
        self.events: list[Referent] = []
        self.states: list[tuple[State, Place | None]] = []
        self.equalities: list[tuple[Equality, Place | None]] = []  # other than those of anaphors
        self.about: dict[Term, list[tuple[Predicate, Place | None]]] = {}  # by their first argument
        self.roles: dict[Term, dict[str, Term]] = {}  # each event's participants, by the grammar's own roles
        self.contents: dict[Term, Modal] = {}  # by their holder
        self.prevented: dict[tuple[int, ...], Box] = {}  # by the tokens of "prevent from"
        self.governors: dict[Term, Predicate] = {}  # what relates an event, a state or a proposition to another
        self._add(drs, None)

    def role(self, event: Term, name: str) -> Term | None:
        """The participant that has this role in the event."""
        return self.roles.get(event, {}).get(name)

    def is_future(self, event: Term) -> bool:
        """Whether the event or state has a time after now."""
        later = {said.arguments[-1] for said, _ in self.about.get(NOW, ()) if said.name == "Before"}
        return bool(later) and any(said.arguments[-1] in later for said, _ in self.about.get(event, ()))

    def place_of_noun(self, referent: Referent, around: Place | None) -> Place | None:
        """The box in which its noun is said of it, if a word such as "former" or "planned" makes one."""
        places = (place for said, place in self.about.get(referent, ()) if said.anchor is referent.anchor)
        return next(places, None) or around

    def _add(self, box: Box, place: Place | None) -> None:
        for referent in box.referents:
            self.home[referent] = place
            if referent.sort is _EVENT and referent.anchor.sentence == self.sentence:
                self.events.append(referent)
        for condition in box.conditions:
            if condition.anchor.sentence != self.sentence:
                continue
            if type(condition) is Predicate:
                if arguments := condition.arguments:
                    self.about.setdefault(arguments[0], []).append((condition, place))
                    if condition.name in _ROLES:
                        self.roles.setdefault(arguments[0], {}).setdefault(condition.name, arguments[-1])
                    if type(other := arguments[-1]) is Referent and other.sort in CLAUSAL and other is not arguments[0]:
                        self.governors[other] = condition
            elif type(condition) is Equality:
                if type(condition.left) is Referent and condition.anchor is not condition.left.anchor:
                    self.equalities.append((condition, place))
            elif type(condition) is State:
                self.states.append((condition, place))
                self._add(condition.box, place)
            elif type(condition) is not Implication or _EXCLUSIVE.isdisjoint(condition.anchor.keys):
                if type(condition) is Modal and condition.holder is not None:
                    self.contents.setdefault(condition.holder, condition)
                elif type(condition) is Negation and "BY_OBJECT" in condition.anchor.keys:
                    self.prevented[condition.anchor.tokens] = condition.box
                for number, inner in enumerate(boxes_of(condition)):
                    self._add(inner, Place(place, condition, number == 0))
