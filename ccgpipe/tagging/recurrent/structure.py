"""The layers that score heads, spans and POS tags from the recurrent network's word vectors.

A pair's score is the product of a short vector from each word, plus a score for their distance.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ccgpipe.errors import ModelError
from ccgpipe.kernels import inner_kernel, int64, kernel, uint64
from ccgpipe.kernels.matrices import TILE_COLUMNS, TILE_ROWS, add_tile
from ccgpipe.kernels.products import BLOCK_COLUMNS
from ccgpipe.kernels.quantisation import code_columns, multiply, quantise, round_rows
from ccgpipe.kernels.ragged import longest_run
from ccgpipe.kernels.vectors import (
    LANES,
    copy_row,
    filled,
    highest,
    larger,
    load,
    log_sigmoid,
    log_total,
    new_rows,
    store,
)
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


class StructureLayers(NamedTuple):
    """The weights for heads, spans and POS tags. The last row of `hidden` and of `outputs` is its bias."""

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
        fits = [(array.shape, array.dtype) for array in stored] == [(shape, np.float16) for shape in shapes]
        require(pos and fits and all(np.isfinite(array).all() for array in stored), "the layers for heads do not fit")
        return StructureLayers(pos, *(array.astype(np.float32) for array in stored))

    def quantised(self) -> tuple[np.ndarray, np.ndarray]:
        """The two matrices in int8, as `score_structure` reads them."""
        return quantise(self.hidden[:-1], self.hidden[-1]), quantise(self.outputs[:-1], self.outputs[-1])


def score_structure(
    vectors: np.ndarray, starts: np.ndarray, to_hidden: np.ndarray, to_outputs: np.ndarray, has_pairs: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The scores of POS tags (words, padded tags) and, laid flat, each sentence's log-probabilities of heads and spans.

    `vectors` is (words, width), and `starts` is (sentences + 1,).
    """
    lengths = starts[1:] - starts[:-1]
    cells = lengths.dot(lengths) * has_pairs
    pos = np.empty((len(vectors), len(to_outputs) * BLOCK_COLUMNS - POS), np.float32)
    # A row is written as whole Floats, and the next one overwrites what spills.
    pairs = np.empty((2, cells + LANES), np.float32)
    _score_structure(vectors, starts, to_hidden, to_outputs[0 if has_pairs else POS // BLOCK_COLUMNS :], pos, pairs)
    return pos, pairs[0, :cells], pairs[1, :cells]


@kernel
def _score_structure(
    vectors: np.ndarray,
    starts: np.ndarray,
    to_hidden: np.ndarray,
    to_outputs: np.ndarray,
    pos: np.ndarray,
    pairs: np.ndarray,
) -> None:
    """Fill `pos` and, if `to_outputs` has their columns, the rows of `pairs` with the heads and the spans."""
    longest, width, first_pos = longest_run(starts), vectors.shape[1], len(to_outputs) * BLOCK_COLUMNS - pos.shape[1]
    sums, hidden, codes = new_rows(longest, width), new_rows(longest, width), new_rows(longest, code_columns(width))
    outputs = new_rows(longest, len(to_outputs) * BLOCK_COLUMNS)
    columns = -(-longest // TILE_COLUMNS) * TILE_COLUMNS if first_pos else 0
    scores, others, cell = new_rows(longest, columns), new_rows(int64(AS_LAST), columns), 0
    for sentence in range(len(starts) - 1):
        first, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        round_rows(codes, vectors[first : first + length])
        multiply(sums, codes[:length], to_hidden, False)
        for word in range(length):  # not in place, or LLVM would use masked stores, which are slow
            for place in range(0, width, LANES):
                store(hidden, (word, place), larger(load(sums, (word, place)), 0.0))
        round_rows(codes, hidden[:length])
        multiply(outputs, codes[:length], to_outputs, False)
        for word in range(length):
            copy_row(pos[first + word], outputs[word, first_pos:])
        if first_pos:
            _score_heads(outputs[:length], others, scores[:length], pairs[0, cell:])
            _score_spans(outputs[:length], others, scores[:length], pairs[1, cell:])
            cell += length * length


@inner_kernel
def _add_products(words: np.ndarray, role: int, others: np.ndarray, scores: np.ndarray) -> None:
    """Add each word's vector in a role, times each one's in the next role. `others` is a buffer for those.

    A span's last word never comes before its first, so those tiles are left out.
    """
    length = len(words)
    for word in range(length // LANES * LANES, -(-length // TILE_COLUMNS) * TILE_COLUMNS, LANES):
        for place in range(role, role + PAIR):
            store(others, (place, word), filled(0.0))
    for word in range(uint64(length)):
        for place in range(uint64(role), uint64(role + PAIR)):
            others[place, word] = words[word, uint64(PAIR) + place]
    for column in range(0, length, TILE_COLUMNS):
        for row in range(0, min(length, column + TILE_COLUMNS) if role == AS_FIRST else length, TILE_ROWS):
            add_tile(scores, words, others, row, column, role, role + PAIR)


@inner_kernel
def _class_of(distance: int) -> int:
    return DISTANCE_CLASSES[uint64(min(distance, len(DISTANCE_CLASSES) - 1))]


@inner_kernel
def _score_heads(words: np.ndarray, others: np.ndarray, scores: np.ndarray, heads: np.ndarray) -> None:
    length = len(words)
    columns = -(-length // TILE_COLUMNS) * TILE_COLUMNS
    for one in range(length):
        for other in range(length // LANES * LANES, columns, LANES):
            store(scores, (one, other), filled(-np.inf))
        for other in range(length):
            side = TO_RIGHT if other > one else TO_LEFT
            scores[one, other] = words[one, uint64(side + _class_of(abs(other - one)))]
    _add_products(words, int64(AS_DEPENDENT), others, scores)
    for one in range(length):
        shift = log_total(scores[one, :columns], highest(scores[one, :columns]))
        for other in range(0, length, LANES):
            store(heads, one * length + other, load(scores, (one, other)) - shift)


@inner_kernel
def _score_spans(words: np.ndarray, others: np.ndarray, scores: np.ndarray, spans: np.ndarray) -> None:
    """Only a span of two words or more is scored. The others start at infinity, whose log-sigmoid is 0."""
    length = len(words)
    for first in range(length):
        for last in range(0, -(-length // TILE_COLUMNS) * TILE_COLUMNS, LANES):
            store(scores, (first, last), filled(np.inf))
        for last in range(first + 1, length):
            distance = _class_of(last - first)
            score = words[first, uint64(TO_LAST + distance)] + words[uint64(last), uint64(TO_FIRST + distance)]
            scores[first, uint64(last)] = score
    _add_products(words, int64(AS_FIRST), others, scores)
    for first in range(length):
        for last in range(0, length, LANES):
            is_scored = last + LANES > first + 1
            store(spans, first * length + last, log_sigmoid(load(scores, (first, last))) if is_scored else filled(0.0))
