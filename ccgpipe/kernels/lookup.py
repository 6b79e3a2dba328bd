"""Containers that kernels can read: rows that grow, and a hash table from integers to integers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ccgpipe.kernels import inner_kernel, kernel
from ccgpipe.kernels.hashing import mix

MISSING = -1


class Rows:
    """An array that can be appended to. It has spare rows at the end."""

    def __init__(self, dtype: Any) -> None:
        self.array = np.zeros(256, dtype)
        self.count = 0

    def extend(self, rows: Sequence[Any]) -> int:
        """Returns the place of the first."""
        first, self.count = self.count, self.count + len(rows)
        if self.count > len(self.array):
            self.array = np.concatenate([self.array, np.zeros(self.count, self.array.dtype)])
        if rows:
            self.array[first : self.count] = rows
        return first


class Table:
    """Keys and values are 0 or more."""

    def __init__(self) -> None:
        self.slots = np.full((256, 2), MISSING, np.int64)
        self.count = 0

    def add(self, entries: dict[int, int]) -> None:
        rows = np.array(list(entries.items()), np.int64).reshape(-1, 2)
        self.count += len(rows)
        if 3 * self.count > len(self.slots):
            rows = np.concatenate([self.slots[self.slots[:, 0] != MISSING], rows])
            self.slots = np.full((1 << (4 * self.count).bit_length(), 2), MISSING, np.int64)
        _insert(self.slots, rows)


@inner_kernel
def _slot(slots: np.ndarray, key: int) -> int:
    mask = len(slots) - 1
    slot = mix(0, key) & mask
    while slots[slot, 0] != key and slots[slot, 0] != MISSING:
        slot = (slot + 1) & mask
    return slot


@inner_kernel
def find(slots: np.ndarray, key: int) -> int:
    return slots[_slot(slots, key), 1]


@kernel
def _insert(slots: np.ndarray, rows: np.ndarray) -> None:
    for row in range(len(rows)):
        slot = _slot(slots, rows[row, 0])
        slots[slot, 0], slots[slot, 1] = rows[row, 0], rows[row, 1]
