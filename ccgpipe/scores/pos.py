"""The scores of POS tags from a joint supertagger, which depend on the category that a word ends up with."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.kernels.ragged import runs_of
from ccgpipe.scores.distribution import TagDistribution

_CLASH_WEIGHT = 2.0  # this costs no F1 on MASC dev, given its own noisy tags


class PosScores(NamedTuple):
    """A tag's log-probability is its word's own score plus its category's, less a constant. Given tags stay."""

    names: Sequence[str]
    own: np.ndarray  # [words of the batch, tags]
    by_category: np.ndarray  # [categories, tags]
    tagset: Sequence[Category]  # the rows of `by_category`
    numbers: Mapping[Category, int]  # its places
    likeliest: np.ndarray  # [words of the batch]: the place of each one's best category
    given: Sequence[Sequence[str] | None]  # for each sentence, with "" for a word that has none

    def best(self, sentence_starts: np.ndarray) -> list[list[str]]:
        """Each sentence's tags, if its words have their likeliest categories."""
        sentences = runs_of(self._best(self.own, self.likeliest), sentence_starts)
        return [
            [own or guess for own, guess in zip(given, tags, strict=True)] if given else tags
            for given, tags in zip(self.given, sentences, strict=True)
        ]

    def retag(self, tags: Sequence[Any], sentence_starts: np.ndarray, categories: np.ndarray) -> None:
        """Change what `best` gave, where no tags were given, to suit these categories."""
        [words] = (categories != self.likeliest).nonzero()
        if len(words):
            starts = sentence_starts.tolist()
            for word, tag in zip(words.tolist(), self._best(self.own[words], categories[words]), strict=True):
                sentence = bisect_right(starts, word) - 1
                tags[sentence][word - starts[sentence]] = tag

    def _best(self, own: np.ndarray, categories: np.ndarray) -> list[str]:
        scores = self.by_category.take(categories, 0)
        scores += own
        return list(map(self.names.__getitem__, scores.argmax(1).tolist()))

    def with_category(self, word: int, category: Category) -> str | None:
        """The best tag for a word of the batch, if the supertagger knows that category."""
        number = self.numbers.get(category)
        return None if number is None else self.names[(self.own[word] + self.by_category[number]).argmax()]

    def marginals(self, categories: TagDistribution) -> np.ndarray:
        """[words, tags]: log-probabilities, summed over the likely categories."""
        joint = self._conditional(categories.owners, categories.tags) + categories.log_probabilities[:, None]
        return np.logaddexp.reduceat(joint, categories.word_starts[:-1])

    def evidence(self, categories: TagDistribution, tags: Sequence[Sequence[str]], counts: np.ndarray) -> np.ndarray:
        """For each entry, the log-probability of its word's tag under its category; 0 for a tag that is not known.

        A network that has read a tag is sure of it under any category. So a category also pays where the tag is
        rarer with it than among all the `counts` of tags.
        """
        numbers, owners = {name: number for number, name in enumerate(self.names)}, categories.owners
        wanted = np.array([numbers.get(tag, -1) for own in tags for tag in own])[owners]
        found, known = np.zeros(len(owners), np.float32), np.flatnonzero(wanted >= 0)
        rows, wanted = categories.tags[known], wanted[known]
        clashes = np.minimum(self.by_category[rows, wanted] - np.log(counts / counts.sum())[wanted], 0)
        found[known] = self._conditional(owners[known], rows)[np.arange(len(known)), wanted] + _CLASH_WEIGHT * clashes
        return found

    def _conditional(self, words: np.ndarray, categories: np.ndarray) -> np.ndarray:
        scores = self.own[words] + self.by_category[categories]
        scores -= scores.max(1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(1, keepdims=True))
