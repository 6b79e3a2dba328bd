"""Parsing a shard again from what it stores, with no network."""

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.parsing.settings import Search
from ccgpipe.pipeline.checks import search_settings
from ccgpipe.pipeline.model import Model
from ccgpipe.result import Parse
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.training.neural.targets import CERTAIN, Targets

_FLOOR = 1e-4  # the probability of a head or a span that the shard does not list


def model_search(model: Model) -> Search:
    return Search(**search_settings(model.search_defaults))


def derivations(model: Model, scored: ScoredBatch) -> list[Derivation | None]:
    """Each sentence's best derivation, if one spans it."""
    outputs = model.parser.parse(scored, model_search(model))
    return [Derivation.from_steps(output.candidates[0].steps) if output.is_spanning else None for output in outputs]


def teacher_scores(shard: Targets) -> ScoredBatch:
    """The teacher's scores, as far as the shard keeps them."""
    return _scores(shard, slice(1, None), 1)


def stored_parses(shard: Targets, model: Model) -> list[Parse]:
    """The shard's own derivations, which the model's parser finds again from their categories, heads and spans."""
    shard = Targets.joined([sentence for sentence in shard.sentences() if sentence.head_probabilities[0, 0]])
    trees = derivations(model, _scores(shard, slice(1), 0))
    return [
        Parse.from_tree(words, pos, tree)
        for words, pos, tree in zip(shard.words, shard.pos, trees, strict=True)
        if tree
    ]


def _scores(shard: Targets, columns: slice, span_column: int) -> ScoredBatch:
    tagset, likely, heads, spans = list(map(Category.parse, shard.tagset)), [], [], []
    for sentence in shard.sentences():
        rows = zip(
            sentence.categories[:, columns].tolist(), sentence.category_probabilities[:, columns].tolist(), strict=True
        )
        likely.append([{tagset[tag]: share for tag, share in zip(*row, strict=True) if share} for row in rows])
        length = len(sentence.heads)
        shares = np.full((length, length), _FLOOR, np.float32)
        np.add.at(
            shares, (np.arange(length)[:, None], sentence.heads[:, columns]), sentence.head_probabilities[:, columns]
        )
        heads.append(np.log(shares))
        spans.append(
            np.log(sentence.spans[:, span_column].reshape(length, length) / CERTAIN + _FLOOR, dtype=np.float32)
        )
    return batch_from_probabilities(shard.words, shard.pos, likely)._replace(heads=heads, spans=spans)
