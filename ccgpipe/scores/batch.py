"""A batch of supertagged sentences: what the parser reads."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.kernels.ragged import starts_of
from ccgpipe.scores.distribution import IN_ANY_DICTIONARY, TagDistribution
from ccgpipe.scores.pos import PosScores


class ScoredBatch(NamedTuple):
    """Sentences with their POS tags, the likely categories of each word, and perhaps scores for their structure.

    `heads` and `spans` have a float32 matrix of log-probabilities for each sentence, a row and a column to a word.
    A binary step makes the head word of one child depend on the other's. The sentence's head word depends on itself.
    """

    words: Sequence[Sequence[str]]  # for each sentence, as `model_forms` gives them
    pos: Sequence[Sequence[str]]
    tagset: Sequence[Category]  # what the distribution's tags index
    distribution: TagDistribution
    heads: Sequence[np.ndarray] | None = None  # [dependent, head]
    spans: Sequence[np.ndarray] | None = None  # [first word, last word]: that these words are a constituent
    constraints: Sequence[Sequence[Constraint]] | None = None  # the user's, for each sentence
    pos_scores: PosScores | None = None  # from a joint supertagger
    # For each sentence, by a word and a category: the other POS tag under which that category is likeliest.
    alternative_pos: Sequence[Mapping[tuple[int, Category], str]] | None = None

    def likely(self, sentence: int, word: int) -> dict[Category, float]:
        """One word's categories with their log-probabilities, best first."""
        scores, number = self.distribution, self.distribution.sentence_starts[sentence] + word
        entries = slice(*scores.word_starts[number : number + 2])
        categories = map(self.tagset.__getitem__, scores.tags[entries].tolist())
        return dict(zip(categories, scores.log_probabilities[entries].tolist(), strict=True))

    def pos_under(self, categories: Sequence[Sequence[Category]], first: int = 0) -> list[list[str]]:
        """The POS tags of the sentences from `first` on, if their words have these categories. Given tags stay."""
        pos = [list(tags) for tags in self.pos[first : first + len(categories)]]
        if scores := self.pos_scores:
            starts = self.distribution.sentence_starts[first : first + len(categories) + 1].tolist()
            for word, tag in scores.changes(starts[0], list(chain.from_iterable(categories))):
                number = bisect_right(starts, word) - 1
                at, given = word - starts[number], scores.given[first + number]
                pos[number][at] = (given and given[at]) or tag
        if self.alternative_pos:
            alternatives = zip(self.alternative_pos[first:], categories, pos, strict=False)
            return [list(map(tags.get, enumerate(chosen), usual)) for tags, chosen, usual in alternatives]
        return pos


def batch_from_probabilities(
    words: Sequence[Sequence[str]],
    pos: Sequence[Sequence[str]],
    scores: Sequence[Sequence[Mapping[Category, float]]],
) -> ScoredBatch:
    """A batch from each word's categories and their probabilities. No tag dictionary applies to these."""
    ranked = [sorted(word.items(), key=lambda pair: -pair[1]) for word in chain.from_iterable(scores)]
    entries = list(chain.from_iterable(ranked))
    numbers: dict[Category, int] = {}
    distribution = TagDistribution(
        starts_of(words),
        starts_of(ranked),
        np.zeros(len(ranked), np.int32),
        np.array([numbers.setdefault(category, len(numbers)) for category, _ in entries], np.int32),
        np.array([math.log(probability) for _, probability in entries], np.float32),
        np.full(len(entries), IN_ANY_DICTIONARY, np.uint8),
    )
    return ScoredBatch(words, pos, tuple(numbers), distribution)
