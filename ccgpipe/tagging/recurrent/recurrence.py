"""One direction of a recurrent layer: LSTM cells whose input gate is one minus their forget gate.

For training, sentences run side by side, longest first. A step has a row for each sentence that is still going, and the
steps lie end to end.
"""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, kernel
from ccgpipe.kernels.matrices import accumulate
from ccgpipe.kernels.vectors import LANES, Floats, larger, load, smaller, store

GATES = 3  # forget, output, and the new content
_ONE, _HALF = float32(1), float32(0.5)
_SATURATED, _NUMERATOR = float32(4), float32(12.282762)
_DENOMINATOR = tuple(map(float32, [12.297739, 5.060253, 0.07803939]))


class Schedule(NamedTuple):
    """The order in which the words of several sentences are read."""

    step_starts: np.ndarray  # (steps + 1,): indexes rows
    words: np.ndarray  # (2 directions, rows): the word that is read there


class Trace(NamedTuple):
    """The activations of a forward pass."""

    inputs: np.ndarray  # (rows, width + memory): the word's vector, then the previous output
    gates: np.ndarray  # (rows, 3 * memory)
    cells: np.ndarray  # (rows, memory)


def schedule(starts: np.ndarray, lengths: np.ndarray) -> Schedule:
    """The schedule of the sentences with these first words and these lengths, which must not rise."""
    steps, sentences = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
    words = np.stack([starts[sentences] + steps, (starts + lengths - 1)[sentences] - steps])
    return Schedule(np.searchsorted(steps, np.arange(lengths[0] + 1)), words)


@inner_kernel
def _tanh(value: Floats) -> Floats:
    """The tanh by a minimax rational function. It is within 0.0003 up to where it saturates, at 0.999."""
    value = smaller(larger(value, -_SATURATED), _SATURATED)
    square = value * value
    return value * (_NUMERATOR + square) / (_DENOMINATOR[0] + square * (_DENOMINATOR[1] + square * _DENOMINATOR[2]))


@inner_kernel
def _copy(target: np.ndarray, source: np.ndarray) -> None:
    for place in range(len(target)):
        target[place] = source[place]


@inner_kernel
def update_cells(gates: np.ndarray, before: np.ndarray, cells: np.ndarray, outputs: np.ndarray, traces: bool) -> None:
    """One LSTM step. With `traces`, `gates` (3 * memory,) is left squashed.

    The rest are (memory,), and `before` may be `cells`.
    """
    size = len(cells)
    for cell in range(0, size, LANES):
        forget, show = _tanh(load(gates, cell)), _tanh(load(gates, size + cell))
        content = _tanh(load(gates, 2 * size + cell))
        if traces:
            store(gates, cell, forget)
            store(gates, size + cell, show)
            store(gates, 2 * size + cell, content)
        # The cell is an average of numbers within ±1, so it needs no squashing on the way out.
        new = content + (_HALF + _HALF * forget) * (load(before, cell) - content)
        store(cells, cell, new)
        store(outputs, cell, (_HALF + _HALF * show) * new)


@kernel
def run_forward(
    plan: Schedule,
    direction: int,
    vectors: np.ndarray,
    weights: np.ndarray,
    trace: Trace,
    outputs: np.ndarray,
) -> None:
    """One direction of a layer: fill its half of `outputs` (words, 2 * memory) from `vectors` (words, width).

    `weights` is (width + memory + 1, 3 * memory), and its last row is the bias.
    """
    width, size = vectors.shape[1], trace.cells.shape[1]
    starts, words, half = plan.step_starts, plan.words[direction], direction * size
    nothing, earlier = np.zeros(size, np.float32), 0
    for step in range(len(starts) - 1):
        first, count = starts[step], starts[step + 1] - starts[step]
        for place in range(count):
            row = trace.inputs[first + place]
            _copy(row[:width], vectors[words[starts[step] + place]])
            _copy(row[width:], outputs[words[starts[step - 1] + place], half:] if step else nothing)
            _copy(trace.gates[first + place], weights[-1])
        accumulate(trace.gates[first : first + count], trace.inputs[first : first + count], weights[:-1])
        for place in range(count):
            before = trace.cells[earlier + place] if step else nothing
            output = outputs[words[starts[step] + place], half:]
            update_cells(trace.gates[first + place], before, trace.cells[first + place], output, True)
        earlier = first


@inner_kernel
def _differentiate_cells(
    gates: np.ndarray, before: np.ndarray, cells: np.ndarray, output_gradient: np.ndarray, cell_gradient: np.ndarray
) -> None:
    """Replace the gates by the gradient of their inputs, and `cell_gradient` by that of the step before."""
    size = len(cells)
    forget, show, content = gates[:size], gates[size : 2 * size], gates[2 * size :]
    for cell in range(size):
        cell_gradient[cell] += output_gradient[cell] * (_HALF + _HALF * show[cell])
        show[cell] = output_gradient[cell] * cells[cell] * _HALF * (_ONE - show[cell] * show[cell])
    for cell in range(size):
        kept, slope = _HALF + _HALF * forget[cell], _HALF * (_ONE - forget[cell] * forget[cell])
        forget[cell] = cell_gradient[cell] * (before[cell] - content[cell]) * slope
        content[cell] = cell_gradient[cell] * (_ONE - kept) * (_ONE - content[cell] * content[cell])
        cell_gradient[cell] *= kept


@inner_kernel
def _add(target: np.ndarray, source: np.ndarray) -> None:
    for place in range(len(target)):
        target[place] += source[place]


@kernel
def run_backward(
    plan: Schedule,
    direction: int,
    transposed: np.ndarray,
    trace: Trace,
    output_gradient: np.ndarray,
    vector_gradient: np.ndarray,
) -> None:
    """Backpropagation through one direction: add to `vector_gradient` (words, width), the vectors' gradient.

    It leaves the gates' gradient in the trace, and overwrites `output_gradient` (words, 2 * memory). `transposed` is
    the weights without their bias, as (3 * memory, width + memory).
    """
    width, size = vector_gradient.shape[1], trace.cells.shape[1]
    starts, words, half = plan.step_starts, plan.words[direction], direction * size
    cell_gradient, nothing = np.zeros((starts[1], size), np.float32), np.zeros(size, np.float32)
    input_gradient = np.empty((starts[1], width + size), np.float32)
    for step in range(len(starts) - 2, -1, -1):
        first, count = starts[step], starts[step + 1] - starts[step]
        for place in range(count):
            row = first + place
            before = trace.cells[starts[step - 1] + place] if step else nothing
            word_gradient = output_gradient[words[row], half:]
            _differentiate_cells(trace.gates[row], before, trace.cells[row], word_gradient, cell_gradient[place])
        input_gradient[:count] = 0
        accumulate(input_gradient[:count], trace.gates[first : first + count], transposed)
        for place in range(count):
            _add(vector_gradient[words[first + place]], input_gradient[place])
            if step:
                _add(
                    output_gradient[words[starts[step - 1] + place], half : half + size], input_gradient[place, width:]
                )
