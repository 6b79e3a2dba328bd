"""The scores of POS tags from a joint supertagger, which depend on the category that a word ends up with."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.kernels import kernel, uint64
from ccgpipe.kernels.ragged import runs_of
from ccgpipe.kernels.vectors import LANES, highest
from ccgpipe.scores.distribution import TagDistribution

_ENTRIES_AT_ONCE = 2048  # so that their scores stay in the cache
_CLASH_WEIGHT = 2.0  # this costs no F1 on MASC dev, given its own noisy tags


class PosScores(NamedTuple):
    """The POS tags' scores for a batch.

    A tag's log-probability is its word's own score plus its category's, less a constant. Given tags stay.
    """

    names: Sequence[str]
    own: np.ndarray  # [words of the batch, tags]
    by_category: np.ndarray  # [categories, tags]
    tagset: Sequence[Category]  # the rows of `by_category`
    numbers: Mapping[Category, int]  # its places
    likeliest: np.ndarray  # [words of the batch]: the place of each one's best category
    given: Sequence[Sequence[str] | None]  # for each sentence, with "" for a word that has none

    def best(self, sentence_starts: np.ndarray) -> list[list[str]]:
        """Each sentence's tags, if its words have their likeliest categories."""
        if all(given and all(given) for given in self.given):
            return [list(given or ()) for given in self.given]
        sentences = runs_of(self._best(self.own, self.likeliest), sentence_starts)
        return [
            [tag or guess for tag, guess in zip(given, tags, strict=True)] if given else tags
            for given, tags in zip(self.given, sentences, strict=True)
        ]

    def changes(self, first: int, categories: Sequence[Category]) -> Iterable[tuple[int, str]]:
        """The number and best tag of each word, from `first` on, whose category here is not its likeliest."""
        numbers = np.fromiter(map(self.numbers.get, categories, repeat(-1)), np.int64, len(categories))
        [places] = (numbers != self.likeliest[first : first + len(numbers)]).nonzero()
        if not len(places):
            return ()
        places = places[numbers[places] >= 0]
        return zip((first + places).tolist(), self._best(self.own[first + places], numbers[places]), strict=True)

    def _best(self, by_word: np.ndarray, categories: np.ndarray) -> list[str]:
        scores = self.by_category.take(categories, 0)
        scores += by_word
        return np.array(self.names, object).take(scores.argmax(1)).tolist()

    def marginals(self, categories: TagDistribution) -> np.ndarray:
        """The tags' log-probabilities, [words, tags], summed over the likely categories."""
        scores, log_totals = self._scores(categories.owners, categories.tags)
        joint = scores - log_totals[:, None] + categories.log_probabilities[:, None]
        return np.logaddexp.reduceat(joint, categories.word_starts[:-1])

    def evidence(self, categories: TagDistribution, tags: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The log-probability of each entry's given tag under its category; 0 where `tags` has -1.

        A network that has read a tag is sure of it under any category. So a category also pays where the tag is
        rarer with it than among all the `counts` of tags.
        """
        owners = categories.owners
        wanted = tags[owners]
        evidence, known = np.zeros(len(owners), np.float32), np.flatnonzero(wanted >= 0)
        log_priors = np.log(counts / counts.sum())
        for first in range(0, len(known), _ENTRIES_AT_ONCE):
            entries = known[first : first + _ENTRIES_AT_ONCE]
            rows, given = categories.tags[entries], wanted[entries]
            clashes = np.minimum(self.by_category[rows, given] - log_priors[given], 0)
            scores, log_totals = self._scores(owners[entries], rows)
            evidence[entries] = scores[np.arange(len(entries)), given] - log_totals + _CLASH_WEIGHT * clashes
        return evidence

    def _scores(self, words: np.ndarray, categories: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tags' scores for pairs of word and category, and the logarithm that normalises each pair's."""
        scores = _pair_scores(self.own, self.by_category, words, categories)
        return scores, np.log(np.exp(scores).sum(1))


@kernel
def _pair_scores(own: np.ndarray, by_category: np.ndarray, words: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """The tags' scores, [pairs, tags], for pairs of word and category, less each pair's highest."""
    tag_count = uint64(own.shape[1])
    scores = np.empty((len(words), own.shape[1]), np.float32)
    padded = np.full(-(-own.shape[1] // LANES) * LANES, -np.inf, np.float32)
    for pair in range(len(words)):
        word, category = uint64(words[pair]), uint64(categories[pair])
        for tag in range(tag_count):
            padded[tag] = by_category[category, tag] + own[word, tag]
        top = highest(padded)
        for tag in range(tag_count):
            scores[pair, tag] = padded[tag] - top
    return scores
