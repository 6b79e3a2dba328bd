"""Inference: the kernels that run a trained recurrent network, with int8 matrices."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, prefetch
from ccgpipe.kernels.products import BLOCK_COLUMNS
from ccgpipe.kernels.quantisation import code_columns, multiply, round_rows
from ccgpipe.kernels.vectors import LANES, copy_row, filled, load, new_rows, store
from ccgpipe.tagging.features.weights import Features, amount_of
from ccgpipe.tagging.recurrent.recurrence import GATES, update_cells

SIDE_BY_SIDE = 16  # sentences, so that a block of weights is used a few times while it is in the nearest cache


class QuantisedLayers(NamedTuple):
    """The recurrent layers' int8 matrices. Each is stacked by layer and then by direction."""

    from_word: np.ndarray  # to the gates
    from_output: np.ndarray  # to the next step's gates
    merges: np.ndarray  # from an output to a change of its word's vector


class _Step(NamedTuple):
    """The buffers of one step, with a row for each sentence."""

    gates: np.ndarray
    cells: np.ndarray
    outputs: np.ndarray
    codes: np.ndarray  # of the outputs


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
def run_layers(
    embedded: np.ndarray, types: np.ndarray, starts: np.ndarray, order: np.ndarray, layers: QuantisedLayers
) -> np.ndarray:
    """The words' final vectors, (words, width). `types` (words,) has each one's row in `embedded`.

    `starts` is (sentences + 1,), and `order` has the sentences longest first.
    """
    width, memory = embedded.shape[1], layers.from_output.shape[2] * BLOCK_COLUMNS // GATES
    lanes, most = int64(SIDE_BY_SIDE), int64(0)
    for place in range(min(lanes, len(order))):
        most += starts[order[place] + 1] - starts[order[place]]
    words, row_types, step_starts = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most + 1, np.int64)
    vectors, rows, codes = (
        new_rows(len(types), width),
        new_rows(most, width),
        new_rows(max(most, lanes), code_columns(width)),
    )
    step = _Step(
        new_rows(lanes, GATES * memory),
        new_rows(lanes, memory),
        new_rows(lanes, memory),
        new_rows(lanes, code_columns(memory)),
    )
    # What a word gives to the first layer's gates depends only on its type.
    first_gates = new_rows(2 * len(embedded), GATES * memory).reshape(2, len(embedded), GATES * memory)
    for first in range(0, len(embedded), lanes):
        some = embedded[first : first + lanes]
        round_rows(codes, some)
        for direction in range(2):
            multiply(first_gates[direction, first:], codes[: len(some)], layers.from_word[0, direction], False)
    for group in range(0, len(order), lanes):
        steps = _interleave(starts, order[group : group + lanes], words, step_starts)
        for row in range(step_starts[steps]):
            row_types[row] = types[words[row]]
            copy_row(rows[row], embedded[row_types[row]])
        for layer in range(len(layers.merges)):
            if layer:
                round_rows(codes, rows[: step_starts[steps]])
            for direction in range(2):
                _recur(layers, layer, direction, step_starts[: steps + 1], first_gates, row_types, codes, step, rows)
        for row in range(step_starts[steps]):
            copy_row(vectors[words[row]], rows[row])
    return vectors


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
    layers: QuantisedLayers,
    layer: int,
    direction: int,
    step_starts: np.ndarray,
    first_gates: np.ndarray,
    types: np.ndarray,
    codes: np.ndarray,
    step: _Step,
    rows: np.ndarray,
) -> None:
    """Add what one direction of a layer finds to `rows`, from their `codes` or, in the first layer, `first_gates`.

    Going backwards, a shorter sentence joins in late.
    """
    gates, cells, outputs, output_codes = step
    steps, last_lanes = len(step_starts) - 1, 0
    for turn in range(steps):
        position = steps - 1 - turn if direction else turn
        first, lanes = step_starts[position], step_starts[position + 1] - step_starts[position]
        if layer:
            multiply(gates, codes[first : first + lanes], layers.from_word[layer, direction], False)
        else:
            for lane in range(lanes):
                copy_row(gates[lane], first_gates[direction, types[first + lane]])
        for lane in range(last_lanes, lanes):
            for cell in range(0, cells.shape[1], LANES):
                store(cells, (lane, cell), filled(0.0))
        multiply(gates, output_codes[: min(lanes, last_lanes)], layers.from_output[layer, direction], True)
        for lane in range(lanes):
            if not layer:  # the word that is about a step ahead; this arithmetic hides the wait for it
                ahead = min(max(first + lane + (-lanes if direction else lanes), 0), step_starts[steps] - 1)
                for cell in range(0, gates.shape[1], LANES):
                    prefetch(first_gates[direction, types[ahead]], cell)
            update_cells(gates[lane], cells[lane], cells[lane], outputs[lane], False)
        round_rows(output_codes, outputs[:lanes])
        multiply(rows[first:], output_codes[:lanes], layers.merges[layer, direction], True)
        last_lanes = lanes
