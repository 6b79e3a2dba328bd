"""A dependency treebank as a second task. It teaches the adapters through output layers that are then thrown away."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from ccgpipe.tagging.transformer.network import PairScorer, head_scores, in_rows
from ccgpipe.tagging.transformer.settings import Architecture


class DependencyExample(NamedTuple):
    """A sentence whose tags and heads follow other conventions than the derivations'."""

    words: Sequence[str]
    tags: Sequence[Sequence[str]]  # of each kind, one for each word
    heads: Sequence[int]  # the sentence's head word is its own head


class SecondTask(nn.Module):
    """An output layer for each kind of tag in `examples`, and one for their heads."""

    def __init__(self, width: int, architecture: Architecture, examples: Sequence[DependencyExample]) -> None:
        super().__init__()
        kinds = zip(*(example.tags for example in examples), strict=True)
        self._numbers = [{tag: number for number, tag in enumerate(sorted(set().union(*kind)))} for kind in kinds]
        self.hidden = nn.Sequential(nn.Linear(width, architecture.tag_width), nn.GELU())
        self.tags = nn.ModuleList(nn.Linear(architecture.tag_width, len(numbers)) for numbers in self._numbers)
        self.heads = PairScorer(width, architecture.pair_width)

    def forward(
        self, words: torch.Tensor, is_word: torch.Tensor, examples: Sequence[DependencyExample]
    ) -> torch.Tensor:
        """The negative log-likelihood of the heads plus its mean over the kinds of tag, summed over the words."""

        def loss(scores: torch.Tensor, gold: list[int]) -> torch.Tensor:
            return functional.cross_entropy(scores, torch.tensor(gold, device=words.device), reduction="sum")

        hidden = self.hidden(words)
        tags = [
            loss(layer(hidden), [numbers[tag] for example in examples for tag in example.tags[kind]])
            for kind, (layer, numbers) in enumerate(zip(self.tags, self._numbers, strict=True))
        ]
        heads = head_scores(self.heads, in_rows(words, is_word), is_word)[is_word]
        return torch.stack(tags).mean() + loss(heads, [head for example in examples for head in example.heads])
