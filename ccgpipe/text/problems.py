"""Entailment problems, from tab-separated lines, a table with a header, or JSON Lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, PathName, read_lines
from ccgpipe.text.documents import as_text
from ccgpipe.text.records import json_record, lacked_field
from ccgpipe.text.tables import HEADER_LINES, STOPS, TAB, Header, Row, possible_headers, tab_rows, table_rows

# The names that the public sets use, without case, spaces or underscores. An earlier one wins.
_NAMES = {
    "premise": (r"premises?\d*", "sent(?:ence)?[1a]", "text[1a]", "s1", r"p\d*", "context", "text"),
    "hypothesis": ("hypothes[ie]s", "conclusion", "sent(?:ence)?[2b]", "text[2b]", "s2", "h", "claim"),
    "label": ("goldlabel", "entailment(?:judge?ment|label)", "label", "gold", "answer"),
    "id": ("id", "pairid", "uid", "exampleid", "idx", "index"),
}
_LABEL = re.compile(
    r"(?i)(?:(?:no[nt]?[-_ ]?)?(?:entail(?:ment|s|ed)?|contradict(?:ion|s|ed|ory)?)|neutral)\.?"
    r"|unknown|uncertain|undef|supports|refutes|not[_ ]enough[_ ]info|yes|no|true|false|[ency-]"
)
_CODE = re.compile(r"[-+]?[\d.,]+|\S*[\d_]\S*(?<![.?!])")  # an id, a score or a class's number
_LONGEST_LABEL = 3
_JSON_OPENING = re.compile(r'\s*[\[{]\s*(?:["{]|$)')
_USE_A_HEADER = "a header such as `premise`, `hypothesis` says what each column is"
_EXPECTED = f"expected one or more premises and then a hypothesis, with tabs between; or {_USE_A_HEADER}"


class Problem(NamedTuple):
    """Premises and a hypothesis, with the label and the id that their file gives them, if any."""

    premises: list[str]
    hypothesis: str
    line: int
    label: Any = None
    id: Any = None


class ProblemFields(NamedTuple):
    """The user's names for the premises' columns and the hypothesis's. By default, the usual names are sought."""

    premises: Sequence[str] = ()
    hypothesis: str | None = None


_USUAL = ProblemFields()


def read_problems(path: PathName, encoding: str = ENCODING, fields: ProblemFields = _USUAL) -> Iterator[Problem | None]:
    """The problems of a file, each as soon as it has been read. With no header, a blank line gives None."""
    try:
        yield from _problems((line for _, line in read_lines(path, encoding)), fields)
    except InputError as error:
        raise error.at(path) from None


def _problems(lines: Iterator[str], fields: ProblemFields) -> Iterator[Problem | None]:
    head: list[str] = []
    for line in islice(lines, HEADER_LINES):  # to a header or a problem, past any title
        head.append(line)
        if _JSON_OPENING.match(line):
            return _from_json(chain(head, lines), fields)
        rows = [row for row in possible_headers([line]) if row.separator == TAB or TAB not in line]
        if headers := [row for row in rows if _is_header(row, fields)]:
            header = max(headers, key=lambda header: len(header.names))._replace(place=len(head) - 1)
            return _from_table(header, chain([line], lines), fields)
        with suppress(InputError):
            if _from_cells(len(head), line.split(TAB)):
                break
    if fields != _USUAL and "".join(head).strip():
        raise InputError("no header has the names that --premise-field and --hypothesis-field give")
    return _from_rows(tab_rows(chain(head, lines)))


def _is_header(row: Header, fields: ProblemFields) -> bool:
    """Whether a row names a premise and a hypothesis, or names one and holds no sentence."""
    named = [_columns(row.cells, role, fields) for role in ("premise", "hypothesis")]
    return all(named) or (any(named) and len(row.names) > 1 and not any(" " in name for name in row.names))


def _columns(names: Sequence[str], role: str, fields: ProblemFields = _USUAL) -> list[int]:
    """The places of the names that have a role."""
    keys = list(map(_key, names))
    if chosen := {"premise": fields.premises, "hypothesis": [fields.hypothesis] * bool(fields.hypothesis)}.get(role):
        places = [[at for at, key in enumerate(keys) if key == _key(name or "")] for name in chosen]
        return list(chain.from_iterable(places)) if all(places) else []
    matches = ([at for at, key in enumerate(keys) if re.fullmatch(usual, key)] for usual in _NAMES[role])
    return next(filter(None, matches), [])


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


