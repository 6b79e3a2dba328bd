"""A maximum-entropy model of each tag over features that a small recurrent network has learnt.

A word's vector is the sum of its predicates' vectors. Each layer reads the sentence in both directions and
adds what it found to that vector. The tags' scores are linear in the result.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels.quantisation import quantise
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.kernels.vectors import aligned
from ccgpipe.scores.distribution import margin_of
from ccgpipe.storage.arrays import require
from ccgpipe.support.locks import cached_property
from ccgpipe.tagging.entries import Entries
from ccgpipe.tagging.features.contexts import ContextReader, Contexts
from ccgpipe.tagging.features.index import PredicateIndex, distinct_rows
from ccgpipe.tagging.features.lexicon import TagDictionary
from ccgpipe.tagging.features.weights import Features
from ccgpipe.tagging.recurrent.inference import QuantisedLayers, embed, run_layers
from ccgpipe.tagging.recurrent.output import choose_tags, output_matrix
from ccgpipe.tagging.recurrent.recurrence import GATES, Trace
from ccgpipe.tagging.task import SIZE_STEP

EMBEDDING_STEP = 1 / 64  # stored embeddings are multiples of this


class Layers(NamedTuple):
    """The network's dense weights. The last row of a matrix of gates or scores is its bias."""

    gates: np.ndarray  # (layers, 2, width + memory + 1, 3 * memory): from a vector and the last output
    merges: np.ndarray  # (layers, 2 * memory, width): from both directions' outputs to a change of the vector
    scores: np.ndarray  # (width + 1, tags): from a vector to the tags, padded to whole tiles

    @staticmethod
    def shapes(width: int, memory: int, layers: int, tag_count: int) -> list[tuple[int, ...]]:
        padded = -(-tag_count // SIZE_STEP) * SIZE_STEP
        return [
            (layers, 2, width + memory + 1, GATES * memory),
            (layers, 2 * memory, width),
            (width + 1, padded),
        ]

    def stored(self) -> dict[str, np.ndarray]:
        return {name: matrix.astype(np.float16) for name, matrix in self._asdict().items()}

    @staticmethod
    def restore(arrays: Mapping[str, np.ndarray], width: int, tag_count: int) -> "Layers":
        depth, outputs, _ = arrays["merges"].shape
        shapes = Layers.shapes(width, outputs // 2, depth, tag_count)
        fits = [arrays[name].shape for name in Layers._fields] == shapes
        require(fits and width % SIZE_STEP == outputs // 2 % SIZE_STEP == 0, "a tagger's layers do not fit")
        layers = Layers(*map(aligned, shapes))
        for name, matrix in layers._asdict().items():
            require(arrays[name].dtype == np.float16, "a tagger's layers have the wrong type")
            matrix[:] = arrays[name]
            require(np.isfinite(matrix).all(), "a tagger has a weight that is not finite")
        return layers

    def trace(self, rows: int) -> Trace:
        inputs, gates = self.gates.shape[2] - 1, self.gates.shape[3]
        return Trace(aligned((rows, inputs)), aligned((rows, gates)), aligned((rows, gates // GATES)))


class RecurrentNetwork:
    """A trained network: an embedding for each predicate, and the layers."""

    kind = "recurrent"

    def __init__(self, index: PredicateIndex, embeddings: np.ndarray, layers: Layers, tag_count: int) -> None:
        self.index = index
        self.embeddings = embeddings  # int8, in steps
        self.layers = layers
        self._tag_count = tag_count

    @classmethod
    def rounded(
        cls, index: PredicateIndex, embeddings: np.ndarray, layers: Layers, tag_count: int
    ) -> "RecurrentNetwork":
        steps = np.rint(embeddings / EMBEDDING_STEP).clip(-127, 127).astype(np.int8)
        return cls.restore({"keys": index.keys, "embeddings": steps, **layers.stored()}, tag_count)

    def stored(self) -> dict[str, np.ndarray]:
        return {"keys": self.index.keys, "embeddings": self.embeddings, **self.layers.stored()}

    @classmethod
    def restore(
        cls, arrays: Mapping[str, np.ndarray], tag_count: int, table_cache: TableCache = NO_CACHE
    ) -> "RecurrentNetwork":
        index, embeddings = PredicateIndex(arrays["keys"], table_cache), np.ascontiguousarray(arrays["embeddings"])
        require(embeddings.shape[:-1] == (len(index),) and embeddings.dtype == np.int8, "a tagger's vectors do not fit")
        return cls(index, embeddings, Layers.restore(arrays, embeddings.shape[1], tag_count), tag_count)

    def with_layers(self, arrays: Mapping[str, np.ndarray]) -> "RecurrentNetwork":
        """A network with these word vectors, under other stored layers."""
        layers = Layers.restore(arrays, self.embeddings.shape[1], self._tag_count)
        return RecurrentNetwork(self.index, self.embeddings, layers, self._tag_count)

    def decode(self, reader: ContextReader, contexts: Contexts, _: TagDictionary, beta: float | None) -> Entries:
        """The best tags and, given a beta, the likely ones. The tag dictionary rules none out."""
        return self.entries(self.vectors(reader, contexts), beta)

    def features(self, reader: ContextReader, contexts: Contexts) -> Features:
        keys = reader.keys(contexts, np.ones(len(contexts.values), bool))
        return Features(self.index.numbers(keys), contexts.amounts)

    def vectors(self, reader: ContextReader, contexts: Contexts) -> np.ndarray:
        """Each word's final vector."""
        keys, starts = reader.keys(contexts, np.ones(len(contexts.values), bool)), contexts.sentence_starts
        firsts, types = distinct_rows(keys, contexts.amounts)
        features = Features(self.index.numbers(keys.take(firsts, 0)), contexts.amounts.take(firsts, 0))
        embedded = aligned((len(firsts), self.embeddings.shape[1]))
        embed(self.embeddings, EMBEDDING_STEP, features, embedded)
        return run_layers(embedded, types, starts, (starts[:-1] - starts[1:]).argsort(), self._quantised_layers)

    def entries(self, vectors: np.ndarray, beta: float | None) -> Entries:
        # Only the pages that are used cost anything.
        entries = Entries.allocate(len(vectors), 0 if beta is None else len(vectors) * self._tag_count)
        choose_tags(vectors, self._quantised_scores, -1.0 if beta is None else margin_of(beta), entries)
        return entries.trimmed()

    @cached_property
    def _quantised_layers(self) -> QuantisedLayers:
        (gates, merges, _), width = self.layers, self.embeddings.shape[1]
        return QuantisedLayers(
            quantise(gates[:, :, :width], gates[:, :, -1]),
            quantise(gates[:, :, width:-1]),
            quantise(merges.reshape(len(merges), 2, -1, width)),
        )

    @cached_property
    def _quantised_scores(self) -> np.ndarray:
        return output_matrix(self.layers.scores, self._tag_count)
