"""A forest's derivations from the best down, found lazily (Huang and Chiang 2005, algorithm 3)."""

import heapq
from collections.abc import Iterator

import numpy as np

from ccgpipe.parsing.forest.packed import NO_CHILD, Forest

_Choice = tuple[float, int, int, int]  # a negated score, an edge, and the rank of each child's derivation


class _Ranking:
    """Each node's best derivations so far, and the heap of candidates for its next."""

    def __init__(self, forest: Forest, scores: np.ndarray, best: np.ndarray) -> None:
        self.edges, self.scores, self.best = forest.edges, scores, best
        self.order = np.argsort(forest.edges["parent"], kind="stable")
        self.starts = np.searchsorted(forest.edges["parent"][self.order], np.arange(forest.node_count + 1))
        self.found: dict[int, list[_Choice]] = {NO_CHILD: [(0.0, -1, 0, 0)]}
        self.waiting: dict[int, list[_Choice]] = {NO_CHILD: []}
        self.expanded = {NO_CHILD: 1}  # how many of a node's derivations have had their successors queued

    def open(self, node: int) -> None:
        numbers = self.order[self.starts[node] : self.starts[node + 1]]
        edges = self.edges[numbers]
        totals = self.scores[numbers] + self.best[edges["left"]] + self.best[edges["right"]]
        self.waiting[node] = sorted((-t, n, 0, 0) for t, n in zip(totals.tolist(), numbers.tolist(), strict=True))
        self.found[node], self.expanded[node] = [], 0

    def is_settled(self, node: int, rank: int) -> bool:
        """The derivation of that rank has been found, or there is none."""
        if node not in self.found:
            self.open(node)
        known = len(self.found[node])
        return rank < known or (self.expanded[node] == known and not self.waiting[node])

    def get(self, root: int, wanted: int) -> _Choice | None:
        stack = [(root, wanted)]
        while stack:
            node, rank = stack[-1]
            if self.is_settled(node, rank):
                stack.pop()
            elif self.expanded[node] == len(self.found[node]):
                self.found[node].append(heapq.heappop(self.waiting[node]))
            else:
                stack += self.expand(node)
        return self.found[root][wanted] if wanted < len(self.found[root]) else None

    def expand(self, node: int) -> list[tuple[int, int]]:
        """Queue the successors of the node's last derivation, or return what must be found first."""
        _, edge, left_rank, right_rank = self.found[node][-1]
        _, left, right, _ = self.edges[edge].item()
        # Each pair of ranks has one predecessor, so none is queued twice.
        successors = [(left_rank, right_rank + 1), *([(left_rank + 1, 0)] if right_rank == 0 else [])]
        needed = [pair for ranks in successors for pair in zip((left, right), ranks, strict=True)]
        if unsettled := [pair for pair in needed if not self.is_settled(*pair)]:
            return unsettled
        for first, second in successors:
            if first < len(self.found[left]) and second < len(self.found[right]):
                cost = self.found[left][first][0] + self.found[right][second][0] - self.scores.item(edge)
                heapq.heappush(self.waiting[node], (cost, edge, first, second))
        self.expanded[node] += 1
        return []

    def postorder(self, root: int, rank: int) -> list[int]:
        edges, stack = [], [(root, rank)]
        while stack:
            node, rank = stack.pop()
            if node != NO_CHILD:
                _, edge, left_rank, right_rank = self.get(node, rank) or self.found[node][0]
                _, left, right, _ = self.edges[edge].item()
                edges.append(edge)
                stack += [(left, left_rank), (right, right_rank)]
        return edges[::-1]


def _best_edges(forest: Forest, chosen: np.ndarray) -> list[int]:
    """The Viterbi derivation's edges in postorder."""
    edges, stack = [], [forest.node_count - 1]
    while stack:
        if (node := stack.pop()) != NO_CHILD:
            edges.append(chosen.item(node))
            stack += forest.edges.item(edges[-1])[1:3]
    return edges[::-1]


def ranked_derivations(forest: Forest, scores: np.ndarray) -> Iterator[tuple[float, list[int]]]:
    """Each derivation's score, and its edges in postorder."""
    root, (best, chosen) = forest.node_count - 1, forest.viterbi(scores)
    first = _best_edges(forest, chosen) if best[root] > -np.inf else None
    if first:  # most callers want only this one, which needs no heaps
        yield best.item(root), first
    ranking, rank = _Ranking(forest, scores, best), 0
    while choice := ranking.get(root, rank):
        if (edges := ranking.postorder(root, rank)) != first:  # by rounding, a tie may put it second here
            yield -choice[0], edges
        rank += 1
