"""Likely tags for every word of a batch, as flat arrays: what a multitagger hands to the parser."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels.ragged import running_total, starts_of

IN_WORD_DICTIONARY = 1
IN_POS_DICTIONARY = 2
IN_ANY_DICTIONARY = IN_WORD_DICTIONARY | IN_POS_DICTIONARY
WIDEST_BETA = 1e-7  # what is asked of a supertagger whose likeliest categories may be ruled out


class TagDistribution(NamedTuple):
    """The likely tags of a batch's words, which are numbered through it. Each has at least one entry, best first.

    Under a dictionary cutoff k, a word seen k times or more in training may take the tags flagged
    IN_WORD_DICTIONARY, and any other word those flagged IN_POS_DICTIONARY.
    """

    sentence_starts: np.ndarray  # int64, one more than there are sentences: indexes words
    word_starts: np.ndarray  # int64, one more than there are words: indexes entries
    word_counts: np.ndarray  # int32 for each word: how often training saw it
    tags: np.ndarray  # int32 for each entry: indexes the tagger's `tags`
    log_probabilities: np.ndarray  # float32 for each entry
    dictionaries: np.ndarray  # uint8 for each entry: the flags above

    @property
    def owners(self) -> np.ndarray:
        """Each entry's word."""
        return np.repeat(np.arange(len(self.word_counts)), np.diff(self.word_starts))

    def with_entries(
        self, owners: np.ndarray, tags: np.ndarray, logs: np.ndarray, dictionaries: np.ndarray
    ) -> "TagDistribution":
        """A distribution over the same words with these entries, which may be in any order."""
        # Complex numbers sort as pairs. Unlike `lexsort`, this is quick when the entries are nearly in order.
        order = np.column_stack([owners, -logs]).view(complex).ravel().argsort(kind="stable")
        return self._replace(
            word_starts=running_total(np.bincount(owners, minlength=len(self.word_counts))),
            tags=tags[order].astype(np.int32),
            log_probabilities=logs[order].astype(np.float32),
            dictionaries=dictionaries[order].astype(np.uint8),
        )


def margin_of(beta: float) -> float:
    """A beta's margin: how far below the best log-probability it reaches."""
    return -math.log(beta) if beta else math.inf


def distribution_within(sentences: Sequence[np.ndarray], margin: float) -> TagDistribution:
    """The tags within `margin` of their word's best, from each sentence's log-probabilities: [words, tags]."""
    scores = np.concatenate(sentences)
    words, tags = np.nonzero(scores >= scores.max(1, keepdims=True) - margin)
    order = np.lexsort((-scores[words, tags], words))
    return TagDistribution(
        starts_of(sentences),
        running_total(np.bincount(words, minlength=len(scores))),
        np.zeros(len(scores), np.int32),
        tags[order].astype(np.int32),
        scores[words, tags[order]].astype(np.float32),
        np.full(len(tags), IN_ANY_DICTIONARY, np.uint8),
    )
