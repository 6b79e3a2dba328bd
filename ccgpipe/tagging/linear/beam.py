"""Beam search over tag histories, and forward-backward over the lattice that it leaves.

A state is as much of the last two tags as the predicates can see. With no history there is one state at each
word, and the marginals are just the model's local probabilities. A tag that the beam drops is still listed if it is
within beta, at the odds of its best path so far.
"""

import math
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, uint32, uint64
from ccgpipe.kernels.vectors import (
    LANES,
    at_least,
    bit_count,
    copy_row,
    exp,
    filled,
    highest,
    larger,
    largest,
    load,
    log_total,
    lowest_bit,
    store,
)
from ccgpipe.tagging.entries import Entries, insert_entry
from ccgpipe.tagging.features.contexts import ABSENT, NO_TAG, history_key
from ccgpipe.tagging.linear.scoring import (
    PackedRows,
    Sorter,
    add_row,
    add_scaled_row,
    expect_key,
    expect_row,
    find_row,
    padded,
    score_word,
)

_TIGHTENING, _WIDEST_MARGIN = float32(0.5), float32(32)  # for a beam that has too many arcs
_LOWEST = float32(-1e30)  # above the padding of a row of scores, and below all else
_TINY = 1e-300
_DEAD_END = -1  # the target of an arc that only records a tag
_STATE = np.dtype(
    [
        ("score", np.float64),  # of the best path here, less the best at this word
        ("forward", np.float64),  # the weight of all paths here; each word has its own unit
        ("marginal", np.float64),
        ("last", np.int32),
        ("second_last", np.int32),
        ("best_arc", np.int64),
    ]
)
_ARC = np.dtype(
    [
        ("forward", np.float64),
        ("marginal", np.float64),
        ("source", np.int64),
        ("target", np.int64),
        ("tag", np.int64),
    ]
)


class BeamSettings(NamedTuple):
    """The settings of the beam search."""

    order: int  # how many earlier tags the predicates see
    is_local: bool  # whether each word's scores are normalised; a CRF's are not
    width: int  # the most arcs at one word
    margin: float  # how far a path may fall behind the best
    shortlist: float  # how far a tag may be behind the word's best before the history is scored
    reach: float  # how far behind a tag that leaves the beam is still listed
    beta: float  # above 1 if only the best sequence is wanted


class ModelArrays(NamedTuple):
    """A log-linear tagger as its kernels read it."""

    weights: PackedRows
    historical: np.ndarray  # TEMPLATE (templates,): those that read earlier tags
    set_starts: np.ndarray  # (sets + 1,): where each set of the tag dictionary starts in set_tags
    set_tags: np.ndarray


class Words(NamedTuple):
    """A batch of words as the kernels read it."""

    sentence_starts: np.ndarray  # (sentences + 1,)
    sets: np.ndarray  # (words,): the set of tags that the dictionary allows
    wanted: np.ndarray  # (words,): whether it needs scores
    rows: np.ndarray  # (wanted words, templates): of the weights of its binary predicates
    stems: np.ndarray  # (wanted words, templates): keys that still lack the earlier tags
    real_keys: np.ndarray  # (words, real-valued templates)
    amounts: np.ndarray  # their values
    given: np.ndarray  # (words,): the tag that it must have, or NO_TAG


class _Lattice(NamedTuple):
    """One sentence's states and arcs, with buffers for one word. Every sentence reuses it."""

    states: np.ndarray  # _STATE (words * width + 1,)
    arcs: np.ndarray  # _ARC (words * (width + tags),)
    arc_starts: np.ndarray  # (words + 1,)
    sorter: Sorter
    history: np.ndarray  # (width, templates): each live state's keys, and then their rows
    scores: np.ndarray  # (padded tags,): one word's, without the history
    candidates: np.ndarray  # (tags,): its shortlist
    places: np.ndarray  # (tags,): each one's place in that, or else the last column of `options`
    static: np.ndarray  # the candidates' scores, then minus infinity
    options: np.ndarray  # by live state and candidate, padded likewise
    marginals: np.ndarray  # (tags,): 0 between words


