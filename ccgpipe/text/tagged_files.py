"""Training files for any tagger: `word|TAG` lines, CoNLL columns and CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, PathName, read_lines
from ccgpipe.text.piped import count_fields, is_comment, split_fields

LAYOUTS = ("pipes", "columns", "conllu")
_CONLLU_WIDTH, _FORM, _XPOS = 10, 2, 5
_OWN_WIDTH, _OWN_COLUMNS = 9, (2, 5, 4)  # word, category and POS in what `--format conll` writes
_METADATA = re.compile(r"# ?(?:new(?:doc|par)\b|[\w.:-]+ =(?: |$))")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # CoNLL-U's multiword tokens and empty nodes
_OTHER_FILES = {"ID=": "derivations", "(<": "derivations", "( (": "trees", "((": "trees", '{"': "JSON"}
_Lines = Iterable[tuple[int, str]]


@dataclass(slots=True)
class TaggedSentence:
    """A sentence of a training file, with its tags and its place."""

    words: list[str]
    tags: list[str]
    pos: list[str] | None
    line: int
    document: int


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
) -> Iterator[TaggedSentence]:
    """The sentences of a tagged file.

    Columns count from 1. By default the word is the first, the tag is the last, and the POS is the second of three.
    In CoNLL-U, and other columns that begin with a token's number, the word is the second.
    """
    if layout not in (None, *LAYOUTS):
        raise InputError(f"unknown layout {layout!r}; choose from {', '.join(LAYOUTS)}")
    lines = ((number, line.rstrip("\r\n")) for number, line in read_lines(path, encoding))
    try:
        head = _to_first_data(lines)
        layout = layout or _layout_of(*head[-1])
        tables = _piped(chain(head, lines)) if layout == "pipes" else _columns(chain(head, lines), layout)
        first = next(tables, None)
        if first is None:
            raise InputError("there are no tagged sentences here")
        word, tag, pos = _default_columns(first, layout)
        columns = word_column or word, tag_column or tag, pos_column or (None if tag_column else pos)
        for table in chain([first], tables):
            yield from _sentence(table, *columns, layout)
    except InputError as error:
        raise error.at(path) from None


def _to_first_data(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    head = []
    for number, line in lines:
        head.append((number, line))
        if line.strip() and not (is_comment(line) or _METADATA.match(line) or line.startswith("-DOCSTART-")):
            return head
    raise InputError("there are no tagged sentences here")


def _layout_of(number: int, line: str) -> str:
    fields = line.strip().split("\t")
    if len(fields) == _CONLLU_WIDTH and fields[0][:1].isdigit():
        return "conllu"
    if 2 * sum("|" in token[1:-1] for token in line.split()) >= len(line.split()) and "|" in line.split()[0]:
        return "pipes"
    for start, kind in _OTHER_FILES.items():
        if line.startswith(start):
            raise InputError(f"expected word|TAG lines, CoNLL columns or CoNLL-U, but found {kind}", line=number)
    return "columns"


def _piped(lines: _Lines) -> Iterator[_Table]:
    names: tuple[str, ...] = ()
    document, has_sentences = 0, False
    for number, line in lines:
        if line.startswith(("-DOCSTART-", "# newdoc")):
            document, has_sentences = document + has_sentences, False
        elif line.strip() and not is_comment(line):
            names = names or (("word", "TAG") if count_fields(line) < 3 else ("word", "POS", "TAG"))
            try:
                columns = split_fields(line, names)
            except InputError as error:
                raise error.at(None, number) from None
            has_sentences = True
            yield _Table([(number, list(row)) for row in zip(*columns, strict=True)], document)


def _columns(lines: _Lines, layout: str) -> Iterator[_Table]:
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
        # Between tabs a word may be blank, or hold a space.
        fields = [field.strip() for field in line.rstrip().split("\t")] if "\t" in line.rstrip() else line.split()
        if len(fields) != width and line.split()[:1] != fields[:1] and len(line.split()) == width:
            fields = line.split()  # indented, or aligned with several tabs
        if line.startswith("#") and not rows and _is_remark(line, fields, width):
            continue
        width = width or len(fields)
        if len(fields) != width or width < 2:
            wanted = f"{width} columns" if width > 1 else "a word and its tag, as columns or as word|TAG"
            raise InputError(f"expected {wanted}, but found {line.strip()[:40]!r}", line=number)
        if not (layout == "conllu" and _NOT_A_WORD.fullmatch(fields[0])):
            rows.append((number, fields))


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


def _sentence(table: _Table, word: int, tag: int, pos: int | None, layout: str) -> Iterator[TaggedSentence]:
    line, first = table.rows[0]
    for column in (word, tag, pos or 1):
        if not 1 <= column <= len(first):
            raise InputError(f"there is no column {column}: the file has {len(first)}", line=line)
    rows = []
    for number, row in table.rows:
        if row[word - 1]:  # a blank word is white space that a tokeniser let through
            if not row[tag - 1] or (layout == "conllu" and row[tag - 1] == "_"):
                raise InputError(f"{row[word - 1][:40]!r} has no tag in column {tag}", line=number)
            rows.append(row)
    if rows:
        words, tags = ([row[column - 1] for row in rows] for column in (word, tag))
        yield TaggedSentence(words, tags, [row[pos - 1] for row in rows] if pos else None, line, table.document)
