"""Which of a sentence's rows are given: one copy of each, and none that cannot stand alone."""

from collections.abc import Iterable

from ccgpipe.semantics.drs.structure import Negation
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.entities import Entities
from ccgpipe.semantics.triples.extents import Extents
from ccgpipe.semantics.triples.rows import Kind, Row
from ccgpipe.semantics.triples.standing import Standing, Standings

_DEEPEST = 3  # a clause under more words than this means little alone, and the row of an outer clause has its text


def select(
    rows: Iterable[Row], standings: Standings, arguments: Arguments, entities: Entities
) -> list[tuple[Row, Standing]]:
    """The rows with their standings, in the order of their verbs."""
    index = arguments.index
    # "No longer sells" presupposes a copy of its clause, which is no fact now.
    ended = {event.anchor.tokens[0] for event in index.events if standings.of(index.home[event]).has_ended}
    chosen: dict[tuple[object, ...], tuple[Row, Standing]] = {}
    for row in rows:
        standing = standings.of(row.place)
        if (
            standing.is_restriction
            or standing.depth > _DEEPEST
            or (row.verb in ended and not standing.has_ended)
            or _only_narrows(row, standing, arguments.extents)
            or _names_nothing(row, standing, entities)
        ):
            continue
        key = (row.subject and row.subject.span, row.predicate, row.object and row.object.span)
        if key not in chosen or _rank(standing) < _rank(chosen[key][1]):
            chosen[key] = row, standing
    # The copy that "worked again with Bob" presupposes has neither the "again" nor Bob.
    by_fullness = sorted((row for row, _ in chosen.values()), key=lambda row: (bool(row.object), len(row.predicate)))
    fullest = {(row.verb, row.subject and row.subject.span): row for row in by_fullness}
    kept = [
        (row, standing)
        for row, standing in chosen.values()
        if row.object or fullest[row.verb, row.subject and row.subject.span] is row
    ]
    return sorted(kept, key=lambda pair: pair[0].verb)


def _only_narrows(row: Row, standing: Standing, extents: Extents) -> bool:
    """Whether the row only describes a noun that may stand for nothing, as in "is not the town where Ann lives"."""
    place, subject = row.place, row.subject and row.subject.referent
    is_description = row.kind in (Kind.RELATIVE, Kind.REDUCED) and subject and "NAME" not in subject.anchor.keys
    while place:
        is_denial = standing.negated and type(place.condition) is Negation
        if is_denial or (is_description and standing.depth):
            is_inside = extents.is_in_noun_phrase(row.verb, place.condition.anchor.tokens[0])
            if is_inside or not is_description:
                return is_inside
        place = place.outer
    return False


def _names_nothing(row: Row, standing: Standing, entities: Entities) -> bool:
    """Whether the row is about a "this" or a "many" that stands for nothing known, or a "what" that is not asked."""
    for argument in (row.subject, row.object):
        if argument and argument.referent and argument.span.first == argument.span.last:
            keys = argument.referent.anchor.keys
            if "NOUNLESS" in keys and entities.of(argument.referent).is_pronoun:
                return True
            if "WP" in keys and (row.relation == "be" or "?" not in standing.context):
                return True
    return False


def _rank(standing: Standing) -> tuple[bool, int, bool]:
    """Which copy of a condition is read. "Knows that" repeats its clause as a fact, but "no longer" takes it back."""
    return not standing.has_ended, standing.depth, standing.negated
