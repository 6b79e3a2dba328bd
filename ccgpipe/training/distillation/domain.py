"""Distilling a teacher's analyses of a new domain into a finished student."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.pipeline.model import Model
from ccgpipe.storage.manifest import Stage
from ccgpipe.support import cluster
from ccgpipe.support.progress import log
from ccgpipe.tagging.kinds import kind_name
from ccgpipe.tagging.sentences import Tagging
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.training.distillation.labelling import LONGEST, label, shards_of, teacher_targets
from ccgpipe.training.joint.students import stored_student
from ccgpipe.training.joint.training import train_student
from ccgpipe.training.neural.settings import STUDENT_ADAPTING
from ccgpipe.training.neural.targets import Targets, shuffled_windows
from ccgpipe.training.stages import StageTrainer

_HELD_OUT_STEP, _MOST_HELD_OUT = 20, 500  # sentences


def check_models(student: Model, teacher: Model) -> None:
    if cluster.size() > 1:
        raise InputError("a student trains in one process, on all its cores; start it without mpiexec")
    if not student.kind.scores_structure or student.is_transformer:
        raise InputError("--model must be the default model, or another with a joint supertagger")
    if not teacher.kind.scores_structure:
        raise InputError("--teacher must be a model that scores heads and spans, such as accurate")


def distilled_stage(
    trainer: StageTrainer, student: Model, teacher: Model, sentences: Iterable[Sequence[str]], epochs: int
) -> Stage:
    """The student's supertagger after it has learnt from the teacher's analyses of the sentences."""
    counts, held_out = Counter[str](), list[Sequence[str]]()

    def learnt(shard: Sequence[Sequence[str]]) -> list[Sequence[str]]:
        """The sentences to learn from. The others are set aside, to show what the student has gained."""
        aside = range(len(shard))[1::_HELD_OUT_STEP][: _MOST_HELD_OUT - len(held_out)]
        held_out.extend(shard[number] for number in aside)
        kept = [sentence for number, sentence in enumerate(shard) if number not in aside]
        counts.update(chain.from_iterable(kept))
        return kept

    paths = label(teacher, map(learnt, shards_of(sentences)), trainer.folder / "labels")
    if not held_out:
        raise InputError(f"there is too little to learn from; give many different sentences of up to {LONGEST} words")
    windows = shuffled_windows(paths, epochs)
    joint = train_student(stored_student(student, counts), windows, STUDENT_ADAPTING, trainer.folder / "student.pt")
    check = teacher_targets(teacher, held_out)
    scores = {"before": _agreement(student.tagger("super"), check), "after": _agreement(joint.tagger, check)}
    log.info("on sentences set aside, %.1f%% of the supertags were the teacher's, and %.1f%% are now", *scores.values())
    stage, before = trainer.store("super", joint, STUDENT_ADAPTING, words=counts.total()), student.stages["super"]
    return replace(
        stage,
        settings=stage.settings | {"model": kind_name(before), "epochs": epochs},
        credits=teacher.stages["super"].credits + stage.credits,
        scores={"agreement with the teacher": scores},
    ).continuing(before)


def _agreement(tagger: Tagger, targets: Targets) -> float:
    """The percentage of words whose likeliest category is the teacher's."""
    tagging = tagger.tag(targets.words, Tagging.from_strings([[""] * len(words) for words in targets.words]))
    return round(
        100 * float(np.mean(tagging.ids == tagger.lexicon.number([targets.tagset])[targets.categories[:, 1]])), 2
    )
