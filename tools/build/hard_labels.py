"""The step that picks the labelled sentences from which a student has most to learn."""

from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np

from ccgpipe.kernels.ragged import starts_of
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.training.distillation.labelling import in_shards
from ccgpipe.training.neural.targets import Targets
from tools.build.run import Run, Step
from tools.data.shards import shards_in

_HARD_SHARE = 0.3  # of the sentences
_LENGTH_PRIOR = 5  # words; without it the hardest are all headings and scraps
_BETA = 0.003  # less likely categories add next to nothing to a distance


def disagreements(one: Targets, other: Targets) -> np.ndarray:
    """For each sentence, how much of `one`'s probability for categories and heads `other` does not share."""
    both = Targets.joined([one, other])  # which numbers their categories alike

    def unshared(choices: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        (ours, theirs), (p, q) = np.split(choices[:, 1:], 2), np.split(probabilities[:, 1:].astype(np.float32), 2)
        matched = ((ours[:, :, None] == theirs[:, None, :]) * q[:, None, :]).sum(2)
        return np.maximum(p - matched, 0).sum(1)

    by_word = unshared(both.categories, both.category_probabilities) + unshared(both.heads, both.head_probabilities)
    return np.add.reduceat(by_word, starts_of(one.words)[:-1])


def hardest(labels: Targets, student: Supertagger) -> Iterator[Targets]:
    """The sentences in which the student is furthest from the teacher, for their length."""
    unknown = [None] * len(labels.words)
    guesses = Targets.of(labels.words, labels.pos, unknown, student.score(labels.words, unknown, _BETA))
    distances = disagreements(labels, guesses) / (np.diff(starts_of(labels.words)) + _LENGTH_PRIOR)
    return compress(labels.sentences(), distances >= np.quantile(distances, 1 - _HARD_SHARE))


def _shards(sentences: Iterable[Targets]) -> Iterator[Targets]:
    return map(Targets.joined, in_shards(sentences, lambda sentence: len(sentence.heads)))


def pick_hard_labels(run: Run) -> None:
    student, labelled = run.model("student").supertagger, map(Targets.load, shards_in(run.path("labels")))
    with run.writing_files() as folder:
        for number, shard in enumerate(_shards(hard for labels in labelled for hard in hardest(labels, student))):
            shard.save(folder / f"{number:04}.npz")


HARD_LABELS = Step("hard-labels", pick_hard_labels, ("student", "labels"))
