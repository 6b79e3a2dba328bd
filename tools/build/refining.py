"""The step that teaches a finished student the sentences that it found hard."""

from dataclasses import replace
from itertools import chain

from ccgpipe.storage.manifest import SMALL
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.training.distillation.reparsing import stored_parses
from ccgpipe.training.joint.students import Student, stored_student
from ccgpipe.training.joint.training import train_student
from ccgpipe.training.neural.settings import StudentTraining
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.rewriting import rewritten
from tools.build import tuning
from tools.build.base import TREEBANKS
from tools.build.run import Run, Step
from tools.build.student import stored, training_shards, windows_of
from tools.data.construction_bank import building as bank
from tools.data.raw_text import RawText
from tools.data.shards import RAW, UD, shards_in

HARD, REWRITTEN = "hard", "rewritten"
MIXTURE = {HARD: 9, RAW: 2, UD: 2, "masc": 3, "craft": 2, bank.NAME: 2, REWRITTEN: 1}
FINISHING_MIXTURE = {HARD: 6, RAW: 2, UD: 3, "masc": 6, "craft": 3, bank.NAME: 2, REWRITTEN: 1}
TRAINING = StudentTraining()
SMALL_TRAINING = StudentTraining(embedding_rate=0.0)  # it has to catch up with the word vectors, which it shares
_REWRITTEN_SHARDS = 15  # of raw text, beside MASC


def build_refined(run: Run) -> None:
    model, corpora, sizes = run.model("student"), run.gold(TREEBANKS), run.sizes
    read = [
        parse
        for path in shards_in(run.path("labels"))[:_REWRITTEN_SHARDS]
        for parse in stored_parses(Targets.load(path), model)
    ]
    corpora[REWRITTEN] = rewritten([*corpora["masc"], *read])
    shards = training_shards(run, corpora, {RAW: "labels", HARD: "hard-labels"})
    counts = RawText(run.path("text")).word_counts()
    counts.update(word for parse in chain.from_iterable(corpora.values()) for word in parse.words)
    student = stored_student(model, counts, has_read_them=True)
    windows = windows_of(shards, sizes.refining_windows, sizes, MIXTURE, FINISHING_MIXTURE)
    joint = train_student(student, windows, TRAINING, run.scratch / "large.pt")
    folder = model.stages["super"].folder / SMALL
    student = Student(JointTagger.load(folder, joint.small_tagger(folder)), student.sightings)
    windows = windows_of(shards, sizes.small_refining_windows, sizes, MIXTURE, FINISHING_MIXTURE)
    small = train_student(student, windows, SMALL_TRAINING, run.scratch / "small.pt")
    stages = dict(model.stages)
    stage = stored(run, joint._replace(small=small), TRAINING, shards[HARD]).continuing(model.stages["super"])
    stages["super"] = replace(stage, data=list(dict.fromkeys(stage.data)))
    # A word counts once for each step that dwelt on it.
    stages["super"].training["model_labelled_words"] += model.stages["super"].training.get("model_labelled_words", 0)
    run.write(tuning.tuned(run, stages, TREEBANKS, fits_joint_weights=True))


REFINED = Step(
    "refined", build_refined, ("treebank", "student", "teacher", "text", "ud-labels", "labels", "hard-labels")
)
