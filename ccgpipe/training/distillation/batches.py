"""Shards of targets as the student's training batches, with some words hidden and some sentences in odd cases."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from ccgpipe.kernels.ragged import running_total, starts_of
from ccgpipe.tagging.features.corpus import in_odd_case
from ccgpipe.tagging.features.index import UNKNOWN
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.sentences import Batch, Tagging
from ccgpipe.training.distillation.settings import Teaching
from ccgpipe.training.distillation.student import Inputs
from ccgpipe.training.distillation.targets import CERTAIN, Targets

WORD_COLUMN, POS_COLUMN = 0, 1  # among the student's predicates
_FEW_TAGS = 0.2  # the share of the words that have one, in a sentence with a few
_HIDDEN_WORDS = 0.03  # the share that are shown as if unknown, beside the rare ones


class Answers(NamedTuple):
    """What the student should say of a batch. Each weight is a probability."""

    categories: torch.Tensor  # [words, choices]
    category_weights: torch.Tensor
    heads: torch.Tensor  # [words, choices]
    head_weights: torch.Tensor
    pos: torch.Tensor  # [words]; UNKNOWN for a tag that the student lacks
    spans: torch.Tensor  # [sentences, first word, last word]


class Window:
    """A few shards in memory together, so that a batch mixes their sentences."""

    def __init__(self, shards: Sequence[Targets], joint: JointTagger, settings: Teaching, seed: int) -> None:
        tagger, pos = joint.tagger, joint.layers.pos
        self._settings, self._chance = settings, np.random.default_rng(seed)
        words, tags = ([own for shard in shards for own in shard[field]] for field in range(2))
        self._starts, chance = starts_of(words), random.Random(seed)
        self._squares = running_total(np.diff(self._starts) ** 2)
        self._lengths = np.diff(self._starts) - [_loses_stop(own, chance, settings) for own in words]
        shown = [in_odd_case(own, chance) if chance.random() < settings.recased else own for own in words]
        tagging = Tagging.from_strings(tags)
        contexts = tagger.reader.read(Batch(shown, tagging, None))
        self._predicates = joint.network.features(tagger.reader, contexts).numbers
        self._pos = np.array([pos.index(tag) if tag in pos else UNKNOWN for tag in tagging.names])[tagging.ids]
        categories = np.concatenate([tagger.lexicon.number([shard.tagset])[shard.categories] for shard in shards])
        chances, self._heads, head_chances, spans = map(
            np.concatenate, zip(*(each[4:] for each in shards), strict=True)
        )
        # A treebank's sentence has only a derivation, and one that the teacher could not parse has only probabilities.
        share = np.where(head_chances[:, 1] > 0, settings.choice_share, 1) * head_chances[:, 0].astype(np.float32)
        shares = np.column_stack([share, *[1 - share] * (chances.shape[1] - 1)]).astype(np.float32)
        self._categories, self._category_weights = np.maximum(categories, 0), chances * shares * (categories >= 0)
        self._head_weights = head_chances * shares
        share = np.repeat(share[self._starts[:-1]], np.diff(self._squares))
        self._spans = ((spans[:, 0] * share + spans[:, 1] * (1 - share)) / CERTAIN).astype(np.float32)

    def batches(self, sightings: np.ndarray, vector_count: int) -> Iterator[tuple[float, Inputs, Answers]]:
        """Each with the share of the window that came before it.

        `sightings` has how often the text has each predicate. The first `vector_count` have pretrained vectors.
        """
        predicates, vectors = self._hidden(sightings, vector_count)
        order = np.argsort(self._lengths * self._chance.uniform(0.92, 1.08, len(self._lengths)))
        cuts = np.flatnonzero(np.diff(np.cumsum(self._lengths[order]) // self._settings.batch_words)) + 1
        groups = [order[first:end] for first, end in pairwise([0, *cuts, len(order)])]
        for done, number in enumerate(self._chance.permutation(len(groups))):
            sentences = groups[number]
            lengths, places = self._lengths[sentences, None], np.arange(self._lengths[sentences].max())
            is_word = places < lengths
            words = (self._starts[sentences, None] + places)[is_word]
            heads, whole = self._heads[words].astype(np.int64), np.diff(self._starts)[sentences, None, None]
            is_there = heads < np.broadcast_to(lengths, is_word.shape)[is_word][:, None]
            cells = self._squares[sentences, None, None] + places[:, None] * whole + places
            arrays = (
                *(predicates[words], vectors[words], is_word),
                *(self._categories[words].astype(np.int64), self._category_weights[words]),
                *(heads * is_there, self._head_weights[words] * is_there),
                *(self._pos[words], self._spans.take(cells, mode="clip")),
            )
            tensors = list(map(torch.from_numpy, arrays))
            yield done / len(groups), Inputs(*tensors[:3]), Answers(*tensors[3:])

    def _hidden(self, sightings: np.ndarray, vector_count: int) -> tuple[np.ndarray, np.ndarray]:
        """The predicates that stay, and each word's pretrained vector. The rarer one is, the more often it goes."""
        settings, random, predicates = self._settings, self._chance.random, self._predicates.astype(np.int64)
        seen, words = sightings[predicates], predicates[:, WORD_COLUMN].copy()
        stays = random(predicates.shape) < (1 - settings.predicate_dropout) * seen / (seen + 1)
        is_known = random(len(words)) < (1 - _HIDDEN_WORDS) * seen[:, WORD_COLUMN] / (seen[:, WORD_COLUMN] + 1)
        stays[:, WORD_COLUMN] &= is_known
        odds = [settings.with_pos, settings.with_pos, 1 - 2 * settings.with_pos]
        tagged = self._chance.choice([1, _FEW_TAGS, 0], len(self._lengths), p=odds)
        stays[:, POS_COLUMN] = random(len(words)) < np.repeat(tagged, np.diff(self._starts))
        return np.where(stays, predicates, UNKNOWN), np.where(is_known & (words < vector_count), words, UNKNOWN)


def _loses_stop(words: Sequence[str], chance: random.Random, settings: Teaching) -> bool:
    return len(words) > 1 and words[-1] in (".", "?") and chance.random() < settings.unstopped
