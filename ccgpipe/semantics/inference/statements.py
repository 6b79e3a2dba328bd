"""Statements: the formulas that the prover is given, each with its source. And the means to build and change them."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from ccgpipe.semantics.drs.logic import indexed
from ccgpipe.semantics.drs.structure import (
    Box,
    Condition,
    Equivalence,
    Implication,
    Negation,
    Predicate,
    Referent,
    Sort,
    all_conditions,
    free_referents,
    map_boxes,
)
from ccgpipe.semantics.drs.symbols import IN_STATE, IN_WORLD

_INDICES = {IN_STATE + IN_WORLD: (Sort.STATE, Sort.WORLD), IN_STATE: (Sort.STATE,), IN_WORLD: (Sort.WORLD,)}


class Source(StrEnum):
    """Where a statement comes from."""

    PREMISE = "premise"
    HYPOTHESIS = "hypothesis"
    PRESUPPOSITION = "presupposition"
    KNOWLEDGE = "knowledge"  # the user's own sentences
    POSTULATE = "postulate"
    WORDNET = "wordnet"
    CONVENTION = "convention"


class Statement(NamedTuple):
    """A basic DRS, whose free referents are constants. A defeasible one is withdrawn if a text goes against it."""

    source: Source
    text: str
    box: Box
    is_defeasible: bool = False


def holding(*conditions: Condition) -> Box:
    """A box with no referents of its own."""
    return Box((), conditions)


def rule(given: Iterable[Condition], then: Iterable[Condition]) -> Box:
    """The rule that binds every free referent: universally if it is in `given`, and else existentially."""
    antecedent, consequent = holding(*given), holding(*then)
    universal = tuple(free_referents(antecedent))
    existential = tuple(referent for referent in free_referents(consequent) if referent not in universal)
    return holding(Implication(Box(universal, antecedent.conditions), Box(existential, consequent.conditions)))


def never(*conditions: Condition) -> Box:
    """The rule that nothing meets all these conditions."""
    return holding(Negation(Box(tuple(free_referents(holding(*conditions))), conditions)))


def exactly_when(predicate: Predicate, definition: Box) -> Box:
    """The rule that defines a predicate."""
    variables = Box(tuple(free_referents(holding(predicate))))
    return holding(Implication(variables, holding(Equivalence(holding(predicate), definition))))


def variables(count: int, sort: Sort = Sort.ENTITY) -> list[Referent]:
    return [Referent(sort) for _ in range(count)]


def predicates(box: Box) -> Iterator[Predicate]:
    """Every predicate, however deep."""
    return (condition for condition in all_conditions(box) if type(condition) is Predicate)


def rewritten(box: Box, change: Callable[[Predicate], Iterable[Condition]]) -> Box:
    """The box with other conditions in the place of each predicate, however deep."""
    conditions: list[Condition] = []
    for condition in box.conditions:
        if type(condition) is Predicate:
            conditions += change(condition)
        else:
            conditions.append(map_boxes(condition, lambda inner: rewritten(inner, change)))
    return Box(box.referents, tuple(conditions))


def suffix_of(name: str) -> str:
    """The ending that says that a predicate takes a state, a world or both."""
    return next((suffix for suffix in _INDICES if name.endswith(suffix)), "")


def plain(predicate: Predicate) -> Predicate:
    """The predicate without its state and its world."""
    suffix = suffix_of(predicate.name)
    if not suffix:
        return predicate
    return Predicate(predicate.name[: -len(suffix)], predicate.arguments[: -len(_INDICES[suffix])], predicate.anchor)


def lifted(box: Box, suffix: str) -> Box:
    """The same law for every state, every world, or both."""
    indices = tuple(map(Referent, _INDICES[suffix]))
    law = indexed(box, suffix, *indices)
    if not law.referents and len(law.conditions) == 1 and type(only := law.conditions[0]) is Implication:
        return holding(only._replace(antecedent=Box((*indices, *only[0].referents), only[0].conditions)))
    return holding(Implication(Box(indices), law))
