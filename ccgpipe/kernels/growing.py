"""An array that Python appends to and kernels read."""

from collections.abc import Sequence
from typing import Any

import numpy as np


class GrowingArray:
    """An array with spare rows after the first `count`. `array` is replaced when they run out."""

    def __init__(self, dtype: Any) -> None:
        self.array = np.zeros(256, dtype)
        self.count = 0

    def extend(self, rows: Sequence[Any] | np.ndarray) -> int:
        """Append the rows, and return the index of the first."""
        first, self.count = self.count, self.count + len(rows)
        if self.count > len(self.array):
            self.array = np.concatenate([self.array, np.zeros(self.count, self.array.dtype)])
        if len(rows):
            self.array[first : self.count] = rows
        return first
