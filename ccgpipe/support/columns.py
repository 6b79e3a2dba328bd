"""Columns whose values recur, kept as a list of the values and an array of codes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

Value = TypeVar("Value")
Key = TypeVar("Key", bound=Hashable)


class Column(NamedTuple, Generic[Value]):
    """A column whose item n is `values[codes[n]]`."""

    values: Sequence[Value]
    codes: np.ndarray

    def part(self, first: int, end: int) -> list[Value]:
        return list(map(self.values.__getitem__, self.codes[first:end].tolist()))

    def mapped(self, function: Callable[[Value], Any]) -> "Column[Any]":
        """The column of a function's results. It is called once for each value that is in use."""
        [used] = np.bincount(self.codes).nonzero()
        places = np.empty(used[-1] + 1 if len(used) else 0, np.intp)
        places[used] = np.arange(len(used))
        return Column(list(map(function, map(self.values.__getitem__, used.tolist()))), places.take(self.codes))


def coded(items: Iterable[Key]) -> Column[Key]:
    """The items as a column that has each distinct one once."""
    numbers: dict[Key, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, items), np.intp)
    return Column(list(numbers), codes)


def listed(items: Sequence[Value]) -> Column[Value]:
    return Column(items, np.arange(len(items)))


def numbered(numbers: np.ndarray) -> Column[int]:
    """Small numbers, none below 0, as a column."""
    return Column(range(2**31 - 1), numbers)


def combined(function: Callable[[Any, Any], Value], one: Column[Any], other: Column[Any]) -> Column[Value]:
    """The column of a function's results for the items of two. The other must have few values."""
    size, firsts, seconds = int(other.codes.max(initial=0)) + 1, one.values, other.values
    pairs = numbered(one.codes.astype(np.intp) * size + other.codes)
    return pairs.mapped(lambda code: function(firsts[code // size], seconds[code % size]))
