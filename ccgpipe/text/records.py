"""Documents with ids, from JSON Lines and from CSV as spreadsheets save it."""

import csv
import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.support.files import Lines, PathName
from ccgpipe.support.progress import log
from ccgpipe.text.documents import Document, is_missing

SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\0"  # for a table of one column; no line of a text file holds it
_HEADER_LINES = 50  # the header is among these, below any title
_LONGEST_CELL = 2**31 - 1
_JSON = json.JSONDecoder(strict=False)
_ADVICE = "a cell that holds a separator or a quotation mark must be in quotation marks, with its own doubled"


class Fields(NamedTuple):
    """The names of a record's text and id. With no `id`, the field `id` is used where there is one."""

    text: str = "text"
    id: str | None = None

    @property
    def id_name(self) -> str:
        return self.id or "id"


def read_records(kind: str, lines: Lines, path: PathName, fields: Fields) -> Iterator[Document]:
    """The documents of a file of the kind `jsonl` or `csv`. One with no id gets `FILE:LINE`."""
    unnamed = 0
    for document in _jsonl(lines, path, fields) if kind == "jsonl" else _csv(lines, fields):
        if is_missing(document.id):
            unnamed += 1
            document = document._replace(id=f"{path}:{document.line}")
        yield document
    if unnamed:
        cause = f"records with no {fields.id_name!r}, named by file and line: {unnamed:,}; see --id-field"
        log.warning("%s", InputError(cause, path))


def _jsonl(lines: Lines, path: PathName, fields: Fields) -> Iterator[Document]:
    first, has_text = None, False
    for number, line in lines:
        if line.strip():
            record = _json_object(line, number)
            first, has_text = first or record, has_text or fields.text in record
            yield Document(record.get(fields.id_name), record.get(fields.text), number)
    if first and not has_text:
        log.warning("%s", InputError(f"no record has {_lacked(fields.text, list(first), 'text')}", path))


def _json_object(line: str, number: int) -> dict[str, Any]:
    try:
        record = _JSON.decode(line.strip())
    except (ValueError, RecursionError) as error:
        found = f"{line.strip()[:40]!r} ({getattr(error, 'msg', 'it is too large')})"
        raise InputError(f"expected a whole JSON object on each line, but found {found}", line=number) from None
    if not isinstance(record, dict):
        raise InputError(f"expected one JSON object on each line, but found {line.strip()[:40]!r}", line=number)
    return record


def _lacked(name: str, names: Sequence[str], role: str) -> str:
    return f"the field {name!r}; choose one with --{role}-field from {', '.join(map(repr, names)):.200}"


class _Header(NamedTuple):
    """A table's header row, and how its cells are parted."""

    place: int  # among the file's lines, from 0
    cells: list[str]
    dialect: dict[str, Any]

    @property
    def names(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def columns(self, name: str) -> list[int]:
        """Those of that name. Case matters only where it tells two apart."""
        exact = [column for column, cell in enumerate(self.cells) if cell.strip() == name]
        return exact or [at for at, cell in enumerate(self.cells) if cell.strip().casefold() == name.casefold()]

    def column(self, name: str, role: str) -> int:
        columns = self.columns(name)
        if len(columns) != 1:
            cause = f"repeats {name!r}" if columns else f"lacks {_lacked(name, self.names, role)}"
            raise InputError(f"the header {cause}", line=self.place + 1)
        return columns[0]


def _csv(lines: Lines, fields: Fields) -> Iterator[Document]:
    csv.field_size_limit(_LONGEST_CELL)
    rest = (line for _, line in lines)
    head = list(islice(rest, _HEADER_LINES))
    header = _find_header(head, fields)
    if header is None:
        return
    text_at = header.column(fields.text, "text")
    id_at = header.column(fields.id_name, "id") if fields.id or header.columns(fields.id_name) else None
    width = len(header.cells)
    rows = csv.reader(chain(head[header.place :], rest), strict=True, **header.dialect)
    number = header.place + 1
    try:
        for row in rows:
            if "".join(row[width:]).strip():
                raise InputError(f"this row has {len(row)} cells, and the header {width}; {_ADVICE}", line=number)
            if row != header.cells and "".join(row).strip():  # files that were joined repeat their header
                row += [""] * (width - len(row))
                yield Document(None if id_at is None else row[id_at].strip(), row[text_at], number)
            number = header.place + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"the row that starts here is not CSV ({error}); {_ADVICE}", line=number) from None


def _find_header(head: Sequence[str], fields: Fields) -> _Header | None:
    """The first row that names the text, and the id too if any does. Failing that, the likeliest, for the message."""
    rows: dict[tuple[int, str], _Header] = {}
    for place, line in enumerate(head):
        for separator in [each for each in SEPARATORS if each in line] + [_NO_SEPARATOR]:
            is_spaced = line.count(f"{separator} ") == line.count(separator) > 0
            dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": is_spaced}
            rows[place, separator] = _Header(place, next(csv.reader(head[place:], **dialect), []), dialect)

    def rank(row: _Header) -> tuple[bool, bool, int]:
        above, has_id = rows.get((row.place - 1, row.dialect["delimiter"])), bool(row.columns(fields.id_name))
        # A cell of data may happen to say "text", but a row of data has one as full above it, and not a title.
        is_data = not has_id and above is not None and len(above.names) >= max(2, len(row.names))
        has_text = bool(row.columns(fields.text)) and not is_data
        return has_text, has_id, 0 if has_text else min(2, len(row.names))

    return max((row for row in rows.values() if row.names), key=rank, default=None)
