"""The second pass: the items that a root reaches are split by head word, scored, and written as a forest.

When dependencies are tracked, items are also split by the dependencies that they leave open.
"""

import numpy as np

from ccgpipe.kernels import float64, inner_kernel, int64
from ccgpipe.kernels.hashing import mix
from ccgpipe.kernels.table import MISSING, find
from ccgpipe.parsing.forest.packed import NO_CHILD, NO_LABEL
from ccgpipe.parsing.grammar import entries
from ccgpipe.parsing.grammar.replay import NO_ROOM, PlanArrays, plan_key, replay
from ccgpipe.parsing.search import parts
from ccgpipe.parsing.search.beam import UNREACHED, WHOLE_FLOW, find_slack, is_top, keep_best_nodes, slack_of
from ccgpipe.parsing.search.builder import (
    EDGES,
    ENTRIES,
    FULL,
    NODES,
    USES,
    add_edge,
    add_node,
    find_node,
    start_forest,
    use_part,
)
from ccgpipe.parsing.search.chart import INCOMPLETE, ITEMS, MISSES, NONE, SPANNED, TOO_BIG, Chart, note_miss
from ccgpipe.parsing.search.parts import MOST_FEATURES, pack_part
from ccgpipe.parsing.search.scoring import Context, new_part, shared_part
from ccgpipe.parsing.search.tokens import cost_at


@inner_kernel
def expand(
    context: Context,
    plans: PlanArrays,
    chart: Chart,
    is_spanned: bool,
    tracks: bool,
    is_best_only: bool,
    margin: float,
    max_edges: int,
) -> int:
    """Write the chart's forest to the context's builder: SPANNED, TOO_BIG or INCOMPLETE.

    With no spanning analysis, the root packs every sequence of fragments. `margin` is the beam's; 0 keeps one head.
    With `is_best_only`, the parts that all derivations have are left out, since they cannot change the order.
    """
    out, counts = context.out, context.out.counts
    margin = min(margin, UNREACHED / 2)
    start_forest(out, find_slack(chart, is_spanned, margin))
    chart.counts[MISSES] = 0
    for number in range(chart.counts[ITEMS]):
        item = chart.items[number]
        if item.slack <= margin:
            first, link = counts[NODES], item.last_link
            while link != NONE and not counts[FULL]:
                if slack_of(item, chart.links[link]) <= margin:
                    is_common = is_best_only and chart.links[link].flow == WHOLE_FLOW
                    _expand_link(context, plans, chart, item, chart.links[link], first, tracks, is_common, max_edges)
                link = chart.links[link].previous
            if counts[FULL]:
                return TOO_BIG
            keep_best_nodes(out, item, first, margin)
    if chart.counts[MISSES]:
        return INCOMPLETE
    _add_root(context, chart, is_spanned)
    return TOO_BIG if counts[FULL] else SPANNED


@inner_kernel
def _expand_link(
    context: Context,
    plans: PlanArrays,
    chart: Chart,
    item: np.void,
    link: np.void,
    first: int,
    tracks: bool,
    is_common: bool,
    limit: int,
) -> None:
    """Add an edge for each choice of the children's nodes. The item's own nodes start at `first`.

    A link that `is_common` to all derivations is scored only by what differs between its edges.
    """
    out, number, start, none = context.out, int64(link["step"]), int64(item["start"]), int64(NO_CHILD)
    step = context.grammar.steps[number]
    lefts, rights = chart.items[max(link["left"], 0)], chart.items[max(link["right"], 0)]
    link_part = int64(NONE) if is_common else _link_part(context, item, link, int64(lefts.end))
    left_count = lefts.end_node - lefts.first_node if step.size else 1
    right_count = rights.end_node - rights.first_node if step.size == 2 else 1
    for left_place in range(left_count):
        left = int64(out.kept[lefts.first_node + left_place]) if step.size else none
        for right_place in range(right_count):
            right = int64(out.kept[rights.first_node + right_place]) if step.size == 2 else none
            if out.counts[EDGES] >= limit or out.counts[FULL]:
                out.counts[FULL] = 1
                return
            head = int64(out.nodes[right if step.head else left].head) if step.size else start
            if tracks:
                parent, filled = _tracked_parent(context, plans, chart, number, start, head, left, right, first)
            else:
                parent, filled = find_node(out, first, head, head, int64(0), out.counts[ENTRIES]), int64(0)
            if parent != NONE:
                dependent = int64(out.nodes[left if step.head else right].head)
                score = 0.0 if is_common else use_part(out, link_part)
                if not is_common or left_count * right_count > 1:
                    score = _score_edge(context, score, number, head, dependent, filled)
                add_edge(out, parent, left, right, number, score)


