"""The best projective dependency tree with one root (Eisner 1996)."""

import numpy as np

from ccgpipe.kernels import kernel

_UNLISTED = -1e4  # low, but there must always be a tree


@kernel
def best_tree(length: int, arcs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The head of each of `length` words, from 1, or 0 for the root. `arcs` has rows of dependent and head."""
    size = length + 1
    weights = np.full((size, size), _UNLISTED)
    for arc in range(len(arcs)):
        weights[arcs[arc, 1], arcs[arc, 0]] = scores[arc]
    # Both are indexed by a span's head and then its other end. An open span is an arc whose dependent may still grow.
    closed, opened = np.full((size, size), 0.0), np.full((size, size), 0.0)
    closed_at, opened_at = np.full((size, size), 0, np.int64), np.full((size, size), 0, np.int64)
    for width in range(1, length):
        for left in range(1, size - width):
            right = left + width
            best, at = -np.inf, left
            for middle in range(left, right):
                score = closed[left, middle] + closed[right, middle + 1]
                if score > best:
                    best, at = score, middle
            opened[left, right], opened[right, left] = best + weights[left, right], best + weights[right, left]
            opened_at[left, right] = opened_at[right, left] = at
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                best, at = -np.inf, first
                for middle in range(first, first + width):
                    score = opened[head, middle] + closed[middle, end]
                    if score > best:
                        best, at = score, middle
                closed[head, end], closed_at[head, end] = best, at
    best, root = -np.inf, 1
    for word in range(1, size):
        score = weights[0, word] + closed[word, 1] + closed[word, length]
        if score > best:
            best, root = score, word
    heads, waiting = np.zeros(length, np.int64), [(root, 1), (root, length)]
    while waiting:
        head, end = waiting.pop()
        if head != end:
            dependent = closed_at[head, end]
            heads[dependent - 1], middle = head, opened_at[head, dependent]
            waiting.append((dependent, end))
            waiting.append((min(head, dependent), middle))
            waiting.append((max(head, dependent), middle + 1))
    return heads
