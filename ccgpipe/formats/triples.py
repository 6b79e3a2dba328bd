"""Who did what to whom, as a table with tabs between its columns. Only the best parse of an n-best list is read."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ccgpipe.formats.shared.escaping import printable, sentence_id
from ccgpipe.formats.shared.meanings import MeaningReader
from ccgpipe.result import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.lexicon.templates import Templates
from ccgpipe.semantics.triples import Phrase, Triple, TripleReader

_COLUMNS = """sentence subject relation object negated context
    subject_role subject_start subject_end object_role object_start object_end verb_start predicate confidence
    subject_entity subject_id subject_head subject_type object_entity object_id object_head object_type
    document status subject_words object_words"""
HEADER = "\t".join(_COLUMNS.split()) + "\n"
_NO_PHRASE: Any = Phrase._make([""] * len(Phrase._fields))
_FORMULA_SIGNS = ("=", "+", "-", "@")
_NEEDS_ESCAPING = re.compile(r'"|\t *[=+@-]')


def document_entry(document: DocumentStream, templates: Templates | None = None) -> Iterator[str]:
    name = "" if document.id is None else str(document.id)
    for number, parse, triples in document_triples(document, templates):
        sentence, offsets = sentence_id(parse.id, number), parse.word_spans
        yield "".join(
            [_line(_cells(triple, sentence, offsets[triple.verb][0], name, parse.status)) for triple in triples]
        )


def _cells(triple: Triple, sentence: str, verb_start: int, document: str, status: str) -> list[str]:
    subject, other = triple.subject, triple.object or _NO_PHRASE
    return [
        sentence, subject.text, triple.relation, other.text,
        "yes" if triple.negated else "no", " / ".join(triple.context),
        subject.role, str(subject.start), str(subject.end), other.role, str(other.start), str(other.end),
        str(verb_start), triple.predicate, str(triple.confidence),
        subject.entity, str(subject.id or ""), subject.head_word, subject.type,
        other.entity, str(other.id or ""), other.head_word, other.type,
        document, status, subject.words, other.words,
    ]  # fmt: skip


def _line(cells: list[str]) -> str:
    line = "\t".join(cells)
    if "".join(cells).isprintable() and not _NEEDS_ESCAPING.search(f"\t{line}"):
        return f"{line}\n"
    table = io.StringIO()
    csv.writer(table, delimiter="\t", lineterminator="\n").writerow(map(_text, cells))
    return table.getvalue()


def document_triples(
    document: DocumentStream, templates: Templates | None
) -> Iterator[tuple[int, Parse, list[Triple]]]:
    """Each sentence's number, its parse and its triples. One whose meaning is too large has none."""
    opening = list(islice(document.parses, 2))
    meanings, reader = MeaningReader(templates), TripleReader(is_alone=len(opening) == 1)
    for number, parse in enumerate(chain(opening, document.parses), document.first):
        yield number, parse, meanings.best(parse, number, reader.read)


def as_json(triple: Triple) -> dict[str, Any]:
    """A triple's fields, with an object for each phrase."""
    phrases = {"subject": triple.subject, "object": triple.object}
    return triple._asdict() | {side: phrase and phrase._asdict() for side, phrase in phrases.items()}


def _text(words: str) -> str:
    """A cell's text, after an apostrophe if a spreadsheet would take it for a formula."""
    cell = printable(words)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
