"""The likelihood of tagged words, for the estimators: word by word, or sentence by sentence as a CRF."""

import math
from typing import NamedTuple

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.kernels import inner_kernel, kernel
from ccgpipe.maxent.objective import Expectations
from ccgpipe.tagging.features.weights import Features, WeightRows, count_word, score_word

_WORDS_A_CALL = 50_000  # so that Ctrl-C need not wait long


class TaggedWords(NamedTuple):
    """Words with their predicates, their candidates in the tag dictionary, and their correct tags."""

    features: Features
    sets: np.ndarray  # (words,): the set of tags that the dictionary allows
    gold: np.ndarray  # (words,)
    set_starts: np.ndarray  # (sets + 1,): where each starts in set_tags
    set_tags: np.ndarray


class WordObjective:
    """The log-likelihood of each word's tag, given its predicates.

    The weights are changes to those of `rows`, so that the prior pulls towards the model being adapted.
    """

    def __init__(self, events: TaggedWords, rows: WeightRows, tag_count: int) -> None:
        self.feature_count = len(rows.weights)
        self._events, self._rows, self._tag_count = events, rows, tag_count
        self._observed = np.zeros(self.feature_count)
        _count_gold(events, rows._replace(weights=self._observed), np.zeros(tag_count))

    def expectations(self, weights: np.ndarray) -> Expectations:
        rows = self._rows._replace(weights=self._rows.weights + weights)
        expected = rows._replace(weights=np.zeros(self.feature_count))
        return Expectations(self._expect(rows, expected), self._observed, expected.weights)

    def _expect(self, rows: WeightRows, expected: WeightRows) -> float:
        count = len(self._events.gold)
        return sum(
            _expect_words(self._events, first, min(first + _WORDS_A_CALL, count), rows, expected, self._tag_count)
            for first in range(0, count, _WORDS_A_CALL)
        )

    def largest_feature_sum(self) -> float:
        return float(self._feature_sums().max(initial=0))

    def _feature_sums(self) -> np.ndarray:
        numbers, amounts = self._events.features
        if (amounts < 0).any():
            raise InputError("iterative scaling cannot take negative feature values")
        return (numbers[:, : numbers.shape[1] - amounts.shape[1]] >= 0).sum(axis=1) + amounts.sum(axis=1)


class ChainObjective(WordObjective):
    """The log-likelihood of whole sentences' tags under a linear-chain CRF.

    `transitions[a, b]` is the feature for tag b after tag a. Its last row is for the start of a sentence.
    """

    def __init__(
        self, events: TaggedWords, rows: WeightRows, sentence_starts: np.ndarray, transitions: np.ndarray
    ) -> None:
        super().__init__(events, rows, transitions.shape[1])
        self._starts, self._transitions = sentence_starts, transitions
        previous = np.roll(events.gold, 1)
        previous[sentence_starts[:-1]] = -1
        np.add.at(self._observed, transitions[previous, events.gold], 1)

    def _expect(self, rows: WeightRows, expected: WeightRows) -> float:
        scores = rows.weights[self._transitions]
        shape = (np.diff(self._starts).max(initial=0), self._tag_count)
        rooms = (np.zeros(shape), np.zeros(shape), np.zeros(shape), np.zeros(shape[0]))
        chain = _Chain(np.exp(scores), np.zeros(scores.shape), *rooms)
        shares, step = np.zeros(self._tag_count), _WORDS_A_CALL // 20
        log_total = sum(
            _expect_chains(self._events, self._starts[first : first + step + 1], rows, expected, chain, shares)
            for first in range(0, len(self._starts) - 1, step)
        )
        expected.weights[self._transitions] += chain.counts * chain.transitions
        return float((rows.weights * self._observed).sum()) - log_total

    def largest_feature_sum(self) -> float:
        totals = np.concatenate([[0], np.cumsum(self._feature_sums() + 1)])
        return float(np.diff(totals[self._starts]).max(initial=0))


class _Chain(NamedTuple):
    """The arrays of scaled forward-backward. Every sentence reuses them."""

    transitions: np.ndarray  # (tags + 1, tags), exponentiated
    counts: np.ndarray  # (tags + 1, tags): of the transitions, still to be multiplied by them
    emissions: np.ndarray  # (words, tags); 0 for a tag that is no candidate
    forward: np.ndarray  # (words, tags); each row adds up to 1
    backward: np.ndarray  # (words, tags)
    scales: np.ndarray  # (words,): what each row of `forward` was divided by


@inner_kernel
def _candidates(events: TaggedWords, word: int) -> tuple[int, int]:
    return events.set_starts[events.sets[word]], events.set_starts[events.sets[word] + 1]


