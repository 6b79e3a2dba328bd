"""Build the accurate model from the treebank that tools.build.model leaves in WORK. A stopped run resumes."""

import argparse
import logging
import random
from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import chain, cycle, islice
from pathlib import Path

import numpy as np

from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.settings import TRANSFORMER_TRAINING
from ccgpipe.pipeline.model import ACCURATE, Model
from ccgpipe.result import Parse
from ccgpipe.storage.manifest import SMALL, Stage, write_model
from ccgpipe.support.progress import log
from ccgpipe.tagging.transformer.settings import Architecture
from ccgpipe.tagging.transformer.tagger import TransformerSupertagger
from ccgpipe.training.data import read_derivations
from ccgpipe.training.distillation.labelling import identity
from ccgpipe.training.neural.settings import TransformerTraining
from ccgpipe.training.neural_recipes import parser_stage, stored_transformer
from ccgpipe.training.recipes import mixed
from ccgpipe.training.stages import StageTrainer
from ccgpipe.training.transformer.second_task import DependencyExample
from ccgpipe.training.transformer.training import train_transformer
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA
from tools.build import tuning
from tools.data import open_data
from tools.data.construction_bank import building as bank
from tools.data.dependency_data import read_dependencies
from tools.data.left_out import known_sentences
from tools.data.shards import UD

HELD_OUT = {"masc": 1500, "constructions": 200, "craft": 0}  # sentences that only the parser learns from
# Sentences in each epoch: all of MASC, and samples of CRAFT, which is large and narrow, and of the bank.
SAMPLED = {"constructions": 2400, "craft": 900}
SMALL_TRAINING = TransformerTraining(epochs=5)
LARGE_TRAINING = TransformerTraining(
    architecture=Architecture(layers=12, frozen_layers=4), epochs=4, snapshot=0.85, encoder_dropout=0.1
)
UD_EPOCHS = 3  # the large network's second task is read once, during its first passes
# The prior's width, and the share of the default parser's feature weights that is added, were chosen on MASC dev.
PARSER_TRAINING = replace(TRANSFORMER_TRAINING, estimation=replace(TRANSFORMER_TRAINING.estimation, sigma=0.05))
DEFAULT_SHARE = 0.2
ENCODER_CREDIT = "RoBERTa-base, by Liu et al., Facebook AI (MIT)"


def divide(corpora: Mapping[str, Sequence[Parse]]) -> tuple[list[list[Parse]], list[Parse]]:
    """The sentences of each epoch, first the small network's and then the large one's, and those held out."""
    epochs: list[list[Parse]] = [[] for _ in range(SMALL_TRAINING.epochs + LARGE_TRAINING.epochs)]
    held_out: list[Parse] = []
    for name, parses in corpora.items():
        # Runs of MASC are like unseen documents; the bank's sentences are independent.
        order = random.Random(0).sample(parses, len(parses)) if name in SAMPLED else mixed(parses)
        held_out += order[: HELD_OUT[name]]
        rest = order[HELD_OUT[name] :]
        stream = cycle(rest)
        for epoch in epochs:
            epoch += islice(stream, SAMPLED.get(name, len(rest)))
    return epochs, held_out


def second_task(known: Container[str]) -> list[list[DependencyExample]]:
    """UD's sentences for each epoch, less those whose identities are `known`."""
    distinct = {identity(example.words): example for path in corpus_files(UD) for example in read_dependencies(path)}
    examples = [example for name, example in distinct.items() if name not in known]
    order = random.Random(0).sample(examples, len(examples))
    return [order[first::UD_EPOCHS] for first in range(UD_EPOCHS)]


def with_default_features(trainer: StageTrainer, stage: Stage) -> Stage:
    """The parser with a share of the default one's weights: the held-out sentences are too few to teach many words."""
    fitted, default = ParsingModel.load(stage.folder), Model().parser.model
    keys, places = np.unique(np.concatenate([fitted.keys, default.keys]), return_inverse=True)
    weights = np.bincount(places, np.concatenate([fitted.weights, DEFAULT_SHARE * default.weights]))
    files = trainer.store("parser", replace(fitted, keys=keys, weights=weights)).files
    return replace(stage, files=files, settings=stage.settings | {"default_share": DEFAULT_SHARE})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=ACCURATE)
    parser.add_argument("--leave-out", type=Path, nargs="+", default=[], help="files of sentences to keep out of UD")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    treebank = arguments.work / "treebank"
    corpora = {name: read_derivations([treebank / f"{name}.train.auto"]) for name in HELD_OUT}
    gold = [parse for parses in corpora.values() for parse in parses]
    credits = [*open_data.credits([*TREE_CORPORA, UD]), bank.CREDIT, ENCODER_CREDIT]
    trainer, (epochs, held_out) = StageTrainer(arguments.work, 1, [*corpora, UD], credits), divide(corpora)
    second = second_task(known_sentences(treebank, arguments.leave_out))
    small = train_transformer(epochs[: SMALL_TRAINING.epochs], SMALL_TRAINING, arguments.work / "small.pt")
    large = train_transformer(
        epochs[SMALL_TRAINING.epochs :], LARGE_TRAINING, arguments.work / "large.pt", second=second
    )
    weights = large._replace(small=small)
    stage = stored_transformer(trainer, weights, list(set(chain.from_iterable(epochs))), LARGE_TRAINING)
    stage.settings[SMALL] = asdict(SMALL_TRAINING)
    stage.training["second_task_words"] = sum(len(example.words) for epoch in second for example in epoch)
    fitted = parser_stage(trainer, TransformerSupertagger(weights), held_out, gold, PARSER_TRAINING)
    write_model(arguments.output, {"super": stage, "parser": with_default_features(trainer, fitted)})
    tuning.tune(arguments.output, arguments.work)


if __name__ == "__main__":
    main()
