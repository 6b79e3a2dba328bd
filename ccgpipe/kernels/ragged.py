"""Ragged arrays: runs of different lengths in one flat array, and the index where each starts."""

from collections.abc import Sequence, Sized

import numpy as np


def starts_of(sequences: Sequence[Sized]) -> np.ndarray:
    return running_total(np.fromiter(map(len, sequences), np.int64, len(sequences)))


def running_total(sizes: np.ndarray) -> np.ndarray:
    """Where consecutive runs of these sizes start, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts
