"""Inference: the kernels that run a trained recurrent network, a sentence at a time, with int8 matrices."""

import math

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, prefetch, uint64
from ccgpipe.kernels.quantisation import BLOCK_COLUMNS, Buffer, multiply, new_buffer
from ccgpipe.kernels.ragged import longest_run
from ccgpipe.kernels.vectors import SCANNED, at_least, exp, highest, lowest_bit, new_rows
from ccgpipe.tagging.entries import Entries, insert_entry
from ccgpipe.tagging.features.weights import Features, amount_of
from ccgpipe.tagging.recurrent.recurrence import GATES, update_cells

_SCORED_TOGETHER = 16  # words


@kernel
def embed(embeddings: np.ndarray, scale: float, features: Features, vectors: np.ndarray) -> None:
    """Set `vectors` (words, width) to the sums of the words' `embeddings` (predicates, width), times `scale`."""
    width = vectors.shape[1]
    for word in range(len(vectors)):
        for place in range(uint64(width)):
            vectors[word, place] = 0
        for column in range(features.numbers.shape[1]):
            ahead = features.numbers[min(word + 2, len(vectors) - 1), column] * width
            for line in range(0, width, 64):
                prefetch(embeddings, ahead + line)
            predicate = features.numbers[word, column]
            if predicate >= 0:
                amount = float32(scale) * amount_of(features, word, column)
                for place in range(uint64(width)):
                    vectors[word, place] += amount * float32(embeddings[uint64(predicate), place])


@kernel
def encode_sentences(
    embeddings: np.ndarray,
    scale: float,
    numbers: np.ndarray,
    amounts: np.ndarray,
    starts: np.ndarray,
    from_word: np.ndarray,
    from_output: np.ndarray,
    merges: np.ndarray,
) -> np.ndarray:
    """Each word's vector after the last layer. `numbers` and `amounts` are Features, and `starts` is (sentences + 1,).

    The matrices are stacked by layer, and those of the gates by direction too.
    """
    width, memory, longest = embeddings.shape[1], from_word.shape[2] * BLOCK_COLUMNS // GATES, longest_run(starts)
    vectors, outputs = new_rows(len(numbers), width), new_rows(longest, 2 * memory)
    gates, state = new_rows(longest, GATES * memory), new_rows(int64(3), memory)
    buffer = new_buffer(longest, max(width, 2 * memory))
    embed(embeddings, scale, Features(numbers, amounts), vectors)
    for layer in range(len(merges)):
        for sentence in range(len(starts) - 1):
            words = vectors[starts[sentence] : starts[sentence + 1]]
            for direction in range(2):
                multiply(gates, words, from_word[layer, direction], buffer, np.bool_(False))
                _recur(gates[: len(words)], from_output[layer, direction], direction, state, outputs, buffer)
            multiply(words, outputs[: len(words)], merges[layer], buffer, np.bool_(True))
    return vectors


@inner_kernel
def _recur(
    gates: np.ndarray, from_output: np.ndarray, direction: int, state: np.ndarray, outputs: np.ndarray, buffer: Buffer
) -> None:
    """Fill one direction's half of `outputs`. `gates` has what the words give them.

    `state` is a buffer for the cells of two steps, and for the last output.
    """
    memory = uint64(state.shape[1])
    for cell in range(memory):
        state[1, cell] = 0
    for step in range(len(gates)):
        word = len(gates) - 1 - step if direction else step
        if step:
            multiply(gates[word : word + 1], state[2:], from_output, buffer, np.bool_(True))
        update_cells(gates[word], state[1 - step % 2], state[step % 2], state[2])
        for cell in range(memory):
            outputs[word, uint64(direction) * memory + cell] = state[2, cell]


@kernel
def choose_tags(vectors: np.ndarray, matrix: np.ndarray, tag_count: int, margin: float) -> tuple[np.ndarray, ...]:
    """The output layer, as the fields of Entries. With a margin below 0, only the best tags are found."""
    count, used = len(vectors), 0
    most = 0 if margin < 0 else count * tag_count  # only the pages that are used cost anything
    entries = Entries(
        np.empty(count, np.int32), np.empty(count, np.int32), np.empty(most, np.int32), np.empty(most, np.float32)
    )
    together = int64(_SCORED_TOGETHER)
    scores, buffer = new_rows(together, len(matrix) * BLOCK_COLUMNS), new_buffer(together, vectors.shape[1])
    for first in range(0, count, together):
        multiply(scores, vectors[first : first + together], matrix, buffer, np.bool_(False))
        for word in range(first, min(first + together, count)):
            used = _add_entries(scores[word - first], tag_count, margin, entries, word, used)
    return entries.best, entries.sizes, entries.tags[:used].copy(), entries.log_probabilities[:used].copy()


@inner_kernel
def _add_entries(scores: np.ndarray, tag_count: int, margin: float, entries: Entries, word: int, used: int) -> int:
    """Add a word's best tag and its likely ones to `entries`, and return how many are then in use."""
    top, total = highest(scores), float32(0)
    for tag in range(uint64(len(scores) if margin >= 0 else 0)):
        total += exp(scores[tag] - top)
    floor, log_total = top - float32(max(margin, 0.0)), top + math.log(total)
    entries.best[word] = entries.sizes[word] = 0
    for block in range(0, tag_count, SCANNED):
        bits = at_least(scores, block, floor) & (1 << min(tag_count - block, SCANNED)) - 1
        while bits:
            tag, bits = block + lowest_bit(bits), bits & bits - 1
            if scores[tag] > scores[entries.best[word]]:
                entries.best[word] = tag
            if margin >= 0:
                insert_entry(entries, word, used, tag, scores[tag] - log_total)
    return used + entries.sizes[word]
