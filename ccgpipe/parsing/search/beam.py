"""The beam, which prunes twice: the chart's links by their supertags, then each item's heads by the whole model.

`margin` is -log beam. A link's slack is how much more the cheapest derivation through it costs than the cheapest
of all, where a derivation costs the negative log-probability of its words' categories, and of its spans if
the level prunes those.
"""

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64
from ccgpipe.kernels.hashing import mix
from ccgpipe.parsing.grammar.normal_form import CHANGED
from ccgpipe.parsing.search.builder import KEPT, NODES, ForestBuilder
from ccgpipe.parsing.search.chart import ITEMS, NONE, Chart

UNREACHED = 1e30
WHOLE_FLOW = 1


@inner_kernel
def is_top(item: np.void, is_spanned: bool) -> bool:
    """Whether a result can have the item at its top: as its root, or with no spanning analysis as a fragment."""
    return item["is_root"] != 0 if is_spanned else not item["state"] & CHANGED


@inner_kernel
def find_slack(chart: Chart, is_spanned: bool, margin: float) -> int:
    """Give each item the least slack of a link to it. Returns how many links are within the margin.

    It also finds the links that every derivation within the margin has. A flow enters at the roots, and each item
    shares its own among its links at random, modulo 2³². Only such a link then gets the WHOLE_FLOW.
    """
    items, links, least, unshared = chart.items, 0, float32(np.inf), int64(WHOLE_FLOW)
    best = int64(0)
    for number in range(chart.counts[ITEMS]):
        if is_spanned and items[number].is_root and items[number].cost < least:
            best, least = number, items[number].cost
    for number in range(chart.counts[ITEMS]):
        item = items[number]
        item.slack, item.flow, item.first_node, item.end_node = UNREACHED, 0, 0, 0
        if is_top(item, is_spanned):
            item.slack = item.cost - least if is_spanned else 0
            item.flow = mix(int64(0), number + 1) if item.slack <= margin else 0
            unshared -= item.flow
    items[best].flow += unshared
    for number in range(chart.counts[ITEMS] - 1, -1, -1):
        item = items[number]
        place, unshared = item.last_link if item.slack <= margin else NONE, int64(item.flow)
        latest = int64(NONE)
        while place != NONE:
            link = chart.links[place]
            slack = slack_of(item, link)
            if slack <= margin:
                links, latest, link.flow = links + 1, int64(place), 0
                unshared -= _pass_down(chart, link, slack, mix(int64(1), int64(place)))
            place = link.previous
        if latest != NONE:
            _pass_down(chart, chart.links[latest], float32(UNREACHED), unshared)
    return links


@inner_kernel
def _pass_down(chart: Chart, link: np.void, slack: float, flow: int) -> int:
    """Give a link more flow, and its children that flow and this slack. Returns the flow."""
    link["flow"] += flow
    for child in (link["left"], link["right"]):
        if child != NONE:
            item = chart.items[child]
            item.slack, item.flow = min(item.slack, slack), item.flow + flow
    return flow


@inner_kernel
def slack_of(item: np.void, link: np.void) -> float:
    return item["slack"] + (link["cost"] - item["cost"] if link["cost"] > item["cost"] else float32(0))


@inner_kernel
def keep_best_nodes(out: ForestBuilder, item: np.void, first: int, margin: float) -> None:
    """Keep as children only the item's nodes, from `first` on, that are within the margin of its best."""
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
