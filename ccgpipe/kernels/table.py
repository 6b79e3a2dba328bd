"""The hash table that kernels read: open addressing with linear probing, from integers to numbers."""

from typing import Any

import numpy as np

from ccgpipe.kernels import inner_kernel, int64, kernel, prefetch
from ccgpipe.kernels.hashing import mix
from ccgpipe.kernels.table_cache import TableCache

NO_KEY = 0  # marks an empty slot, so it is never stored, and is found to have the default value
MISSING = -1  # the usual default value
_AHEAD = 24  # keys whose slots are being fetched


class HashTable:
    """A hash table from integers to numbers, which Python fills and kernels read.

    Kernels take `slots`, an array of (key, value) records, which is replaced when the table grows.
    It keeps at least `spread` slots for each key. A table whose keys are mostly missed needs more.
    """

    def __init__(self, key: Any = np.int64, value: Any = np.int64, default: float = MISSING, spread: int = 2) -> None:
        self._empty = np.array((NO_KEY, default), [("key", key), ("value", value)])
        self._spread = spread
        self.slots = np.full(1, self._empty)
        self.count = 0

    def add(self, keys: Any, values: Any) -> "HashTable":
        """Add keys that are not there yet, each with its value."""
        rows = np.empty(len(keys), self.slots.dtype)
        rows["key"], rows["value"] = keys, values
        self.count += len(rows)
        if self._spread * self.count >= len(self.slots):
            rows = np.concatenate([self.slots[self.slots["key"] != NO_KEY], rows])
            self.slots = np.zeros(1 << (self._spread * self.count).bit_length(), rows.dtype)
            self.slots["value"] = self._empty["value"]
        _insert(self.slots, rows)
        return self

    def add_cached(self, keys: Any, values: Any, cache: TableCache) -> "HashTable":
        """Fill an empty table, from the cache if it can. A stage may have one such table."""
        self.slots, self.count = cache("slots", lambda: {"slots": self.add(keys, values).slots})["slots"], len(keys)
        return self

    def values(self, keys: np.ndarray, dtype: Any) -> np.ndarray:
        """The value of each key, in an array of the same shape."""
        values = np.empty(keys.shape, dtype)
        _find_all(self.slots, keys.ravel(), values.ravel())
        return values


@inner_kernel
def _home(slots: np.ndarray, key: int) -> int:
    return mix(int64(0), int64(key)) & (len(slots) - 1)


@inner_kernel
def _slot(slots: np.ndarray, key: int) -> int:
    slot = _home(slots, key)
    while slots[slot].key != key and slots[slot].key != NO_KEY:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inner_kernel
def find(slots: np.ndarray, key: int) -> Any:
    """The key's value, or the table's default."""
    return slots[_slot(slots, key)].value


@inner_kernel
def expect(slots: np.ndarray, key: int) -> None:
    """Start to fetch the key's slot from memory, for a `find` that comes soon."""
    prefetch(slots, _home(slots, key))


@inner_kernel
def set_default(slots: np.ndarray, key: int, value: int) -> int:
    """The key's value, which becomes `value` if it has none. The table must have room."""
    slot = slots[_slot(slots, key)]
    if slot.key == NO_KEY:
        slot.key, slot.value = key, value
    return slot.value


@kernel
def _insert(slots: np.ndarray, rows: np.ndarray) -> None:
    """Put `rows`, [entries], into `slots`, which has room for them. Both hold a key and a value."""
    for row in rows:
        if row.key != NO_KEY:
            slot = slots[_slot(slots, row.key)]
            slot.key, slot.value = row.key, row.value


@kernel
def _find_all(slots: np.ndarray, keys: np.ndarray, values: np.ndarray) -> None:
    """Write the value of each of `keys`, [keys], to `values`, [keys]."""
    for place in range(len(keys)):
        expect(slots, keys[min(place + _AHEAD, len(keys) - 1)])
        values[place] = find(slots, keys[place])
