"""A network's output layers: the scores of categories, POS tags, heads and spans, from the vectors of pieces."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ccgpipe.tagging.transformer.ensemble import SentenceScores
from ccgpipe.tagging.transformer.labels import Labels, trait_matrix
from ccgpipe.tagging.transformer.pieces import PieceBatch
from ccgpipe.tagging.transformer.runtime.graph import Graph, Linear
from ccgpipe.tagging.transformer.runtime.parameters import Parameters
from ccgpipe.tagging.transformer.settings import FARTHEST
from ccgpipe.tagging.transformer.weights import TransformerWeights


class OutputLayers:
    """The layers of `Network.forward`, for the tags in `labels`. `sample` is a batch with its pieces' vectors."""

    def __init__(
        self,
        weights: TransformerWeights,
        parameters: Parameters,
        labels: Labels,
        sample: tuple[PieceBatch, np.ndarray],
        quantised: bool,
    ) -> None:
        graph, layer = Graph(_inputs(*sample), quantised), parameters.output_layer
        width, tag_width, pair_width = (
            sample[1].shape[1],
            weights.architecture.tag_width,
            weights.architecture.pair_width,
        )
        categories, pos = weights.labels.places(labels)
        traits = trait_matrix(weights.labels.categories)[:, categories].T
        by_trait = layer("categories.scores", traits.shape[1], tag_width)
        by_pos = layer("pos", len(weights.labels.pos), tag_width)
        assert by_trait.bias is not None and by_pos.bias is not None
        hidden = graph.op("Gelu", graph.linear("words", layer("hidden.0", tag_width, width)))
        outputs = [
            graph.linear(hidden, Linear(traits @ by_trait.weight, traits @ by_trait.bias)),
            graph.linear(hidden, Linear(by_pos.weight[pos], by_pos.bias[pos])),
        ]
        for name, first, second, inputs in (
            ("heads", "words", "words", width),
            ("spans", "firsts", "lasts", 2 * width),
        ):
            firsts = graph.op("Gelu", graph.linear(first, layer(f"{name}.first.0", pair_width, inputs)))
            outputs += [
                graph.linear(firsts, layer(f"{name}.product", pair_width, pair_width)),
                graph.op("Gelu", graph.linear(second, layer(f"{name}.second.0", pair_width, inputs))),
                graph.linear(firsts, layer(f"{name}.distance", 2 * FARTHEST + 1, pair_width)),
            ]
        self._session = graph.session(*outputs)

    def __call__(self, batch: PieceBatch, vectors: np.ndarray) -> Iterator[SentenceScores]:
        outputs = self._session(_inputs(batch, vectors))
        for first, end in pairwise([0, *batch.is_word.sum(1).cumsum()]):
            categories, pos, *pairs = (output[first:end] for output in outputs)
            yield SentenceScores(categories, pos, _pair_scores(*pairs[:3]), _pair_scores(*pairs[3:]))


def _inputs(batch: PieceBatch, vectors: np.ndarray) -> dict[str, np.ndarray]:
    """Each word's vector, from the packed pieces'; and the same with its neighbour outside a span, at either end."""
    rows = (batch.is_piece.cumsum() - 1)[batch.places]
    sizes = np.diff(batch.firsts, append=len(rows))
    words = vectors[rows[batch.firsts]]
    for later in range(1, sizes.max()):
        words[sizes > later] += vectors[rows[batch.firsts[sizes > later] + later]]
    words /= sizes[:, None].astype(np.float32)
    before, after, ends = np.roll(words, 1, 0), np.roll(words, -1, 0), batch.is_word.sum(1).cumsum()
    before[ends % len(words)] = after[ends - 1] = 0
    return {"words": words, "firsts": np.hstack([before, words]), "lasts": np.hstack([words, after])}


def _pair_scores(products: np.ndarray, seconds: np.ndarray, by_distance: np.ndarray) -> np.ndarray:
    places = np.arange(len(products))
    offsets = (places - places[:, None]).clip(-FARTHEST, FARTHEST) + FARTHEST
    return products @ seconds.T * seconds.shape[1] ** -0.25 + by_distance[places[:, None], offsets]
