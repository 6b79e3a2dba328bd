"""Training for the networks of ccgpipe.ud: cross-entropy, by AdaGrad with one rate for each feature's vector."""

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, kernel
from ccgpipe.ud.network import arc_scores, summed

UNKNOWN = -1  # a gold head or class that teaches nothing
_NEGLIGIBLE = 2e-3  # an error that is not worth passing back


@inner_kernel
def _to_errors(scores: np.ndarray, start: int, end: int, gold: int) -> float:
    """Turn a range of scores into the gradient of their softmax's loss, and return the loss."""
    top, total = scores[start], 0.0
    for at in range(start, end):
        top = max(top, scores[at])
    for at in range(start, end):
        scores[at] = np.exp(scores[at] - top) if scores[at] > top - 16 else 0
        total += scores[at]
    for at in range(start, end):
        scores[at] = scores[at] / total if gold != UNKNOWN else 0
    if gold == UNKNOWN:
        return 0.0
    scores[gold] -= 1
    return -np.log(max(scores[gold] + 1, 1e-7))


@kernel
def arc_gradients(
    vectors: np.ndarray,
    output: np.ndarray,
    arcs: np.ndarray,
    rows: tuple[np.ndarray, np.ndarray, np.ndarray],
    gold: np.ndarray,
    negligible: float = _NEGLIGIBLE,
) -> tuple[float, np.ndarray, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """A sentence's loss, and its gradients for `output` and for the sums of the arcs, dependents and heads."""
    hidden, as_dependent, as_head = summed(vectors, rows[0]), summed(vectors, rows[1]), summed(vectors, rows[2])
    errors = arc_scores(hidden, as_dependent, as_head, arcs, output)
    loss, start, right = 0.0, 0, UNKNOWN
    for arc in range(len(arcs)):
        if arcs[arc, 1] == gold[arcs[arc, 0] - 1]:
            right = arc
        if arc + 1 == len(arcs) or arcs[arc + 1, 0] != arcs[arc, 0]:
            loss += _to_errors(errors, start, arc + 1, right)
            start, right = arc + 1, UNKNOWN
    of_output = np.zeros(len(output), np.float32)
    of_arcs = np.zeros(hidden.shape, np.float32)
    of_dependents, of_heads = np.zeros(as_head.shape, np.float32), np.zeros(as_head.shape, np.float32)
    for arc in range(len(arcs)):
        error, dependent, head = errors[arc], arcs[arc, 0], arcs[arc, 1]
        if abs(error) > negligible:
            for unit in range(len(output)):
                of_output[unit] += error * hidden[arc, unit]
                of_arcs[arc, unit] = error * output[unit] if hidden[arc, unit] > 0 else float32(0)
            for unit in range(len(output)):
                of_dependents[dependent, unit] += of_arcs[arc, unit]
                of_heads[head, unit] += of_arcs[arc, unit]
    return loss, of_output, (of_arcs, of_dependents, of_heads)


@kernel
def label_errors(scores: np.ndarray, bounds: np.ndarray, gold: np.ndarray) -> float:
    """Turn scores, [words, classes], into gradients, and return the loss. `bounds` divides the classes into tasks."""
    loss = 0.0
    for word in range(len(scores)):
        for task in range(len(bounds) - 1):
            loss += _to_errors(scores[word], bounds[task], bounds[task + 1], gold[word, task])
    return loss


def label_gradients(
    vectors: np.ndarray, output: np.ndarray, rows: np.ndarray, bounds: np.ndarray, gold: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """Some words' loss, and its gradients for `output` and for their sums."""
    hidden = np.maximum(summed(vectors, rows), 0)
    errors = hidden @ output
    loss = label_errors(errors, bounds, gold)
    return loss, hidden.T @ errors, (errors @ output.T) * (hidden > 0)


@kernel
def descend(vectors: np.ndarray, squares: np.ndarray, rows: np.ndarray, gradients: np.ndarray, rate: float) -> None:
    """Move the vectors of each item's `rows` against the gradient of its sum."""
    width = vectors.shape[1]
    for item in range(len(rows)):
        square = float32(0)
        for unit in range(width):
            square += gradients[item, unit] * gradients[item, unit]
        for column in range(rows.shape[1] if square > 1e-6 else 0):
            row = rows[item, column]
            if row:
                squares[row] += square / width
                step = float32(rate / np.sqrt(squares[row]))
                for unit in range(width):
                    vectors[row, unit] -= step * gradients[item, unit]
