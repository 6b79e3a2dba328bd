"""Beam search over tag histories, and forward-backward over the lattice that it leaves.

A state is as much of the last two tags as the predicates can see. With no history there is one state at each
word, and the marginals are just the model's local probabilities. A tag that the beam drops is still listed if it is
within beta, at the odds of its best path so far.
"""

import math
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, int64, kernel, uint32
from ccgpipe.kernels.table import find
from ccgpipe.tagging.entries import Entries, insert_entry
from ccgpipe.tagging.features.contexts import NO_TAG, history_key
from ccgpipe.tagging.features.weights import Features, WeightRows, add_row, score_word

NEGLIGIBLE = 16.0  # a score this far below the best adds nothing to a sum in single precision
_TIGHTENING = 0.5
_DEAD_END = -1  # the target of an arc that only records a tag
_STATE = np.dtype(
    [
        ("score", np.float64),  # of the best path here
        ("forward", np.float64),  # the log weight of all paths here
        ("marginal", np.float64),
        ("last", np.int32),
        ("second_last", np.int32),
        ("best_arc", np.int64),
    ]
)
_ARC = np.dtype(
    [
        ("score", np.float64),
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

    rows: WeightRows
    slots: np.ndarray  # the hash table from a predicate's key to its number
    historical: np.ndarray  # TEMPLATE (templates,): those that read earlier tags
    set_starts: np.ndarray  # (sets + 1,): where each set of the tag dictionary starts in set_tags
    set_tags: np.ndarray


class Words(NamedTuple):
    """A batch of words as the kernels read it."""

    sentence_starts: np.ndarray  # (sentences + 1,)
    sets: np.ndarray  # (words,): the set of tags that the dictionary allows
    rows: np.ndarray  # (words,): its row in `features` and `stems`; -1 if it needs no scores
    features: Features
    stems: np.ndarray  # (rows, templates): keys that still lack the earlier tags
    given: np.ndarray  # (words,): the tag that it must have, or NO_TAG


class _Lattice(NamedTuple):
    """One sentence's states and arcs, with buffers for one word. Every sentence reuses it."""

    states: np.ndarray  # _STATE (words * width + 1,)
    arcs: np.ndarray  # _ARC (words * (width + tags),)
    arc_starts: np.ndarray  # (words + 1,)
    candidates: np.ndarray  # (tags,): the shortlist of one word
    static: np.ndarray  # (tags,): its scores without the history
    scores: np.ndarray  # (tags,): and with one state's history
    options: np.ndarray  # (width, tags): by live state and candidate
    marginals: np.ndarray  # (tags,): 0 between words


def decode(model: ModelArrays, words: Words, search: BeamSettings, tag_count: int) -> Entries:
    """The best tag sequence of each sentence and, given a beta, the tags whose marginals are within it."""
    longest = int(np.diff(words.sentence_starts).max(initial=0))
    most_listed = tag_count if search.beta <= 1 else 0
    lattice = _Lattice(
        np.empty(longest * search.width + 1, _STATE),
        np.empty(longest * (search.width + most_listed), _ARC),
        np.empty(longest + 1, np.int64),
        np.empty(tag_count, np.int32),
        np.empty(tag_count, np.float32),
        np.empty(tag_count, np.float32),
        np.empty((search.width, tag_count), np.float64),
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
    used = 0
    for sentence in range(len(words.sentence_starts) - 1):
        start = words.sentence_starts[sentence]
        length = words.sentence_starts[sentence + 1] - start
        states[0].score = states[0].forward = states[0].marginal = 0.0
        states[0].last = states[0].second_last = NO_TAG
        live, end, lattice.arc_starts[0] = int64(0), int64(1), 0
        for position in range(length):
            live, end = end, _step(model, words, search, lattice, start, position, live, end)
        best = live
        for state in range(live, end):
            if states[state].score > states[best].score:
                best = state
        for position in range(length - 1, -1, -1):
            arc = arcs[states[best].best_arc]
            entries.best[start + position], best = arc.tag, arc.source
        if search.beta <= 1:
            _forward_backward(lattice, length, live, end)
            used = _add_entries(lattice, start, length, search.beta, entries, used)


@inner_kernel
def _step(
    model: ModelArrays,
    words: Words,
    search: BeamSettings,
    lattice: _Lattice,
    start: int,
    position: int,
    live: int,
    end: int,
) -> int:
    """Extend the states from `live` up to `end` by one word, and return the new end of the states."""
    tag_set, row = words.sets[start + position], words.rows[start + position]
    allowed = model.set_tags[model.set_starts[tag_set] : model.set_starts[tag_set + 1]]
    lattice.candidates[0], count = allowed[0], 1
    if row >= 0:
        score_word(model.rows, words.features, row, allowed, lattice.static)
        count = _shortlist(lattice.static, allowed, search.shortlist, lattice.candidates)
    given = words.given[start + position]
    if given != NO_TAG:
        count = _put_first(lattice.candidates, count, given)
    _score_options(model, words, search, lattice, row, lattice.candidates[:count], live, end)
    if given != NO_TAG:  # it was scored among its rivals, so it is evidence for the tags before it too
        count = 1
    return _extend(search, lattice, position, lattice.candidates[:count], live, end)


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
    lowest, count = _highest(scores, allowed) - margin, 0
    for place in range(len(allowed)):
        kept[count] = allowed[place]
        count += scores[uint32(allowed[place])] >= lowest
    return count


@inner_kernel
def _score_options(
    model: ModelArrays,
    words: Words,
    search: BeamSettings,
    lattice: _Lattice,
    row: int,
    candidates: np.ndarray,
    live: int,
    end: int,
) -> None:
    """Score each way to follow a live state with a candidate. Only the history is scored anew for each."""
    options, scores = lattice.options, lattice.scores
    if search.is_local and len(candidates) == 1:
        for state in range(live, end):
            options[state - live, 0] = lattice.states[state].score
        return
    for state in range(live, end):
        source = lattice.states[state]
        for place in range(len(candidates)):
            scores[uint32(candidates[place])] = lattice.static[uint32(candidates[place])]
        for number in range(len(model.historical)):
            key = history_key(model.historical[number], words.stems[row, number], source.last, source.second_last)
            predicate = find(model.slots, key)
            if predicate >= 0:
                add_row(model.rows, predicate, float32(1), candidates, scores)
        base = source.score - (_log_total(scores, candidates) if search.is_local else 0.0)
        for place in range(len(candidates)):
            options[state - live, place] = base + scores[uint32(candidates[place])]


@inner_kernel
def _highest(scores: np.ndarray, candidates: np.ndarray) -> float:
    highest = scores[candidates[0]]
    for place in range(len(candidates)):
        highest = max(highest, scores[uint32(candidates[place])])
    return highest


@inner_kernel
def _log_total(scores: np.ndarray, candidates: np.ndarray) -> float:
    highest, total = _highest(scores, candidates), float32(0)
    for place in range(len(candidates)):
        gap = scores[uint32(candidates[place])] - highest
        if gap > -NEGLIGIBLE:
            total += math.exp(gap)
    return highest + math.log(total)


@inner_kernel
def _best_and_lowest(options: np.ndarray, states: int, candidates: int, search: BeamSettings) -> tuple[float, float]:
    """The best of `options` (states, candidates), and the beam's threshold: within the margin and the width."""
    best = options[0, 0]
    for state in range(states):
        for place in range(candidates):
            best = max(best, options[state, place])
    lowest = best - search.margin
    while states * candidates > search.width and lowest < best:
        kept = 0
        for state in range(states):
            for place in range(candidates):
                kept += options[state, place] >= lowest
        if kept <= search.width:
            break
        lowest = min(best, max(lowest + _TIGHTENING, best - 2 * NEGLIGIBLE))
    return best, lowest


@inner_kernel
def _extend(search: BeamSettings, lattice: _Lattice, position: int, candidates: np.ndarray, live: int, end: int) -> int:
    """Make arcs of the options within the beam, and return the new end of the states."""
    states, arcs = lattice.states, lattice.arcs
    best, lowest = _best_and_lowest(lattice.options, end - live, len(candidates), search)
    arc, new_end = lattice.arc_starts[position], end
    for source in range(live, end):
        for place in range(len(candidates)):
            score = lattice.options[source - live, place]
            if score < lowest or arc - lattice.arc_starts[position] == search.width:
                continue
            last = candidates[place] if search.order > 0 else NO_TAG
            second_last = states[source].last if search.order > 1 else NO_TAG
            target = end
            while target < new_end and (states[target].last != last or states[target].second_last != second_last):
                target += 1
            state = states[target]
            if target == new_end:
                new_end += 1
                state.last, state.second_last, state.forward, state.marginal = last, second_last, -np.inf, 0.0
                state.score, state.best_arc = score, arc
            elif score > state.score:
                state.score, state.best_arc = score, arc
            arcs[arc].score, arcs[arc].tag = score - states[source].score, candidates[place]
            arcs[arc].source, arcs[arc].target = source, target
            arc += 1
    for place in range(len(candidates) if search.beta <= 1 else 0):
        score = lattice.options[0, place]
        for source in range(1, end - live):
            score = max(score, lattice.options[source, place])
        if best - search.reach <= score < lowest:
            arcs[arc].tag, arcs[arc].target, arcs[arc].marginal = candidates[place], _DEAD_END, math.exp(score - best)
            arc += 1
    lattice.arc_starts[position + 1] = arc
    return new_end


@inner_kernel
def _log_add(first: float, second: float) -> float:
    high, low = max(first, second), min(first, second)
    return high if low == -np.inf else high + math.log1p(math.exp(low - high))


@inner_kernel
def _forward_backward(lattice: _Lattice, length: int, live: int, end: int) -> None:
    """The marginal of every arc.

    Going back, each state's probability is shared among the arcs into it by their forward weights.
    """
    states, arcs = lattice.states, lattice.arcs
    for number in range(lattice.arc_starts[length]):
        arc = arcs[number]
        if arc.target != _DEAD_END:
            states[arc.target].forward = _log_add(states[arc.target].forward, states[arc.source].forward + arc.score)
    total = -np.inf
    for state in range(live, end):
        total = _log_add(total, states[state].forward)
    for state in range(live, end):
        states[state].marginal = math.exp(states[state].forward - total)
    for number in range(lattice.arc_starts[length] - 1, -1, -1):
        arc = arcs[number]
        if arc.target != _DEAD_END:
            source, target = states[arc.source], states[arc.target]
            arc.marginal = target.marginal * math.exp(source.forward + arc.score - target.forward)
            source.marginal += arc.marginal


@inner_kernel
def _add_entries(lattice: _Lattice, start: int, length: int, beta: float, entries: Entries, used: int) -> int:
    """Sum the arcs' marginals by tag, and list the likely tags. Returns how many entries are now in use."""
    arcs, marginals = lattice.arcs, lattice.marginals
    for position in range(length):
        first, end = lattice.arc_starts[position], lattice.arc_starts[position + 1]
        highest = total = 0.0
        for number in range(first, end):  # dead ends come last
            share = arcs[number].marginal * (highest if arcs[number].target == _DEAD_END else 1)
            marginals[arcs[number].tag] += share
            highest, total = max(highest, marginals[arcs[number].tag]), total + share
        for number in range(first, end):
            tag = arcs[number].tag
            if marginals[tag] > 0 and marginals[tag] >= beta * highest:
                insert_entry(entries, start + position, used, tag, math.log(marginals[tag] / total))
            marginals[tag] = 0
        used += entries.sizes[start + position]
    return used
