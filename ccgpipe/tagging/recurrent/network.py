"""A maximum-entropy model of each tag over features that a small recurrent network has learnt.

A word's vector is the sum of its predicates' vectors. Each layer reads the sentence in both directions and
adds what it found to that vector. The tags' scores are linear in the result.
"""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, kernel, prefetch, uint64
from ccgpipe.kernels.matrices import accumulate, add_product, aligned
from ccgpipe.kernels.ragged import running_total
from ccgpipe.scores.distribution import margin_of
from ccgpipe.storage.arrays import require
from ccgpipe.tagging.entries import Entries, insert_entry
from ccgpipe.tagging.features.contexts import ContextReader, Contexts
from ccgpipe.tagging.features.index import PredicateIndex
from ccgpipe.tagging.features.lexicon import TagDictionary
from ccgpipe.tagging.features.weights import Features, amount_of
from ccgpipe.tagging.recurrent.recurrence import GATES, Trace, run_forward, schedule
from ccgpipe.tagging.task import SIZE_STEP

EMBEDDING_STEP = 1 / 64  # stored embeddings are multiples of this
_SIDE_BY_SIDE = 24  # sentences
_SCORED_TOGETHER = 24  # words
_NEGLIGIBLE = 10.0  # a score this far below the best is left out of the normaliser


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
        arrays = {name: matrix.astype(np.float16) for name, matrix in layers._asdict().items()}
        return cls.restore({"keys": index.keys, "embeddings": steps, **arrays}, tag_count)

    def stored(self) -> dict[str, np.ndarray]:
        arrays = {name: matrix.astype(np.float16) for name, matrix in self.layers._asdict().items()}
        return {"keys": self.index.keys, "embeddings": self.embeddings, **arrays}

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], tag_count: int) -> "RecurrentNetwork":
        index, embeddings = PredicateIndex(arrays["keys"]), np.ascontiguousarray(arrays["embeddings"])
        depth, outputs, width = arrays["merges"].shape
        shapes = Layers.shapes(width, outputs // 2, depth, tag_count)
        fits = [arrays[name].shape for name in Layers._fields] == shapes
        fits &= embeddings.shape == (len(index), width) and embeddings.dtype == np.int8
        require(fits and width % SIZE_STEP == outputs // 2 % SIZE_STEP == 0, "a tagger's layers do not fit")
        layers = Layers(*map(aligned, shapes))
        for name, matrix in layers._asdict().items():
            require(arrays[name].dtype == np.float16, "a tagger's layers have the wrong type")
            matrix[:] = arrays[name]
            require(np.isfinite(matrix).all(), "a tagger has a weight that is not finite")
        return cls(index, embeddings, layers, tag_count)

    def decode(self, reader: ContextReader, contexts: Contexts, _: TagDictionary, beta: float | None) -> Entries:
        """The best tags and, given a beta, the likely ones. Every tag is scored, whatever the tag dictionary says."""
        return self.entries(self.vectors(reader, contexts), beta)

    def features(self, reader: ContextReader, contexts: Contexts) -> Features:
        keys = reader.keys(contexts, np.ones(len(contexts.values), bool))
        return Features(self.index.numbers(keys), contexts.amounts)

    def entries(self, vectors: np.ndarray, beta: float | None) -> Entries:
        count = len(vectors)
        margin = -1.0 if beta is None else margin_of(beta)
        entries = Entries.allocate(count, 0 if beta is None else count * self._tag_count)
        scores = aligned((_SCORED_TOGETHER, self.layers.scores.shape[1]))
        _choose_tags(vectors, self.layers.scores, scores, self._tag_count, margin, entries)
        return entries.trimmed()

    def vectors(self, reader: ContextReader, contexts: Contexts) -> np.ndarray:
        """Each word's final vector. Sentences of like length go through together, and stay in the cache."""
        features, sentence_starts = self.features(reader, contexts), contexts.sentence_starts
        _, outputs_size, width = self.layers.merges.shape
        lengths = np.diff(sentence_starts)
        order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
        lengths = lengths[order]
        starts = running_total(lengths)
        words = np.repeat(sentence_starts[order] - starts[:-1], lengths) + np.arange(starts[-1])
        final = np.empty((len(words), width), np.float32)
        most = starts[: _SIDE_BY_SIDE + 1][-1]
        vector_buffer, output_buffer = aligned((most, width)), aligned((most, outputs_size))
        trace = self.layers.trace(2 * _SIDE_BY_SIDE)
        for first, end in pairwise([*range(0, len(order), _SIDE_BY_SIDE), len(order)]):
            own = words[starts[first] : starts[end]]
            plan = schedule(starts[first:end] - starts[first], lengths[first:end])
            vectors, outputs = vector_buffer[: len(own)], output_buffer[: len(own)]
            embed(self.embeddings, EMBEDDING_STEP, features, own, vectors)
            for gates, merge in zip(self.layers.gates, self.layers.merges, strict=True):
                for direction in range(2):
                    run_forward(plan, direction, vectors, gates[direction], trace, outputs)
                add_product(vectors, outputs, merge)
            final[own] = vectors
        return final


@kernel
def embed(embeddings: np.ndarray, scale: float, features: Features, words: np.ndarray, vectors: np.ndarray) -> None:
    """Set `vectors` (words, width) to the sums of the words' `embeddings` (predicates, width), times `scale`.

    `words` indexes the rows of `features`.
    """
    for row in range(len(words)):
        vector = vectors[row]
        for place in range(len(vector)):
            vector[place] = 0
        for column in range(features.numbers.shape[1]):
            predicate = features.numbers[words[row], column]
            ahead = features.numbers[words[min(row + 2, len(words) - 1)], column] * len(vector)
            prefetch(embeddings, ahead)
            prefetch(embeddings, ahead + len(vector) - 1)
            if predicate >= 0:
                amount = float32(scale) * amount_of(features, words[row], column)
                for place in range(len(vector)):
                    vector[place] += amount * float32(embeddings[predicate, place])


@kernel
def _choose_tags(
    vectors: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
    tag_count: int,
    margin: float,
    entries: Entries,
) -> None:
    """The output layer: each word's best tag, and those within the margin of it; none, if that is below 0.

    `vectors` is (words, width), `weights` is (width + 1, padded tags), and `scores` is a buffer of (a few words,
    padded tags).
    """
    near = np.empty(tag_count + 1, np.uint32)
    used = 0
    for first in range(0, len(vectors), len(scores)):
        count = min(len(scores), len(vectors) - first)
        for row in range(count):
            for tag in range(scores.shape[1]):
                scores[row, tag] = weights[-1, tag]
        accumulate(scores[:count], vectors[first : first + count], weights[:-1])
        for row in range(count):
            own, word = scores[row], first + row
            # Tags come commonest first, so a floor under the best so far soon shuts most of them out.
            reach = float32(max(margin, _NEGLIGIBLE))
            best, floor, found = 0, own[0] - reach, 0
            for block in range(0, tag_count, 16):
                above = 0
                for tag in range(uint64(block), uint64(block + 16)):
                    above += own[tag] >= floor
                for tag in range(block, min(block + 16, tag_count) if above else block):
                    near[found] = tag
                    found += own[tag] >= floor
                    if own[tag] > own[best]:
                        best, floor = tag, own[tag] - reach
            entries.best[word] = best
            if margin < 0:
                continue
            total = float32(0)
            for place in range(found):
                if own[near[place]] - own[best] > -_NEGLIGIBLE:
                    total += math.exp(own[near[place]] - own[best])
            log_total = own[best] + math.log(total)
            for place in range(found):
                if own[best] - own[near[place]] <= margin:
                    insert_entry(entries, word, used, near[place], own[near[place]] - log_total)
            used += entries.sizes[word]
