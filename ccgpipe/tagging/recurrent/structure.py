"""The layers that score heads, spans and POS tags from the recurrent network's word vectors.

A pair's score is the product of a short vector from each word, plus a score for their distance.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ccgpipe.errors import ModelError
from ccgpipe.kernels import float32, inner_kernel, kernel
from ccgpipe.kernels.matrices import add_product, aligned
from ccgpipe.kernels.ragged import running_total
from ccgpipe.storage.arrays import load_stage, require, save_stage
from ccgpipe.tagging.task import SIZE_STEP

# Stored models depend on these. Each distance is in the class of the last of these that it reaches.
_CLASS_STARTS = (0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 23, 30, 40, 55)
DISTANCE_CLASSES = np.searchsorted(_CLASS_STARTS, np.arange(_CLASS_STARTS[-1] + 1), "right") - 1
CLASSES, PAIR = len(_CLASS_STARTS), 48
# Where each block of a word's outputs starts: its vector in each role, its scores for distances, and for POS tags.
AS_DEPENDENT, AS_HEAD, AS_FIRST, AS_LAST = range(0, 4 * PAIR, PAIR)
TO_LEFT, TO_RIGHT, TO_LAST, TO_FIRST, POS = range(4 * PAIR, 4 * PAIR + 5 * CLASSES, CLASSES)
_NAME = "structure"
_ROWS_TOGETHER = 96  # words, which stay in the cache


class Structure(NamedTuple):
    """The scores of a run of sentences. `heads` and `spans` are as in a ScoredBatch."""

    heads: list[np.ndarray]
    spans: list[np.ndarray]
    pos: np.ndarray  # [words, POS tags]


class StructureLayers(NamedTuple):
    """The weights. The last row of `hidden` and of `outputs` is its bias."""

    pos: Sequence[str]
    hidden: np.ndarray  # (width + 1, width)
    outputs: np.ndarray  # (width + 1, POS + POS tags), padded to whole tiles
    pos_by_category: np.ndarray  # (categories, POS tags): added to a word's own scores

    @staticmethod
    def shapes(width: int, category_count: int, pos_count: int) -> list[tuple[int, int]]:
        padded = -(-pos_count // SIZE_STEP) * SIZE_STEP
        return [(width + 1, width), (width + 1, POS + padded), (category_count, pos_count)]

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self, name).astype(np.float16) for name in self._fields[1:]}
        save_stage(folder, _NAME, {"pos": list(self.pos)}, arrays)

    @staticmethod
    def load(folder: Path, width: int, category_count: int) -> "StructureLayers":
        settings, arrays = load_stage(folder, _NAME)
        try:
            pos, stored = list(map(str, settings["pos"])), [arrays[name] for name in StructureLayers._fields[1:]]
        except (LookupError, TypeError) as error:
            raise ModelError(f"{folder}: the supertagger is damaged, or from a newer release ({error!r})") from None
        shapes = StructureLayers.shapes(width, category_count, len(pos))
        fits = [(each.shape, each.dtype) for each in stored] == [(shape, np.float16) for shape in shapes]
        require(pos and fits and all(np.isfinite(each).all() for each in stored), "the layers for heads do not fit")
        matrices = list(map(aligned, shapes))
        for matrix, values in zip(matrices, stored, strict=True):
            matrix[:] = values
        return StructureLayers(pos, *matrices)

    def score(self, vectors: np.ndarray, sentence_starts: np.ndarray) -> Structure:
        """`vectors` is (words, width)."""
        outputs = _linear(np.maximum(_linear(vectors, self.hidden), 0), self.outputs)
        lengths = np.diff(sentence_starts)
        starts = running_total(lengths * lengths)
        heads, spans = np.empty(starts[-1], np.float32), np.zeros(starts[-1], np.float32)
        _score_pairs(outputs, sentence_starts, starts, heads, spans)
        squares = list(zip(pairwise(starts.tolist()), lengths.tolist(), strict=True))
        return Structure(
            [heads[first:end].reshape(length, length) for (first, end), length in squares],
            [spans[first:end].reshape(length, length) for (first, end), length in squares],
            outputs[:, POS : POS + len(self.pos)].copy(),
        )


def _linear(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    outputs = aligned((len(inputs), weights.shape[1]))
    outputs[:] = weights[-1]
    for first in range(0, len(inputs), _ROWS_TOGETHER):
        add_product(outputs[first : first + _ROWS_TOGETHER], inputs[first : first + _ROWS_TOGETHER], weights[:-1])
    return outputs


@kernel
def _score_pairs(
    outputs: np.ndarray, sentence_starts: np.ndarray, square_starts: np.ndarray, heads: np.ndarray, spans: np.ndarray
) -> None:
    """Fill each sentence's square of the flat arrays `heads` and `spans` with log-probabilities.

    `outputs` is (words, outputs). `square_starts` (sentences + 1,) indexes the flat arrays.
    """
    for sentence in range(len(sentence_starts) - 1):
        words = outputs[sentence_starts[sentence] : sentence_starts[sentence + 1]]
        for one in range(len(words)):
            row, own = square_starts[sentence] + one * len(words), words[one]
            best, total = float32(-np.inf), float32(0)
            for other in range(len(words)):
                distance = DISTANCE_CLASSES[min(abs(other - one), len(DISTANCE_CLASSES) - 1)]
                score = _product(own[AS_DEPENDENT:], words[other, AS_HEAD:])
                heads[row + other] = score + own[(TO_RIGHT if other > one else TO_LEFT) + distance]
                best = max(best, heads[row + other])
                if other > one:
                    score = _product(own[AS_FIRST:], words[other, AS_LAST:])
                    score += own[TO_LAST + distance] + words[other, TO_FIRST + distance]
                    spans[row + other] = min(score, float32(0)) - math.log1p(math.exp(-abs(score)))
            for other in range(len(words)):
                total += math.exp(heads[row + other] - best)
            log_total = best + math.log(total)
            for other in range(len(words)):
                heads[row + other] -= log_total


@inner_kernel
def _product(one: np.ndarray, other: np.ndarray) -> float:
    total = float32(0)
    for place in range(PAIR):
        total += one[place] * other[place]
    return total
