"""Inference with the transformer: POS tags, and scores for categories, heads and spans, in one pass."""

from collections.abc import Sequence

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import distribution_within, margin_of
from ccgpipe.scores.given import PosCheck, given_pos
from ccgpipe.scores.pos import PosScores
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.support.locks import fork_safe_lock
from ccgpipe.tagging.transformer.ensemble import Ensemble, SentenceScores
from ccgpipe.tagging.transformer.extra import require_torch
from ccgpipe.tagging.transformer.hub import Location, find_encoder
from ccgpipe.tagging.transformer.pieces import Pieces
from ccgpipe.tagging.transformer.runtime.ensemble import OnnxEnsemble
from ccgpipe.tagging.transformer.runtime.pretrained import read_pretrained
from ccgpipe.tagging.transformer.weights import TransformerWeights

_TOKENIZERS = fork_safe_lock()  # they keep state
_POS_SMOOTHING = 0.1  # uses of a category, spread over all the POS tags


class TransformerSupertagger(Supertagger):
    """A Supertagger that is a fine-tuned encoder.

    `encoder` is a folder to take the encoder from, in place of the source that the weights name. `device` is torch's
    name for where it runs, if not on the CPU. On the CPU the products are in int8, unless `quantised` is off.
    """

    reads_pos = False

    def __init__(
        self, weights: TransformerWeights, encoder: str | None = None, device: str | None = None, quantised: bool = True
    ) -> None:
        location = find_encoder(encoder) if encoder else find_encoder(*weights.encoder[:2])
        self._ensemble = _ensemble(weights.members(), location, device or "cpu", quantised)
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
        categories, pos_logs, heads, spans = map(list, zip(*self._run(pieces), strict=True))
        distribution = distribution_within(categories, margin_of(0.0 if any(pos) else beta))
        if any(pos):  # a given tag may lift any category
            distribution = given_pos(distribution, words, pos, self._pos, self._pos_evidence, beta)
        likeliest, logs = distribution.tags[distribution.word_starts[:-1]], np.concatenate(pos_logs)
        pos_scores = PosScores(self._pos, logs, self._pos_by_category, self._tagset, self._numbers, likeliest, pos)
        tags = pos_scores.best(distribution.sentence_starts)
        return ScoredBatch(words, tags, self._tagset, distribution, heads, spans, pos_scores=pos_scores)

    def _run(self, sentences: Sequence[Pieces]) -> list[SentenceScores]:
        return [logits.normalised() for logits in self._ensemble(sentences)]


def _ensemble(members: list[TransformerWeights], location: Location, device: str, quantised: bool) -> Ensemble:
    """The networks on onnxruntime, or in torch for a device or a kind of encoder that only torch knows."""
    if device == "cpu" and (pretrained := read_pretrained(location)):
        return OnnxEnsemble(members, pretrained, quantised)
    require_torch(f"this kind of encoder ({location.source})" if device == "cpu" else f"the device {device!r:.40}")
    from ccgpipe.tagging.transformer.torch_ensemble import TorchEnsemble

    return TorchEnsemble(members, location, device)
