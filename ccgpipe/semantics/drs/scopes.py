"""A DRS opened up for resolution: its boxes as mutable scopes, with what each can see."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from ccgpipe.semantics.drs.structure import (
    Box,
    Condition,
    Disjunction,
    Equality,
    Equivalence,
    Implication,
    Modal,
    Negation,
    Predicate,
    Presupposition,
    State,
    Term,
    Trigger,
    boxes_of,
    terms_of,
)

DENIED, QUANTIFIED, UNASSERTED = "denied", "quantified", "unasserted"
_QUANTIFYING = (Implication, Equivalence, Disjunction)
_new = tuple.__new__


class Scope:
    """A box that presuppositions may be added to. It sees the referents of `parent`, and of all that that sees."""

    __slots__ = ("conditions", "is_asserted", "owner", "parent", "presupposed", "referents", "stays")

    def __init__(self, box: Box, parent: "Scope | None", owner: Condition | None) -> None:
        self.parent, self.owner = parent, owner
        self.referents = list(box.referents)
        self.conditions: list[Any] = []  # conditions, or _Open ones
        self.presupposed = 0  # how many of the first conditions were accommodated here
        self.is_asserted = owner is None or type(owner) is Presupposition
        self.stays = False  # of a presupposition that must not project

    @property
    def barrier(self) -> str:
        """What keeps its referents from the outermost box: DENIED, QUANTIFIED, UNASSERTED or nothing."""
        barrier, scope = "", self
        while scope.parent:
            owner = type(scope.owner)
            if owner is Negation:
                return DENIED
            barrier = QUANTIFIED if owner in _QUANTIFYING else barrier or UNASSERTED * (owner is Modal)
            scope = scope.parent
        return barrier

    def chain(self) -> list["Scope"]:
        """This scope and those that it sees, innermost first."""
        scopes, scope = [self], self.parent
        while scope:
            scopes.append(scope)
            scope = scope.parent
        return scopes

    def walk(self) -> Iterator[Condition]:
        """Every condition that is now in it, however deep."""
        for item in self.conditions:
            yield item.condition if type(item) is _Open else item
            for scope in item.scopes if type(item) is _Open else ():
                yield from scope.walk()

    def terms(self) -> set[Term]:
        """The terms that its conditions mention, however deep."""
        terms: set[Term] = set()
        for item in self.conditions:
            if type(item) is _Open:
                terms.update(terms_of(item.condition), *[scope.terms() for scope in item.scopes])
            else:
                terms.update(item.arguments if type(item) is Predicate else item[:2])
        return terms

    def closed(self) -> Box:
        """The finished box. The scope lets go of those inside it, so that no cycle waits for the garbage collector."""
        conditions = [item.closed() if type(item) is _Open else item for item in self.conditions]
        self.conditions = []
        if len(self.referents) > 1:
            self.referents.sort(key=_position)
        return _new(Box, (tuple(self.referents), tuple(conditions)))


_position = attrgetter("anchor.tokens")


class _Open(NamedTuple):
    condition: Condition
    scopes: list[Scope]

    def closed(self) -> Condition:
        condition, scopes = self
        if type(condition) is Disjunction:
            return Disjunction(tuple([scope.closed() for scope in scopes]), condition.anchor)
        if len(scopes) == 2:
            return _new(type(condition), (scopes[0].closed(), scopes[1].closed(), condition.anchor))
        return _new(type(condition), (*condition[:-2], scopes[0].closed(), condition.anchor))


class Pending(NamedTuple):
    """A presupposition that is still to be placed. `end` is the last token of its words."""

    presupposition: Presupposition
    content: Scope
    end: int


class OpenDrs:
    """One sentence's scopes, and what anaphora and projection need to know of its referents."""

    def __init__(self, box: Box) -> None:
        self.home: dict[Term, Scope] = {}
        self.origin: dict[Term, Scope] = {}  # the presupposition of each anaphor
        self.pending: list[Pending] = []  # each after those inside it
        self.about: dict[Term, list[Predicate]] = {}  # by their first argument, where that is introduced
        self.roles: dict[Term, list[Predicate]] = {}  # by their second argument
        self.equalities: dict[Term, tuple[Term, Scope, Equality]] = {}  # both ways
        self.in_state: set[Term] = set()  # those whose noun holds only while a state lasts
        self._end = 0  # the last token of what has been opened
        self._depth = 0  # of presuppositions, outside which no end is needed
        self.top = self._opened(box, None, None)

    def _opened(self, box: Box, parent: Scope | None, owner: Condition | None) -> Scope:
        scope = Scope(box, parent, owner)
        conditions, about, home = scope.conditions, self.about, self.home
        level, roles, end = parent if type(owner) is State else scope, self.roles, self._end
        for referent in box.referents:
            home[referent] = scope
        for condition in box.conditions:
            if type(condition) is Predicate:
                conditions.append(condition)
                if arguments := condition.arguments:
                    first = arguments[0]
                    if home.get(first) is level:
                        if first in about:
                            about[first].append(condition)
                        else:
                            about[first] = [condition]
                            if level is not scope:
                                self.in_state.add(first)
                    if len(arguments) == 2:
                        roles.setdefault(arguments[1], []).append(condition)
                if self._depth and (tokens := condition.anchor.tokens) and tokens[-1] > end:
                    end = tokens[-1]
            elif type(condition) is Presupposition:
                self._end = condition.anchor.tokens[-1]
                self._depth += 1
                content = self._opened(condition.box, scope, condition)
                self._depth -= 1
                self.pending.append(_new(Pending, (condition, content, self._end)))
                if condition.referent:
                    self.origin[condition.referent] = content
                end = max(end, self._end)
            elif type(condition) is Equality:
                conditions.append(condition)
                self.equalities[condition.left] = condition.right, scope, condition
                self.equalities.setdefault(condition.right, (condition.left, scope, condition))
            else:
                self._end = end
                conditions.append(_new(_Open, (condition, self._inside(condition, scope))))
                end = self._end
        self._end = end
        return scope

    def _inside(self, condition: Condition, scope: Scope) -> list[Scope]:
        if type(condition) is Implication:
            antecedent = self._opened(condition.antecedent, scope, condition)
            return [antecedent, self._opened(condition.consequent, antecedent, condition)]
        if type(condition) is State:
            inner = self._opened(condition.box, scope, condition)
            inner.is_asserted = scope.is_asserted
            return [inner]
        return [self._opened(box, scope, condition) for box in boxes_of(condition)]

    def is_in_description(self, term: Term) -> bool:
        """Whether it is an indefinite inside a definite that is not yet placed, as in "the owner of a dog"."""
        scope = self.home.get(term) if term not in self.origin else None
        if scope is None or scope is self.top:
            return False
        while scope and type(scope.owner) is not Presupposition:
            scope = scope.parent
        return bool(scope and type(scope.owner) is Presupposition and scope.owner.trigger is Trigger.DEFINITE)
