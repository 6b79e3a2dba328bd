"""Training files for any tagger: `word|TAG` lines, CoNLL columns and CoNLL-U."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, Lines, PathName, read_lines
from ccgpipe.text.kinds import LAYOUTS
from ccgpipe.text.piped import check_width, count_fields, is_comment, split_fields

_COLUMN_SUFFIXES = (".conll", ".tsv", ".iob", ".iob2", ".bio")
_CONLLU_WIDTH, _FORM, _XPOS = 10, 2, 5
_OWN_WIDTH, _OWN_COLUMNS = 9, (2, 5, 4)  # word, category and POS in what `--format conll` writes
_METADATA = re.compile(r"# ?(?:new(?:doc|par)\b|[\w.:-]+ =(?: |$))")
_OWN_COMMENT = "# status = "
_CONLLU_ID = re.compile(r"\d+(?:[-.]\d+)?")  # of a word, a multiword token or an empty node
_OTHER_FILES = {"ID=": "derivations", "(<": "derivations", "( (": "trees", "((": "trees", '{"': "JSON"}


@dataclass(slots=True)
class TaggedSentence:
    """A sentence of a training file, with its tags and its place."""

    words: list[str]
    tags: list[str]
    pos: list[str] | None
    line: int
    document: int
    may_be_prose: bool = False  # whether only spaces mark its columns, and no one has said that they are columns


@dataclass(slots=True)
class _Table:
    """One sentence: a row of fields for each token, with the row's line."""

    rows: list[tuple[int, list[str]]]
    document: int


def read_tagged(
    path: PathName,
    *,
    layout: str | None = None,
    word_column: int | None = None,
    tag_column: int | None = None,
    pos_column: int | None = None,
    encoding: str = ENCODING,
    lines: Lines | None = None,
) -> Iterator[TaggedSentence]:
    """The sentences of a tagged file, whose `lines` may be given. Without a `layout`, its suffix or shape decides.

    Columns count from 1. By default the word is the first, the tag is the last, and the POS is the second of three.
    In CoNLL-U, and other columns that begin with a token's number, the word is the second.
    """
    if layout not in (None, *LAYOUTS):
        raise InputError(f"unknown layout {layout!r}; choose from {', '.join(LAYOUTS)}")
    rest = ((number, line.rstrip("\r\n")) for number, line in lines or read_lines(path, encoding))
    try:
        head, suffix = _to_first_data(rest), Path(path).suffix.lower()
        is_declared = bool(layout) or suffix in _COLUMN_SUFFIXES
        layout = layout or _layout_of(head, suffix)
        may_be_prose = layout == "columns" and not is_declared and "\t" not in head[-1][1].strip()
        tables = _piped(chain(head, rest)) if layout == "pipes" else _columns(chain(head, rest), layout)
        first = next(tables, None)
        if first is None:
            raise InputError("there are no tagged sentences here")
        word, tag, pos = _default_columns(first, layout)
        columns = word_column or word, tag_column or tag, pos_column or (None if tag_column else pos)
        for table in chain([first], tables):
            yield from _sentence(table, *columns, layout, may_be_prose)
    except InputError as error:
        raise error.at(path) from None


