"""Likely tags for every word of a batch, as flat arrays: what a multitagger hands to the parser."""

from typing import NamedTuple

import numpy as np

IN_WORD_DICTIONARY = 1
IN_POS_DICTIONARY = 2


class TagDistribution(NamedTuple):
    """Words are numbered through the whole batch. Each has at least one entry, best first.

    Under a dictionary cutoff k, a word seen k times or more in training may take the tags flagged
    IN_WORD_DICTIONARY, and any other word those flagged IN_POS_DICTIONARY.
    """

    sentence_starts: np.ndarray  # int64, one more than there are sentences: indexes words
    word_starts: np.ndarray  # int64, one more than there are words: indexes entries
    word_counts: np.ndarray  # int32 for each word: how often training saw it
    tags: np.ndarray  # int32 for each entry: indexes the tagger's `tags`
    log_probabilities: np.ndarray  # float32 for each entry
    dictionaries: np.ndarray  # uint8 for each entry: the flags above
