"""The steps that build the accurate model, which is the teacher of the others."""

import random
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from pathlib import Path

from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.settings import TRANSFORMER_TRAINING
from ccgpipe.result import Parse
from ccgpipe.storage.manifest import Stage
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER
from ccgpipe.tagging.transformer.tagger import TransformerSupertagger
from ccgpipe.tagging.transformer.weights import TransformerWeights
from ccgpipe.training.distillation.labelling import identity
from ccgpipe.training.neural.settings import TransformerTraining
from ccgpipe.training.neural_recipes import parser_stage, stored_transformer
from ccgpipe.training.recipes import mixed
from ccgpipe.training.rewriting import rewritten
from ccgpipe.training.stages import StageTrainer
from ccgpipe.training.transformer.second_task import DependencyExample
from ccgpipe.training.transformer.training import train_transformer
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA
from tools.build import tuning
from tools.build.run import Run, Step
from tools.data import open_data
from tools.data.construction_bank import building as bank
from tools.data.dependency_data import read_dependencies
from tools.data.left_out import known_sentences
from tools.data.shards import UD

HELD_OUT = {"masc": 1500, "constructions": 200, "craft": 0}  # sentences that only the parser learns from
# Sentences in each epoch: all of MASC, and samples of CRAFT, which is large and narrow, and of the bank.
SAMPLED = {"constructions": 2400, "craft": 900}
REWRITTEN = 600  # and so many orders, headlines and lists, made of MASC's
UD_EPOCHS = 3  # the large network's second task is read once, during its first passes
# The prior's width, and the share of the base parser's feature weights that is added, were chosen on MASC dev.
PARSER_TRAINING = replace(TRANSFORMER_TRAINING, estimation=replace(TRANSFORMER_TRAINING.estimation, sigma=0.05))
BASE_SHARE = 0.2
ENCODER_CREDIT = "RoBERTa-base, by Liu et al., Facebook AI (MIT)"


def divide(corpora: Mapping[str, Sequence[Parse]], count: int) -> tuple[list[list[Parse]], list[Parse]]:
    """The sentences of each of `count` epochs, and those held out."""
    epochs: list[list[Parse]] = [[] for _ in range(count)]
    held_out: list[Parse] = []

    def deal(parses: Sequence[Parse], each: int) -> None:
        stream = cycle(parses)
        for epoch in epochs:
            epoch += islice(stream, min(each, len(parses)))

    for name, parses in corpora.items():
        # Runs of MASC are like unseen documents; the bank's sentences are independent.
        order = random.Random(0).sample(parses, len(parses)) if name in SAMPLED else mixed(parses)
        aside = min(HELD_OUT[name], len(order) // 2)
        held_out += order[:aside]
        rest = order[aside:]
        deal(rest, SAMPLED.get(name, len(rest)))
        if name == "masc":
            deal(rewritten(rest), REWRITTEN)
    return epochs, held_out


def second_task(known: Container[str]) -> list[list[DependencyExample]]:
    """UD's sentences for each epoch, less those whose identities are `known`."""
    distinct = {identity(example.words): example for path in corpus_files(UD) for example in read_dependencies(path)}
    examples = [example for name, example in distinct.items() if name not in known]
    order = random.Random(0).sample(examples, len(examples))
    return [order[first::UD_EPOCHS] for first in range(UD_EPOCHS)]


def with_base_features(trainer: StageTrainer, stage: Stage, base: ParsingModel) -> Stage:
    """The parser with a share of the base model's weights: the held-out sentences are too few to teach many words."""
    files = trainer.store("parser", tuning.with_features_of(ParsingModel.load(stage.folder), base, BASE_SHARE)).files
    return replace(stage, files=files, settings=stage.settings | {"base_share": BASE_SHARE})


def _settings(run: Run) -> tuple[TransformerTraining, TransformerTraining]:
    """Those of the small network, and of the large one."""
    return replace(run.sizes.small_teacher, encoder=run.encoder), replace(run.sizes.large_teacher, encoder=run.encoder)


def _divided(run: Run, corpora: Mapping[str, Sequence[Parse]]) -> tuple[list[list[Parse]], list[Parse]]:
    """The small network's epochs, then the large one's, and the sentences that are held out from both."""
    return divide(corpora, sum(settings.epochs for settings in _settings(run)))


def build_small_network(run: Run) -> None:
    (small, _), (epochs, _) = _settings(run), _divided(run, run.gold(HELD_OUT))
    weights = train_transformer(epochs[: small.epochs], small, run.scratch / "small.pt")
    with run.writing_files() as folder:
        weights.save(folder)


def build_large_network(run: Run) -> None:
    (small, large), (epochs, _) = _settings(run), _divided(run, run.gold(HELD_OUT))
    second = second_task(known_sentences(run.path("treebank"), run.left_out))
    weights = train_transformer(epochs[small.epochs :], large, run.scratch / "large.pt", second=second)
    with run.writing_files() as folder:
        weights.save(folder)


def build_teacher(run: Run) -> None:
    """Join the two networks, and fit a parser to their mean."""
    corpora, (_, large) = run.gold(HELD_OUT), _settings(run)
    encoder_credit = ENCODER_CREDIT if run.encoder == DEFAULT_ENCODER else f"The encoder {Path(run.encoder).name}"
    trainer = run.trainer([*corpora, UD], [*open_data.credits([*TREE_CORPORA, UD]), bank.CREDIT, encoder_credit])
    epochs, held_out = _divided(run, corpora)
    weights = TransformerWeights.load(run.path("large-network"))
    weights = weights._replace(small=TransformerWeights.load(run.path("small-network")))
    stage = stored_transformer(trainer, weights, list(set(chain.from_iterable(epochs))), large)
    gold = list(chain.from_iterable(corpora.values()))
    fitted = parser_stage(trainer, TransformerSupertagger(weights), held_out, gold, PARSER_TRAINING)
    parser = with_base_features(trainer, fitted, run.model("base").parser.model)
    run.write(tuning.tuned(run, {"super": stage, "parser": parser}))


SMALL_NETWORK = Step("small-network", build_small_network, ("treebank",))
LARGE_NETWORK = Step("large-network", build_large_network, ("treebank",), [UD], ["leave_out"])
TEACHER = Step("teacher", build_teacher, ("treebank", "base", "small-network", "large-network"))
