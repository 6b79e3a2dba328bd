"""A trained linear tagger's weights as the beam reads them: in 16 bits, and laid out to miss the cache seldom."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, prefetch, uint32, uint64
from ccgpipe.kernels.lines import BUCKET, SUMMED, copy_bucket, matches, sum_rows
from ccgpipe.kernels.ragged import running_total
from ccgpipe.kernels.vectors import LANES, aligned, load, lowest_bit, store
from ccgpipe.storage.arrays import require
from ccgpipe.tagging.features.weights import WeightRows

WEIGHT_STEP = 1 / 32  # stored weights are multiples of this
_STEP = float32(WEIGHT_STEP)
_SIZE_BITS = 5
_LONG = (1 << _SIZE_BITS) - 1  # in place of a size
_HELD = BUCKET - 1  # keys in a bucket
_MOST_LOAD = 4.5  # keys for each bucket
_SCRAMBLER = -0x61C8864680B583EB  # a real-valued predicate's key is no hash until it is multiplied by this
_AHEAD = 32  # keys whose buckets are being fetched


def padded(tag_count: int) -> int:
    return -(-tag_count // SUMMED) * SUMMED


class PackedRows(NamedTuple):
    """Each predicate's weights, in steps. A long row has one for every tag; a short one has pairs of weight and tag.

    A row is named by its first pair of cells, and then its size; 0 is an empty one. A bucket is one cache line: 32 bits
    of each of its keys, whether more have gone on to the next bucket, the keys' rows, and 0. So about one unknown key
    in a billion finds a row.
    """

    buckets: np.ndarray  # uint32 (buckets, 2 * BUCKET)
    mask: np.ndarray  # (1,): the last bucket that a search may start at
    cells: np.ndarray  # int16

    @staticmethod
    def of(keys: np.ndarray, rows: WeightRows, tag_count: int) -> "PackedRows":
        sizes, width = np.diff(rows.starts).astype(np.int64), padded(tag_count)
        is_long, owners = sizes > np.clip(width // 16, BUCKET, _LONG - 1), np.repeat(np.arange(len(sizes)), sizes)
        long_starts, short_starts = running_total(is_long * width), running_total(~is_long * 2 * sizes)
        starts = np.where(is_long, long_starts[:-1], long_starts[-1] + short_starts[:-1])
        cells = aligned((long_starts[-1] + short_starts[-1] + 2 * BUCKET,), np.int16)  # a whole vector is read at once
        require(len(cells) >> 1 < 1 << 32 - _SIZE_BITS, "a tagger has too many weights")
        is_short, cells[:] = ~is_long[owners], 0
        places = starts[owners] + np.where(is_short, 2 * (np.arange(len(owners)) - rows.starts[owners]), rows.tags)
        cells[places], cells[places[is_short] + 1] = rows.weights / WEIGHT_STEP, rows.tags[is_short]
        names = starts >> 1 << _SIZE_BITS | np.where(is_long, _LONG, sizes)
        return PackedRows(*_buckets(keys[sizes > 0], names[sizes > 0]), cells)


def _buckets(keys: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mask = np.array([(1 << int(len(keys) / _MOST_LOAD).bit_length()) - 1])
    keys = keys * _SCRAMBLER
    homes = (keys ^ keys >> 31) & mask
    order, ranks = homes.argsort(kind="stable"), np.arange(len(keys))
    bucket, place = np.divmod(np.maximum.accumulate(homes[order] * _HELD - ranks) + ranks, _HELD)
    buckets = aligned((bucket.max(initial=mask.item()) + 1, 2 * BUCKET), np.uint32)
    buckets[:] = 0
    buckets[bucket, place], buckets[bucket, BUCKET + place] = (keys[order] >> 32).astype(np.uint32), rows[order]
    buckets[bucket[bucket > homes[order]] - 1, _HELD] = 1
    return buckets, mask


@inner_kernel
def _home(weights: PackedRows, key: int) -> int:
    key *= _SCRAMBLER
    return (key ^ key >> 31) & weights.mask[0]


@inner_kernel
def expect_key(weights: PackedRows, key: int) -> None:
    """Start to fetch the key's bucket from memory."""
    prefetch(weights.buckets, _home(weights, key) * 2 * BUCKET)


@inner_kernel
def expect_row(weights: PackedRows, row: int) -> None:
    """Start to fetch the row's first weights from memory."""
    prefetch(weights.cells, 2 * int64(row >> _SIZE_BITS))


