"""The output layer, which scores every tag, and spends no more on a word's rare tags if they are all out of reach."""

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, uint64
from ccgpipe.kernels.products import BLOCK_COLUMNS
from ccgpipe.kernels.quantisation import code_columns, multiply, quantise, round_rows
from ccgpipe.kernels.vectors import LANES, at_least, highest, load, log_total, lowest_bit, new_rows
from ccgpipe.tagging.entries import Entries, insert_entry

COMMON = 96  # tags; they are numbered commonest first
_LEAST_REACH = 7.0  # in nats: however narrow the beam, rare tags within this count towards the probabilities
_LOWEST = float32(-1e30)  # above the padding, and below all else
_SCORED_TOGETHER = 32  # words


def output_matrix(scores: np.ndarray, tag_count: int) -> np.ndarray:
    """The int8 matrix of `scores` (width + 1, padded tags), whose biases come last. Its padding scores -inf."""
    return quantise(scores[:-1], np.where(np.arange(scores.shape[1]) < tag_count, scores[-1], -np.inf))


@kernel
def choose_tags(vectors: np.ndarray, matrix: np.ndarray, margin: float, entries: Entries) -> None:
    """Fill `entries` from `vectors` (words, width). With a margin below 0, only the best tags are found."""
    used, together = int64(0), int64(_SCORED_TOGETHER)
    scores, codes = new_rows(together, len(matrix) * BLOCK_COLUMNS), new_rows(together, code_columns(vectors.shape[1]))
    for first in range(0, len(vectors), together):
        count = min(together, len(vectors) - first)
        round_rows(codes, vectors[first : first + count])
        multiply(scores, codes[:count], matrix, False)
        for row in range(count):
            used = _add_entries(scores[row], margin, entries, first + row, used)


@inner_kernel
def _add_entries(scores: np.ndarray, margin: float, entries: Entries, word: int, used: int) -> int:
    """Add a word's best tag and its likely ones to `entries`, and return how many are then in use."""
    top = highest(scores[:COMMON])
    rare_top = highest(scores[COMMON:]) if len(scores) > COMMON else top
    scores = scores[: len(scores) if rare_top >= top - max(margin, _LEAST_REACH) else COMMON]
    top = max(top, rare_top)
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