def _to_first_data(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    head = []
    for number, line in lines:
        head.append((number, line))
        if line.strip() and not (is_comment(line) or _METADATA.match(line) or line.startswith("-DOCSTART-")):
            return head
    raise InputError("there are no tagged sentences here")


def is_conllu_row(line: str) -> bool:
    """Whether a line could be the first row of CoNLL-U, even if its tabs have become spaces."""
    fields = _fields(line, _CONLLU_WIDTH)
    return (
        len(fields) == _CONLLU_WIDTH
        and bool(_CONLLU_ID.fullmatch(fields[0]))
        and ("\t" in line.strip() or fields[6] == "_" or fields[6].isdecimal())  # its head
    )


def _layout_of(head: list[tuple[int, str]], suffix: str) -> str:
    number, line = head[-1]
    is_own = any(comment.startswith(_OWN_COMMENT) for _, comment in head)
    if is_conllu_row(line) or (suffix == ".conllu" and not is_own):
        return "conllu"
    if 2 * sum("|" in token[1:-1] for token in line.split()) >= len(line.split()) and "|" in line.split()[0]:
        return "pipes"
    for start, kind in _OTHER_FILES.items():
        if line.startswith(start):
            raise InputError(f"expected word|TAG lines, CoNLL columns or CoNLL-U, but found {kind}", line=number)
    return "columns"


def _piped(lines: Lines) -> Iterator[_Table]:
    names: tuple[str, ...] = ()
    document, has_sentences = 0, False
    for number, line in lines:
        if line.startswith(("-DOCSTART-", "# newdoc")):
            document, has_sentences = document + has_sentences, False
        elif line.strip() and not is_comment(line):
            names = names or (("word", "TAG") if count_fields(line) < 3 else ("word", "POS", "TAG"))
            try:
                check_width(line, names)
                columns = split_fields(line, names)
            except InputError as error:
                raise error.at(None, number) from None
            has_sentences = True
            yield _Table([(number, list(row)) for row in zip(*columns, strict=True)], document)


def _columns(lines: Lines, layout: str) -> Iterator[_Table]:
    rows: list[tuple[int, list[str]]] = []
    document, has_sentences = 0, False
    width = _CONLLU_WIDTH if layout == "conllu" else 0
    for number, line in chain(lines, [(0, "")]):
        starts_document = line.startswith(("-DOCSTART-", "# newdoc"))
        if starts_document or not line.strip():
            if rows:
                yield _Table(rows, document)
                rows, has_sentences = [], True
            if starts_document:
                document, has_sentences = document + has_sentences, False
            continue
        fields = _fields(line, width)
        if line.startswith("#") and not rows and _is_remark(line, fields, width):
            continue
        width = width or len(fields)
        if layout == "conllu":
            rows += [(number, fields)] if conllu_word(number, line) is not None else []
        elif len(fields) == width > 1:
            rows.append((number, fields))
        else:
            wanted = f"{width} columns" if width > 1 else "a word and its tag, as columns or as word|TAG"
            raise InputError(f"expected {wanted}, but found {line.strip()[:40]!r}", line=number)


def _fields(line: str, width: int) -> list[str]:
    """The fields of a row.

    Between tabs a word may be blank, or hold a space. `width` is how many fields are expected, if that is known.
    """
    spaced = line.split()
    fields = [field.strip() for field in line.rstrip().split("\t")] if "\t" in line.rstrip() else spaced
    is_ragged = fields[:1] != spaced[:1] or "" in fields or width == _CONLLU_WIDTH  # indented, or aligned by eye
    return spaced if len(fields) != width == len(spaced) and is_ragged else fields


def conllu_word(number: int, line: str) -> str | None:
    """The word in a row of CoNLL-U. None for a multiword token or an empty node."""
    fields = _fields(line, _CONLLU_WIDTH)
    if len(fields) != _CONLLU_WIDTH or not _CONLLU_ID.fullmatch(fields[0]):
        wanted = f"CoNLL-U, with a word's number and {_CONLLU_WIDTH - 1} more columns between tabs"
        raise InputError(f"expected {wanted}, but found {line.strip()[:40]!r}", line=number)
    return fields[_FORM - 1] if fields[0].isdecimal() else None


def _is_remark(line: str, fields: list[str], width: int) -> bool:
    """Whether a line is a comment. A sentence can also begin with the word `#`, or a hashtag."""
    if _METADATA.match(line):
        return True
    if width:
        return len(fields) != width and (is_comment(line) or width == _CONLLU_WIDTH)
    return is_comment(line) and "\t" not in line and (len(fields) < 2 or not fields[-1].isupper())


def _default_columns(first: _Table, layout: str) -> tuple[int, int, int | None]:
    width = len(first.rows[0][1])
    if layout == "conllu":
        return _FORM, _XPOS, None
    if width > 2 and all(row[0] == str(index) for index, (_, row) in enumerate(first.rows, 1)):
        return _OWN_COLUMNS if width == _OWN_WIDTH else (2, 3, None)
    return 1, width, 2 if width == 3 else None


def _sentence(
    table: _Table, word: int, tag: int, pos: int | None, layout: str, may_be_prose: bool
) -> Iterator[TaggedSentence]:
    line, first = table.rows[0]
    for column in (word, tag, pos or 1):
        if not 1 <= column <= len(first):
            raise InputError(f"there is no column {column}: the file has {len(first)}", line=line)
    rows = []
    for number, row in table.rows:
        if row[word - 1]:  # a blank word is white space that a tokeniser let through
            if not row[tag - 1] or (layout == "conllu" and row[tag - 1] == "_"):
                raise InputError(
                    f"{row[word - 1][:40]!r} has no tag in column {tag}; --tag-column chooses another", line=number
                )
            rows.append(row)
    if rows:
        words, tags = ([row[column - 1] for row in rows] for column in (word, tag))
        given = [row[pos - 1] for row in rows] if pos else []
        yield TaggedSentence(words, tags, given if any(given) else None, line, table.document, may_be_prose)
