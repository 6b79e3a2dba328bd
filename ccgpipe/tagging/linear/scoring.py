"""A trained linear tagger's weights as the beam reads them: in 16 bits, and laid out for vector registers."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, prefetch, uint32, uint64
from ccgpipe.kernels.ragged import running_total
from ccgpipe.kernels.vectors import LANES, filled, load, store
from ccgpipe.tagging.features.weights import Features, WeightRows, amount_of

WEIGHT_STEP = 1 / 32  # stored weights are multiples of this
_STEP = float32(WEIGHT_STEP)
_SIZE_BITS = 5
_LONG = (1 << _SIZE_BITS) - 1  # in place of a size


def padded(tag_count: int) -> int:
    return -(-tag_count // LANES) * LANES


class PackedRows(NamedTuple):
    """Each predicate's weights, in steps. A long row has one for every tag; a short one has a few, then their tags."""

    rows: np.ndarray  # (predicates + 1,): its first cell, then its size. The first, for no predicate, is empty
    cells: np.ndarray  # int16

    @staticmethod
    def of(rows: WeightRows, tag_count: int) -> "PackedRows":
        sizes = np.diff(rows.starts).astype(np.int64)
        is_long, owners = (sizes > LANES) | (tag_count >= 2**15), np.repeat(np.arange(len(sizes)), sizes)
        starts, is_short = running_total(np.where(is_long, padded(tag_count), 2 * sizes)), ~is_long[owners]
        places = starts[owners] + np.where(is_short, np.arange(len(owners)) - rows.starts[owners], rows.tags)
        cells = np.zeros(starts[-1] + _LONG + LANES, np.int16)  # a whole vector is read at a time
        cells[places], cells[(places + sizes[owners])[is_short]] = rows.weights / WEIGHT_STEP, rows.tags[is_short]
        return PackedRows(np.append(0, starts[:-1] << _SIZE_BITS | np.where(is_long, _LONG, sizes)), cells)


class Sorter(NamedTuple):
    """Buffers in which a word's rows are sorted into long and short, so that no branch depends on a row."""

    long_starts: np.ndarray  # (predicates of a word,)
    long_amounts: np.ndarray
    short: np.ndarray  # float32 (2, features): the short rows' weights, and their tags

    @staticmethod
    def with_room(predicates: int) -> "Sorter":
        short = np.empty((2, predicates * LANES), np.float32)
        return Sorter(np.empty(predicates, np.int64), np.empty(predicates, np.float32), short)


@inner_kernel
def score_word(
    weights: PackedRows, features: Features, row: int, tags: np.ndarray, sorter: Sorter, scores: np.ndarray
) -> None:
    """Set `scores` (padded tags,) to the sum of a word's weights. Only those of the `tags` are sure."""
    rows, cells, numbers, last = weights.rows, weights.cells, features.numbers, len(features.numbers) - 1
    longs = shorts = chunks = int64(0)
    for column in range(numbers.shape[1]):
        prefetch(rows, numbers[uint64(min(row + 2, last)), column] + 1)
        prefetch(cells, rows[uint64(numbers[uint64(min(row + 1, last)), column] + 1)] >> _SIZE_BITS)
        packed, amount = rows[uint64(numbers[uint64(row), column] + 1)], _STEP * amount_of(features, row, column)
        start, size = packed >> _SIZE_BITS, packed & _LONG
        sorter.long_starts[uint64(longs)], sorter.long_amounts[uint64(longs)] = start, amount
        store(sorter.short, (0, shorts), amount * load(cells, start))
        store(sorter.short, (1, shorts), load(cells, start + size))
        longs, shorts = longs + (size == _LONG), shorts + size * (size != _LONG)
    for place in range(len(tags)):
        chunks |= 1 << (uint32(tags[place]) // LANES & 63)
    for first in range(0, len(scores), LANES):
        if chunks >> (first // LANES & 63) & 1:
            sums = filled(0.0)
            for place in range(longs):
                sums += sorter.long_amounts[place] * load(cells, sorter.long_starts[place] + first)
            store(scores, first, sums)
    for place in range(shorts):
        scores[uint32(sorter.short[1, place])] += sorter.short[0, place]


@inner_kernel
def add_row(weights: PackedRows, predicate: int, tags: np.ndarray, places: np.ndarray, scores: np.ndarray) -> None:
    """Add a predicate's weights to the `scores` of these `tags`. `places` has every tag's place in `scores`."""
    packed, cells = weights.rows[uint64(predicate + 1)], weights.cells
    start, size = uint64(packed >> _SIZE_BITS), uint64(packed & _LONG)
    if size == _LONG:
        for place in range(len(tags)):
            scores[place] += _STEP * float32(cells[start + uint32(tags[place])])
    else:
        for cell in range(start, start + size):
            scores[uint32(places[uint32(cells[cell + size])])] += _STEP * float32(cells[cell])