class _Layout(NamedTuple):
    """Where a record's values are."""

    names: Sequence[str]
    premises: list[int]
    hypothesis: int
    label: int | None
    id: int | None

    @staticmethod
    def of(names: Sequence[str], fields: ProblemFields, line: int) -> "_Layout":
        premises, hypotheses, labels, ids = (_columns(names, role, fields) for role in _NAMES)
        if not premises or not hypotheses:
            role, chosen = ("hypothesis", fields.hypothesis) if premises else ("premise", ", ".join(fields.premises))
            raise InputError(f"this lacks {lacked_field(chosen or role, filter(None, names), role)}", line=line)
        if len(hypotheses) > 1:
            raise InputError(f"more than one column is named {names[hypotheses[0]]!r}", line=line)
        return _Layout(names, premises, hypotheses[0], next(iter(labels), None), next(iter(ids), None))

    def problem(self, values: Sequence[Any], line: int) -> Problem:
        try:
            premises = [text for at in self.premises for text in _texts(self.names[at], values[at])]
            hypothesis = as_text(values[self.hypothesis], repr(self.names[self.hypothesis])).strip()
        except InputError as error:
            raise error.at(None, line) from None
        if not premises or not hypothesis:
            raise InputError("the hypothesis is empty" if premises else "there is no premise", line=line)
        return Problem(premises, hypothesis, line, *(None if at is None else values[at] for at in self[-2:]))


def _texts(name: str, value: Any) -> list[str]:
    """The premises in one field: a list, a text, or under the name `premises` a text with one on each line."""
    if isinstance(value, str) and _key(name) == "premises":
        value = value.splitlines()
    texts = (as_text(part, repr(name)).strip() for part in (value if isinstance(value, list) else [value]))
    return list(filter(None, texts))


def _from_json(lines: Iterable[str], fields: ProblemFields) -> Iterator[Problem | None]:
    layout = None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            yield None
            continue
        record = json_record(line, number, "id")
        if layout is None or layout.names != list(record):
            layout = _Layout.of(list(record), fields, number)
        yield layout.problem(list(record.values()), number)


def _from_table(header: Header, lines: Iterable[str], fields: ProblemFields) -> Iterator[Problem]:
    layout, width = _Layout.of([cell.strip() for cell in header.cells], fields, header.place + 1), len(header.cells)
    is_tabbed = header.separator == TAB
    for row in tab_rows(lines, header.place + 1, width) if is_tabbed else table_rows(header, lines):
        if header.is_data(row[1]):
            texts = [width - 1] if is_tabbed else [*layout.premises, layout.hypothesis]
            yield layout.problem([cell.strip() for cell in header.fitted(row, *texts)], row[0])


def _from_rows(rows: Iterator[Row]) -> Iterator[Problem | None]:
    """The problems in rows with no header. At an empty cell after the sentences, the whole file must show padding."""
    layouts = Counter[tuple[int, ...]]()
    for line, cells in rows:
        places = _sentence_places(cells)
        layouts[places] += 1
        if len(places) > 1 and places[-1] + 1 < len(cells) and not cells[places[-1] + 1].strip():
            rest = list(rows)
            layouts.update(_sentence_places(later) for _, later in rest)
            if not _is_padded(layouts):
                cause = "the hypothesis is empty; if the empty cell only pads the row, take it out, or else "
                raise InputError(cause + _USE_A_HEADER, line=line)
            yield from (_from_cells(*row) for row in [(line, cells), *rest])
        else:
            yield _from_cells(line, cells)


def _sentence_places(cells: list[str]) -> tuple[int, ...]:
    typed = enumerate(map(str.strip, cells))
    return tuple(at for at, cell in typed if cell and not _LABEL.fullmatch(cell) and not _CODE.fullmatch(cell))


def _is_padded(layouts: Counter[tuple[int, ...]]) -> bool:
    """Whether no column is kept for the hypothesis, given how many rows have their sentences in which columns.

    That shows when all rows end in one column, or when none has a gap and one is short by more than a hypothesis.
    """
    ends = Counter(places[-1] for places in layouts.elements() if len(places) > 1)
    has_gaps = any(places[-1] - places[0] >= len(places) for places in layouts if places)
    return ends.total() > 1 and (len(ends) == 1 or (max(ends) - min(ends) > 1 and not has_gaps))


def _from_cells(line: int, typed: list[str]) -> Problem | None:
    """The problem in a row with no header. Labels and ids are known by their look."""
    cells = [cell.strip() for cell in typed]
    if not any(cells):
        return None
    if _columns(cells, "premise") and _columns(cells, "hypothesis"):
        raise InputError("this header must come before any row that could be a problem", line=line)
    labels = [cell for cell in cells if _LABEL.fullmatch(cell)]
    texts = [cells[at] for at in _sentence_places(cells)]
    if len(texts) < 2:
        raise InputError("the hypothesis is empty" if texts and "" in cells[1:] else _EXPECTED, line=line)
    unstopped = [text for text in texts if text[-1] not in STOPS]
    longest = _LONGEST_LABEL if len(unstopped) == 1 else 1  # in words; a phrase stands out only among stopped sentences
    words = [text for text in unstopped if len(text.split()) <= longest]
    if words and len(texts) > 2:
        cause = f"{words[0][:40]!r} could be a label or a sentence; end a sentence with a stop, or else {_USE_A_HEADER}"
        raise InputError(cause, line=line)
    name = cells[0] if _CODE.fullmatch(cells[0]) else None
    return Problem(texts[:-1], texts[-1], line, next(iter(labels), None), name)
