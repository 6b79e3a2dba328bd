"""Distil the accurate model into the default one's supertagger, and tune its parser. A stopped run resumes.

It needs the treebank that tools.build.model leaves in WORK, and changes two stages of the model that that built.
"""

import argparse
import logging
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ccgpipe.pipeline.model import EMBEDDED
from ccgpipe.result import Parse
from ccgpipe.storage.manifest import read_manifest, write_model
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.kinds import JOINT
from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER
from ccgpipe.training.data import examples_of, read_derivations
from ccgpipe.training.joint.students import Student, new_student
from ccgpipe.training.joint.training import train_student
from ccgpipe.training.neural.settings import StudentTraining
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.neural_recipes import JOINT_SEARCH
from ccgpipe.training.stages import StageTrainer
from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA
from tools.build import tuning
from tools.build.accurate import ENCODER_CREDIT
from tools.build.reshaping import averaged, grown, shallower
from tools.data import open_data, raw_text
from tools.data.construction_bank import building as bank
from tools.data.shards import RAW, UD, all_shards


class Round(NamedTuple):
    """One run of training, from a warm-up to a rate of 0."""

    sizes: tuple[int, int, int]  # width, memory and layers
    raw_shards: slice
    windows: int


# A small network learns the words sooner.
ROUNDS = (
    Round((128, 64, 3), slice(0, 137), 50),
    Round((128, 96, 3), slice(137, 237), 50),
    Round((128, 96, 3), slice(137, 300), 66),
)
# The network for `--preset fast`: the first round's first layers, taught to read the final word vectors.
SMALL = Round((128, 64, 2), slice(137, 300), 14)
EARLIER_SHARE = 1 / 3  # of the last round but one, in the final weights
CATEGORIES = 576
VECTOR_WIDTH = 384
FINISHING_WINDOWS = 4
# How many shards of each kind a window has, and one of the last few windows.
MIXTURE = {RAW: 14, UD: 2, "masc": 3, "craft": 2, bank.NAME: 2}
FINISHING_MIXTURE = {RAW: 9, UD: 3, "masc": 6, "craft": 3, bank.NAME: 2}
_TREEBANKS = (*TREE_CORPORA, bank.NAME)


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """The main components of the encoder's embeddings of each word: of its pieces, its last one, and in title case."""
    encoder = load_encoder(DEFAULT_ENCODER, layers=1)
    table = encoder.module.get_parameter("embeddings.word_embeddings.weight").detach()
    lower, title = ([encoder.pieces.of([case(word)])[0] for word in words] for case in (str.lower, str.capitalize))

    def means(bags: Sequence[Sequence[int]]) -> torch.Tensor:
        starts = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        return torch.nn.functional.embedding_bag(torch.tensor(list(chain.from_iterable(bags))), table, starts)

    vectors = (means(lower) + means([bag[-1:] for bag in lower])) / 2
    vectors = torch.cat([vectors, means(title) / 2], 1)
    vectors -= vectors.mean(0)
    variances, directions = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    vectors = vectors @ (directions / variances**0.25)[:, -VECTOR_WIDTH:]
    return (vectors / vectors.std() / VECTOR_WIDTH**0.25).numpy()


def untrained(corpora: Mapping[str, Sequence[Parse]], counts: Counter[str]) -> Student:
    gold = examples_of(list(chain.from_iterable(corpora.values())), "super")
    counts = counts + Counter(word for example in gold for word in example.words)
    commonest = Counter(tag for example in gold for tag in example.tags).most_common(CATEGORIES)
    return new_student(counts, gold, [tag for tag, _ in commonest], ROUNDS[0].sizes, word_vectors)


def windows_of(shards: Mapping[str, Sequence[Path]], run: Round) -> list[list[Path]]:
    """A round's windows, in which each kind of shard comes round in turn. The last have more of the gold data."""
    shards = {**shards, RAW: shards[RAW][run.raw_shards]}
    streams = {kind: cycle(random.Random(0).sample(paths, len(paths))) for kind, paths in shards.items()}
    mixtures = [MIXTURE] * run.windows + [FINISHING_MIXTURE] * FINISHING_WINDOWS
    return [[path for kind, share in mix.items() for path in islice(streams[kind], share)] for mix in mixtures]


def install(joint: JointTagger, labelled_words: int, work: Path, output: Path) -> None:
    """Make the student the model's supertagger, and tune the parser to it."""
    credits = [*open_data.credits([*TREE_CORPORA, UD]), bank.CREDIT, *raw_text.credits(), ENCODER_CREDIT]
    trainer, stages = StageTrainer(work, 1, [*_TREEBANKS, UD, RAW], credits), read_manifest(output)
    stage = trainer.store("super", joint, StudentTraining(), model_labelled_words=labelled_words)
    sizes = dict(zip(("width", "memory", "layers"), ROUNDS[-1].sizes, strict=True))
    stages["super"] = replace(stage, settings={"model": JOINT, **sizes, **stage.settings})
    stages["parser"] = replace(stages["parser"], settings=stages["parser"].settings | {"search": JOINT_SEARCH})
    write_model(output, stages)
    tuning.tune(output, work, _TREEBANKS, fits_joint_weights=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=EMBEDDED)
    parser.add_argument("--leave-out", type=Path, nargs="+", default=[], help="files of sentences never to learn from")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    work = arguments.work
    corpora = {name: read_derivations([work / "treebank" / f"{name}.train.auto"]) for name in _TREEBANKS}
    shards = all_shards(work, corpora, ROUNDS[-1].raw_shards.stop, arguments.leave_out)
    student = untrained(corpora, raw_text.word_counts())
    first = joint = train_student(student, windows_of(shards, ROUNDS[0]), StudentTraining(), work / "student.pt")
    for number, (before, run) in enumerate(pairwise(ROUNDS), 2):
        start = student._replace(joint=joint if run.sizes == before.sizes else grown(joint, run.sizes))
        joint = train_student(start, windows_of(shards, run), StudentTraining(), work / f"student-{number}.pt")
    joint = averaged(start.joint, joint, EARLIER_SHARE)
    student = Student(shallower(first, SMALL.sizes[-1], joint), student.sightings)
    settings = StudentTraining(embedding_rate=0.0)  # the vectors stay
    small = train_student(student, windows_of(shards, SMALL), settings, work / "student-small.pt")
    words = sum(len(Targets.load(path).heads) for path in shards[UD] + shards[RAW])
    install(joint._replace(small=small), words, work, arguments.output)


if __name__ == "__main__":
    main()
