"""Build the classic model from the treebank, POS tagger and labelled text that the other tools leave in WORK."""

import argparse
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from ccgpipe.kernels.ragged import starts_of
from ccgpipe.pipeline.model import CLASSIC, Model
from ccgpipe.storage.manifest import Stage, write_model
from ccgpipe.tagging.sentences import Example, with_pos
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.training.data import examples_of
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.recipes import Recipe, whole_model
from ccgpipe.training.stages import StageTrainer, TaggerJob
from tools.build import tuning
from tools.build.model import treebank_trainer
from tools.data import raw_text
from tools.data.shards import RAW, all_shards

OPTIONS = replace(SUPERTAGS.options, model="maxent")
RAW_SHARDS = 60


def taught_supertagger(work: Path, gold: Sequence[Example], shards: Iterable[Path], before: Stage) -> Stage:
    """A supertagger from the treebank and the teacher's parses, both with the POS tags that it will meet."""
    examples = list(gold)
    for shard in map(Targets.load, shards):
        tags = np.array(shard.tagset, object)[shard.categories[:, 0]].tolist()
        spans = zip(shard.words, pairwise(starts_of(shard.words)), strict=True)
        is_parsed = shard.head_probabilities[:, 0]
        examples += [Example(words, tags[first:end]) for words, (first, end) in spans if is_parsed[first]]
    examples = with_pos(examples, Model().tagger("pos").tag([example.words for example in examples]))
    trainer = StageTrainer(work, 1, [*before.data, RAW], [*before.credits, *raw_text.credits()])
    return trainer.tagger(TaggerJob(SUPERTAGS, examples, replace(OPTIONS, feature_cutoff=2)))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--leave-out", type=Path, nargs="+", default=[], help="files of sentences never to learn from")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    trainer, gold = treebank_trainer(arguments.work, arguments.jobs)
    stages = whole_model(trainer, gold, Recipe(supertagger=OPTIONS))
    if stages["pos"].files != Model().stages["pos"].files:
        raise SystemExit("the classic model shares the default one's POS tagger, so build that in WORK first")
    shards = all_shards(arguments.work, {}, RAW_SHARDS, arguments.leave_out)[RAW]
    taught = taught_supertagger(arguments.work, examples_of(gold, "super"), shards, stages["super"])
    write_model(CLASSIC, {"super": taught, "parser": stages["parser"]})
    tuning.tune("classic", arguments.work)


if __name__ == "__main__":
    main()
