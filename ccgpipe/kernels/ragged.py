"""Ragged arrays: runs of different lengths in one flat array, and the index where each starts."""

from collections.abc import Sequence, Sized
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ccgpipe.kernels import inner_kernel


def starts_of(sequences: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(accumulate(map(len, sequences), initial=0), np.int64, len(sequences) + 1)


def running_total(sizes: np.ndarray) -> np.ndarray:
    """The index where each run of these sizes starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=starts[1:], dtype=np.int64)
    return starts


def joined(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """Concatenate the arrays. A lone array is not copied."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def runs_of(items: list[Any], starts: np.ndarray) -> list[list[Any]]:
    return [items[first:end] for first, end in pairwise(starts.tolist())]


@inner_kernel
def longest_run(starts: np.ndarray) -> int:
    longest = 0
    for run in range(len(starts) - 1):
        longest = max(longest, starts[run + 1] - starts[run])
    return longest
