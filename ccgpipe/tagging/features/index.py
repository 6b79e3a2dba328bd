"""The numbering of the predicates that a model knows."""

import numpy as np

from ccgpipe.kernels import inner_kernel, kernel, prefetch
from ccgpipe.kernels.hashing import mix
from ccgpipe.storage.arrays import require
from ccgpipe.support import cluster
from ccgpipe.tagging.features.contexts import ABSENT

UNKNOWN = -1
_AHEAD = 24  # keys whose slots are being fetched


class PredicateIndex:
    """A hash table from each key to its place in `keys`."""

    def __init__(self, keys: np.ndarray) -> None:
        require(keys.dtype == np.int64 and keys.ndim == 1, "a tagger's predicates have the wrong type")
        self.keys = keys
        self.slots = np.full((1 << (2 * len(keys) + 1).bit_length(), 2), (ABSENT, UNKNOWN), np.int64)
        _insert(self.slots, keys)

    def __len__(self) -> int:
        return len(self.keys)

    def numbers(self, keys: np.ndarray) -> np.ndarray:
        numbers = np.empty(keys.shape, np.int32)
        _find_all(self.slots, keys.ravel(), numbers.ravel())
        return numbers

    def extended(self, keys: np.ndarray) -> "PredicateIndex":
        """With these distinct keys too. The old ones keep their numbers."""
        return PredicateIndex(np.concatenate([self.keys, keys[self.numbers(keys) == UNKNOWN]]))


def counted(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of all ranks, in order, and how often each occurs."""
    shares = cluster.gather(np.unique(values, return_counts=True))
    if len(shares) == 1:
        return shares[0]
    distinct, place = np.unique(np.concatenate([own for own, _ in shares]), return_inverse=True)
    return distinct, np.bincount(place, np.concatenate([counts for _, counts in shares])).astype(np.int64)


def frequent_keys(keys: np.ndarray, cutoffs: np.ndarray) -> np.ndarray:
    """The distinct keys that reach the cutoff of their column, the commonest first: those share cache lines."""
    columns = [counted(column[column != ABSENT]) for column in keys.T]
    kept = [(own[n >= cutoff], n[n >= cutoff]) for (own, n), cutoff in zip(columns, cutoffs, strict=True)]
    distinct, first = np.unique(np.concatenate([own for own, _ in kept]), return_index=True)
    return distinct[np.argsort(-np.concatenate([counts for _, counts in kept])[first], kind="stable")]


def distinct_keys(keys: np.ndarray, cutoff: int) -> np.ndarray:
    """The same for one cutoff, and keys that every rank holds."""
    distinct, counts = np.unique(keys[keys != ABSENT], return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= cutoff)]]


@inner_kernel
def _slot(slots: np.ndarray, key: int) -> int:
    mask = len(slots) - 1
    slot = mix(key, key) & mask
    while slots[slot, 0] != key and slots[slot, 0] != ABSENT:
        slot = (slot + 1) & mask
    return slot


@inner_kernel
def find(slots: np.ndarray, key: int) -> int:
    return UNKNOWN if key == ABSENT else slots[_slot(slots, key), 1]


@kernel
def _insert(slots: np.ndarray, keys: np.ndarray) -> None:
    for number in range(len(keys)):
        if keys[number] != ABSENT:
            slot = _slot(slots, keys[number])
            slots[slot, 0], slots[slot, 1] = keys[number], number


@kernel
def _find_all(slots: np.ndarray, keys: np.ndarray, numbers: np.ndarray) -> None:
    for place in range(len(keys)):
        ahead = keys[min(place + _AHEAD, len(keys) - 1)]
        prefetch(slots, 2 * (mix(ahead, ahead) & (len(slots) - 1)))
        numbers[place] = find(slots, keys[place])
