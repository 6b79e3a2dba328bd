"""The second pass: the items that a root reaches are split by head word, scored, and written as a forest.

When dependencies are tracked, items are also split by the dependencies that they leave open.
"""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, float64, inner_kernel, int64, kernel, prefetch
from ccgpipe.kernels.hashing import mix
from ccgpipe.kernels.lookup import MISSING, find
from ccgpipe.parsing.forest.packed import EDGE, NO_CHILD, NO_LABEL
from ccgpipe.parsing.grammar.constraints import CHANGED
from ccgpipe.parsing.grammar.replay import CATEGORY_AT, LINK_AT, NO_ROOM, WORD_AT, PlanArrays, plan_key, replay
from ccgpipe.parsing.grammar.tables import GrammarArrays
from ccgpipe.parsing.search import parts
from ccgpipe.parsing.search.chart import (
    ASKS,
    ITEMS,
    NONE,
    QUESTIONS,
    SPANNED,
    TOO_BIG,
    WORD_ROOM,
    Chart,
    ask,
)
from ccgpipe.parsing.search.parts import MOST_FEATURES, feature_keys, pack_part, short_key
from ccgpipe.parsing.search.weights import value_of

NODES, EDGES, USES, PARTS, ENTRIES, KEPT, STAMP, MASK, FULL = range(9)  # places in `Builder.counts`
FRAGMENT_COST = 6.0
_UNREACHED = 1e30
NODE = np.dtype(
    [
        ("key", np.int64),
        ("score", np.float64),  # of its best derivation
        ("head", np.int32),
        ("signature", np.int32),
        ("first_entry", np.int32),
        ("end_entry", np.int32),
    ]
)
_MEMO_SLOTS = 1 << 18
_MEMO = np.dtype([("part", np.int64), ("stamp", np.int32), ("number", np.int32)])


class Scoring(NamedTuple):
    weights: np.ndarray
    supertag_weight: float  # of the negative log-probability
    pairs_heads: bool  # the normal-form model's features, and not the dependency model's
    is_scored: bool


