"""A packed forest as flat arrays, and the dynamic programs over it. Nothing here knows about grammar.

Edges come after all the edges of their children. Node 0 stands for no child, and the last node is the root.
An edge's score is the sum of its parts' scores.
"""

import math
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import inner_kernel, kernel, uint32

NO_CHILD = 0
NO_LABEL = -1
# An edge's parts are in `Forest.uses`, from the previous edge's `uses_end` up to its own.
EDGE = np.dtype([(name, np.int32) for name in ("parent", "left", "right", "uses_end")])


class Forest(NamedTuple):
    """A packed forest. The kernels below take these fields, with scores as [parts] or [edges] of float64."""

    edges: np.ndarray  # [edges] EDGE
    uses: np.ndarray  # the numbers of every edge's parts in turn
    node_count: int

    def edge_scores(self, part_scores: np.ndarray) -> np.ndarray:
        scores = np.empty(len(self.edges))
        _score_edges(self.edges, self.uses, part_scores.astype(np.float64), scores)
        return scores

    def viterbi(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each node's best score, and the edge that gives it."""
        best, chosen = np.empty(self.node_count), np.zeros(self.node_count, np.int32)
        _viterbi(self.edges, scores, best, chosen)
        return best, chosen

    def marginals(self, part_scores: np.ndarray) -> tuple[float, np.ndarray]:
        """The log of the partition function, and how often each part is expected to be used."""
        expected, buffers = np.zeros(len(part_scores)), InsideOutside.of(len(self.edges), self.node_count)
        return add_expectations(
            self.edges, self.uses, self.node_count, part_scores.astype(np.float64), buffers, expected
        ), expected

    def count_derivations(self) -> float:
        return _count(self.edges, self.node_count)

    def restricted(self, kept: np.ndarray) -> "Forest":
        """The forest of only these edges, less those that the root then does not reach. Nodes are renumbered."""
        kept = kept & _reached(self.edges, kept, self.node_count)[self.edges["parent"]]
        sizes = np.diff(self.edges["uses_end"], prepend=0)
        edges = self.edges[kept]
        numbers = np.zeros(self.node_count, np.int32)
        numbers[edges["parent"]] = 1
        numbers = np.cumsum(numbers)
        for field in ("parent", "left", "right"):
            edges[field] = numbers[edges[field]]
        edges["uses_end"] = np.cumsum(sizes[kept])
        return Forest(edges, self.uses[np.repeat(kept, sizes)], int(numbers[-1]) + 1)


class InsideOutside(NamedTuple):
    """The arrays that Viterbi and inside-outside fill, kept so that many forests can reuse them."""

    weights: np.ndarray  # by edge
    best: np.ndarray  # by node
    chosen: np.ndarray
    inside: np.ndarray
    marginals: np.ndarray

    @staticmethod
    def of(edges: int, nodes: int) -> "InsideOutside":
        return InsideOutside(
            np.empty(edges), np.empty(nodes), np.empty(nodes, np.int32), np.empty(nodes), np.empty(nodes)
        )


@kernel
def _score_edges(edges: np.ndarray, uses: np.ndarray, part_scores: np.ndarray, scores: np.ndarray) -> None:
    """Set `scores`, [edges], to the sum of each edge's parts. `uses` indexes `part_scores`, [parts]."""
    use = 0
    for number in range(len(edges)):
        score = 0.0
        while use < edges[number].uses_end:
            score += part_scores[uint32(uses[use])]
            use += 1
        scores[number] = score


@kernel
def _viterbi(edges: np.ndarray, scores: np.ndarray, best: np.ndarray, chosen: np.ndarray) -> None:
    """Set `best` and `chosen`, both [nodes], to each node's highest score and its edge. scores: [edges]."""
    for node in range(len(best)):
        best[node] = -np.inf
    best[NO_CHILD] = 0.0
    for number in range(len(edges)):
        edge = edges[number]
        score = scores[number] + best[uint32(edge.left)] + best[uint32(edge.right)]
        if score > best[uint32(edge.parent)]:
            best[edge.parent], chosen[edge.parent] = score, number


@kernel
def best_score(
    edges: np.ndarray, uses: np.ndarray, node_count: int, part_scores: np.ndarray, buffers: InsideOutside
) -> float:
    """The Viterbi score of the root. It leaves each node's best edge in `buffers`. part_scores: [parts]."""
    _score_edges(edges, uses, part_scores, buffers.weights)
    _viterbi(edges, buffers.weights, buffers.best[:node_count], buffers.chosen)
    return buffers.best[node_count - 1]


@kernel
def add_expectations(
    edges: np.ndarray,
    uses: np.ndarray,
    node_count: int,
    part_scores: np.ndarray,
    buffers: InsideOutside,
    expected: np.ndarray,
) -> float:
    """Inside-outside: add each part's expected count to `expected`, [parts], and return the log partition function.

    Inside scores are kept relative to the Viterbi scores, so they neither underflow nor need logarithms.
    """
    weights, best, _, inside, marginals = buffers
    highest = best_score(edges, uses, node_count, part_scores, buffers)
    for node in range(node_count):
        inside[node] = marginals[node] = 0.0
    inside[NO_CHILD] = marginals[node_count - 1] = 1.0
    for number in range(len(edges)):
        parent, left, right = _ends(edges[number])
        weights[number] = (
            math.exp(weights[number] + best[left] + best[right] - best[parent]) * inside[left] * inside[right]
        )
        inside[parent] += weights[number]
    for number in range(len(edges) - 1, -1, -1):
        parent, left, right = _ends(edges[number])
        marginal = marginals[parent] * weights[number] / inside[parent]
        marginals[left] += marginal
        marginals[right] += marginal
        for use in range(edges[number - 1].uses_end if number else 0, edges[number].uses_end):
            expected[uint32(uses[use])] += marginal
    return highest + math.log(inside[node_count - 1])


@inner_kernel
def _ends(edge: np.void) -> tuple[int, int, int]:
    return uint32(edge["parent"]), uint32(edge["left"]), uint32(edge["right"])


@kernel
def _count(edges: np.ndarray, node_count: int) -> float:
    """The number of derivations."""
    counts = np.zeros(node_count)
    counts[NO_CHILD] = 1.0
    for edge in edges:
        counts[edge.parent] += counts[edge.left] * counts[edge.right]
    return counts[-1]


@kernel
def _reached(edges: np.ndarray, kept: np.ndarray, node_count: int) -> np.ndarray:
    """Whether the root reaches each node, [nodes], through the edges that are `kept`, [edges]."""
    reached = np.zeros(node_count, np.bool_)
    reached[-1] = True
    for number in range(len(edges) - 1, -1, -1):
        if kept[number] and reached[edges[number].parent]:
            reached[edges[number].left] = reached[edges[number].right] = True
    return reached


@kernel
def trace(
    edges: np.ndarray, labels: np.ndarray, chosen: np.ndarray, root: int, stack: np.ndarray, out: np.ndarray, first: int
) -> int:
    """Write the labels of the derivation that takes each node's chosen edge, in postorder, to `out` from `first` on.

    Returns their number, or 0 if they do not fit. labels: [edges]. chosen: [nodes]. stack: room for [nodes].
    """
    depth, end = 1, first
    stack[0] = root
    while depth:
        number = chosen[stack[depth - 1]]
        if labels[number] != NO_LABEL:
            if end == len(out):
                return 0
            out[end] = labels[number]
            end += 1
        stack[depth - 1] = edges[number].left
        depth -= edges[number].left == NO_CHILD
        stack[depth] = edges[number].right
        depth += edges[number].right != NO_CHILD
    for place in range((end - first) // 2):
        out[first + place], out[end - 1 - place] = out[end - 1 - place], out[first + place]
    return end - first
