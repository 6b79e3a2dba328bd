"""The numbering of the predicates that a model knows."""

import numpy as np

from ccgpipe.kernels.table import HashTable
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.storage.arrays import require
from ccgpipe.support import cluster
from ccgpipe.tagging.features.contexts import ABSENT

UNKNOWN = -1


class PredicateIndex:
    """A hash table from each key to its place in `keys`."""

    def __init__(self, keys: np.ndarray, table_cache: TableCache = NO_CACHE) -> None:
        require(keys.dtype == np.int64 and keys.ndim == 1, "a tagger's predicates have the wrong type")
        self.keys = keys
        self._table = HashTable(default=UNKNOWN).add_cached(keys, np.arange(len(keys)), table_cache)
        self.slots = self._table.slots

    def __len__(self) -> int:
        return len(self.keys)

    def numbers(self, keys: np.ndarray) -> np.ndarray:
        return self._table.values(keys, np.int32)

    def extended(self, keys: np.ndarray) -> "PredicateIndex":
        """The index with these distinct keys too. The old ones keep their numbers."""
        return PredicateIndex(np.concatenate([self.keys, keys[self.numbers(keys) == UNKNOWN]]))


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
