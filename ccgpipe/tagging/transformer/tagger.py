"""Running the transformer: POS tags, and scores for categories, heads and spans, in one pass."""

import math
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ccgpipe.ccg.category import Category
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import distribution_within
from ccgpipe.scores.given import PosCheck
from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.hardware import best_device, number_formats
from ccgpipe.tagging.transformer.integers import use_integers
from ccgpipe.tagging.transformer.pieces import Pieces, by_length
from ccgpipe.tagging.transformer.weights import TransformerWeights

_CPU_BATCH_PIECES, _GPU_BATCH_PIECES = 512, 8192
_POS_SMOOTHING = 0.1  # uses of a category, spread over all the POS tags
_SAMPLE = (
    "`` Why did n't anyone tell Dr. Okafor that the ferry , which left Bergen at 6:15 on March 3 , had been sold ? '' "
    "she asked . Prices of wheat and other grains ( see below ) rose 12 % ; if you want them to fall , write to us !"
)


class SentenceScores(NamedTuple):
    """The network's output for one sentence. All but `pos` are log-probabilities."""

    categories: np.ndarray  # [words, categories]
    pos: list[str]
    heads: np.ndarray  # [dependent, head]
    spans: np.ndarray  # [first word, last word]


class TransformerSupertagger:
    """A Supertagger that is a fine-tuned encoder.

    `encoder` is a folder to take the encoder from, in place of the source that the weights name. The number format
    is the fastest that the device has, unless one is given.
    """

    def __init__(
        self, weights: TransformerWeights, encoder: str | None = None, number_format: torch.dtype | None = None
    ) -> None:
        source, revision = (encoder, None) if encoder else weights.encoder[:2]
        loaded = load_encoder(source, weights.architecture.layers, revision)
        self._device, self._pieces, self._lock = best_device(), loaded.pieces, threading.Lock()
        self._network = weights.network(loaded)
        self._network.finish()
        number_format = number_format or number_formats(self._device)[0]
        if number_format == torch.int8:
            sample = self._pieces.batch([self._pieces.of(_SAMPLE.split())])
            use_integers(self._network, lambda: self._network(sample))
        elif number_format == torch.bfloat16:
            self._network.use_bfloat16()
        self._network.to(self._device)
        self._tagset, self._pos = tuple(map(Category.parse, weights.labels.categories)), weights.labels.pos
        counts = weights.tag_counts + _POS_SMOOTHING / len(self._pos)
        likelihoods = np.log(counts / counts.sum(1, keepdims=True), dtype=np.float32)
        self._check_pos = PosCheck(self._pos)
        self._pos_evidence = dict(zip(self._pos, likelihoods.T, strict=True))

    def score(self, words: Sequence[Sequence[str]], pos: Sequence[Sequence[str] | None], beta: float) -> ScoredBatch:
        self._check_pos(pos)
        with self._lock:  # the tokenizer keeps state
            pieces = list(map(self._pieces.of, words))
        found: dict[int, SentenceScores] = {}
        for batch in by_length(pieces, _CPU_BATCH_PIECES if self._device.type == "cpu" else _GPU_BATCH_PIECES):
            found.update(zip(batch, self._run([pieces[number] for number in batch]), strict=True))
        scores = [self._given(found[number], tags) if tags else found[number] for number, tags in enumerate(pos)]
        distribution = distribution_within([each.categories for each in scores], -math.log(beta) if beta else math.inf)
        heads, spans = [each.heads for each in scores], [each.spans for each in scores]
        return ScoredBatch(words, [each.pos for each in scores], self._tagset, distribution, heads, spans)

    def _run(self, sentences: Sequence[Pieces]) -> Iterator[SentenceScores]:
        with torch.inference_mode():
            logits = self._network(self._pieces.batch(sentences).to(self._device))
            outputs = (logits.categories.log_softmax(-1), logits.pos.argmax(-1), logits.heads.log_softmax(-1))
            categories, pos, heads, spans = (e.cpu().numpy() for e in (*outputs, functional.logsigmoid(logits.spans)))
        first = 0
        for number, length in enumerate(map(len, sentences)):
            own, square = slice(first, first + length), (number, slice(length), slice(length))
            yield SentenceScores(categories[own], [self._pos[tag] for tag in pos[own]], heads[square], spans[square])
            first += length

    def _given(self, scores: SentenceScores, pos: Sequence[str]) -> SentenceScores:
        """A given POS tag is evidence for the categories that have it in training, by Bayes's rule."""
        unknown = np.zeros(len(self._tagset), np.float32)
        joint = scores.categories + np.stack([self._pos_evidence.get(tag, unknown) for tag in pos])
        tags = [given or found for given, found in zip(pos, scores.pos, strict=True)]
        return scores._replace(categories=joint - np.logaddexp.reduce(joint, 1, keepdims=True), pos=tags)