def decode(model: ModelArrays, words: Words, search: BeamSettings, tag_count: int) -> Entries:
    """The best tag sequence of each sentence and, given a beta, the tags whose marginals are within it."""
    longest = int(np.diff(words.sentence_starts).max(initial=0))
    most_listed, columns = tag_count if search.beta <= 1 else 0, padded(tag_count) + LANES
    lattice = _Lattice(
        np.empty(longest * search.width + 1, _STATE),
        np.empty(longest * (search.width + most_listed), _ARC),
        np.empty(longest + 1, np.int64),
        Sorter.with_room(words.rows.shape[1]),
        np.empty((search.width, len(model.historical)), np.int64),
        np.zeros(padded(tag_count), np.float32),
        np.empty(tag_count, np.int32),
        np.full(tag_count, columns - 1, np.int32),
        np.empty(columns, np.float32),
        np.zeros((search.width, columns), np.float32),
        np.zeros(tag_count, np.float64),
    )
    count = len(words.sets)
    entries = Entries.allocate(count, count * most_listed)
    _decode(model, words, search, lattice, entries)
    return entries.trimmed()


@kernel
def _decode(model: ModelArrays, words: Words, search: BeamSettings, lattice: _Lattice, entries: Entries) -> None:
    """Viterbi over the beam, then forward-backward. Fills `entries`; the tuples' fields give the shapes."""
    states, arcs = lattice.states, lattice.arcs
    used, row = 0, int64(0)
    for sentence in range(len(words.sentence_starts) - 1):
        start = words.sentence_starts[sentence]
        length = words.sentence_starts[sentence + 1] - start
        states[0].score, states[0].forward, states[0].marginal = 0.0, 1.0, 0.0
        states[0].last = states[0].second_last = NO_TAG
        live, end, lattice.arc_starts[0] = int64(0), int64(1), 0
        for position in range(length):
            live, end = end, _step(model, words, search, lattice, start + position, row, position, live, end)
            row += words.wanted[uint64(start + position)]
        best = live
        for state in range(live, end):
            if states[state].score > states[best].score:
                best = state
        for position in range(length - 1, -1, -1):
            arc = arcs[states[best].best_arc]
            entries.best[start + position], best = arc.tag, arc.source
        if search.beta <= 1:
            _backward(lattice, length, live, end)
            used = _add_entries(lattice, start, length, search.beta, entries, used)


@inner_kernel
def _step(
    model: ModelArrays,
    words: Words,
    search: BeamSettings,
    lattice: _Lattice,
    word: int,
    row: int,
    position: int,
    live: int,
    end: int,
) -> int:
    """Extend the states from `live` up to `end` by one word, and return the new end of the states.

    `row` is the word's number among the wanted ones, and `position` its place in the sentence.
    """
    tag_set = uint64(words.sets[uint64(word)])
    allowed = model.set_tags[model.set_starts[tag_set] : model.set_starts[tag_set + uint64(1)]]
    lattice.candidates[0], count = allowed[0], 1
    if words.wanted[uint64(word)]:
        _expect_history(model, words.stems[uint64(row)], lattice, live, end)
        score_word(model.weights, words.rows, row, allowed, lattice.sorter, lattice.scores)
        for column in range(words.real_keys.shape[1]):
            key, amount = words.real_keys[uint64(word), column], words.amounts[uint64(word), column]
            if key != ABSENT:
                add_scaled_row(model.weights, find_row(model.weights, key), amount, lattice.scores)
        count = _shortlist(lattice.scores, allowed, search.shortlist, lattice.candidates)
    given = words.given[uint64(word)]
    if given != NO_TAG:
        count = _put_first(lattice.candidates, count, given)
    if search.is_local and count == 1:
        for state in range(live, end):
            store(lattice.options, (state - live, 0), filled(-np.inf))
            lattice.options[state - live, 0] = lattice.states[state].score
    else:
        _score_options(model, search, lattice, lattice.candidates[:count], live, end)
    if given != NO_TAG:  # it was scored among its rivals, so it is evidence for the tags before it too
        count = 1
        for state in range(end - live):
            store(lattice.options, (state, 1), filled(-np.inf))
    return _extend(search, lattice, position, count, live, end)


