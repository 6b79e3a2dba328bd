"""The network: word vectors from the encoder, and from those the scores of categories, POS tags, heads and spans."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import torch
from torch import nn
from torch.nn import functional

from ccgpipe.ccg.category import Category
from ccgpipe.tagging.transformer.adapters import add_adapters, merge_adapters
from ccgpipe.tagging.transformer.pieces import PieceBatch
from ccgpipe.tagging.transformer.settings import Architecture

_FARTHEST = 24  # words further apart than this count as equally far


class Labels(NamedTuple):
    """The tags that a network assigns."""

    categories: list[str]
    pos: list[str]

    def rows(self) -> dict[str, list[str]]:
        """What each row stands for, in the layers of a Network whose size depends on the tags."""
        return {"categories.scores": _trait_names(self.categories), "pos": self.pos}

    def places(self, some: "Labels") -> tuple[list[int], list[int]]:
        """Where the categories and POS tags of `some` are among these."""
        return list(map(self.categories.index, some.categories)), list(map(self.pos.index, some.pos))


class Logits(NamedTuple):
    """A network's output for a batch."""

    categories: torch.Tensor  # [words, categories]
    pos: torch.Tensor  # [words, POS tags]
    heads: torch.Tensor  # [sentences, dependent, head]; the sentence's head word is its own head
    spans: torch.Tensor  # [sentences, first word, last word]: the log-odds of being a constituent


class Network(nn.Module):
    """The encoder with its adapters, and an output layer for each task. A word is the mean of its pieces."""

    def __init__(self, encoder: Any, architecture: Architecture, labels: Labels, dropout: float = 0.0) -> None:
        super().__init__()
        self.encoder = encoder.requires_grad_(False)
        layers = encoder_layers(encoder)
        add_adapters(layers[min(architecture.frozen_layers, len(layers) - 1) :], architecture.rank)
        width = encoder.config.hidden_size
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Sequential(nn.Linear(width, architecture.tag_width), nn.GELU())
        self.categories = _CategoryLayer(architecture.tag_width, labels.categories)
        self.pos = nn.Linear(architecture.tag_width, len(labels.pos))
        self.heads = PairScorer(width, architecture.pair_width)
        self.spans = PairScorer(2 * width, architecture.pair_width, prior=-2.0)
        self._uses_bfloat16 = False

    def word_vectors(self, batch: PieceBatch) -> torch.Tensor:
        """Each word's vector, as [words, width]."""
        with torch.autocast(batch.ids.device.type, torch.bfloat16) if self._uses_bfloat16 else nullcontext():
            pieces = self.encoder(input_ids=batch.ids, attention_mask=batch.is_piece).last_hidden_state
        pieces = pieces.flatten(0, 1).float() if self._uses_bfloat16 else pieces.flatten(0, 1)
        return self.dropout(functional.embedding_bag(batch.places, pieces, batch.firsts, mode="mean"))

    def forward(self, batch: PieceBatch) -> Logits:
        words = self.word_vectors(batch)
        hidden, rows = self.hidden(words), in_rows(words, batch.is_word)
        heads = head_scores(self.heads, rows, batch.is_word)
        # Each end of a span is seen with its neighbour outside.
        before, after = functional.pad(rows, (0, 0, 1, -1)), functional.pad(rows, (0, 0, -1, 1))
        spans = self.spans(torch.cat([before, rows], -1), torch.cat([rows, after], -1))
        return Logits(self.categories(hidden), self.pos(hidden), heads, spans)

    def start_training(self, encoder_dropout: float) -> None:
        """Turn dropout on. In the encoder it is only in the layers that learn, and not in their attention."""
        self.train().encoder.eval()
        for layer in encoder_layers(self.encoder):
            if encoder_dropout and any(parameter.requires_grad for parameter in layer.parameters()):
                for name, module in layer.named_modules():
                    if isinstance(module, nn.Dropout) and name.endswith("output.dropout"):
                        module.train().p = encoder_dropout

    def learnt(self) -> dict[str, nn.Parameter]:
        """The parameters that training changes. The others are the encoder's, as published."""
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}

    def finish(self) -> None:
        """Merge the adapters and the traits into plain layers, where they cost nothing. This ends training."""
        merge_adapters(self)
        self.set_submodule("categories", self.categories.merged())
        self.requires_grad_(False)

    def keep_tags(self, categories: list[int], pos: list[int]) -> None:
        """Score only the tags at these places. Call it after `finish`."""
        for layer, places in ((self.categories, categories), (self.pos, pos)):
            assert isinstance(layer, nn.Linear)
            layer.weight.data, layer.bias.data = layer.weight.data[places], layer.bias.data[places]
            layer.out_features = len(places)

    def use_bfloat16(self) -> None:
        """Do the encoder's products in bfloat16. Its matrices are frozen, so they are kept in that format too."""
        self._uses_bfloat16 = True
        for module in encoder_layers(self.encoder).modules():
            if isinstance(module, nn.Linear):
                module.weight.data = module.weight.data.bfloat16()


