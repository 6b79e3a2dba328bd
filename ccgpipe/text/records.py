"""Documents with ids, from JSON Lines, CSV and tab-separated text."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context
from itertools import chain, islice
from typing import Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.support.files import Lines, PathName
from ccgpipe.support.progress import log
from ccgpipe.text.documents import Document, is_missing
from ccgpipe.text.tables import HEADER_LINES, Header, possible_headers, table_rows

_DECIMALS = Context(prec=1000, traps=[])


def _exact_number(typed: str) -> float | str:
    """A JSON number as a float, or as it was typed if a float would be another number."""
    value = float(typed)
    is_exact = math.isfinite(value) and _DECIMALS.create_decimal(typed) == _DECIMALS.create_decimal(repr(value))
    return value if is_exact else typed


_JSON = json.JSONDecoder(strict=False)
_EXACT_JSON = json.JSONDecoder(strict=False, parse_float=_exact_number, parse_constant=str)


class Fields(NamedTuple):
    """The names of a record's text and id. With no `id`, the field `id` is used where there is one."""

    text: str = "text"
    id: str | None = None

    @property
    def id_name(self) -> str:
        return self.id or "id"


def read_records(kind: str, lines: Lines, path: PathName, fields: Fields) -> Iterator[Document]:
    """The documents of a file of the kind `jsonl`, `csv` or `tsv`. One with no id gets `FILE:LINE`."""
    unnamed = 0
    for document in _jsonl(lines, fields) if kind == "jsonl" else _table(lines, fields, is_quoted=kind == "csv"):
        if is_missing(document.id):
            unnamed += 1
            document = document._replace(id=f"{path}:{document.line}")
        yield document
    if unnamed:
        cause = f"records with no {fields.id_name!r}, named by file and line: {unnamed:,}; see --id-field"
        log.warning("%s", InputError(cause, path))


def _jsonl(lines: Lines, fields: Fields) -> Iterator[Document]:
    names, has_text = None, False
    for number, line in lines:
        if line.strip():
            record = json_record(line, number, fields.id_name)
            names, has_text = names or list(record), has_text or fields.text in record
            yield Document(record.get(fields.id_name), record.get(fields.text), number)
    if names is not None and not has_text:
        raise InputError(f"no record has {lacked_field(fields.text, names, 'text')}")


def json_record(line: str, number: int, *id_names: str) -> dict[str, Any]:
    """The object on a line of JSON Lines. No number in its ids is rounded."""
    try:
        record = _JSON.decode(line.strip())
    except (ValueError, RecursionError) as error:
        shown = f"{line.strip()[:40]!r} ({getattr(error, 'msg', 'it is too large')})"
        raise InputError(f"expected a whole JSON object on each line, but found {shown}", line=number) from None
    if not isinstance(record, dict):
        raise InputError(f"expected one JSON object on each line, but found {line.strip()[:40]!r}", line=number)
    for name in id_names:
        if isinstance(record.get(name), float | list | dict) and not is_missing(record[name]):
            record[name] = _EXACT_JSON.decode(line.strip())[name]
    return record


def lacked_field(name: str, names: Iterable[str], role: str) -> str:
    """The end of a message about a missing field, with the option that chooses another."""
    return f"the field {name!r}; choose one with --{role}-field from {', '.join(map(repr, names)):.200}"


def _table(lines: Lines, fields: Fields, is_quoted: bool) -> Iterator[Document]:
    rest = (line for _, line in lines)
    head = list(islice(rest, HEADER_LINES))
    header = _best_header(possible_headers(head, is_quoted), fields)
    if header is None:
        return
    if not is_quoted and not header.columns(fields.text):
        as_csv = _best_header(possible_headers(head), fields)
        if as_csv and as_csv.columns(fields.text):
            raise InputError("this header is quoted, or has no tabs; give --input csv", line=as_csv.place + 1)
    text_at = _column(header, fields.text, "text")
    id_at = _column(header, fields.id_name, "id") if fields.id or header.columns(fields.id_name) else None
    for row in table_rows(header, chain(head[header.place :], rest)):
        cells = header.fitted(row, text_at)
        yield Document(None if id_at is None else cells[id_at].strip(), cells[text_at], row[0])


def _column(header: Header, name: str, role: str) -> int:
    columns = header.columns(name)
    if len(columns) != 1:
        cause = f"repeats {name!r}" if columns else f"lacks {lacked_field(name, header.names, role)}"
        raise InputError(f"the header {cause}", line=header.place + 1)
    return columns[0]


def _best_header(headers: Sequence[Header], fields: Fields) -> Header | None:
    """The first row that names the text, and the id too if any does. Failing that, the likeliest, for the message."""
    rows = {(header.place, header.separator): header for header in headers}

    def rank(row: Header) -> tuple[bool, bool, int]:
        above, has_id = rows.get((row.place - 1, row.separator)), bool(row.columns(fields.id_name))
        # A cell of data may happen to say "text", but a row of data has one as full above it, and not a title.
        is_data = not has_id and above is not None and len(above.names) >= max(2, len(row.names))
        has_text = bool(row.columns(fields.text)) and not is_data
        return has_text, has_id, 0 if has_text else min(2, len(row.names))

    return max((row for row in headers if row.names), key=rank, default=None)
