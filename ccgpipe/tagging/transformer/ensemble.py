"""What the supertagger asks of a model's networks. They err in different places, so their mean beats either."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ccgpipe.tagging.transformer.labels import Labels
from ccgpipe.tagging.transformer.pieces import Pieces, WordPieces


class SentenceScores(NamedTuple):
    """A network's output for one sentence."""

    categories: np.ndarray  # [words, categories]
    pos: np.ndarray  # [words, POS tags]
    heads: np.ndarray  # [dependent, head]
    spans: np.ndarray  # [first word, last word]

    def normalised(self) -> "SentenceScores":
        """The log-probabilities, from logits."""
        categories, pos, heads = map(_log_softmax, self[:3])
        return SentenceScores(categories, pos, heads, -np.logaddexp(0, -self.spans))

    def doubt(self) -> float:
        """How many wrong categories and heads these logits expect, for each word."""
        return sum(1 - float(np.exp(_log_softmax(logits).max(1)).mean()) for logits in (self.categories, self.heads))

    @staticmethod
    def mean(several: Sequence["SentenceScores"]) -> "SentenceScores":
        return SentenceScores(*(np.mean(scores, 0) for scores in zip(*several, strict=True)))


class Ensemble(Protocol):
    """Networks on one encoder. Their `labels` are the tags that all of them know."""

    labels: Labels
    pieces: WordPieces

    def __call__(self, sentences: Sequence[Pieces]) -> list[SentenceScores]:
        """Each sentence's logits."""


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(1, keepdims=True))
