"""The first pass: CKY over categories alone. An item is a span, a category and a normal-form state."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, uint64
from ccgpipe.kernels.table import MISSING, find
from ccgpipe.parsing.grammar.normal_form import ENDS_IN_MARK, UNFINISHED
from ccgpipe.parsing.grammar.tables import COUNT_BITS, GrammarArrays, may_be_seen, pair_key
from ccgpipe.parsing.search.tokens import CROSSING, NO_GOLD, OPEN, cost_at
from ccgpipe.parsing.settings import MAX_WORDS
from ccgpipe.scores.distribution import IN_POS_DICTIONARY, IN_WORD_DICTIONARY

NONE = -1
SPANNED, UNSPANNED, TOO_BIG, INCOMPLETE = range(4)  # the last if the tables lacked entries
ITEMS, LINKS, MISSES, WORK, ROOM, OUTCOME = range(6)  # places in `Chart.counts`
WORD_ROOM = 64 * MAX_WORDS  # beyond the limit on edges, so that every word always has its best category
_WORK_PER_EDGE = 40  # pairs that may be tried for each edge allowed
_LATEST_SLOTS = 1 << 12
_MOST_LISTED = 1 << 10  # pairs; one left item may add a cellful more
_LACKS_AT = 8  # from this bit up, an UNFINISHED item's state says which labels it lacks
ITEM = np.dtype(
    [
        ("category", np.int32),
        ("state", np.int32),
        ("last_link", np.int32),
        ("hash_chain", np.int32),  # an earlier item of the cell whose category has the same slot in `latest`
        ("start", np.int16),
        ("end", np.int16),
        ("cost", np.float32),  # the least negative log-probability of its categories, and perhaps its spans
        ("is_root", np.int32),
        ("slack", np.float32),  # for the second pass: how much more than the best a derivation through it costs
        ("flow", np.int32),  # see `find_slack`
        ("first_node", np.int32),
        ("end_node", np.int32),
    ]
)
# One way to build an item. A word has no children, and a unary step no right one.
LINK = np.dtype(
    [
        ("step", np.int32),
        ("left", np.int32),
        ("right", np.int32),
        ("previous", np.int32),
        ("cost", np.float32),
        ("flow", np.int32),
    ]
)
CELL = np.dtype(
    [
        ("first", np.int32),
        ("end", np.int32),
        ("members", np.int64),
        ("partners", np.int64),
        ("least", np.float32),  # the cost of its cheapest item
        ("floor", np.float32),  # the cost of its words' cheapest categories
    ]
)


class Chart(NamedTuple):
    """The packed chart of one sentence. `counts` says how much of each array is in use."""

    items: np.ndarray  # [items] ITEM; children come before their parents
    links: np.ndarray  # [links] LINK
    cells: np.ndarray  # [start, end] CELL; the same again by end and start, so that both are read in order
    pairs: np.ndarray  # the items that a cell has yet to combine
    latest: np.ndarray  # by category, modulo its size: its last item
    misses: np.ndarray  # keys that the grammar's tables lack
    counts: np.ndarray

    @staticmethod
    def with_room(edges: int) -> "Chart":
        cells = np.empty((MAX_WORDS + 1, MAX_WORDS + 1), CELL)
        latest, misses, counts = (
            np.zeros(_LATEST_SLOTS, np.int32),
            np.empty(1 << 15, np.int64),
            np.zeros(6, np.int64),
        )
        return Chart(
            np.empty(edges + WORD_ROOM, ITEM),
            np.empty(edges + WORD_ROOM, LINK),
            cells,
            np.empty(edges + WORD_ROOM + _MOST_LISTED + 1, [("left", np.int32), ("right", np.int32)]),
            latest,
            misses,
            counts,
        )


@inner_kernel
def fill_chart(
    grammar: GrammarArrays,
    chart: Chart,
    words: np.ndarray,
    supertags: np.ndarray,
    spans: np.ndarray,
    level: np.void,
    roots: np.ndarray,
    states: int,
    brackets: np.ndarray,
    lacks: np.ndarray,
    exempt: int,
    excess: float,
) -> int:
    """Run CKY over a sentence, and return the outcome.

    words: [words] TOKEN, which index the SUPERTAG records of `supertags`. roots: the allowed categories' numbers.
    spans: as in BatchArrays. One that costs more than the LEVEL's margin is skipped, unless it is the whole.
    `states` masks the normal forms in force.
    brackets: as in SentenceArrays; empty if there are none. lacks: [its labels, categories], with a bit for each label
    that a category does not fit. A required constituent loses the states in `exempt`.
    A link is left out if it costs over `excess` more than its words' cheapest categories.
    A chart that is too big keeps the cells that were finished, and the rest are empty.
    """
    counts, length, max_edges, seen_only = chart.counts, len(words), level["max_edges"], level["seen_rules"] != 0
    pruned_below = length if len(spans) and level["span_margin"] < np.inf else 0
    counts[ITEMS] = counts[LINKS] = counts[MISSES] = counts[WORK] = 0
    is_full = False
    for width in range(1, length + 1):
        for start in range(length - width + 1):
            end, first = start + width, counts[ITEMS]
            bracket = int64(brackets[start, end] if len(brackets) else OPEN)
            floor = chart.cells[start, end - 1].floor + chart.cells[end, end - 1].floor if width > 1 else float32(0)
            if width == 1:
                counts[ROOM] = max_edges + WORD_ROOM * end // length
                _add_word(grammar, chart, words[start], supertags, start, level["margin"], level["cutoff"])
            elif not is_full and bracket != CROSSING:
                counts[ROOM], cost = max_edges, float32(0)
                if width < pruned_below:
                    cost = cost_at(spans, length, start, end - 1)
                if cost <= level["span_margin"]:
                    _add_binary(grammar, chart, start, end, seen_only, states, cost, floor + float32(excess))
            if counts[ITEMS] > first:
                _add_unary(grammar, chart, first, seen_only, states, lacks, bracket)
            for item in range(first, counts[ITEMS] if bracket >= 0 else first):
                chart.items[item].state &= ~exempt
            is_full = is_full or counts[LINKS] >= max_edges or counts[WORK] >= _WORK_PER_EDGE * max_edges
            _close_cell(grammar, chart, start, end, first, floor)
    if is_full:
        return TOO_BIG
    if counts[MISSES]:
        return INCOMPLETE
    outcome = UNSPANNED
    for item in range(chart.cells[0, length].first, chart.cells[0, length].end):
        for root in range(len(roots)):
            if chart.items[item].category == roots[root] and not chart.items[item].state & UNFINISHED:
                chart.items[item].is_root, outcome = 1, SPANNED
    return outcome


@inner_kernel
def _close_cell(grammar: GrammarArrays, chart: Chart, start: int, end: int, first: int, floor: float) -> None:
    members = partners = int64(0)
    least = float32(np.inf)
    for item in range(first, chart.counts[ITEMS]):
        category, least = chart.items[item].category, min(least, chart.items[item].cost)
        partners |= grammar.categories[category].partners
        if not chart.items[item].state & ENDS_IN_MARK:
            members |= int64(1) << (category & 63)
    cell = chart.cells[start, end]
    cell.first, cell.end, cell.members, cell.partners = first, chart.counts[ITEMS], members, partners
    cell.least, cell.floor = least, least if end == start + 1 else floor
    chart.cells[end, start] = cell


@inner_kernel
def least_excess(chart: Chart, length: int) -> float:
    """How much more the cheapest spanning analysis costs than its words' cheapest categories; infinite with none."""
    cell, least = chart.cells[0, length], float32(np.inf)
    for item in range(cell.first, cell.end):
        if chart.items[item].is_root:
            least = min(least, chart.items[item].cost)
    return least - cell.floor


