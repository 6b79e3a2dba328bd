"""The buffers in which the second pass writes a forest, and the kernels that add nodes and edges to it."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float64, inner_kernel
from ccgpipe.parsing.forest.packed import EDGE
from ccgpipe.parsing.search.chart import WORD_ROOM
from ccgpipe.parsing.search.parts import MOST_FEATURES

# Places in `ForestBuilder.counts`. The memo's entries are valid while they have the STAMP, and MASK is its size less 1.
NODES, EDGES, USES, PARTS, ENTRIES, KEPT, STAMP, MASK, FULL = range(9)
# A chart item with one head word and, when dependencies are tracked, one set of open dependencies.
NODE = np.dtype(
    [
        ("key", np.int64),  # a hash of those
        ("score", np.float64),  # of its best derivation
        ("head", np.int32),
        ("signature", np.int32),
        ("first_entry", np.int32),
        ("end_entry", np.int32),
    ]
)
_MEMO_SLOTS = 1 << 18
_MEMO = np.dtype([("part", np.int64), ("stamp", np.int32), ("number", np.int32)])


class ForestBuilder(NamedTuple):
    """A forest as it is being written. `counts` says how much of each array is in use."""

    edges: np.ndarray  # [edges] EDGE
    labels: np.ndarray  # [edges]: its step
    uses: np.ndarray  # every edge's parts in turn
    nodes: np.ndarray  # [nodes] NODE
    chosen: np.ndarray  # [nodes]: its best edge
    kept: np.ndarray  # the nodes within the beam, item after item
    parts: np.ndarray  # [parts], as in parts.py
    scores: np.ndarray  # [parts]
    costs: np.ndarray  # [parts]: its negative log-probability to the supertagger
    memo: np.ndarray  # a cache of the parts that edges share
    entries: np.ndarray  # every node's heads and open dependencies, as in grammar/replay.py
    scratch: np.ndarray  # feature keys, then an edge's new dependencies
    counts: np.ndarray

    @staticmethod
    def with_room(edges: int) -> "ForestBuilder":
        """Buffers for one node to each item of a chart with that many edges, and for fragments over them."""
        size = 2 * (edges + WORD_ROOM)
        return ForestBuilder(
            np.empty(size, EDGE),
            np.empty(size, np.int32),
            np.empty(4 * size, np.int32),
            np.empty(size, NODE),
            np.empty(size, np.int32),
            np.empty(size, np.int32),
            np.empty(2 * size, np.int64),
            np.empty(2 * size, np.float32),
            np.empty(2 * size, np.float32),
            np.zeros(_MEMO_SLOTS, _MEMO),
            np.empty(4 * size, np.int64),
            np.empty(1 << 12, np.int64),
            np.zeros(9, np.int64),
        )


@inner_kernel
def start_forest(out: ForestBuilder, links: int) -> None:
    """Empty the buffers for a chart with this many links. Node 0 stands for no child."""
    counts = out.counts
    counts[NODES], counts[STAMP], counts[MASK] = 1, counts[STAMP] + 1, 255
    counts[EDGES] = counts[USES] = counts[PARTS] = counts[ENTRIES] = counts[KEPT] = counts[FULL] = 0
    while counts[MASK] < min(4 * links, len(out.memo) - 1):  # a small table stays in the cache
        counts[MASK] = 2 * counts[MASK] + 1
    nothing = out.nodes[0]
    nothing.score = nothing.signature = nothing.first_entry = nothing.end_entry = nothing.head = 0


@inner_kernel
def add_node(out: ForestBuilder, key: int, head: int, signature: int, end_entry: int) -> int:
    """Add a node, whose entries are those that have been written up to `end_entry`."""
    node = out.nodes[out.counts[NODES]]
    node.key, node.score, node.head, node.signature = key, -np.inf, head, signature
    node.first_entry, node.end_entry, out.counts[ENTRIES] = out.counts[ENTRIES], end_entry, end_entry
    out.counts[NODES] += 1
    return out.counts[NODES] - 1


@inner_kernel
def find_node(out: ForestBuilder, first: int, key: int, head: int, signature: int, end_entry: int) -> int:
    """The node with this key among those from `first` on, which is added if there is none."""
    for node in range(first, out.counts[NODES]):
        if out.nodes[node].key == key:
            return node
    return add_node(out, key, head, signature, end_entry)


@inner_kernel
def use_part(out: ForestBuilder, part: int) -> float:
    """Give the next edge this part, and return the part's score."""
    out.uses[out.counts[USES]] = part
    out.counts[USES] += 1
    return float64(out.scores[part])


@inner_kernel
def add_edge(out: ForestBuilder, parent: int, left: int, right: int, label: int, score: float) -> None:
    """Add an edge with the parts used since the last one, and keep the Viterbi scores up to date."""
    number = out.counts[EDGES]
    edge = out.edges[number]
    edge.parent, edge.left, edge.right, edge.uses_end = parent, left, right, out.counts[USES]
    out.labels[number] = label
    score += out.nodes[left].score + out.nodes[right].score
    if score > out.nodes[parent].score:
        out.nodes[parent].score, out.chosen[parent] = score, number
    out.counts[EDGES] += 1
    if number + 2 >= len(out.edges) or out.counts[USES] + MOST_FEATURES >= len(out.uses):
        out.counts[FULL] = 1
