"""A batch of supertagged sentences: what the parser reads."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.kernels.ragged import starts_of
from ccgpipe.scores.distribution import IN_POS_DICTIONARY, IN_WORD_DICTIONARY, TagDistribution


class ScoredBatch(NamedTuple):
    """Sentences with their POS tags, and the likely categories of each word."""

    words: Sequence[Sequence[str]]  # for each sentence, as `model_forms` gives them
    pos: Sequence[Sequence[str]]
    tagset: Sequence[Category]  # what the distribution's tags index
    distribution: TagDistribution


def batch_from_probabilities(
    words: Sequence[Sequence[str]],
    pos: Sequence[Sequence[str]],
    scores: Sequence[Sequence[Mapping[Category, float]]],
) -> ScoredBatch:
    """From each word's categories and their probabilities. No tag dictionary applies to these."""
    ranked = [sorted(word.items(), key=lambda pair: -pair[1]) for word in chain.from_iterable(scores)]
    entries = list(chain.from_iterable(ranked))
    numbers: dict[Category, int] = {}
    distribution = TagDistribution(
        starts_of(words),
        starts_of(ranked),
        np.zeros(len(ranked), np.int32),
        np.array([numbers.setdefault(category, len(numbers)) for category, _ in entries], np.int32),
        np.array([math.log(probability) for _, probability in entries], np.float32),
        np.full(len(entries), IN_WORD_DICTIONARY | IN_POS_DICTIONARY, np.uint8),
    )
    return ScoredBatch(words, pos, tuple(numbers), distribution)
