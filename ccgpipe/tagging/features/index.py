"""The numbering of the predicates that a model knows."""

import numpy as np

from ccgpipe.kernels import int64, kernel
from ccgpipe.kernels.hashing import mix
from ccgpipe.kernels.table import HashTable, set_default
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.storage.arrays import require
from ccgpipe.support import cluster
from ccgpipe.support.locks import cached_property
from ccgpipe.tagging.features.contexts import ABSENT

UNKNOWN = -1
_SLOT = np.dtype([("key", np.int64), ("value", np.int64)])


class PredicateIndex:
    """A hash table from each key to its place in `keys`."""

    def __init__(self, keys: np.ndarray, table_cache: TableCache = NO_CACHE) -> None:
        require(keys.dtype == np.int64 and keys.ndim == 1, "a tagger's predicates have the wrong type")
        self.keys = keys
        self._table_cache = table_cache

    @cached_property
    def _table(self) -> HashTable:
        return HashTable(default=UNKNOWN).add_cached(self.keys, np.arange(len(self.keys)), self._table_cache)

    def __len__(self) -> int:
        return len(self.keys)

    def numbers(self, keys: np.ndarray) -> np.ndarray:
        return self._table.values(keys, np.int32)

    def extended(self, keys: np.ndarray) -> "PredicateIndex":
        """The index with these distinct keys too. The old ones keep their numbers."""
        return PredicateIndex(np.concatenate([self.keys, keys[self.numbers(keys) == UNKNOWN]]))


def distinct_rows(keys: np.ndarray, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first word with each distinct row of keys and amounts, and each word's place among those."""
    firsts, places = np.empty((2, len(keys)), np.int64)
    slots = np.zeros(2 << len(keys).bit_length(), _SLOT)
    return firsts[: _number_rows(keys, amounts.view(np.int32), slots, firsts, places)], places


@kernel
def _number_rows(
    keys: np.ndarray, amounts: np.ndarray, slots: np.ndarray, firsts: np.ndarray, places: np.ndarray
) -> int:
    """Fill `firsts` and `places`, and return how many rows are distinct. A row is known by its 64-bit hash."""
    count = int64(0)
    for word in range(len(keys)):
        key = int64(0)
        for column in range(keys.shape[1]):
            key = mix(key, keys[word, column])
        for column in range(amounts.shape[1]):
            key = mix(key, int64(amounts[word, column]))
        firsts[count], places[word] = word, set_default(slots, key | 1, count)
        count += places[word] == count
    return count


def counted(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of all ranks, in order, and how often each occurs."""
    shares = cluster.gather(np.unique(values, return_counts=True))
    if len(shares) == 1:
        return shares[0]
    distinct, place = np.unique(np.concatenate([rank_keys for rank_keys, _ in shares]), return_inverse=True)
    return distinct, np.bincount(place, np.concatenate([counts for _, counts in shares])).astype(np.int64)


def frequent_keys(keys: np.ndarray, cutoffs: np.ndarray) -> np.ndarray:
    """The distinct keys that reach the cutoff of their column, the commonest first: those share cache lines."""
    columns = [counted(column[column != ABSENT]) for column in keys.T]
    kept = [(column[n >= cutoff], n[n >= cutoff]) for (column, n), cutoff in zip(columns, cutoffs, strict=True)]
    distinct, first = np.unique(np.concatenate([column for column, _ in kept]), return_index=True)
    return distinct[np.argsort(-np.concatenate([counts for _, counts in kept])[first], kind="stable")]


def distinct_keys(keys: np.ndarray, cutoff: int) -> np.ndarray:
    """The distinct keys that reach one cutoff, from keys that every rank holds."""
    distinct, counts = np.unique(keys[keys != ABSENT], return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= cutoff)]]
