"""A clause as a subject, a verb and further participants, and the row that each of those gives."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import Anchor, Referent
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.entities import Entities
from ccgpipe.semantics.triples.extents import Extents, Span
from ccgpipe.semantics.triples.index import Place
from ccgpipe.semantics.triples.rows import Argument, Kind, Row
from ccgpipe.semantics.triples.voice import FINITE

_LONGEST_PREDICATE = 11  # words, before its last preposition


class Part(NamedTuple):
    """A participant other than the subject."""

    argument: Argument
    place: Place | None
    marker: str = ""  # its preposition or conjunction
    link: int | None = None  # that word's token
    is_kept: bool = False  # it stands in the predicates of the parts after it
    has_row: bool = True


class Clause(NamedTuple):
    """An event or a state, with the words of its verb group."""

    referent: Referent
    subject: Argument
    relation: str
    words: str
    parts: list[Part]
    kind: Kind


def rows_of(clause: Clause, arguments: Arguments, entities: Entities) -> Iterator[Row]:
    """A row for each part, or else one with no object."""
    referent, subject, relation, words, parts, kind = clause
    index, extents, verb = arguments.index, arguments.extents, referent.anchor.tokens[0]
    is_future = index.is_future(referent)
    kept: tuple[Argument, ...] = ()
    hedge = "used to" * (kind is not Kind.REDUCED and words.startswith("used to "))
    present = entities.of(subject.referent) if subject.referent and len(parts) > 1 else None
    for number, part in enumerate(parts):
        argument, place, marker, link, is_kept, has_row = part
        if has_row and words.count(" ") < _LONGEST_PREDICATE:
            own = f"{relation} {marker}" if argument.role == marker else relation
            omitted = () if place is None or len(parts) == 1 else _omitted(parts, number, extents)
            predicate = f"{words} {marker}" if marker else words
            yield Row(subject, own, predicate, argument, verb, place, kind, link, omitted, is_future, kept, hedge)
        if is_kept and number + 1 < len(parts):
            text = entities.name_for(argument) or entities.spelled_out(
                _brief(argument, extents), present, argument.referent is None
            )
            text = text if argument.span.first else extents.uncapitalised(text, 0)
            words, kept = " ".join(filter(None, (words, marker, text))), (*kept, argument)
            if relation == "be":  # "was a judge in 1990" is no being in 1990
                relation = " ".join(filter(None, ("be", marker, extents.words[argument.head].lemma)))
    if not parts and kind is not Kind.REDUCED and not words.startswith("to "):
        yield Row(subject, relation, words, None, verb, index.home[referent], kind, is_future=is_future, hedge=hedge)


def kind_of(group: Iterable[Anchor], verb: int, extents: Extents) -> Kind:
    """Whether the verb is finite, and whether it modifies a noun."""
    is_relative = extents.is_in_noun_phrase(verb, -1)
    if any(word.tag in FINITE for word in group):
        return Kind.RELATIVE if is_relative else Kind.CLAUSE
    return Kind.REDUCED if is_relative else Kind.PARTICIPLE


def _omitted(parts: list[Part], number: int, extents: Extents) -> tuple[str, ...]:
    """The words of the parts that one part's row lacks."""
    others = (part for at, part in enumerate(parts) if at > number or (at < number and not part.is_kept))
    return tuple(f"{part.marker} {extents.text(_brief(part.argument, extents))}".strip() for part in others)


def _brief(argument: Argument, extents: Extents) -> Span:
    return (
        extents.shortened(argument.span, argument.head) if argument.referent and not argument.is_list else argument.span
    )
