"""The output layer, which scores the common tags for every word, and the rare ones only where they are plausible.

Tags are numbered commonest first. One block of probes gives the mean of the rare tags' scores and, by their principal
components, their standard deviation. Where a score well above that mean would still be out of reach, they are skipped.
"""

import math

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, uint64
from ccgpipe.kernels.products import BLOCK_COLUMNS
from ccgpipe.kernels.quantisation import code_columns, multiply, quantise, round_rows
from ccgpipe.kernels.vectors import LANES, at_least, copy_row, highest, load, log_total, lowest_bit, new_rows, total
from ccgpipe.tagging.entries import Entries, insert_entry

COMMON = 96  # tags
_FIRST_BLOCKS = 1 + COMMON // BLOCK_COLUMNS
_DEVIATIONS = 4.5  # above the rare tags' mean
_LEAST_REACH = 7.0  # in nats: however narrow the beam, rare tags within this count towards the probabilities
_LOWEST = float32(-1e30)  # above the padding, and below all else
_SCORED_TOGETHER = 48  # words


def output_matrix(scores: np.ndarray, tag_count: int) -> np.ndarray:
    """The int8 matrix of the probes and then the tags, from `scores` (width + 1, padded tags), biases last."""
    matrix = np.zeros((len(scores), BLOCK_COLUMNS + max(scores.shape[1], COMMON)))
    matrix[:, BLOCK_COLUMNS:][:, :tag_count] = scores[:, :tag_count]
    matrix[-1, 0] = matrix[-1, BLOCK_COLUMNS + tag_count :] = -np.inf
    if tag_count > COMMON:
        rare = scores[:, COMMON:tag_count].astype(float)
        variances, axes = np.linalg.eigh(np.cov(rare, bias=True))
        matrix[:, 0] = rare.mean(1)
        matrix[:, 1:BLOCK_COLUMNS] = (axes * np.sqrt(variances.clip(0)))[:, 1 - BLOCK_COLUMNS :]
    return quantise(matrix[:-1], matrix[-1])


@kernel
def choose_tags(vectors: np.ndarray, matrix: np.ndarray, margin: float, entries: Entries) -> None:
    """Fill `entries` from `vectors` (words, width). With a margin below 0, only the best tags are found."""
    used, together = int64(0), int64(_SCORED_TOGETHER)
    common, whole = (
        new_rows(together, int64(BLOCK_COLUMNS + COMMON)),
        new_rows(together, (len(matrix) - 1) * BLOCK_COLUMNS),
    )
    codes = new_rows(together, code_columns(vectors.shape[1]))
    places = np.empty(together + 1, np.int64)
    places[0] = 0  # of each word in `whole`; the next is the same if it is not there
    for first in range(0, len(vectors), together):
        count = min(together, len(vectors) - first)
        round_rows(codes, vectors[first : first + count])
        multiply(common, codes[:count], matrix[:_FIRST_BLOCKS], False)
        for row in range(count):
            copy_row(codes[places[row]], codes[row])
            places[row + 1] = places[row] + _may_be_rare(common[row], max(margin, _LEAST_REACH))
        multiply(whole[:, COMMON:], codes[: places[count]], matrix[_FIRST_BLOCKS:], False)
        for row in range(count):
            scores = common[row, BLOCK_COLUMNS:]
            if places[row + 1] > places[row]:
                copy_row(whole[places[row], :COMMON], scores)
                scores = whole[places[row]]
            used = _add_entries(scores, margin, entries, first + row, used)


@inner_kernel
def _may_be_rare(scores: np.ndarray, reach: float) -> bool:
    """Whether a rare tag may be within reach of the best, by a word's scores for the probes and the common tags."""
    mean, scores[0] = scores[0], 0
    low, high = load(scores, 0), load(scores, LANES)
    deviation = math.sqrt(total(low * low + high * high))
    return mean + _DEVIATIONS * deviation > highest(scores[BLOCK_COLUMNS:]) - reach


@inner_kernel
def _add_entries(scores: np.ndarray, margin: float, entries: Entries, word: int, used: int) -> int:
    """Add a word's best tag and its likely ones to `entries`, and return how many are then in use."""
    top = highest(scores)
    floor, shift = max(top - float32(max(margin, 0.0)), _LOWEST), log_total(scores, top) if margin >= 0 else top
    best = int64(0)
    for block in range(0, len(scores), 2 * LANES):
        bits = at_least(load(scores, block), floor) | at_least(load(scores, block + LANES), floor) << LANES
        while bits:
            tag, bits = block + lowest_bit(bits), bits & bits - 1
            score = scores[uint64(tag)]
            best = tag if score > scores[uint64(best)] else best
            if margin >= 0:
                insert_entry(entries, word, used, tag, score - shift)
    entries.best[word] = best
    return used + entries.sizes[word]