def encoder_layers(encoder: nn.Module) -> nn.ModuleList:
    return next(module for module in encoder.modules() if isinstance(module, nn.ModuleList))


def in_rows(words: torch.Tensor, is_word: torch.Tensor) -> torch.Tensor:
    """Lay out [words, width] as [sentences, words of the longest, width], padded with zeros."""
    return words.new_zeros(*is_word.shape, words.shape[-1]).index_put((is_word,), words)


def head_scores(scorer: "PairScorer", rows: torch.Tensor, is_word: torch.Tensor) -> torch.Tensor:
    """The logits of heads, as [sentences, dependent, head]."""
    return scorer(rows, rows).masked_fill(~is_word[:, None], -torch.inf)


class PairScorer(nn.Module):
    """A biaffine score for each pair of words (Dozat and Manning 2017), plus one for how far apart they are."""

    def __init__(self, width: int, pair_width: int, prior: float = 0.0) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Linear(width, pair_width), nn.GELU())
        self.second = nn.Sequential(nn.Linear(width, pair_width), nn.GELU())
        self.product = nn.Linear(pair_width, pair_width)
        self.distance = nn.Linear(pair_width, 2 * _FARTHEST + 1)
        nn.init.constant_(self.distance.bias, prior)

    def forward(self, firsts: torch.Tensor, seconds: torch.Tensor) -> torch.Tensor:
        """The pairs' scores [sentences, words, words], from two of [sentences, words, width]."""
        firsts, seconds = self.first(firsts), self.second(seconds)
        places = torch.arange(firsts.shape[1], device=firsts.device)
        offsets = (places - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        products = self.product(firsts) @ seconds.mT * seconds.shape[-1] ** -0.25
        return products + self.distance(firsts).gather(2, offsets.expand(len(firsts), -1, -1))


class _CategoryLayer(nn.Module):
    """The output layer for categories. Each one's vector adds up its traits', so a rare one learns from its kin."""

    traits: torch.Tensor

    def __init__(self, width: int, categories: Sequence[str]) -> None:
        super().__init__()
        named = [_traits(Category.parse(category)) for category in categories]
        numbers = {trait: number for number, trait in enumerate(_trait_names(categories))}
        traits = torch.zeros(len(numbers), len(categories))
        for category, names in enumerate(named):
            traits[[numbers[name] for name in names], category] = len(names) ** -0.5
        self.register_buffer("traits", traits, persistent=False)
        self.scores = nn.Linear(width, len(numbers))

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return self.scores(hidden) @ self.traits

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        layer = nn.Linear(self.scores.in_features, self.traits.shape[1])
        layer.weight.data, layer.bias.data = self.traits.T @ self.scores.weight, self.scores.bias @ self.traits
        return layer


def _trait_names(categories: Sequence[str]) -> list[str]:
    return sorted({trait for category in categories for trait in _traits(Category.parse(category))})


def _traits(category: Category) -> set[str]:
    """The names of a category's traits. Stored models depend on these."""
    arguments = [part.slash + part.argument.text for part in category.spine()]
    return {
        f"is {category}",
        f"gives {category.target}",
        f"takes {' '.join(arguments)}",
        *(f"first {argument}" for argument in arguments[:1]),
        *(f"later {argument}" for argument in arguments[1:]),
    }
