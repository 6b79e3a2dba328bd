"""A matrix for each sentence of a batch, with a row and a column for each word."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.kernels.ragged import running_total
from ccgpipe.support.locks import cached_property


class Squares(Sequence[np.ndarray]):
    """The matrices lie end to end in `flat`. `word_starts` has where each sentence starts among the words."""

    def __init__(self, flat: np.ndarray, word_starts: np.ndarray) -> None:
        self.flat, self._word_starts = flat, word_starts

    @staticmethod
    def of(matrices: Sequence[np.ndarray], word_starts: np.ndarray) -> "Squares":
        if isinstance(matrices, Squares):
            return matrices
        if [matrix.shape for matrix in matrices] != [(length, length) for length in np.diff(word_starts).tolist()]:
            raise InputError("a sentence's head or span scores need a row and a column for each word")
        return Squares(np.concatenate([np.zeros(0), *matrices], None, dtype=np.float32), word_starts)

    def __len__(self) -> int:
        return len(self._word_starts) - 1

    def __getitem__(self, number: Any) -> Any:
        return self._matrices[number]

    @cached_property
    def _matrices(self) -> list[np.ndarray]:
        lengths = np.diff(self._word_starts)
        firsts = zip(running_total(lengths * lengths).tolist(), lengths.tolist(), strict=False)
        return [self.flat[first : first + length * length].reshape(length, length) for first, length in firsts]