class Builder(NamedTuple):
    edges: np.ndarray
    labels: np.ndarray  # by edge: its step
    uses: np.ndarray
    nodes: np.ndarray
    chosen: np.ndarray  # by node: its best edge
    kept: np.ndarray  # the nodes within the beam, item after item
    parts: np.ndarray
    scores: np.ndarray  # by part
    costs: np.ndarray  # by part: a word's negative log-probability
    memo: np.ndarray
    entries: np.ndarray
    scratch: np.ndarray  # feature keys, then an edge's new dependencies
    counts: np.ndarray

    @staticmethod
    def with_room(edges: int) -> "Builder":
        """Enough for one node to each item of a chart with that many edges, and for fragments over them."""
        size = 2 * (edges + WORD_ROOM)
        return Builder(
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


class _Context(NamedTuple):
    grammar: GrammarArrays
    scoring: Scoring
    words: np.ndarray
    out: Builder


@kernel
def expand(
    grammar: GrammarArrays,
    plans: PlanArrays,
    scoring: Scoring,
    chart: Chart,
    out: Builder,
    words: np.ndarray,
    is_spanned: bool,
    tracks: bool,
    margin: float,
    max_edges: int,
) -> int:
    """With no spanning analysis, the root packs every sequence of fragments.

    `margin` is -log beam. It prunes twice: links by the supertagger's probabilities, then an item's heads by the
    model's. A margin of 0 keeps one head.
    """
    counts, context = out.counts, _Context(grammar, scoring, words, out)
    margin = min(margin, _UNREACHED / 2)
    links = _find_slack(chart, is_spanned, margin)
    counts[NODES], counts[STAMP], counts[MASK] = 1, counts[STAMP] + 1, 255
    counts[EDGES] = counts[USES] = counts[PARTS] = counts[ENTRIES] = counts[KEPT] = counts[FULL] = 0
    while counts[MASK] < min(4 * links, len(out.memo) - 1):  # a small table stays in the cache
        counts[MASK] = 2 * counts[MASK] + 1
    chart.counts[QUESTIONS] = 0
    nothing = out.nodes[NO_CHILD]
    nothing.score = nothing.signature = nothing.first_entry = nothing.end_entry = nothing.head = 0
    for number in range(chart.counts[ITEMS]):
        item = chart.items[number]
        if item.slack <= margin:
            first, link = counts[NODES], item.last_link
            while link != NONE and not counts[FULL]:
                if _slack(item, chart.links[link]) <= margin:
                    _expand_link(context, plans, chart, item, chart.links[link], first, tracks, max_edges)
                link = chart.links[link].previous
            if counts[FULL]:
                return TOO_BIG
            _apply_beam(out, item, first, margin)
    if chart.counts[QUESTIONS]:
        return ASKS
    _add_root(context, chart, is_spanned)
    return TOO_BIG if counts[FULL] else SPANNED


@inner_kernel
def _find_slack(chart: Chart, is_spanned: bool, margin: float) -> int:
    """By the supertagger's probabilities alone. Returns how many links are within the margin."""
    items, links, least = chart.items, 0, float32(np.inf)
    for number in range(chart.counts[ITEMS]):
        if is_spanned and items[number].is_root:
            least = min(least, items[number].cost)
    for number in range(chart.counts[ITEMS]):
        item = items[number]
        item.slack, item.first_node, item.end_node = _UNREACHED, 0, 0
        if item.is_root if is_spanned else _is_fragment(item):
            item.slack = item.cost - least if is_spanned else 0
    for number in range(chart.counts[ITEMS] - 1, -1, -1):
        item = items[number]
        place = item.last_link if item.slack <= margin else NONE
        while place != NONE:
            link = chart.links[place]
            slack = _slack(item, link)
            if slack <= margin:
                links += 1
                for child in (link.left, link.right):
                    if child != NONE:
                        items[child].slack = min(items[child].slack, slack)
            place = link.previous
    return links


@inner_kernel
def _slack(item: np.void, link: np.void) -> float:
    return item["slack"] + (link["cost"] - item["cost"] if link["cost"] > item["cost"] else float32(0))


@inner_kernel
def _is_fragment(item: np.void) -> bool:
    return not item["state"] & CHANGED


@inner_kernel
def _expand_link(
    context: _Context,
    plans: PlanArrays,
    chart: Chart,
    item: np.void,
    link: np.void,
    first: int,
    tracks: bool,
    limit: int,
) -> None:
    out, number, zero = context.out, int64(link["step"]), int64(0)
    step, start, end = context.grammar.steps[number], int64(item["start"]), int64(item["end"])
    lefts, rights = chart.items[max(link["left"], 0)], chart.items[max(link["right"], 0)]
    if step.size:
        own = _new_part(context, pack_part(int64(parts.SPAN), number, start, int64(lefts.end), end), 0.0)
    else:
        word = pack_part(int64(parts.WORD), int64(step.category), start, zero, zero)
        own = _new_part(context, word, float64(link["cost"]))
    for left_place in range(lefts.first_node if step.size else 0, lefts.end_node if step.size else 1):
        left = int64(out.kept[left_place]) if step.size else zero
        for right_place in range(rights.first_node if step.size == 2 else 0, rights.end_node if step.size == 2 else 1):
            right = int64(out.kept[right_place]) if step.size == 2 else zero
            one, other = out.nodes[left], out.nodes[right]
            head = int64((other.head if step.head else one.head) if step.size else start)
            key, top, filled, signature = head, out.counts[ENTRIES], zero, zero
            if out.counts[EDGES] >= limit or out.counts[FULL]:
                out.counts[FULL] = 1
                return
            if tracks:
                given = one.signature if step.size else context.words[start].markup
                question = plan_key(number, int64(given), int64(other.signature))
                plan = find(plans.slots, question)
                if plan == MISSING:
                    ask(chart, question)
                    continue
                children = (
                    int64(one.first_entry),
                    int64(one.end_entry),
                    int64(other.first_entry),
                    int64(other.end_entry),
                )
                category, room = int64(step.category), int64(MOST_FEATURES)
                top, filled = replay(plans, plan, start, category, children, out.entries, top, out.scratch, room)
                if top == NO_ROOM or out.counts[USES] + filled > len(out.uses) - MOST_FEATURES:
                    out.counts[FULL] = 1
                    return
                signature = int64(plans.plans[plan].signature)
                key = mix(signature, head)
                for entry in range(out.counts[ENTRIES], top):  # a sum, since their order does not matter
                    key += mix(out.entries[entry], zero + 1)
            parent = first
            while parent < out.counts[NODES] and out.nodes[parent].key != key:
                parent += 1
            if parent == out.counts[NODES]:
                _new_node(out, key, head, signature, top)
            score = _use(out, own)
            if step.size and not step.absorbs:
                is_paired = step.size == 2 and context.scoring.pairs_heads
                partner = int64((one.head if step.head else other.head) if is_paired else parts.NO_WORD)
                score += _use(out, _shared_part(context, pack_part(int64(parts.HEADS), number, head, partner, zero)))
            for place in range(MOST_FEATURES, filled):
                found = out.scratch[place]
                fields = (found >> WORD_AT & 255, found & 255, found >> LINK_AT & parts.FIELD)
                part = pack_part(int64(parts.DEPENDENCY), found >> CATEGORY_AT, fields[0], fields[1], fields[2])
                score += _use(out, _shared_part(context, part))
            _add_edge(out, parent, left, right, number, score)


@inner_kernel
def _new_node(out: Builder, key: int, head: int, signature: int, end_entry: int) -> int:
    node = out.nodes[out.counts[NODES]]
    node.key, node.score, node.head, node.signature = key, -np.inf, head, signature
    node.first_entry, node.end_entry, out.counts[ENTRIES] = out.counts[ENTRIES], end_entry, end_entry
    out.counts[NODES] += 1
    return out.counts[NODES] - 1


@inner_kernel
def _use(out: Builder, part: int) -> float:
    out.uses[out.counts[USES]] = part
    out.counts[USES] += 1
    return float64(out.scores[part])


@inner_kernel
def _add_edge(out: Builder, parent: int, left: int, right: int, label: int, score: float) -> None:
    number = out.counts[EDGES]
    edge = out.edges[number]
    edge.parent, edge.left, edge.right, edge.uses_end, out.labels[number] = (
        parent,
        left,
        right,
        out.counts[USES],
        label,
    )
    score += out.nodes[left].score + out.nodes[right].score
    if score > out.nodes[parent].score:
        out.nodes[parent].score, out.chosen[parent] = score, number
    out.counts[EDGES] += 1
    if number + 2 >= len(out.edges) or out.counts[USES] + MOST_FEATURES >= len(out.uses):
        out.counts[FULL] = 1


@inner_kernel
def _new_part(context: _Context, part: int, cost: float) -> int:
    out, scoring = context.out, context.scoring
    number, score, kind = out.counts[PARTS], scoring.supertag_weight * cost, part >> parts.KIND_AT
    if number + 1 == len(out.parts):
        out.counts[FULL] = 1
        return number - 1
    if kind == parts.FRAGMENT:
        score = -FRAGMENT_COST
    elif scoring.is_scored and not (kind == parts.DEPENDENCY and scoring.pairs_heads):
        count = feature_keys(context.grammar, context.words, part, out.scratch)
        for place in range(count):  # all the cache misses at once
            prefetch(scoring.weights, short_key(out.scratch[place]) & (len(scoring.weights) - 1))
        for place in range(count):
            score += value_of(scoring.weights, short_key(out.scratch[place]))
    out.parts[number], out.scores[number], out.costs[number] = part, score, cost
    out.counts[PARTS] += 1
    return number


@inner_kernel
def _shared_part(context: _Context, part: int) -> int:
    """The memo is only a cache: a part that has been pushed out of it is made again."""
    out = context.out
    memo = out.memo[mix(0, part) & out.counts[MASK]]
    if memo.part != part or memo.stamp != np.int32(out.counts[STAMP]):
        memo.part, memo.stamp, memo.number = part, out.counts[STAMP], _new_part(context, part, 0.0)
    return int64(memo.number)


@inner_kernel
def _apply_beam(out: Builder, item: np.void, first: int, margin: float) -> None:
    best = first
    for node in range(first, out.counts[NODES]):
        if out.nodes[node].score > out.nodes[best].score:
            best = node
    item["first_node"] = out.counts[KEPT]
    for node in range(first, out.counts[NODES]):
        if node == best or out.nodes[node].score > out.nodes[best].score - margin:
            out.kept[out.counts[KEPT]] = node
            out.counts[KEPT] += 1
    item["end_node"] = out.counts[KEPT]


@inner_kernel
def _add_root(context: _Context, chart: Chart, is_spanned: bool) -> None:
    """Without a spanning analysis there is a node for each prefix of the sentence, and the last is the root."""
    out, length, zero = context.out, len(context.words), int64(0)
    prefixes, kind = out.counts[NODES] - 1, int64(parts.ROOT if is_spanned else parts.FRAGMENT)
    for end in range(length if is_spanned else 1, length + 1):
        parent = _new_node(out, zero, zero, zero, out.counts[ENTRIES])
        for start in range(1 if is_spanned else end):
            for number in range(chart.cells[start, end].first, chart.cells[start, end].end):
                item = chart.items[number]
                if not (item.is_root if is_spanned else _is_fragment(item)):
                    continue
                for place in range(item.first_node, item.end_node):
                    node = int64(out.kept[place])
                    head = int64(out.nodes[node].head) if is_spanned else zero
                    score = _use(out, _shared_part(context, pack_part(kind, int64(item.category), head, zero, zero)))
                    _add_edge(out, parent, prefixes + start if start else zero, node, int64(NO_LABEL), score)
                    if out.counts[FULL]:
                        return