@inner_kernel
def _add(
    chart: Chart,
    first: int,
    start: int,
    end: int,
    category: int,
    state: int,
    step: int,
    left: int,
    right: int,
    cost: float,
) -> None:
    """Pack a new link into the item of the cell that begins at `first`, making the item if need be."""
    items, counts = chart.items, chart.counts
    if counts[LINKS] >= counts[ROOM]:
        return
    slot = category & (_LATEST_SLOTS - 1)
    latest = chart.latest[slot]
    if not (first <= latest < counts[ITEMS] and items[latest].category & (_LATEST_SLOTS - 1) == slot):
        latest = NONE
    number = latest
    while number != NONE and (items[number].category != category or items[number].state != state):
        number = items[number].hash_chain
    if number == NONE:
        number = chart.latest[slot] = counts[ITEMS]
        counts[ITEMS] += 1
        item = items[number]
        item.category, item.state, item.last_link, item.hash_chain = category, state, NONE, latest
        item.start, item.end, item.cost, item.is_root = start, end, cost, 0
    item, link = items[uint64(number)], chart.links[uint64(counts[LINKS])]
    link.step, link.left, link.right, link.previous, link.cost = step, left, right, item.last_link, cost
    item.cost, item.last_link = min(item.cost, cost), counts[LINKS]
    counts[LINKS] += 1


