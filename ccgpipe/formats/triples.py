"""Who did what to whom, as a table with tabs between its columns. Only the best parse of an n-best list is read."""

import csv
import io

from ccgpipe.formats.shared.escaping import printable, sentence_id
from ccgpipe.result import Parse
from ccgpipe.semantics.triples import Phrase

_COLUMNS = """sentence subject relation object negated context
    subject_role subject_start subject_end object_role object_start object_end verb_start"""
HEADER = "\t".join(_COLUMNS.split()) + "\n"


def entry(parse: Parse, number: int) -> str:
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    for triple in parse.triples:
        (subject, *about_subject), (other, *about_other) = _cells(triple.subject), _cells(triple.object)
        said = [subject, _text(triple.relation), other, "yes" if triple.negated else "no"]
        context, verb = _text(" ".join(triple.context)), parse.tokens[triple.verb].start
        writer.writerow([_text(sentence_id(parse.id, number)), *said, context, *about_subject, *about_other, verb])
    return table.getvalue()


def _cells(phrase: Phrase | None) -> list[str | int]:
    return [_text(phrase.text), _text(phrase.role), phrase.start, phrase.end] if phrase else [""] * 4


def _text(words: str) -> str:
    """A cell's text, after an apostrophe if a spreadsheet would take it for a formula."""
    cell = printable(words)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
