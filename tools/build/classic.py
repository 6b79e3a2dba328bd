"""The step that builds the classic model, from the treebank and the teacher's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ccgpipe.kernels.ragged import starts_of
from ccgpipe.storage.manifest import Stage
from ccgpipe.tagging.sentences import Example, with_pos
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import POS, SUPERTAGS
from ccgpipe.training.data import examples_of
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.recipes import Recipe, whole_model
from ccgpipe.training.stages import TaggerJob
from tools.build import tuning
from tools.build.base import treebank_trainer
from tools.build.run import Run, Step
from tools.data.raw_text import RawText
from tools.data.shards import RAW, shards_in

OPTIONS = replace(SUPERTAGS.options, model="maxent")


def taught_supertagger(run: Run, gold: Sequence[Example], stages: Mapping[str, Stage]) -> Stage:
    """A supertagger from the treebank and the teacher's parses, both with the POS tags that it will meet."""
    examples = list(gold)
    for shard in map(Targets.load, shards_in(run.path("labels"))[: run.sizes.classic_shards]):
        tags = np.array(shard.tagset, object)[shard.categories[:, 0]].tolist()
        spans = zip(shard.words, pairwise(starts_of(shard.words)), strict=True)
        is_parsed = shard.head_probabilities[:, 0]
        examples += [Example(words, tags[first:end]) for words, (first, end) in spans if is_parsed[first]]
    pos_tagger, before = Tagger.load(stages["pos"].folder, POS), stages["super"]
    examples = with_pos(examples, pos_tagger.tag([example.words for example in examples]))
    trainer = run.trainer([*before.data, RAW], [*before.credits, *RawText(run.path("text")).credits()])
    return trainer.tagger(TaggerJob(SUPERTAGS, examples, replace(OPTIONS, feature_cutoff=2)))[0]


def build_classic(run: Run) -> None:
    """Train the parser beside a maximum-entropy supertagger, and then that supertagger on more text."""
    trainer, gold = treebank_trainer(run)
    stages = whole_model(trainer, gold, Recipe(supertagger=OPTIONS))
    taught = taught_supertagger(run, examples_of(gold, "super"), stages)
    run.write(tuning.tuned(run, {"pos": stages["pos"], "super": taught, "parser": stages["parser"]}))


CLASSIC = Step("classic", build_classic, ("treebank", "text", "labels"))