@inner_kernel
def _add_word(
    grammar: GrammarArrays,
    chart: Chart,
    word: np.void,
    supertags: np.ndarray,
    start: int,
    margin: float,
    cutoff: int,
) -> None:
    wanted = 0 if cutoff == 0 else IN_WORD_DICTIONARY if word["count"] >= cutoff else IN_POS_DICTIONARY
    best = word["first"]
    while best < word["end"] and supertags[best].dictionaries & wanted != wanted:
        best += 1
    if best == word["end"]:
        best, wanted = word["first"], 0
    first, highest, none = chart.counts[ITEMS], supertags[best].cost + margin, int64(NONE)
    lacks_gold = word["gold"] != NO_GOLD
    for entry in range(best, word["end"]):
        supertag = supertags[entry]
        is_admitted = supertag.cost <= highest and supertag.dictionaries & wanted == wanted
        lacks_gold &= not (is_admitted and supertag.category == word["gold"])
    # A gold category that the level does not admit comes alone. With rivals, it would teach the model that
    # an unlikely category is the right one.
    for entry in range(best, best + 1 if lacks_gold else word["end"]):
        supertag = supertags[entry]
        is_admitted = supertag.cost <= highest and supertag.dictionaries & wanted == wanted
        if is_admitted and chart.counts[LINKS] < chart.counts[ROOM]:
            category = int64(word["gold"] if lacks_gold else supertag.category)
            step = int64(grammar.categories[category].word_step)
            _add(chart, first, start, start + 1, category, int64(0), step, none, none, supertag.cost)


@inner_kernel
def _add_unary(
    grammar: GrammarArrays, chart: Chart, first: int, seen_only: bool, states: int, lacks: np.ndarray, bracket: int
) -> None:
    """Apply the unary rules that give an atom, then those that give a functor. Any may give a bracket its label."""
    start, end = int64(chart.items[first].start), int64(chart.items[first].end)
    for item in range(first, chart.counts[ITEMS] if bracket >= 0 else first):
        chart.items[item].state |= _unfinished(int64(lacks[bracket, chart.items[item].category]))
    for gives_atom in range(1, -1, -1):
        for child in range(first, chart.counts[ITEMS]):
            category = grammar.categories[chart.items[child].category]
            count = category.seen_unaries if seen_only else category.unaries
            for number in range(int64(category.first_unary), int64(category.first_unary + count)):
                step = grammar.steps[number]
                is_due = grammar.categories[step.category].is_atom == gives_atom
                if is_due and not chart.items[child].state & step.refuses_left:
                    result, state, cost = int64(step.category), step.gives & states, chart.items[child].cost
                    if bracket >= 0:
                        state |= _unfinished(chart.items[child].state >> _LACKS_AT & lacks[bracket, result])
                    _add(chart, first, start, end, result, state, number, child, int64(NONE), cost)


@inner_kernel
def _unfinished(lacked: int) -> int:
    return lacked << _LACKS_AT | UNFINISHED if lacked else 0