@kernel
def _count_gold(events: TaggedWords, observed: WeightRows, shares: np.ndarray) -> None:
    """Add the features of the correct tags to `observed`. `shares` (tags,) is a buffer of zeros."""
    for word in range(len(events.gold)):
        shares[events.gold[word]] = 1
        count_word(observed, events.features, word, events.gold[word : word + 1], shares)
        shares[events.gold[word]] = 0


@inner_kernel
def _normalise(scores: np.ndarray, candidates: np.ndarray, shares: np.ndarray) -> float:
    """Set the candidates' shares to their probabilities, and return the log of the normaliser."""
    highest, total = -np.inf, 0.0
    for place in range(len(candidates)):
        highest = max(highest, scores[candidates[place]])
    for tag in range(len(shares)):
        shares[tag] = 0
    for place in range(len(candidates)):
        shares[candidates[place]] = math.exp(scores[candidates[place]] - highest)
        total += shares[candidates[place]]
    for place in range(len(candidates)):
        shares[candidates[place]] /= total
    return highest + math.log(total)


@kernel
def _expect_words(
    events: TaggedWords, first: int, end: int, rows: WeightRows, expected: WeightRows, tag_count: int
) -> float:
    """Add the features' expectations over the words `first:end` to `expected`. Returns their log-likelihood."""
    scores, shares = np.empty(tag_count), np.empty(tag_count)
    log_likelihood = 0.0
    for word in range(first, end):
        start, stop = _candidates(events, word)
        candidates = events.set_tags[start:stop]
        score_word(rows, events.features, word, candidates, scores)
        log_likelihood += scores[events.gold[word]] - _normalise(scores, candidates, shares)
        count_word(expected, events.features, word, candidates, shares)
    return log_likelihood


@kernel
def _expect_chains(
    events: TaggedWords, starts: np.ndarray, rows: WeightRows, expected: WeightRows, chain: _Chain, shares: np.ndarray
) -> float:
    """Add the features' expectations, and return the total of the sentences' log partition functions.

    `starts` (sentences + 1,) indexes the words. `shares` (tags,) is a buffer.
    """
    log_total = 0.0
    for sentence in range(len(starts) - 1):
        first, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        log_total += _go_forward(events, first, length, rows, chain, shares)
        _go_backward(events, first, length, expected, chain, shares)
    return log_total


@inner_kernel
def _go_forward(
    events: TaggedWords, first: int, length: int, rows: WeightRows, chain: _Chain, scores: np.ndarray
) -> float:
    """The forward pass over one sentence. Returns its log partition function."""
    tag_count, log_total = len(scores), 0.0
    for position in range(length):
        start, stop = _candidates(events, first + position)
        candidates, forward = events.set_tags[start:stop], chain.forward[position]
        score_word(rows, events.features, first + position, candidates, scores)
        log_total += _normalise(scores, candidates, chain.emissions[position])
        for tag in range(tag_count):
            forward[tag] = chain.transitions[tag_count, tag] if position == 0 else 0.0
        for previous in range(tag_count if position else 0):
            weight = chain.forward[position - 1, previous]
            if weight > 0:
                for tag in range(tag_count):
                    forward[tag] += weight * chain.transitions[previous, tag]
        scale = 0.0
        for tag in range(tag_count):
            forward[tag] *= chain.emissions[position, tag]
            scale += forward[tag]
        for tag in range(tag_count):
            forward[tag] /= scale
        chain.scales[position] = scale
        log_total += math.log(scale)
    return log_total


@inner_kernel
def _go_backward(
    events: TaggedWords, first: int, length: int, expected: WeightRows, chain: _Chain, shares: np.ndarray
) -> None:
    """The backward pass, which adds the expected counts of features and transitions."""
    tag_count = len(shares)
    for tag in range(tag_count):
        chain.backward[length - 1, tag] = 1.0
    for position in range(length - 1, -1, -1):
        start, stop = _candidates(events, first + position)
        backward = chain.backward[position]
        for tag in range(tag_count):
            shares[tag] = chain.forward[position, tag] * backward[tag]
            backward[tag] *= chain.emissions[position, tag] / chain.scales[position]
        count_word(expected, events.features, first + position, events.set_tags[start:stop], shares)
        if position == 0:
            for tag in range(tag_count):
                chain.counts[tag_count, tag] += backward[tag]
            continue
        for previous in range(tag_count):
            weight, onward = chain.forward[position - 1, previous], 0.0
            if weight > 0:
                for tag in range(tag_count):
                    chain.counts[previous, tag] += weight * backward[tag]
                    onward += chain.transitions[previous, tag] * backward[tag]
            chain.backward[position - 1, previous] = onward