@inner_kernel
def _expect_history(model: ModelArrays, stems: np.ndarray, lattice: _Lattice, live: int, end: int) -> None:
    """Finish the keys that read each live state's tags, and start to fetch their buckets."""
    for state in range(end - live):
        source = lattice.states[uint64(live + state)]
        for number in range(len(stems)):
            key = history_key(model.historical[number], stems[number], source.last, source.second_last)
            lattice.history[state, number] = key
            expect_key(model.weights, key)


@inner_kernel
def _put_first(candidates: np.ndarray, count: int, tag: int) -> int:
    """Move or add a tag to the front of the first `count` candidates. Returns how many there are then."""
    place = 0
    while place < count and candidates[place] != tag:
        place += 1
    candidates[place] = candidates[0]
    candidates[0] = tag
    return max(count, place + 1)


@inner_kernel
def _shortlist(scores: np.ndarray, allowed: np.ndarray, margin: float, kept: np.ndarray) -> int:
    """Copy to `kept` the `allowed` tags whose `scores` (tags,) are within the margin. Returns how many."""
    best = scores[uint32(allowed[0])]
    for place in range(len(allowed)):
        score = scores[uint32(allowed[place])]
        best = score if score > best else best
    lowest, count = best - float32(margin), uint64(0)
    for place in range(len(allowed)):
        kept[count] = allowed[place]
        count += uint64(scores[uint32(allowed[place])] >= lowest)
    return int64(count)


