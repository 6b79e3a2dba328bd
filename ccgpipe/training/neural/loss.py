"""The loss of a network that scores categories, POS tags, heads and spans, and the answers that it is measured by."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ccgpipe.kernels.ragged import running_total, starts_of
from ccgpipe.tagging.features.index import UNKNOWN
from ccgpipe.tagging.transformer.network import Logits
from ccgpipe.training.neural.settings import NeuralTraining
from ccgpipe.training.neural.targets import CERTAIN, Targets


class Answers(NamedTuple):
    """What a network should say of a batch. Each weight is a probability."""

    words: torch.Tensor  # [words]: their numbers in the AnswerKey
    is_word: torch.Tensor  # [sentences, words of the longest]: not padding
    categories: torch.Tensor  # [words, choices]
    category_weights: torch.Tensor
    heads: torch.Tensor  # [words, choices]
    head_weights: torch.Tensor
    pos: torch.Tensor  # [words]; UNKNOWN for a tag that the network lacks
    spans: torch.Tensor  # [sentences, first word, last word]


class Losses(NamedTuple):
    """The loss of each task, summed over a batch of so many words."""

    sums: dict[str, torch.Tensor]
    words: int

    def total(self, settings: NeuralTraining) -> torch.Tensor:
        weights = settings.task_weights()
        return torch.stack([weights[task] * loss for task, loss in self.sums.items()]).sum()


def cross_entropies(logits: Logits, answers: Answers) -> Losses:
    is_word = answers.is_word
    categories = logits.categories.log_softmax(1).gather(1, answers.categories) * answers.category_weights
    heads = logits.heads[is_word].log_softmax(1).gather(1, answers.heads) * answers.head_weights
    is_span, spans = (is_word[:, :, None] & is_word[:, None]).triu(1).to(logits.spans), answers.spans.to(logits.spans)
    sums = {
        "categories": -categories.sum(),
        "POS": functional.cross_entropy(logits.pos, answers.pos, ignore_index=UNKNOWN, reduction="sum"),
        "heads": -heads.sum(),
        "spans": functional.binary_cross_entropy_with_logits(logits.spans, spans, is_span, reduction="sum"),
    }
    return Losses(sums, len(answers.words))


class AnswerKey:
    """The targets of some shards, numbered by a network's own `categories` and `pos` tags.

    Where a sentence has both a derivation and a teacher's probabilities, the derivation has `choice_share`.
    """

    def __init__(
        self, shards: Sequence[Targets], categories: Sequence[str], pos: Sequence[str], choice_share: float = 1.0
    ) -> None:
        self.words = [sentence for shard in shards for sentence in shard.words]
        self.pos = [tags for shard in shards for tags in shard.pos]
        self._starts = starts_of(self.words)
        self.lengths = np.diff(self._starts)
        self._squares = running_total(self.lengths**2)
        self._pos = _numbered(list(chain.from_iterable(self.pos)), pos)
        numbers = np.concatenate([_numbered(shard.tagset, categories)[shard.categories] for shard in shards])
        category_probabilities, self._heads, head_probabilities, self._spans = map(
            np.concatenate, zip(*(shard[4:] for shard in shards), strict=True)
        )
        # A treebank's sentence has only a derivation, and one that the teacher could not parse has only probabilities.
        share = (np.where(head_probabilities[:, 1] > 0, choice_share, 1) * head_probabilities[:, 0]).astype(np.float32)
        shares = np.column_stack([share, *[1 - share] * (numbers.shape[1] - 1)])
        self._categories, self._category_weights = (
            np.maximum(numbers, 0),
            category_probabilities * shares * (numbers >= 0),
        )
        self._head_weights, self._shares = head_probabilities * shares, share[self._starts[:-1]]

    def answers(self, sentences: np.ndarray, lengths: np.ndarray, device: torch.device | None = None) -> Answers:
        """The answers for the sentences with these numbers, cut to these lengths."""
        places = np.arange(lengths.max())
        is_word = places < lengths[:, None]
        words = (self._starts[sentences, None] + places)[is_word]
        heads = self._heads[words].astype(np.int64)
        is_there = heads < np.repeat(lengths, lengths)[:, None]
        cells = self._squares[sentences, None, None] + places[:, None] * self.lengths[sentences, None, None] + places
        spans, share = self._spans.take(cells, axis=0, mode="clip"), self._shares[sentences, None, None]
        arrays = (
            *(words, is_word, self._categories[words], self._category_weights[words]),
            *(heads * is_there, self._head_weights[words] * is_there, self._pos[words]),
            (spans[..., 0] * share + spans[..., 1] * (1 - share)) / CERTAIN,
        )
        return Answers(*(torch.as_tensor(array, device=device) for array in arrays))


def _numbered(tags: Sequence[str], names: Sequence[str]) -> np.ndarray:
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(tag, UNKNOWN) for tag in tags], np.int64)
