"""A number for each feature key: its weight in parsing, or its place among the weights in training."""

import numpy as np

from ccgpipe.kernels import inner_kernel, int64, kernel

SLOT = np.dtype([("key", np.uint32), ("value", np.float32)])


def feature_table(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """An empty slot has the key 0 and the value 0."""
    slots = np.zeros(1 << (2 * len(keys) + 1).bit_length(), SLOT)
    _insert(slots, keys.astype(np.uint32), values.astype(np.float32))
    return slots


@inner_kernel
def _slot(slots: np.ndarray, key: int) -> int:
    mask = len(slots) - 1
    slot = key & mask
    while slots[slot].key != key and slots[slot].key != 0:
        slot = (slot + 1) & mask
    return slot


@inner_kernel
def value_of(slots: np.ndarray, key: int) -> float:
    return slots[_slot(slots, key)].value


@kernel
def _insert(slots: np.ndarray, keys: np.ndarray, values: np.ndarray) -> None:
    for place in range(len(keys)):
        slot = slots[_slot(slots, int64(keys[place]))]
        slot.key, slot.value = keys[place], values[place]


@kernel
def values_of(slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    values = np.empty(len(keys), np.float32)
    for place in range(len(keys)):
        values[place] = value_of(slots, int64(keys[place]))
    return values