@inner_kernel
def find_row(weights: PackedRows, key: int) -> int:
    """The row of a predicate's key. No branch depends on whether it has one, unless its bucket has overflowed."""
    buckets, bucket, mark = weights.buckets, uint64(_home(weights, key)), uint32(key * _SCRAMBLER >> 32)
    bits = matches(buckets, (bucket, 0), mark)
    while buckets[bucket, _HELD] > bits:
        bucket += uint64(1)
        bits = matches(buckets, (bucket, 0), mark)
    return int64(buckets[bucket, uint64(BUCKET + lowest_bit(bits | 1 << _HELD))])


@kernel
def find_rows(weights: PackedRows, keys: np.ndarray) -> np.ndarray:
    """The row of each of `keys` (words, templates)."""
    rows = np.empty(keys.shape, np.uint32)
    flat_keys, flat_rows = keys.reshape(keys.size), rows.reshape(keys.size)
    for place in range(keys.size):
        expect_key(weights, flat_keys[uint64(min(place + _AHEAD, keys.size - 1))])
        flat_rows[place] = find_row(weights, flat_keys[place])
    return rows


class Sorter(NamedTuple):
    """Buffers in which a word's rows are sorted into long and short, so that few branches depend on a row."""

    long_starts: np.ndarray  # (predicates of a word,)
    short: np.ndarray  # the short rows' cells

    @staticmethod
    def with_room(predicates: int) -> "Sorter":
        return Sorter(np.empty(predicates, np.int64), np.empty(2 * (predicates * _LONG + BUCKET), np.int16))


@inner_kernel
def score_word(
    weights: PackedRows, rows: np.ndarray, word: int, tags: np.ndarray, sorter: Sorter, scores: np.ndarray
) -> None:
    """Set `scores` (padded tags,) to the sum of a word's `rows` (words, templates). Only the `tags` are sure."""
    cells, short, following = weights.cells, sorter.short, uint64(min(word + 2, len(rows) - 1))
    longs = end = chunks = int64(0)
    for column in range(rows.shape[1]):
        expect_row(weights, rows[following, column])
        row = int64(rows[uint64(word), column])
        start, size = 2 * (row >> _SIZE_BITS), row & _LONG
        sorter.long_starts[uint64(longs)] = start
        longs, size = longs + (size == _LONG), 2 * size * (size != _LONG)
        copy_bucket(short, end, cells, start)
        copied = 2 * BUCKET
        while copied < size:
            copy_bucket(short, end + copied, cells, start + copied)
            copied += 2 * BUCKET
        end += size
    for place in range(len(tags) if len(scores) > 2 * SUMMED else 0):
        chunks |= 1 << (uint32(tags[place]) // SUMMED & 63)
    for first in range(0, len(scores), SUMMED):
        if not chunks or chunks >> (first // SUMMED & 63) & 1:
            sum_rows(scores, first, cells, sorter.long_starts, longs, _STEP)
    for cell in range(0, end, 2):
        scores[np.uint16(short[uint64(cell + 1)])] += _STEP * float32(short[uint64(cell)])


@inner_kernel
def add_scaled_row(weights: PackedRows, row: int, amount: float, scores: np.ndarray) -> None:
    """Add a real-valued predicate's weights to `scores` (padded tags,)."""
    start, size, cells = 2 * (row >> _SIZE_BITS), row & _LONG, weights.cells
    if size == _LONG:
        for tag in range(0, len(scores), LANES):
            store(scores, tag, load(scores, tag) + _STEP * amount * load(cells, start + tag))
    else:
        for cell in range(start, start + 2 * size, 2):
            scores[np.uint16(cells[uint64(cell + 1)])] += _STEP * amount * float32(cells[uint64(cell)])


@inner_kernel
def add_row(weights: PackedRows, row: int, tags: np.ndarray, places: np.ndarray, scores: np.ndarray) -> None:
    """Add a row's weights to the `scores` of these `tags`. `places` has every tag's place in `scores`."""
    start, size, cells = 2 * (row >> _SIZE_BITS), row & _LONG, weights.cells
    if size == _LONG:
        for place in range(len(tags)):
            scores[place] += _STEP * float32(cells[uint64(start) + uint32(tags[place])])
    else:
        for cell in range(start, start + 2 * size, 2):
            scores[uint32(places[np.uint16(cells[uint64(cell + 1)])])] += _STEP * float32(cells[uint64(cell)])
