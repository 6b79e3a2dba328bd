"""The step that distils the teacher into the default model's supertagger, and what every round of that shares."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, cycle, islice, pairwise
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch

from ccgpipe.result import Parse
from ccgpipe.storage.manifest import Stage
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.kinds import JOINT
from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.training.data import examples_of
from ccgpipe.training.joint.students import Student, new_student
from ccgpipe.training.joint.training import train_student
from ccgpipe.training.neural.settings import StudentTraining
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.neural_recipes import JOINT_SEARCH
from tools.build import tuning
from tools.build.base import TREEBANKS
from tools.build.reshaping import averaged, grown, shallower
from tools.build.run import Run, Step
from tools.build.sizes import Round, Sizes
from tools.data.construction_bank import building as bank
from tools.data.raw_text import RawText
from tools.data.shards import RAW, UD, conventional, gold_shards, shards_in

Shards = Mapping[str, Sequence[Path]]  # by kind
Mixture = Mapping[str, int]  # how many shards of each kind a window has
EARLIER_SHARE = 1 / 3  # of the last round but one, in the final weights
CATEGORIES = 576
VECTOR_WIDTH = 384
MIXTURE = {RAW: 14, UD: 2, "masc": 3, "craft": 2, bank.NAME: 2}
FINISHING_MIXTURE = {RAW: 9, UD: 3, "masc": 6, "craft": 3, bank.NAME: 2}


def word_vectors(source: str, words: Sequence[str]) -> np.ndarray:
    """The main components of the encoder's embeddings of each word: of its pieces, its last one, and in title case."""
    encoder = load_encoder(source, layers=1)
    table = cast(Any, encoder.module).get_input_embeddings().weight.detach()
    lower, title = ([encoder.pieces.of([case(word)])[0] for word in words] for case in (str.lower, str.capitalize))

    def means(bags: Sequence[Sequence[int]]) -> torch.Tensor:
        starts = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        return torch.nn.functional.embedding_bag(torch.tensor(list(chain.from_iterable(bags))), table, starts)

    vectors = (means(lower) + means([bag[-1:] for bag in lower])) / 2
    vectors = torch.cat([vectors, means(title) / 2], 1)
    vectors -= vectors.mean(0)
    variances, directions = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    vectors = vectors @ (directions[:, -VECTOR_WIDTH:] / variances[-VECTOR_WIDTH:].clamp_min(1e-12) ** 0.25)
    return (vectors / vectors.std() / VECTOR_WIDTH**0.25).numpy()


def untrained(run: Run, corpora: Mapping[str, Sequence[Parse]], counts: Counter[str]) -> Student:
    gold = examples_of(list(chain.from_iterable(corpora.values())), "super")
    counts = counts + Counter(word for example in gold for word in example.words)
    commonest = [tag for tag, _ in Counter(tag for example in gold for tag in example.tags).most_common(CATEGORIES)]
    return new_student(counts, gold, commonest, run.sizes.rounds[0].shape, partial(word_vectors, run.encoder))


def training_shards(run: Run, corpora: Mapping[str, Sequence[Parse]], labels: Mapping[str, str]) -> Shards:
    """The shards of treebanks, of UD, and of the `labels`, which names an input for each kind."""
    shards = {name: gold_shards(name, gold, run.scratch / "gold") for name, gold in corpora.items()}
    shards |= {kind: shards_in(run.path(name)) for kind, name in labels.items()}
    ud = run.path("ud-labels")
    return {kind: conventional(paths, ud, run.scratch / kind) for kind, paths in shards.items()} | {UD: shards_in(ud)}


def windows_of(shards: Shards, count: int, sizes: Sizes, mixture: Mixture, finish: Mixture) -> list[list[Path]]:
    """A round's windows, in which each kind of shard comes round in turn. The last few have the mixture `finish`."""
    streams = {kind: cycle(random.Random(0).sample(paths, len(paths))) for kind, paths in shards.items()}
    return [
        [
            path
            for kind, share in mix.items()
            for path in islice(streams[kind], max(round(share * sizes.window_share), 1))
        ]
        for mix in [mixture] * count + [finish] * sizes.finishing_windows
    ]


def stored(run: Run, joint: JointTagger, settings: StudentTraining, labelled: Sequence[Path]) -> Stage:
    """Store a student, with the credits of its teacher and its text."""
    credits = [*run.model("teacher").stages["super"].credits, *RawText(run.path("text")).credits()]
    words = sum(len(Targets.load(path).heads) for path in labelled)
    stage = run.trainer([*TREEBANKS, UD, RAW], credits).store("super", joint, settings, model_labelled_words=words)
    layers, outputs, width = joint.network.layers.merges.shape
    shape = {"width": width, "memory": outputs // 2, "layers": layers}
    return replace(stage, settings={"model": JOINT, **shape, **stage.settings})


def build_student(run: Run) -> None:
    """Train the networks from nothing, put them in the base model, and tune its parser to them."""
    corpora, rounds, settings = run.gold(TREEBANKS), run.sizes.rounds, StudentTraining()
    shards = training_shards(run, corpora, {RAW: "labels"})

    def windows(part: Round) -> list[list[Path]]:
        is_short = len(shards[RAW]) < run.sizes.raw_shards
        raw = shards[RAW] if is_short else shards[RAW][part.raw_shards]
        return windows_of({**shards, RAW: raw}, part.windows, run.sizes, MIXTURE, FINISHING_MIXTURE)

    student = untrained(run, corpora, RawText(run.path("text")).word_counts())
    first = joint = train_student(student, windows(rounds[0]), settings, run.scratch / "round-1.pt")
    for number, (before, part) in enumerate(pairwise(rounds), 2):
        start = student._replace(joint=joint if part.shape == before.shape else grown(joint, part.shape))
        joint = train_student(start, windows(part), settings, run.scratch / f"round-{number}.pt")
    joint, part = averaged(start.joint, joint, EARLIER_SHARE), run.sizes.small_student
    student = Student(shallower(first, part.shape[-1], joint), student.sightings)
    small = train_student(student, windows(part), replace(settings, embedding_rate=0.0), run.scratch / "small.pt")
    stages, read = run.model("base").stages, shards[RAW][: run.sizes.raw_shards]
    stages["super"] = stored(run, joint._replace(small=small), settings, [*shards[UD], *read])
    stages["parser"] = replace(stages["parser"], settings=stages["parser"].settings | {"search": JOINT_SEARCH})
    run.write(tuning.tuned(run, stages, TREEBANKS, fits_joint_weights=True))


STUDENT = Step("student", build_student, ("treebank", "base", "teacher", "text", "ud-labels", "labels"))
