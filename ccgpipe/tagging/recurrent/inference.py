"""Inference: the kernels that run a trained recurrent network, with int8 matrices."""

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, prefetch
from ccgpipe.kernels.products import BLOCK_COLUMNS, TILE_ROWS
from ccgpipe.kernels.quantisation import multiply, new_buffer
from ccgpipe.kernels.ragged import longest_run
from ccgpipe.kernels.vectors import (
    LANES,
    at_least,
    copy_row,
    filled,
    highest,
    load,
    log_total,
    lowest_bit,
    new_rows,
    store,
)
from ccgpipe.tagging.entries import Entries, insert_entry
from ccgpipe.tagging.features.weights import Features, amount_of
from ccgpipe.tagging.recurrent.recurrence import GATES, update_cells

_SCORED_TOGETHER = 8  # words


@kernel
def embed(embeddings: np.ndarray, scale: float, features: Features, vectors: np.ndarray) -> None:
    """Set `vectors` (words, width) to the sums of the words' `embeddings` (predicates, width), times `scale`."""
    width = vectors.shape[1]
    for word in range(len(vectors)):
        for place in range(0, width, LANES):
            store(vectors, (word, place), filled(0.0))
        for column in range(features.numbers.shape[1]):
            ahead = features.numbers[min(word + 2, len(vectors) - 1), column] * width
            for line in range(0, width, 64):
                prefetch(embeddings, ahead + line)
            predicate = features.numbers[word, column]
            if predicate >= 0:
                amount = float32(scale) * amount_of(features, word, column)
                for place in range(0, width, LANES):
                    added = amount * load(embeddings, (predicate, place))
                    store(vectors, (word, place), load(vectors, (word, place)) + added)


@kernel
def run_layer(
    vectors: np.ndarray,
    starts: np.ndarray,
    order: np.ndarray,
    from_word: np.ndarray,
    from_output: np.ndarray,
    merges: np.ndarray,
) -> None:
    """Add one layer's output to `vectors` (words, width). `starts` is (sentences + 1,).

    `order` has the sentences longest first. A few run side by side, to fill a tile of the recurrence's products.
    `from_word` gives both directions' gates, and `from_output` is stacked by direction.
    """
    width, memory = vectors.shape[1], from_output.shape[1] * BLOCK_COLUMNS // GATES
    longest, most = longest_run(starts), int64(0)
    for place in range(min(TILE_ROWS, len(order))):
        most += starts[order[place] + 1] - starts[order[place]]
    words, step_starts = np.empty(most, np.int64), np.empty(longest + 1, np.int64)
    inputs, gates, outputs = new_rows(most, width), new_rows(most, 2 * GATES * memory), new_rows(most, 2 * memory)
    cells, buffer = new_rows(int64(TILE_ROWS), memory), new_buffer(most, max(width, 2 * memory))
    for group in range(0, len(order), TILE_ROWS):
        steps = _interleave(starts, order[group : group + TILE_ROWS], words, step_starts)
        rows = step_starts[steps]
        for row in range(rows):
            copy_row(inputs[row], vectors[words[row]])
        multiply(gates, inputs[:rows], from_word, buffer, False)
        for direction in range(2):
            _recur(gates, step_starts[: steps + 1], from_output[direction], direction, cells, outputs, buffer)
        multiply(inputs, outputs[:rows], merges, buffer, True)
        for row in range(rows):
            copy_row(vectors[words[row]], inputs[row])


@inner_kernel
def _interleave(starts: np.ndarray, sentences: np.ndarray, words: np.ndarray, step_starts: np.ndarray) -> int:
    """List the sentences' first words, then their second ones, and so on. Returns the number of such steps."""
    steps, row = starts[sentences[0] + 1] - starts[sentences[0]], 0
    step_starts[0] = 0
    for step in range(steps):
        for lane in range(len(sentences)):
            word = starts[sentences[lane]] + step
            if word < starts[sentences[lane] + 1]:
                words[row] = word
                row += 1
        step_starts[step + 1] = row
    return steps


@inner_kernel
def _recur(
    gates: np.ndarray,
    step_starts: np.ndarray,
    from_output: np.ndarray,
    direction: int,
    cells: np.ndarray,
    outputs: np.ndarray,
    buffer: np.ndarray,
) -> None:
    """Fill one direction's half of `outputs` (rows, 2 * memory). `gates` (rows, 6 * memory) has what the words give.

    Going backwards, a shorter sentence joins in late. `cells` (lanes, memory) is a buffer.
    """
    memory, steps = cells.shape[1], len(step_starts) - 1
    own_gates, own_outputs = gates[:, direction * GATES * memory :], outputs[:, direction * memory :]
    for lane in range(len(cells)):
        for cell in range(0, memory, LANES):
            store(cells, (lane, cell), filled(0.0))
    last = last_lanes = 0
    for turn in range(steps):
        step = steps - 1 - turn if direction else turn
        first, lanes = step_starts[step], step_starts[step + 1] - step_starts[step]
        multiply(own_gates[first:], own_outputs[last : last + min(lanes, last_lanes)], from_output, buffer, True)
        for lane in range(lanes):
            update_cells(own_gates[first + lane], cells[lane], cells[lane], own_outputs[first + lane])
        last, last_lanes = first, lanes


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
        multiply(scores, vectors[first : first + together], matrix, buffer, False)
        for word in range(first, min(first + together, count)):
            used = _add_entries(scores[word - first], tag_count, margin, entries, word, used)
    return entries.best, entries.sizes, entries.tags[:used].copy(), entries.log_probabilities[:used].copy()


@inner_kernel
def _add_entries(scores: np.ndarray, tag_count: int, margin: float, entries: Entries, word: int, used: int) -> int:
    """Add a word's best tag and its likely ones to `entries`, and return how many are then in use."""
    top = highest(scores)
    floor, shift = top - float32(max(margin, 0.0)), log_total(scores, top) if margin >= 0 else top
    entries.best[word] = entries.sizes[word] = 0
    for block in range(0, tag_count, 2 * LANES):
        bits = at_least(load(scores, block), floor) | at_least(load(scores, block + LANES), floor) << LANES
        bits &= (1 << min(tag_count - block, 2 * LANES)) - 1
        while bits:
            tag, bits = block + lowest_bit(bits), bits & bits - 1
            if scores[tag] > scores[entries.best[word]]:
                entries.best[word] = tag
            if margin >= 0:
                insert_entry(entries, word, used, tag, scores[tag] - shift)
    return used + entries.sizes[word]
