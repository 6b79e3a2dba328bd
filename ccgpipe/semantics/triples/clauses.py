"""A clause as a subject, a verb and further participants, and the row that each of those gives."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import Anchor, Referent
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.extents import Extents
from ccgpipe.semantics.triples.index import Place
from ccgpipe.semantics.triples.rows import Argument, Kind, Row

_FINITE = ("VBD", "VBZ", "VBP", "MD")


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
    subject: Argument | None
    relation: str
    words: str
    parts: list[Part]
    kind: Kind


def rows_of(clause: Clause, arguments: Arguments) -> Iterator[Row]:
    """A row for each part, or else one with no object."""
    referent, subject, relation, words, parts, kind = clause
    index, extents, verb = arguments.index, arguments.extents, referent.anchor.tokens[0]
    is_future = index.is_future(referent)
    texts = [_brief(part, extents) for part in parts] if len(parts) != 1 or not parts[0].has_row else [""]
    for number, (argument, place, marker, link, is_kept, has_row) in enumerate(parts):
        if has_row:
            own = f"{relation} {marker}" if argument.role == marker else relation
            omitted = [text for at, text in enumerate(texts) if at > number or (at < number and not parts[at].is_kept)]
            predicate = f"{words} {marker}".strip()
            yield Row(subject, own, predicate, argument, verb, place, kind, link, tuple(omitted), is_future)
        if is_kept:
            words = f"{words} {texts[number]}"
            if relation == "be":  # "was a judge in 1990" is no being in 1990
                relation = " ".join(filter(None, ("be", marker, extents.words[argument.head].lemma)))
    if subject and kind is not Kind.REDUCED and not any(part.has_row for part in parts):
        yield Row(subject, relation, words, None, verb, index.home[referent], kind, is_future=is_future)


def kind_of(group: Iterable[Anchor], subject: Argument | None, verb: int, extents: Extents) -> Kind:
    """Whether the verb is finite or a command, and whether it modifies its subject."""
    is_relative = subject is not None and extents.modifies(verb, subject.head)
    if subject is None or any(word.tag in _FINITE for word in group):
        return Kind.RELATIVE if is_relative else Kind.CLAUSE
    return Kind.REDUCED if is_relative else Kind.PARTICIPLE


def _brief(part: Part, extents: Extents) -> str:
    span, head, _, referent = part.argument
    return f"{part.marker} {extents.text(extents.shortened(span, head) if referent else span)}".strip()
