"""Inference: the kernels that run a trained recurrent network, with int8 matrices."""

import math

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, prefetch, uint64
from ccgpipe.kernels.quantisation import BLOCK_COLUMNS, TILE_ROWS, Buffer, multiply, new_buffer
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
    order: np.ndarray,
    from_word: np.ndarray,
    from_output: np.ndarray,
    merges: np.ndarray,
) -> np.ndarray:
    """Each word's vector after the last layer. `numbers` and `amounts` are Features, and `starts` is (sentences + 1,).

    `order` has the sentences longest first. A few run side by side in lanes, to fill a tile of the recurrence's
    products. The matrices are stacked by layer, and those of the gates by direction too.
    """
    width, memory = embeddings.shape[1], from_word.shape[2] * BLOCK_COLUMNS // GATES
    lanes, longest = min(TILE_ROWS, len(order)), longest_run(starts)
    vectors, buffer = new_rows(len(numbers), width), new_buffer(max(longest, lanes), max(width, 2 * memory))
    gates = new_rows(longest * lanes, GATES * memory).reshape(longest, lanes, GATES * memory)
    outputs = new_rows(lanes * longest, 2 * memory).reshape(lanes, longest, 2 * memory)
    state = new_rows(3 * lanes, memory).reshape(3, lanes, memory)
    embed(embeddings, scale, Features(numbers, amounts), vectors)
    for group in range(0, len(order), TILE_ROWS):
        sentences = [vectors[starts[number] : starts[number + 1]] for number in order[group : group + TILE_ROWS]]
        lengths = np.array([len(words) for words in sentences])
        for layer in range(len(merges)):
            for direction in range(2):
                for lane, words in enumerate(sentences):
                    steps = gates[: len(words), lane][:: -1 if direction else 1]
                    multiply(steps, words, from_word[layer, direction], buffer, np.bool_(False))
                _recur(gates, lengths, from_output[layer, direction], direction, state, outputs, buffer)
            for lane, words in enumerate(sentences):
                multiply(words, outputs[lane, : len(words)], merges[layer], buffer, np.bool_(True))
    return vectors


@inner_kernel
def _recur(
    gates: np.ndarray,
    lengths: np.ndarray,
    from_output: np.ndarray,
    direction: int,
    state: np.ndarray,
    outputs: np.ndarray,
    buffer: Buffer,
) -> None:
    """Fill one direction's half of `outputs` (lanes, words, 2 * memory). The lanes' `lengths` must not rise.

    `gates` (steps, lanes, 3 * memory) has what the words give them. `state` (3, lanes, memory) is a buffer for the
    cells of two steps, and for the last outputs.
    """
    memory, running = uint64(state.shape[2]), len(lengths)
    for lane in range(running):
        for cell in range(memory):
            state[1, lane, cell] = 0
    for step in range(lengths[0]):
        while lengths[running - 1] <= step:
            running -= 1
        if step:
            multiply(gates[step], state[2, :running], from_output, buffer, np.bool_(True))
        for lane in range(running):
            update_cells(gates[step, lane], state[1 - step % 2, lane], state[step % 2, lane], state[2, lane])
            word = lengths[lane] - 1 - step if direction else step
            for cell in range(memory):
                outputs[lane, word, uint64(direction) * memory + cell] = state[2, lane, cell]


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
