"""Which of a sentence's rows are given: one copy of each, and none that is likely to be wrong or of no use alone."""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import Negation
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.confidence import Confidence
from ccgpipe.semantics.triples.entities import Entities
from ccgpipe.semantics.triples.extents import Extents
from ccgpipe.semantics.triples.rows import Kind, Row
from ccgpipe.semantics.triples.standing import Standing, Standings
from ccgpipe.semantics.triples.vagueness import Vagueness

_LEAST_CONFIDENCE, _EVEN = 0.78, 0.5
_MODIFYING = (Kind.RELATIVE, Kind.REDUCED)
_SPECIFIC, _PASSABLE = 0.8, -0.2  # log odds
_SHORT_SENTENCE = 12  # tokens; its few rows are all that it says, so it keeps any that is likelier right than wrong


class Choice(NamedTuple):
    """A row that is given."""

    row: Row
    standing: Standing
    confidence: float


def select(
    rows: Iterable[Row], standings: Standings, arguments: Arguments, entities: Entities, is_alone: bool
) -> list[Choice]:
    """The rows to give, in the order of their verbs. Whoever gave a sentence that `is_alone` has its context."""
    confidence, vagueness = Confidence(arguments, entities), Vagueness(arguments.extents, entities)
    is_short, choices = len(arguments.extents.tags) <= _SHORT_SENTENCE, []
    for row, standing in _distinct(rows, standings, arguments):
        if _is_circular(row, entities) or (not is_alone and vagueness.names_nothing(row, standing)):
            continue
        if (score := confidence.of(row, standing)) >= (_EVEN if is_short else _LEAST_CONFIDENCE):
            choices.append(Choice(row, standing, score))
    if not is_alone and not is_short:
        choices = _specific(choices, vagueness)
    return sorted(choices, key=lambda choice: choice.row.verb)


def _specific(choices: list[Choice], vagueness: Vagueness) -> list[Choice]:
    """Those that are specific enough, or else the best of a main clause, so that a text with no names has rows."""
    scored = [(vagueness.specificity(choice.row, choice.standing), choice) for choice in choices]
    if specific := [choice for score, choice in scored if score >= _SPECIFIC]:
        rows = [choice.row for choice in specific]
        return [choice for choice in specific if not vagueness.is_a_step(choice.row, rows)]
    main = [(score, choice) for score, choice in scored if choice.row.kind is Kind.CLAUSE and score >= _PASSABLE]
    return [max(main, key=itemgetter(0))[1]] if main else []


def _distinct(rows: Iterable[Row], standings: Standings, arguments: Arguments) -> list[tuple[Row, Standing]]:
    """One copy of each row that says something of its own, with its standing."""
    index, extents = arguments.index, arguments.extents
    # "No longer sells" presupposes a copy of its clause, which is no fact now.
    ended = {event.anchor.tokens[0] for event in index.events if standings.of(index.home[event]).has_ended}
    chosen: dict[tuple[object, ...], tuple[Row, Standing]] = {}
    for row in rows:
        standing = standings.of_row(row)
        if (
            not standing.has_rows
            or (row.verb in ended and not standing.has_ended)
            or (row.place and _only_narrows(row, standing, extents))
            or _generalises(row, extents)
            or _is_misread(row, extents)
            or (standing.negated and _holds_its_contrast(row))
            or (row.object and row.object.referent and extents.has_paired_list(row.object.span))
            or _has_unasked_wh(row, standing)
        ):
            continue
        key = (row.subject.span, row.predicate, row.object and row.object.span)
        if key not in chosen or _rank(standing) < _rank(chosen[key][1]):
            chosen[key] = row, standing
    alike: dict[tuple[int, bool], list[Row]] = {}
    for row, standing in chosen.values():
        alike.setdefault((row.verb, standing.negated), []).append(row)
    return [
        (row, standing)
        for row, standing in chosen.values()
        if not any(_covers(other, row) for other in alike[row.verb, standing.negated])
    ]


def _holds_its_contrast(row: Row) -> bool:
    """Whether the object has both sides of a "rather than", so that denying the row would deny both."""
    place = row.place
    if row.object is None or place is None or place.condition.anchor.keys.isdisjoint(("DENIES", "INSTEAD")):
        return False
    return row.object.span.first < place.condition.anchor.tokens[0] < row.object.span.last


def _has_unasked_wh(row: Row, standing: Standing) -> bool:
    """Whether an argument is a "what" that no question asks for."""
    for argument in row.arguments:
        if argument.referent and "WP" in argument.referent.anchor.keys:
            return row.relation == "be" or "?" not in standing.context
    return False


def _covers(row: Row, other: Row) -> bool:
    """Whether one row of a verb has all of another, as that of a whole list has the row of an item."""
    if row is other or not row.subject.span.covers(other.subject.span):
        return False
    if other.object is None:  # the copy that "worked again with Bob" presupposes has neither the "again" nor Bob
        return row.object is not None or len(row.predicate) > len(other.predicate)
    return row.object is not None and row.predicate == other.predicate and row.object.span.covers(other.object.span)


def _only_narrows(row: Row, standing: Standing, extents: Extents) -> bool:
    """Whether the row only describes a noun that may stand for nothing, as in "is not the town where Ann lives"."""
    place = row.place
    is_description = row.kind in _MODIFYING or row.kind is Kind.EXAMPLE
    while place:
        is_denial = standing.negated and type(place.condition) is Negation
        if is_denial or (is_description and standing.depth):
            is_inside = extents.is_in_noun_phrase(row.verb, place.condition.anchor.tokens[0])
            if is_inside or not is_description:
                return is_inside
        place = place.outer
    return False


def _is_circular(row: Row, entities: Entities) -> bool:
    """Whether a pronoun was taken for the row's own other argument."""
    subject, other = row.subject.referent, row.object and row.object.referent
    if subject is None or other is None or "REFLEXIVE" in other.anchor.keys or row.relation == "be":
        return False
    return "PRP" in (subject.anchor.tag, other.anchor.tag) and entities.of(subject).id == entities.of(other).id


def _is_misread(row: Row, extents: Extents) -> bool:
    """Whether an argument comes after a comma in a list that has no "and", and so describes the phrase before it."""
    for argument in (row.subject, row.object):
        listed = argument and argument.referent and extents.list_of(argument.head)
        if argument and listed and listed.link is None and argument.span.first >= listed.children[0].end:
            return True
    return False


def _generalises(row: Row, extents: Extents) -> bool:
    """Whether the row says of all of a kind what only picks some out, as in "cells that sense light"."""
    (first, last), referent = row.subject.span, row.subject.referent
    if row.kind not in _MODIFYING or referent is None or "NAME" in referent.anchor.keys:
        return False
    is_bare = all(tag not in ("DT", "CD", "PRP$", "POS", "PRP") for tag in extents.tags[first : row.subject.head + 1])
    return (
        is_bare
        and extents.modifies(row.verb, row.subject.head)
        and last < row.verb
        and "," not in extents.tags[last : row.verb]
    )


def _rank(standing: Standing) -> tuple[bool, int, bool]:
    """Which copy of a condition is read. "Knows that" repeats its clause as a fact, but "no longer" takes it back."""
    return not standing.has_ended, standing.depth, standing.negated
