"""The joint recurrent network in torch, for training. Its weights have the layout that the numba kernels read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ccgpipe.tagging.features.index import PredicateIndex
from ccgpipe.tagging.recurrent import structure
from ccgpipe.tagging.recurrent.network import EMBEDDING_STEP, Layers, RecurrentNetwork
from ccgpipe.tagging.recurrent.recurrence import GATES
from ccgpipe.tagging.recurrent.structure import CLASSES, DISTANCE_CLASSES, PAIR, StructureLayers
from ccgpipe.tagging.transformer.network import Logits


class Inputs(NamedTuple):
    """Sentences as the network reads them. In both arrays of numbers, one below 0 stands for nothing."""

    predicates: torch.Tensor  # [words, templates]
    vectors: torch.Tensor  # [words]: rows of the pretrained vectors
    is_word: torch.Tensor  # [sentences, words of the longest]: not padding


class JointNetwork(nn.Module):
    """A trainable copy of `network` and `layers`. Its POS scores lack the category's share.

    `pretrained` has a vector for each of the first predicates. A learnt projection of that vector is added to the
    predicate's own, so a word that is never labelled gets one too. The large products may have their own `precision`.
    """

    def __init__(
        self,
        network: RecurrentNetwork,
        layers: StructureLayers,
        pretrained: torch.Tensor,
        dropout: float = 0.0,
        precision: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        self._precision = precision
        self._pos, self._pretrained, self._dropout = layers.pos, pretrained, dropout
        self.embeddings = _parameter(network.embeddings * EMBEDDING_STEP)
        self.projection = nn.Parameter(torch.zeros(pretrained.shape[1], self.embeddings.shape[1]))
        self.gates, self.merges, self.scores = map(_parameter, network.layers)
        self.hidden, self.outputs = _parameter(layers.hidden), _parameter(layers.outputs)
        self.pos_by_category = torch.tensor(layers.pos_by_category)  # not learnt, so the category has the first say

    def forward(self, inputs: Inputs) -> Logits:
        is_word = inputs.is_word
        used, bags = _bags(inputs.predicates)
        words = _summed(functional.embedding(used, self.embeddings, sparse=True), *bags)
        used, bags = _bags(inputs.vectors[:, None])
        words = words + _summed(self._pretrained[used] @ self.projection, *bags)
        order, precision = _ReadingOrder.of(is_word), self._precision
        for gates, merge in zip(self.gates, self.merges, strict=True):
            words = words + _recurrence(self._dropped(words), gates.to(dtype=precision), order) @ merge.to(
                dtype=precision
            )
        words = self._dropped(words)
        outputs = _linear(_linear(words, self.hidden).relu(), self.outputs).to(self.outputs)
        categories = _linear(words, self.scores)[:, : len(self.pos_by_category)].to(self.scores)
        pairs, pos, _ = outputs.tensor_split([structure.POS, structure.POS + len(self._pos)], 1)
        heads, spans = _score_pairs(pairs.new_zeros(*is_word.shape, structure.POS).index_put((is_word,), pairs))
        return Logits(categories, pos, heads.masked_fill(~is_word[:, None], -torch.inf), spans)

    def _dropped(self, words: torch.Tensor) -> torch.Tensor:
        words = words.to(dtype=self._precision)
        if not (self.training and self._dropout):
            return words
        # A few masks serve all the words, because random numbers are slow to make.
        masks = functional.dropout(words.new_ones(64, words.shape[1]), self._dropout)
        return words * masks[torch.randint(len(masks), words.shape[:1])]

    @torch.no_grad()
    def exported(self, index: PredicateIndex) -> tuple[RecurrentNetwork, StructureLayers]:
        embeddings = self.embeddings.clone()
        embeddings[: len(self._pretrained)] += self._pretrained @ self.projection
        layers = Layers(*(weights.detach().numpy() for weights in (self.gates, self.merges, self.scores)))
        more = (weights.detach().numpy() for weights in (self.hidden, self.outputs, self.pos_by_category))
        network = RecurrentNetwork.rounded(index, embeddings.numpy(), layers, len(self.pos_by_category))
        return network, StructureLayers(self._pos, *more)


def random_layers(
    index: PredicateIndex, sizes: tuple[int, int, int], pos: Sequence[str], pos_by_category: np.ndarray
) -> tuple[RecurrentNetwork, StructureLayers]:
    """An untrained network of this width, memory and depth."""
    rng, category_count = np.random.default_rng(0), len(pos_by_category)

    def random(shape: tuple[int, ...]) -> np.ndarray:
        return rng.normal(0, 0.7 * shape[-2] ** -0.5, shape).astype(np.float32)

    layers = Layers(*map(random, Layers.shapes(*sizes, category_count)))
    network = RecurrentNetwork.rounded(index, np.zeros((len(index), sizes[0])), layers, category_count)
    hidden, outputs, _ = map(random, StructureLayers.shapes(sizes[0], category_count, len(pos)))
    return network, StructureLayers(pos, hidden, outputs / 2, pos_by_category)


class _ReadingOrder(NamedTuple):
    """The order in which sentences are read side by side, from each end. A short one repeats its last word."""

    words: torch.Tensor  # [2 directions, steps, sentences]: the word that is read there
    places: torch.Tensor  # [words, 2 directions]: where each word is in that array, laid flat

    @staticmethod
    def of(is_word: torch.Tensor) -> "_ReadingOrder":
        lengths = is_word.sum(1)
        ends, steps = lengths.cumsum(0), torch.arange(is_word.shape[1])[:, None].minimum(lengths - 1)
        sentences, positions = is_word.nonzero(as_tuple=True)
        mirrored = is_word.shape[1] + lengths[sentences] - 1 - positions
        places = torch.stack([positions, mirrored], 1) * len(lengths) + sentences[:, None]
        return _ReadingOrder(torch.stack([ends - lengths + steps, ends - 1 - steps]), places)


def _recurrence(words: torch.Tensor, gates: torch.Tensor, order: _ReadingOrder) -> torch.Tensor:
    """A layer's outputs [words, 2 * memory] from [words, width], by the cells of `tagging/recurrent/recurrence.py`."""
    memory, (_, steps, sentences) = gates.shape[-1] // GATES, order.words.shape
    # tanh(x) is 2 * sigmoid(2x) - 1, so one call serves all three gates.
    from_word, from_output, bias = (2 * gates).split([words.shape[1], memory, 1], 1)
    read = words.index_select(0, order.words.flatten()).view(2, steps * sentences, -1)
    cells, minus_one = words.new_zeros(2, sentences, memory), words.new_full((), -1)
    outputs = [cells]
    for step in torch.baddbmm(bias, read, from_word).view(2, steps, sentences, -1).unbind(1):
        forget, show, content = torch.baddbmm(step, outputs[-1], from_output).sigmoid_().chunk(GATES, 2)
        cells = torch.lerp(minus_one.add(content, alpha=2), cells, forget)
        outputs.append(show * cells)
    return torch.stack(outputs[1:], 1).view(-1, memory).index_select(0, order.places.flatten()).view(len(words), -1)


