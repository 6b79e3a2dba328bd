"""Drafts, which are boxes under construction, and meanings, which are curried Python functions that end in one.

A draft is a flat tuple of referents and conditions, so that merging two is a concatenation.
"""

from collections.abc import Callable
from typing import Any

from ccgpipe.semantics.drs.reference_time import reference_times
from ccgpipe.semantics.drs.structure import Anchor, Box, Disjunction, Equivalence, Implication, Negation, Referent

Draft = tuple[Any, ...]
Meaning = Any
Property = Callable[[Any], Draft]
_new = tuple.__new__


def boxed(draft: Draft) -> Box:
    referents: list[Referent] = []
    conditions: list[Any] = []
    for item in draft:
        (referents if item.__class__ is Referent else conditions).append(item)
    return _new(Box, (tuple(referents), tuple(conditions)))


def unboxed(box: Box) -> Draft:
    return box.referents + box.conditions


def anything(_: object) -> Draft:
    """The property that everything has."""
    return ()


def negation(draft: Draft, anchor: Anchor) -> Draft:
    return (Negation(boxed(draft + reference_times(draft)), anchor),)


def implication(antecedent: Draft, consequent: Draft, anchor: Anchor) -> Draft:
    return (Implication(boxed(antecedent), boxed(consequent), anchor),)


def equivalence(left: Draft, right: Draft, anchor: Anchor) -> Draft:
    return (Equivalence(boxed(left), boxed(right), anchor),)


def disjunction(left: Draft, right: Draft, anchor: Anchor) -> Draft:
    """A flat disjunction."""
    sides = (
        side[0].boxes if len(side) == 1 and type(side[0]) is Disjunction else (boxed(side),) for side in (left, right)
    )
    return (Disjunction(tuple(box for side in sides for box in side), anchor),)


def individual(entity: Any) -> Meaning:
    """The noun phrase that names an entity."""
    return lambda restriction: lambda scope: restriction(entity) + scope(entity)


def feed(meaning: Meaning, arguments: tuple[Meaning, ...]) -> Meaning:
    for argument in arguments:
        meaning = meaning(argument)
    return meaning


def abstract(count: int, body: Callable[[tuple[Meaning, ...]], Meaning], taken: tuple[Meaning, ...] = ()) -> Meaning:
    """The curried function of `count` arguments that hands them all to `body`."""
    return (lambda argument: abstract(count - 1, body, (*taken, argument))) if count else body(taken)