@inner_kernel
def _add_binary(
    grammar: GrammarArrays,
    chart: Chart,
    start: int,
    end: int,
    seen_only: bool,
    states: int,
    span_cost: float,
    highest: float,
) -> None:
    """Combine the items on each side of every split, unless together they cost more than `highest`.

    Whether a pair may combine is hard for a CPU to predict, so those that may are first listed with no branch.
    """
    items, first, work, listed = chart.items, chart.counts[ITEMS], 0, uint64(0)
    for split in range(start + 1, end):
        lefts, rights = chart.cells[uint64(start), uint64(split)], chart.cells[uint64(end), uint64(split)]
        if not rights.members & (lefts.partners if seen_only else -1) or lefts.least + rights.least > highest:
            continue
        for left in range(uint64(lefts.first), uint64(lefts.end)):  # an unsigned index needs no test of its sign
            category = uint64(items[left].category)
            partners = grammar.categories[category].partners if seen_only else -1
            spare = highest - items[left].cost
            if not partners & rights.members or rights.least > spare:
                continue
            work += rights.end - rights.first
            for right in range(uint64(rights.first), uint64(rights.end)):
                is_seen = may_be_seen(grammar, category, uint64(items[right].category))
                chart.pairs[listed].left, chart.pairs[listed].right = left, right
                is_open = (items[right].cost <= spare) & (items[right].state & ENDS_IN_MARK == 0)
                listed += uint64((is_seen | (not seen_only)) & is_open)
            if listed > uint64(_MOST_LISTED):
                _add_pairs(grammar, chart, listed, first, start, end, seen_only, states, span_cost)
                listed = uint64(0)
    _add_pairs(grammar, chart, listed, first, start, end, seen_only, states, span_cost)
    chart.counts[WORK] += work


@inner_kernel
def _add_pairs(
    grammar: GrammarArrays,
    chart: Chart,
    listed: int,
    first: int,
    start: int,
    end: int,
    seen_only: bool,
    states: int,
    span_cost: float,
) -> None:
    """Apply the binary rules to the listed pairs."""
    for place in range(listed):
        left, right = int64(chart.pairs[place].left), int64(chart.pairs[place].right)
        one, other = chart.items[uint64(left)], chart.items[uint64(right)]
        entry = (
            find(grammar.seen_pairs, pair_key(int64(one.category), int64(other.category)))
            if seen_only
            else _any_rules(grammar, chart, int64(one.category), int64(other.category))
        )
        if entry == MISSING:
            continue
        before, after, cost = one.state, other.state, one.cost + other.cost + span_cost
        for number in range(entry >> COUNT_BITS, (entry >> COUNT_BITS) + (entry & ((1 << COUNT_BITS) - 1))):
            step = grammar.steps[uint64(number)]
            if not (before & step.refuses_left or after & step.refuses_right):
                state = (step.gives | before & step.keeps_left | after & step.keeps_right) & states
                _add(chart, first, start, end, int64(step.category), state, number, left, right, cost)


@inner_kernel
def _any_rules(grammar: GrammarArrays, chart: Chart, left: int, right: int) -> int:
    """A pair's entry among all rules. One that might combine, and is not there, is noted as a miss."""
    one, other = grammar.categories[uint64(left)], grammar.categories[uint64(right)]
    is_joined = one.joins_any or other.joins_any or one.gives_0 == other.gives_0
    if not (is_joined or _gives(other, one.takes_right) or _gives(one, other.takes_left)):
        return MISSING
    entry = find(grammar.all_pairs, pair_key(left, right))
    if entry == MISSING:
        note_miss(chart, pair_key(left, right))
    return entry


@inner_kernel
def note_miss(chart: Chart, key: int) -> None:
    if chart.counts[MISSES] < len(chart.misses):
        chart.misses[chart.counts[MISSES]] = key
        chart.counts[MISSES] += 1


@inner_kernel
def _gives(category: np.void, shape: int) -> bool:
    return (
        (category["gives_0"] == shape)
        | (category["gives_1"] == shape)
        | (category["gives_2"] == shape)
        | (category["gives_3"] == shape)
    )