def _score_pairs(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The logits of heads and of spans, from [sentences, words, outputs]."""
    dependents, heads, firsts, lasts, to_head, to_last, to_first = rows.split(
        [*[PAIR] * 4, 2 * CLASSES, CLASSES, CLASSES], 2
    )
    places = torch.arange(rows.shape[1])
    offsets = places - places[:, None]
    classes = torch.from_numpy(DISTANCE_CLASSES)[offsets.abs().clamp_max(len(DISTANCE_CLASSES) - 1)]
    sided, classes = (table.expand(len(rows), -1, -1) for table in (classes + CLASSES * (offsets > 0), classes))
    spans = torch.baddbmm(to_last.gather(2, classes) + to_first.gather(2, classes).mT, firsts, lasts.mT)
    return torch.baddbmm(to_head.gather(2, sided), dependents, heads.mT), spans


def _bags(numbers: torch.Tensor) -> tuple[torch.Tensor, tuple[torch.Tensor, torch.Tensor]]:
    """The distinct numbers of a matrix, and its rows as places among those, with where each row starts."""
    holds = numbers >= 0
    used, places = numbers[holds].unique(return_inverse=True)
    sizes = holds.sum(1)
    return used, (places, sizes.cumsum(0) - sizes)


def _summed(rows: torch.Tensor, places: torch.Tensor, starts: torch.Tensor) -> torch.Tensor:
    return functional.embedding_bag(places, rows, starts, mode="sum")


def _linear(inputs: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    weights = weights.to(inputs.dtype)
    return torch.addmm(weights[-1], inputs, weights[:-1])


def _parameter(values: np.ndarray) -> nn.Parameter:
    return nn.Parameter(torch.tensor(values, dtype=torch.float32))
