"""The network in torch: the encoder's word vectors, and their scores for categories, POS tags, heads and spans."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ccgpipe.tagging.transformer.adapters import add_adapters, merge_adapters
from ccgpipe.tagging.transformer.encoder import LoadedEncoder
from ccgpipe.tagging.transformer.labels import Labels, trait_matrix
from ccgpipe.tagging.transformer.pieces import PieceBatch
from ccgpipe.tagging.transformer.settings import FARTHEST, Architecture
from ccgpipe.tagging.transformer.weights import TransformerWeights, require_fit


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
        add_adapters(layers[architecture.lowest_adapted(len(layers)) :], architecture.rank)
        width = encoder.config.hidden_size
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Sequential(nn.Linear(width, architecture.tag_width), nn.GELU())
        self.categories = _CategoryLayer(architecture.tag_width, labels.categories)
        self.pos = nn.Linear(architecture.tag_width, len(labels.pos))
        self.heads = PairScorer(width, architecture.pair_width)
        self.spans = PairScorer(2 * width, architecture.pair_width, prior=-2.0)
        self._uses_bfloat16 = False

    @staticmethod
    def restored(
        weights: TransformerWeights, encoder: LoadedEncoder, labels: Labels | None = None, dropout: float = 0.0
    ) -> "Network":
        """The network with these weights. `labels` may add tags, for training to carry on with."""
        weights.check_encoder(encoder.identity)
        labels = labels or weights.labels
        network = Network(encoder.module, weights.architecture, labels, dropout)
        learnt = network.learnt()
        require_fit(learnt.keys() == weights.parameters.keys())
        rows = {layer: list(map(labels.rows()[layer].index, tags)) for layer, tags in weights.labels.rows().items()}
        with torch.no_grad():
            for name, values in weights.parameters.items():
                known = rows.get(name.rpartition(".")[0], slice(None))
                require_fit(learnt[name][known].shape == values.shape)
                learnt[name][known] = torch.from_numpy(values).float()
        return network.eval()

    def stored(self) -> dict[str, np.ndarray]:
        """The learnt parameters, as a model stores them."""
        return {name: values.detach().half().cpu().numpy() for name, values in self.learnt().items()}

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self.pos.weight.device)

    def precision(self) -> AbstractContextManager[object]:
        """A context in which products are done as the encoder's are."""
        return torch.autocast(self.pos.weight.device.type, torch.bfloat16) if self._uses_bfloat16 else nullcontext()

    def word_vectors(self, batch: PieceBatch) -> torch.Tensor:
        """Each word's vector, as [words, width]."""
        ids, is_piece, places, firsts, _ = map(self.tensor, batch)
        with self.precision():
            pieces = self.encoder(input_ids=ids, attention_mask=is_piece).last_hidden_state
        pieces = pieces.flatten(0, 1).float() if self._uses_bfloat16 else pieces.flatten(0, 1)
        return self.dropout(functional.embedding_bag(places, pieces, firsts, mode="mean"))

    def forward(self, batch: PieceBatch) -> Logits:
        words, is_word = self.word_vectors(batch), self.tensor(batch.is_word)
        hidden, rows = self.hidden(words), in_rows(words, is_word)
        heads = head_scores(self.heads, rows, is_word)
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
        self.distance = nn.Linear(pair_width, 2 * FARTHEST + 1)
        nn.init.constant_(self.distance.bias, prior)

    def forward(self, firsts: torch.Tensor, seconds: torch.Tensor) -> torch.Tensor:
        """The pairs' scores [sentences, words, words], from two of [sentences, words, width]."""
        firsts, seconds = self.first(firsts), self.second(seconds)
        places = torch.arange(firsts.shape[1], device=firsts.device)
        offsets = (places - places[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        products = self.product(firsts) @ seconds.mT * seconds.shape[-1] ** -0.25
        return products + self.distance(firsts).gather(2, offsets.expand(len(firsts), -1, -1))


class _CategoryLayer(nn.Module):
    """The output layer for categories. Each one's vector adds up its traits', so a rare one learns from its kin."""

    traits: torch.Tensor

    def __init__(self, width: int, categories: Sequence[str]) -> None:
        super().__init__()
        self.register_buffer("traits", torch.from_numpy(trait_matrix(categories)), persistent=False)
        self.scores = nn.Linear(width, len(self.traits))

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return self.scores(hidden) @ self.traits

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        layer = nn.Linear(self.scores.in_features, self.traits.shape[1])
        layer.weight.data, layer.bias.data = self.traits.T @ self.scores.weight, self.scores.bias @ self.traits
        return layer
