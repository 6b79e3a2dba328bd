"""The event files of TADM, Malouf's estimator."""

import math
import reprlib
from array import array
from collections.abc import Iterator

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.maxent.events import Events
from ccgpipe.support.files import ENCODING, PathName, read_lines

MAX_FEATURES = 20_000_000  # L-BFGS needs about 300 bytes for every number up to the highest
_EVENT = "an event: a frequency, a number of pairs, then pairs of feature number and value"


def read_events(path: PathName, encoding: str = ENCODING) -> Events:
    """Read a TADM event file. Each context is a line with its number of events, then a line for each event."""
    table = _EventArrays(path)
    lines = _fields_after_header(path, encoding)
    for context_line, fields in lines:
        size = table.add_context(fields, context_line)
        for count in range(size):
            line, fields = next(lines, (0, []))
            if len(fields) < 2 and (not fields or fields[0].isdecimal()):
                raise InputError(f"this context promises {size} events but has {count}", path, context_line)
            table.add_event(fields, line)
    return table.events()


def _fields_after_header(path: PathName, encoding: str) -> Iterator[tuple[int, list[str]]]:
    lines = ((number, fields) for number, line in read_lines(path, encoding) if (fields := line.split()))
    first = next(lines, None)
    if first is None:
        return
    number, fields = first
    if fields[0].lower() != "&header":
        yield first
    elif not fields[-1].endswith("/") and not any(later[-1].endswith("/") for _, later in lines):
        raise InputError("this header has no closing /", path, number)
    yield from lines


class _EventArrays:
    """The events read so far, in compact arrays."""

    def __init__(self, path: PathName) -> None:
        self._path = path
        self._context_sizes, self._lines, self._starts = array("q"), array("q"), array("q", [0])
        self._frequencies, self._features, self._values = array("d"), array("i"), array("d")

    def add_context(self, fields: list[str], line: int) -> int:
        if len(fields) > 1 or not fields[0].isdecimal() or len(fields[0]) > 12:
            shown = reprlib.repr(" ".join(fields))
            cause = f"expected a context's number of events, as in a TADM event file, but found {shown}"
            raise InputError(cause, self._path, line)
        size = int(fields[0])
        if size:
            self._context_sizes.append(size)
        return size

    def add_event(self, fields: list[str], line: int) -> None:
        try:
            frequency = float(fields[0])
            is_sound = 0 <= frequency < math.inf and len(fields) == 2 + 2 * int(fields[1])
            self._features.extend(map(int, fields[2::2]))
            self._values.extend(map(float, fields[3::2]))
        except (ValueError, IndexError, OverflowError):
            is_sound = False
        if not is_sound:
            raise InputError(_fault(fields), self._path, line)
        self._frequencies.append(frequency)
        self._starts.append(len(self._values))
        self._lines.append(line)

    def events(self) -> Events:
        from scipy import sparse

        features, values = np.asarray(self._features), np.asarray(self._values)
        if line := self._first_line_with((features < 0) | (features >= MAX_FEATURES)):
            raise InputError(f"feature numbers run from 0 to {MAX_FEATURES - 1:,}", self._path, line)
        if line := self._first_line_with(~np.isfinite(values)):
            raise InputError("feature values must be finite", self._path, line)
        negative_line = self._first_line_with(values < 0)
        shape = len(self._lines), features.max(initial=-1) + 1
        matrix = sparse.csr_array((values, features, self._starts), shape)
        try:
            events = Events(matrix, self._frequencies, self._context_sizes)
        except InputError as error:
            raise error.at(self._path) from None
        events.negative_value_error = events.negative_value_error.at(self._path, negative_line)
        return events

    def _first_line_with(self, is_faulty: np.ndarray) -> int | None:
        if not is_faulty.any():
            return None
        return self._lines[np.searchsorted(self._starts, is_faulty.argmax(), side="right") - 1]


def _fault(fields: list[str]) -> str:
    """The reason why a line is not an event."""
    for position, field in enumerate(fields):
        is_whole = position == 1 or (position > 0 and position % 2 == 0)
        try:
            int(field) if is_whole else float(field)
        except ValueError:
            kind = "a whole number" if is_whole else "a number"
            return f"{reprlib.repr(field)} is not {kind}; expected {_EVENT}"
    if len(fields) < 2:
        return f"expected {_EVENT}"
    if not 0 <= float(fields[0]) < math.inf:
        return "a frequency must be finite, and 0 or more"
    if len(fields) != 2 + 2 * int(fields[1]):
        return f"this event promises {fields[1]} pairs, but {len(fields) - 2} numbers follow"
    return f"feature numbers run from 0 to {MAX_FEATURES - 1:,}"
