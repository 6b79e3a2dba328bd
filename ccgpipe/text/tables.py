"""Tables with a header row: CSV as spreadsheets save it, and tab-separated text with no quoting."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ccgpipe.errors import InputError

TAB = "\t"
SEPARATORS = ",;\t|"
STOPS = tuple(".?!\"'”’。")
HEADER_LINES = 50  # the header is among these, below any title
_NO_SEPARATOR = "\0"  # for a table of one column; no line of a text file holds it
_UNQUOTED = {"delimiter": TAB, "quoting": csv.QUOTE_NONE}
_LONGEST_CELL = 2**31 - 1
_QUOTE_IT = "a cell that holds a separator or a quotation mark must be in quotation marks, with its own doubled"
_TRY_TSV = "if its quotation marks are part of the text, give --input tsv"

Row = tuple[int, list[str]]  # the line where it starts, and its cells


class Header(NamedTuple):
    """A table's header row, and how its cells are parted."""

    place: int  # among the file's lines, from 0
    cells: list[str]
    dialect: dict[str, Any]

    @property
    def separator(self) -> str:
        return str(self.dialect["delimiter"])

    @property
    def names(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def advice(self) -> str:
        """What to do about a row with too many cells."""
        return "no cell may hold a tab" if self.dialect == _UNQUOTED else _QUOTE_IT

    def columns(self, name: str) -> list[int]:
        """The columns of that name. Case matters only where it tells two apart."""
        exact = [column for column, cell in enumerate(self.cells) if cell.strip() == name]
        return exact or [at for at, cell in enumerate(self.cells) if cell.strip().casefold() == name.casefold()]

    def fitted(self, row: Row, *text_columns: int) -> list[str]:
        """The row's cells, one for each of the header's.

        Empty cells beyond those are padding, unless a stray separator in a text could have pushed them there.
        """
        (number, cells), width, last = row, len(self.cells), max(text_columns)
        after = "".join(cells[last + 1 :]).strip()
        if len(cells) > width and (
            "".join(cells[width:]).strip() or any(self._may_be_cut(*cells[at : at + 2]) for at in text_columns)
        ):
            raise InputError(f"this row has {len(cells)} cells, and the header {width}; {self.advice}", line=number)
        if after and not "".join(self.cells[last + 1 :]).strip() and cells[last + 1].startswith(" "):
            raise InputError(f"{after[:40]!r} is in a column with no name; {self.advice}", line=number)
        return cells[:width] + [""] * (width - len(cells))

    def _may_be_cut(self, text: str, following: str) -> bool:
        """Whether the next cell could be the rest of a text. One that holds the separator was quoted, so is whole."""
        is_finished = text.rstrip().endswith(STOPS) and " " not in (text[0], following[:1])
        return bool(following.strip()) and self.separator not in text and not is_finished

    def is_data(self, cells: list[str]) -> bool:
        """Whether a row is neither empty nor the header again, as in files that were joined."""
        return cells != self.cells and bool("".join(cells).strip())


def possible_headers(head: Sequence[str], is_quoted: bool = True) -> list[Header]:
    """Each way to read one of a file's first lines as its header. A line inside a quoted cell is none."""
    csv.field_size_limit(_LONGEST_CELL)
    if not is_quoted:
        return [Header(place, line.rstrip("\r\n").split(TAB), _UNQUOTED) for place, line in enumerate(head)]
    headers, place = [], 0
    while place < len(head):
        line, may_run_on = head[place], place > 0 and len(head) == HEADER_LINES
        for dialect in _dialects(line, [mark for mark in SEPARATORS if mark in line]):
            headers.append(Header(place, next(csv.reader(head[place:], **dialect), []), dialect))
        # The separator may first show on the line where a quoted cell closes.
        place += max(_height(head[place:], dialect, may_run_on) for dialect in _dialects(line, SEPARATORS))
    return headers


def _dialects(line: str, separators: Iterable[str]) -> Iterator[dict[str, Any]]:
    """The `csv` dialects of a line: one for each separator, and one for a single column."""
    for separator in (*separators, _NO_SEPARATOR):
        yield {"delimiter": separator, "skipinitialspace": line.count(f"{separator} ") == line.count(separator) > 0}


def _height(lines: Sequence[str], dialect: dict[str, Any], may_run_on: bool) -> int:
    """How many lines the first row takes. With `may_run_on`, a cell that is open at the end takes them all."""
    reader = csv.reader([*lines, *['"\n'] * may_run_on], strict=True, **dialect)
    try:
        next(reader)
    except csv.Error:
        return 1
    return reader.line_num


def table_rows(header: Header, lines: Iterable[str]) -> Iterator[Row]:
    """The rows of data. `lines` start with the header's."""
    typed: list[str] = []  # the lines of the row being read

    def noted() -> Iterator[str]:
        for line in lines:
            typed.append(line)
            yield line

    number, may_be_unquoted = header.place + 1, header.separator == TAB
    try:
        for cells in csv.reader(noted(), strict=True, **header.dialect):
            if not header.is_data(cells):
                may_be_unquoted = may_be_unquoted and '"' not in typed[0]
            elif header.dialect == _UNQUOTED and len(cells) < len(header.cells) and typed[0].count('"') % 2:
                cause = "this short row has an odd quotation mark; if a quoted cell has a line break, give --input csv"
                raise InputError(cause, line=number)
            elif may_be_unquoted and _has_swallowed_cells(cells, typed, len(header.cells)):
                raise InputError(f"a quotation mark here joins several cells into one; {_TRY_TSV}", line=number)
            else:
                yield number, cells
            number += len(typed)
            typed.clear()
    except csv.Error as error:
        advice = _TRY_TSV if header.separator == TAB else _QUOTE_IT
        advice += f"; or {_TRY_TSV}" * (header.separator == _NO_SEPARATOR)
        cause = str(error).replace(TAB, "\\t").replace(f"'{_NO_SEPARATOR}'", "the line's end")
        raise InputError(f"the row that starts here is not CSV ({cause}); {advice}", line=number) from None


def _has_swallowed_cells(cells: list[str], lines: list[str], width: int) -> bool:
    """Whether a quoted cell holds tabs that would make whole rows of its lines, were the marks just text."""
    if not any(TAB in cell for cell in cells):
        return False
    whole = sum(line.count(TAB) >= width - 1 and not line.startswith(TAB) for line in lines)
    return whole > 1 or (whole == 1 and len(cells) < width)


def tab_rows(lines: Iterable[str], first: int = 1, width: int | None = None) -> Iterator[Row]:
    """The rows of tab-separated lines whose quotation marks may be a spreadsheet's or the text's own.

    They are a spreadsheet's where they enclose whole cells, and the row then has the `width`, if that is known.
    """
    rest, waiting = iter(lines), list[str]()

    def ahead() -> Iterator[str]:
        """The next row's lines. A cell with a line break and a tab would be two rows that have stray marks."""
        for at in range(HEADER_LINES):
            if at == len(waiting):
                waiting.append(next(rest, ""))
            if not waiting[at] or (at and TAB in waiting[at].partition('"')[0]):
                return
            yield waiting[at]

    while line := next(ahead(), ""):
        reader, plain = csv.reader(ahead(), delimiter=TAB, strict=True), line.rstrip("\r\n").split(TAB)
        try:
            cells, height = next(reader), reader.line_num
        except csv.Error:
            cells, height = plain, 1
        if len(plain) == width != len(cells) or (height > 1 and any(TAB in cell for cell in cells)):
            cells, height = plain, 1
        yield first, cells
        first += height
        del waiting[:height]
