"""Inference with the transformer: POS tags, and scores for categories, heads and spans, in one pass."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ccgpipe.ccg.category import Category
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import distribution_within, margin_of
from ccgpipe.scores.given import PosCheck, given_pos
from ccgpipe.scores.pos import PosScores
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.support.locks import fork_safe_lock
from ccgpipe.tagging.transformer.ensemble import Ensemble
from ccgpipe.tagging.transformer.pieces import Pieces, by_length
from ccgpipe.tagging.transformer.weights import TransformerWeights

_TOKENIZERS = fork_safe_lock()  # they keep state
_POS_SMOOTHING = 0.1  # uses of a category, spread over all the POS tags


class SentenceScores(NamedTuple):
    """The network's output for one sentence. All are log-probabilities."""

    categories: np.ndarray  # [words, categories]
    pos: np.ndarray  # [words, POS tags]
    heads: np.ndarray  # [dependent, head]
    spans: np.ndarray  # [first word, last word]


class TransformerSupertagger(Supertagger):
    """A Supertagger that is a fine-tuned encoder.

    `encoder` is a folder to take the encoder from, in place of the source that the weights name. The number format
    is the fastest that the device has, unless one is given. `device` is torch's name for it.
    """

    reads_pos = False

    def __init__(
        self,
        weights: TransformerWeights,
        encoder: str | None = None,
        number_format: torch.dtype | None = None,
        device: str | None = None,
    ) -> None:
        self._ensemble = Ensemble(weights.members(), encoder, number_format, device)
        labels = self._ensemble.labels
        self._tagset, self._pos = tuple(map(Category.parse, labels.categories)), labels.pos
        counts = weights.tag_counts[np.ix_(*weights.labels.places(labels))] + _POS_SMOOTHING / len(self._pos)
        likelihoods = np.log(counts / counts.sum(1, keepdims=True), dtype=np.float32)
        self._check_pos = PosCheck(self._pos)
        self._pos_evidence = likelihoods.T
        # The network has already weighed the likely categories, so one counts only against the tags that it shuns.
        self._pos_by_category = np.minimum(likelihoods - np.log(counts.sum(0) / counts.sum(), dtype=np.float32), 0)
        self._numbers = {category: number for number, category in enumerate(self._tagset)}

    def score(
        self, words: Sequence[Sequence[str]], pos: Sequence[Sequence[str] | None], beta: float, structure: bool = True
    ) -> ScoredBatch:
        self._check_pos(pos)
        with _TOKENIZERS:
            pieces = list(map(self._ensemble.pieces.of, words))
        by_number: dict[int, SentenceScores] = {}
        for batch in by_length(pieces, self._ensemble.batch_pieces):
            by_number.update(zip(batch, self._run([pieces[number] for number in batch]), strict=True))
        categories, pos_logs, heads, spans = map(list, zip(*map(by_number.__getitem__, range(len(words))), strict=True))
        distribution = distribution_within(categories, margin_of(0.0 if any(pos) else beta))
        if any(pos):  # a given tag may lift any category
            distribution = given_pos(distribution, words, pos, self._pos, self._pos_evidence, beta)
        likeliest, logs = distribution.tags[distribution.word_starts[:-1]], np.concatenate(pos_logs)
        pos_scores = PosScores(self._pos, logs, self._pos_by_category, self._tagset, self._numbers, likeliest, pos)
        tags = pos_scores.best(distribution.sentence_starts)
        return ScoredBatch(words, tags, self._tagset, distribution, heads, spans, pos_scores=pos_scores)

    def _run(self, sentences: Sequence[Pieces]) -> Iterator[SentenceScores]:
        with torch.inference_mode():
            logits = self._ensemble(sentences)
            outputs = (logits.categories.log_softmax(-1), logits.pos.log_softmax(-1), logits.heads.log_softmax(-1))
            categories, pos, heads = (output.cpu().numpy() for output in outputs)
            spans = functional.logsigmoid(logits.spans).cpu().numpy()
        first = 0
        for number, length in enumerate(map(len, sentences)):
            rows, square = slice(first, first + length), (number, slice(length), slice(length))
            yield SentenceScores(categories[rows], pos[rows], heads[square], spans[square])
            first += length
