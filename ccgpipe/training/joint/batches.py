"""The student's training batches, with their augmentation: hidden words, odd cases and missing stops."""

import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from ccgpipe.tagging.features.corpus import in_odd_case
from ccgpipe.tagging.features.index import UNKNOWN
from ccgpipe.tagging.sentences import Batch, Tagging
from ccgpipe.training.joint.network import Inputs
from ccgpipe.training.joint.students import POS_COLUMN, WORD_COLUMN, Student
from ccgpipe.training.neural.loss import AnswerKey, Answers
from ccgpipe.training.neural.settings import StudentTraining
from ccgpipe.training.neural.targets import Targets

_FEW_TAGS = 0.2  # the share of the words that have one, in a sentence with a few
_HIDDEN_WORDS = 0.03  # the share that are shown as if unknown, beside the rare ones


class Batches(Sequence[tuple[Inputs, Answers]]):
    """The batches of a few shards, whose sentences are mixed. Each is built when it is asked for."""

    def __init__(self, shards: Sequence[Targets], student: Student, settings: StudentTraining, seed: int) -> None:
        joint, tagger = student.joint, student.joint.tagger
        self._key = key = AnswerKey(shards, tagger.tags, joint.layers.pos, settings.choice_share)
        rng, text_rng = np.random.default_rng(seed), random.Random(seed)
        has_stop = np.array([len(words) > 1 and words[-1] in (".", "?") for words in key.words])
        self._lengths = key.lengths - (has_stop & (rng.random(len(has_stop)) < settings.unstopped))
        shown = [in_odd_case(words, text_rng) if rng.random() < settings.recased else words for words in key.words]
        contexts = tagger.reader.read(Batch(shown, Tagging.from_strings(key.pos), None))
        predicates = joint.network.features(tagger.reader, contexts).numbers.astype(np.int64)
        self._predicates, self._vectors = _dropped_out(predicates, key.lengths, student, settings, rng)
        order = np.argsort(self._lengths * rng.uniform(0.92, 1.08, len(self._lengths)))
        cuts = np.flatnonzero(np.diff(np.cumsum(self._lengths[order]) // settings.batch_words)) + 1
        self._groups = [order[first:end] for first, end in pairwise([0, *cuts, len(order)])]
        text_rng.shuffle(self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def __getitem__(self, number: int) -> tuple[Inputs, Answers]:  # type: ignore[override]
        sentences = self._groups[number]
        answers = self._key.answers(sentences, self._lengths[sentences])
        return Inputs(self._predicates[answers.words], self._vectors[answers.words], answers.is_word), answers


def _dropped_out(
    predicates: np.ndarray, lengths: np.ndarray, student: Student, settings: StudentTraining, rng: np.random.Generator
) -> tuple[torch.Tensor, torch.Tensor]:
    """The predicates that stay, and each word's pretrained vector. The rarer one is, the more often it goes."""
    seen, words = student.sightings[predicates], predicates[:, WORD_COLUMN]
    stays = rng.random(predicates.shape) < (1 - settings.predicate_dropout) * seen / (seen + 1)
    is_known = rng.random(len(words)) < (1 - _HIDDEN_WORDS) * seen[:, WORD_COLUMN] / (seen[:, WORD_COLUMN] + 1)
    stays[:, WORD_COLUMN] &= is_known
    tagged = rng.choice([1, _FEW_TAGS, 0], len(lengths), p=[*[settings.with_pos] * 2, 1 - 2 * settings.with_pos])
    stays[:, POS_COLUMN] = rng.random(len(words)) < np.repeat(tagged, lengths)
    vectors = np.where(is_known & (words < len(student.pretrained)), words, UNKNOWN)
    return torch.from_numpy(np.where(stays, predicates, UNKNOWN)), torch.from_numpy(vectors)
