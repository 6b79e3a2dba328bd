"""A model's networks on onnxruntime. The lowest layers, which none of them has changed, are run once for all."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccgpipe.tagging.transformer.ensemble import SentenceScores
from ccgpipe.tagging.transformer.labels import Labels
from ccgpipe.tagging.transformer.pieces import PieceBatch, Pieces, by_length
from ccgpipe.tagging.transformer.runtime.graph import Graph, Session
from ccgpipe.tagging.transformer.runtime.outputs import OutputLayers
from ccgpipe.tagging.transformer.runtime.parameters import Parameters
from ccgpipe.tagging.transformer.runtime.pretrained import Pretrained
from ccgpipe.tagging.transformer.weights import TransformerWeights

_BATCH_PIECES = 384
# It shows quantisation how large each layer's inputs are.
_SAMPLE = (
    "`` Why did n't anyone tell Dr. Okafor that the ferry , which left Bergen at 6:15 on March 3 , had been sold ? '' "
    "she asked . Prices of wheat and other grains ( see below ) rose 12 % ; if you want them to fall , write to us !"
)


class _Network(NamedTuple):
    layers: Session  # above the shared ones
    outputs: OutputLayers


class OnnxEnsemble:
    """An Ensemble on the CPU. A sentence gets the same scores in any batch.

    The last network, which is the smallest, answers alone where its doubt is under `least_doubt`.
    """

    least_doubt = 0.03  # chosen on MASC dev

    def __init__(self, members: Sequence[TransformerWeights], pretrained: Pretrained, quantised: bool = True) -> None:
        self._family = family = pretrained.family
        depths = [min(member.architecture.layers, family.depth) for member in members]
        for member, depth in zip(members, depths, strict=True):
            member.check_encoder(pretrained.identity(depth))
        self.labels, self.pieces = Labels.common([member.labels for member in members]), pretrained.pieces
        self._of_pieces, self._of_positions = family.tables(pretrained)
        shared = min(member.architecture.lowest_adapted(depth) for member, depth in zip(members, depths, strict=True))
        batch = self.pieces.batch([self.pieces.of(_SAMPLE.split())])

        def stack(
            parameters: Parameters, sample: np.ndarray, layers: range, is_top: bool
        ) -> tuple[Session, np.ndarray]:
            graph = Graph(family.layout(batch) | {"vectors": sample}, quantised)
            vectors = "vectors" if is_top else family.first(graph, parameters, "vectors")
            for number in layers:
                vectors = family.layer(graph, parameters, number, vectors)
            vectors = family.last(graph, parameters, vectors) if is_top else vectors
            return graph.session(vectors), graph.sampled(vectors)

        self._trunk, lower = stack(Parameters(pretrained, {}), self._embedded(batch), range(shared), is_top=False)
        self._networks: list[_Network] = []
        for member, depth in zip(members, depths, strict=True):
            parameters = Parameters(pretrained, member.parameters)
            layers, upper = stack(parameters, lower, range(shared, depth), is_top=True)
            outputs = OutputLayers(member, parameters, self.labels, (batch, upper), quantised)
            self._networks.append(_Network(layers, outputs))
            parameters.check_all_taken()

    def __call__(self, sentences: Sequence[Pieces]) -> list[SentenceScores]:
        threads, pieces = _threads(), sum(len(word) for sentence in sentences for word in sentence)
        batches = by_length(sentences, min(_BATCH_PIECES, pieces // threads) if threads > 1 else _BATCH_PIECES)
        grouped = ([sentences[number] for number in batch] for batch in batches)
        if min(threads, len(batches)) > 1:
            with ThreadPoolExecutor(threads) as pool:
                scores = list(pool.map(self._run, grouped))
        else:
            scores = list(map(self._run, grouped))
        by_number = dict(zip(chain.from_iterable(batches), chain.from_iterable(scores), strict=True))
        return [by_number[number] for number in range(len(sentences))]

    def _run(self, sentences: Sequence[Pieces]) -> list[SentenceScores]:
        batch = self.pieces.batch(sentences)
        [lower] = self._trunk(self._family.layout(batch) | {"vectors": self._embedded(batch)})
        *larger, smallest = self._networks
        scores = self._scores(smallest, batch, lower)
        unsure = [number for number, each in enumerate(scores) if larger and each.doubt() >= self.least_doubt]
        if unsure:
            lower = lower[np.isin(batch.owners(), unsure)]
            batch = self.pieces.batch([sentences[number] for number in unsure])
            for number, *others in zip(unsure, *(self._scores(each, batch, lower) for each in larger), strict=True):
                scores[number] = SentenceScores.mean([*others, scores[number]])
        return scores

    def _scores(self, network: _Network, batch: PieceBatch, lower: np.ndarray) -> list[SentenceScores]:
        return list(network.outputs(batch, *network.layers(self._family.layout(batch) | {"vectors": lower})))

    def _embedded(self, batch: PieceBatch) -> np.ndarray:
        vectors = self._of_pieces[batch.ids[batch.is_piece]]
        return vectors if self._of_positions is None else vectors + self._of_positions[batch.is_piece.nonzero()[1]]


def _threads() -> int:
    """One for a worker process, which has a core to itself; else OMP_NUM_THREADS, or one for each core."""
    if multiprocessing.parent_process():
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdecimal() else cores