@inner_kernel
def _score_options(
    model: ModelArrays,
    search: BeamSettings,
    lattice: _Lattice,
    candidates: np.ndarray,
    live: int,
    end: int,
) -> None:
    """Score each way to follow a live state with a candidate. Only the history is scored anew for each."""
    count, nowhere = len(candidates), lattice.options.shape[1] - 1
    columns, history = -(-count // LANES) * LANES, lattice.history
    for state in range(end - live):
        for number in range(history.shape[1]):
            history[state, number] = find_row(model.weights, history[state, number])
            expect_row(model.weights, history[state, number])
    for place in range(count):
        tag = uint32(candidates[place])
        lattice.static[place], lattice.places[tag] = lattice.scores[tag], place
    store(lattice.static, count, filled(-np.inf))
    for state in range(end - live):
        copy_row(lattice.options[state, :columns], lattice.static)
        for number in range(history.shape[1]):
            add_row(model.weights, history[state, number], candidates, lattice.places, lattice.options[state])
    for place in range(count):
        lattice.places[uint32(candidates[place])] = nowhere
    for state in range(live, end if end - live > 1 else live):  # only differences count, so one state needs no base
        options = lattice.options[uint64(state - live), :columns]
        base = lattice.states[uint64(state)].score - (log_total(options, highest(options)) if search.is_local else 0.0)
        for place in range(0, columns, LANES):
            store(options, place, load(options, place) + base)


@inner_kernel
def _best_and_lowest(options: np.ndarray, states: int, candidates: int, search: BeamSettings) -> tuple[float, float]:
    """The best of `options` (states, candidates), and the beam's threshold: within the margin and the width."""
    bests = load(options, (0, 0))
    for state in range(states):
        for place in range(0, candidates, LANES):
            bests = larger(bests, load(options, (state, place)))
    best = largest(bests)
    lowest = max(best - float32(search.margin), _LOWEST)
    while states * candidates > search.width and lowest < best:
        kept = 0
        for state in range(states):
            for place in range(0, candidates, LANES):
                kept += bit_count(at_least(load(options, (state, place)), lowest))
        if kept <= search.width:
            break
        lowest = min(best, max(lowest + _TIGHTENING, best - _WIDEST_MARGIN))
    return best, lowest


@inner_kernel
def _extend(search: BeamSettings, lattice: _Lattice, position: int, count: int, live: int, end: int) -> int:
    """Make arcs of the options within the beam, and return the new end of the states. There are `count` candidates."""
    states, arcs, options = lattice.states, lattice.arcs, lattice.options
    best, lowest = _best_and_lowest(options, end - live, count, search)
    first_arc = arc = lattice.arc_starts[position]
    new_end, unit = end, _total_forward(states, live, end) if search.beta <= 1 else 1.0
    for number in range(live, end):
        source = states[uint64(number)]
        for first in range(0, count, LANES):
            bits = at_least(load(options, (number - live, first)), lowest)
            while bits and arc - first_arc < search.width:
                place, bits = uint64(first + lowest_bit(bits)), bits & bits - 1
                score, tag = options[uint64(number - live), place] - best, lattice.candidates[place]
                last, second_last = tag if search.order > 0 else NO_TAG, source.last if search.order > 1 else NO_TAG
                target = end
                while target < new_end and not _has_history(states[uint64(target)], last, second_last):
                    target += 1
                state, new = states[uint64(target)], arcs[uint64(arc)]
                if target == new_end:
                    new_end += 1
                    state.last, state.second_last, state.forward, state.marginal = last, second_last, _TINY, 0.0
                    state.score = -np.inf
                if score > state.score:
                    state.score, state.best_arc = score, arc
                new.tag, new.source, new.target = tag, number, target
                if search.beta <= 1:
                    new.forward = source.forward / unit * math.exp(score - source.score)
                    state.forward += new.forward
                arc += 1
    for first in range(0, count if search.beta <= 1 else 0, LANES):
        scores = load(options, (0, first))
        for number in range(1, end - live):
            scores = larger(scores, load(options, (number, first)))
        store(lattice.static, 0, exp(scores - best))
        bits = at_least(scores, max(best - float32(search.reach), _LOWEST)) & ~at_least(scores, lowest)
        while bits:
            lane, bits, new = lowest_bit(bits), bits & bits - 1, arcs[uint64(arc)]
            new.tag, new.target, new.marginal = lattice.candidates[first + lane], _DEAD_END, lattice.static[lane]
            arc += 1
    lattice.arc_starts[position + 1] = arc
    return new_end


@inner_kernel
def _has_history(state: np.void, last: int, second_last: int) -> bool:
    return (state["last"] == last) & (state["second_last"] == second_last)


@inner_kernel
def _total_forward(states: np.ndarray, live: int, end: int) -> float:
    total = 0.0
    for state in range(live, end):
        total += states[uint64(state)].forward
    return total


@inner_kernel
def _backward(lattice: _Lattice, length: int, live: int, end: int) -> None:
    """The marginal of every arc. Each state's probability is shared among the arcs into it by their forward weights."""
    states, arcs, total = lattice.states, lattice.arcs, _total_forward(lattice.states, live, end)
    for state in range(live, end):
        states[state].marginal = states[state].forward / total
    for number in range(lattice.arc_starts[length] - 1, -1, -1):
        arc = arcs[uint64(number)]
        if arc.target != _DEAD_END:
            target = states[uint64(arc.target)]
            arc.marginal = target.marginal * (arc.forward / target.forward)
            states[uint64(arc.source)].marginal += arc.marginal


@inner_kernel
def _add_entries(lattice: _Lattice, start: int, length: int, beta: float, entries: Entries, used: int) -> int:
    """Sum the arcs' marginals by tag, and list the likely tags. Returns how many entries are now in use."""
    arcs, marginals = lattice.arcs, lattice.marginals
    for position in range(length):
        first, end = lattice.arc_starts[position], lattice.arc_starts[position + 1]
        top = total = 0.0
        for number in range(first, end):  # dead ends come last
            share = arcs[number].marginal * (top if arcs[number].target == _DEAD_END else 1)
            marginals[arcs[number].tag] += share
            top, total = max(top, marginals[arcs[number].tag]), total + share
        for number in range(first, end):
            tag = arcs[number].tag
            if marginals[tag] > 0 and marginals[tag] >= beta * top:
                insert_entry(entries, start + position, used, tag, math.log(marginals[tag] / total))
            marginals[tag] = 0
        used += entries.sizes[start + position]
    return used