@inner_kernel
def _link_part(context: Context, item: np.void, link: np.void, split: int) -> int:
    """The part that all the link's edges have: a word with its category, or a step over its span."""
    number, start, end, zero = int64(link["step"]), int64(item["start"]), int64(item["end"]), int64(0)
    step = context.grammar.steps[number]
    if step.size:
        part = pack_part(int64(parts.SPAN), number, start, split, end)
        cost = _cost(context, context.spans, start, end - 1) if step.size == 2 else 0.0
    else:
        part, cost = pack_part(int64(parts.WORD), int64(step.category), start, zero, zero), float64(link["cost"])
    return new_part(context, part, cost)


@inner_kernel
def _cost(context: Context, scores: np.ndarray, row: int, column: int) -> float:
    return float64(cost_at(scores, len(context.words), row, column)) if len(scores) else 0.0


@inner_kernel
def _tracked_parent(
    context: Context,
    plans: PlanArrays,
    chart: Chart,
    step: int,
    start: int,
    head: int,
    left: int,
    right: int,
    first: int,
) -> tuple[int, int]:
    """The node with the dependencies that the step leaves open, and where those that it fills end in `scratch`.

    The node is NONE if the step's plan is missing, or the forest is full.
    """
    out, failure = context.out, (int64(NONE), int64(0))
    one, other = out.nodes[left], out.nodes[right]
    given = one.signature if left != NO_CHILD else context.words[start].markup * context.grammar.steps[step].reads_word
    wanted = plan_key(step, int64(given), int64(other.signature))
    plan = find(plans.slots, wanted)
    if plan == MISSING:
        note_miss(chart, wanted)
        return failure
    children = (int64(one.first_entry), int64(one.end_entry), int64(other.first_entry), int64(other.end_entry))
    category, top = int64(context.grammar.steps[step].category), out.counts[ENTRIES]
    end, filled = replay(plans, plan, start, category, children, out.entries, top, out.scratch, int64(MOST_FEATURES))
    if end == NO_ROOM or out.counts[USES] + filled > len(out.uses) - MOST_FEATURES:
        out.counts[FULL] = 1
        return failure
    signature = int64(plans.plans[plan].signature)
    key = mix(signature, head)
    for entry in range(top, end):  # a sum, since their order does not matter
        key += mix(out.entries[entry], int64(1))
    return find_node(out, first, key, head, signature, end), filled


@inner_kernel
def _score_edge(context: Context, score: float, number: int, head: int, dependent: int, filled: int) -> float:
    """Give the next edge its other parts, and add their scores. `dependent` heads a binary step's other child."""
    out, step, zero = context.out, context.grammar.steps[number], int64(0)
    if step.size and not step.absorbs and context.scoring.has_features:
        partner = dependent if step.size == 2 and context.scoring.pairs_heads else int64(parts.NO_WORD)
        score += use_part(out, shared_part(context, pack_part(int64(parts.HEADS), number, head, partner, zero), 0.0))
    if step.size == 2 and len(context.heads):
        arc = pack_part(int64(parts.ARC), zero, head, dependent, zero)
        score += use_part(out, shared_part(context, arc, _cost(context, context.heads, dependent, head)))
    for place in range(MOST_FEATURES, filled):
        category, word, slot, link, argument = entries.unpack(out.scratch[place])
        part = pack_part(int64(parts.DEPENDENCY), category, word, argument, slot << entries.LINK_BITS | link)
        score += use_part(out, shared_part(context, part, 0.0))
    return score


@inner_kernel
def _add_root(context: Context, chart: Chart, is_spanned: bool) -> None:
    """Add the forest's last node. Without a spanning analysis, there is one for each prefix of the sentence."""
    out, length, zero = context.out, len(context.words), int64(0)
    prefixes, kind = out.counts[NODES] - 1, int64(parts.ROOT if is_spanned else parts.FRAGMENT)
    for end in range(length if is_spanned else 1, length + 1):
        parent = add_node(out, zero, zero, zero, out.counts[ENTRIES])
        for start in range(1 if is_spanned else end):
            for number in range(chart.cells[start, end].first, chart.cells[start, end].end):
                item = chart.items[number]
                if not is_top(item, is_spanned):
                    continue
                for place in range(item.first_node, item.end_node):
                    node = int64(out.kept[place])
                    head = int64(out.nodes[node].head) if is_spanned else zero
                    cost = _cost(context, context.heads, head, head) if is_spanned else 0.0
                    part = shared_part(context, pack_part(kind, int64(item.category), head, zero, zero), cost)
                    add_edge(
                        out, parent, prefixes + start if start else zero, node, int64(NO_LABEL), use_part(out, part)
                    )
                    if out.counts[FULL]:
                        return
