"""Train a whole model from AUTO derivations, or one stage beside the other stages of a model.

A run that is stopped resumes from OUTPUT.work when it is given the same command again.

examples:
  ccgpipe train treebank.auto --output my-model --jobs 2
  ccgpipe train --ccgbank CCGbank --sections 02-21 --output wsj
  ccgpipe train treebank.auto --tagger joint --output my-fast-model
  ccgpipe train treebank.auto --tagger transformer --output my-accurate-model
  ccgpipe train pos tagged.conllu --tagger crf --output my-model
  ccgpipe train super clinical.stagged --adapt --output clinical
  mpiexec -n 4 ccgpipe train parser treebank.auto --parser-model hybrid --output my-model
"""

import argparse
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ccgpipe.cli.options import add_credit, add_device, add_estimator_options, add_jobs, positive_integer
from ccgpipe.cli.search_options import numbers
from ccgpipe.cli.stages import add_data_options, chosen_columns, chosen_data
from ccgpipe.errors import InputError
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER, KIND
from ccgpipe.treebank.corpora.ccgbank import TRAINING_SECTIONS

if TYPE_CHECKING:
    from ccgpipe.parsing.settings import ParserTraining
    from ccgpipe.pipeline.model import Model
    from ccgpipe.storage.manifest import Stage
    from ccgpipe.tagging.task import Options
    from ccgpipe.training.recipes import Recipe
    from ccgpipe.training.stages import StageTrainer

_SWITCH = argparse.BooleanOptionalAction
_NEURAL = ("joint", KIND)
_NOT_NEURAL = ("history", "pos_distribution", "conjunctions", "raw_text", "gazetteer")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser, TRAINING_SECTIONS)
    parser.add_argument("--output", "-o", required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument(
        "--model",
        metavar="MODEL",
        help="whose other stages to keep (default: OUTPUT's, or for one stage the default model's)",
    )
    add_credit(parser)
    parser.add_argument("--folds", type=int, default=2, metavar="N", help="for jack-knifing; 0 for none (default: 2)")
    add_jobs(parser)

    group = parser.add_argument_group("estimation")
    group.add_argument(
        "--method", metavar="NAME", help="lbfgs (default), gis, gis-correction, steepest, cg-fr or cg-prp"
    )
    add_estimator_options(group)
    group.add_argument("--feature-cutoff", type=positive_integer, metavar="N", help="drop rarer features")

    group = parser.add_argument_group("taggers", "In a whole model, --tagger and --history are the supertagger's.")
    group.add_argument("--tagger", choices=("maxent", "crf", "recurrent", *_NEURAL), help="the kind of model")
    group.add_argument(
        "--encoder", metavar="NAME", help=f"a transformer's: on the hub, or a folder ({DEFAULT_ENCODER})"
    )
    add_device(group)
    group.add_argument("--history", action=_SWITCH, help="use the two previous tags")
    group.add_argument("--epochs", type=positive_integer, metavar="N", help="of a recurrent, joint or transformer one")
    group.add_argument("--tag-cutoff", type=positive_integer, metavar="N", help="never assign rarer tags")
    group.add_argument("--pos-distribution", action=_SWITCH, help="give the supertagger the POS tags' probabilities")
    group.add_argument("--conjunctions", type=positive_integer, metavar="N", help="discover this many, and add them")
    group.add_argument("--raw-text", nargs="+", default=[], metavar="FILE", help="learn about words from untagged text")
    group.add_argument("--gazetteer", metavar="FILE", help="for ner: a class and a name on each line")
    group.add_argument("--adapt", action="store_true", help="carry on from the model's tagger, and not from nothing")

    group = parser.add_argument_group("parser")
    group.add_argument("--grammar", metavar="DIR", help="your own rule files, in place of those of the same name")
    group.add_argument("--parser-model", choices=("normal-form", "dependency", "hybrid"))
    group.add_argument("--betas", type=numbers, metavar="B,B,…", help="a chart uses the smallest with which it fits")
    group.add_argument("--max-edges", type=positive_integer, metavar="N", help="the limit on a training chart")
    group.add_argument("--normal-form", action=_SWITCH, help="Eisner's constraints")
    group.add_argument("--seen-rules", action=_SWITCH, help="combine categories only as the data does")
    group.add_argument("--supertag-feature", action=_SWITCH, help="use the supertagger's probabilities")


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.tagging.tasks import TASKS
    from ccgpipe.training import recipes
    from ccgpipe.training.api import base_model
    from ccgpipe.training.data import read_derivations, read_examples
    from ccgpipe.training.grammar import chosen_grammar

    stage, paths = chosen_data(arguments)
    if arguments.adapt and stage not in TASKS and (stage or arguments.tagger not in _NEURAL):
        raise InputError("--adapt needs a tagger's stage, as in `ccgpipe train super FILE --adapt`")
    if arguments.grammar and stage not in (None, "parser"):
        raise InputError("--grammar is for training a whole model or its parser")
    base = base_model(
        arguments.model, arguments.output, bool(stage or arguments.adapt), arguments.encoder, arguments.device
    )
    is_transformer = bool(base and base.is_transformer) and stage in ("pos", "super", "parser")
    if arguments.tagger in _NEURAL or is_transformer:
        _run_neural(arguments, stage, paths, base)
        return
    if arguments.encoder and not (base and base.is_transformer):
        raise InputError("--encoder goes with --tagger transformer")
    recipe, grammar = _recipe(arguments), chosen_grammar(arguments.grammar)
    with _training(arguments, paths, base) as (trainer, stages):
        if stage is None or base is None:
            stages.update(recipes.whole_model(trainer, read_derivations(paths, arguments.encoding, grammar), recipe))
        elif stage == "parser":
            gold = read_derivations(paths, arguments.encoding, grammar)
            stages[stage] = recipes.parser_alone(trainer, gold, recipe, base)
        elif stage == "questions":
            stages[stage] = recipes.question_classifier(
                trainer, paths, arguments.encoding, base, _estimation(arguments)
            )
        else:
            examples = read_examples(paths, stage, arguments.encoding, **chosen_columns(arguments))
            options = _tagger_options(arguments, TASKS[stage].options, True)
            stages[stage] = recipes.tagger_alone(trainer, stage, examples, options, recipe, base, arguments.adapt)
            if stage == "pos" and "super" in stages:
                stages["super"] = recipes.following_pos(stages["super"])


def _run_neural(arguments: argparse.Namespace, stage: str | None, paths: list[Any], base: "Model | None") -> None:
    from ccgpipe.parsing.settings import TRANSFORMER_TRAINING
    from ccgpipe.training.data import read_derivations
    from ccgpipe.training.grammar import chosen_grammar
    from ccgpipe.training.neural_recipes import NeuralRecipe, parser_stage, train_neural

    tagger = arguments.tagger or KIND
    if tagger not in _NEURAL:
        raise InputError("this model's parser is fitted to its transformer; for another tagger, train a whole model")
    if stage not in (None, "super", "parser"):
        raise InputError(f"a {tagger} network is supertagger and POS tagger at once: train `super`, or a whole model")
    if stage == "parser" and not (base and base.is_transformer and tagger == KIND):
        raise InputError("a parser alone is fitted to the supertagger of --model; leave out --tagger")
    for name in _NOT_NEURAL:
        if getattr(arguments, name) not in (None, []):
            raise InputError(f"--{name.replace('_', '-')} is not for a {tagger} network")
    if arguments.adapt and (arguments.grammar or arguments.parser_model):
        raise InputError("--adapt keeps the model's parser and grammar; train `parser` afterwards")
    parser, grammar = _parser_settings(arguments, TRANSFORMER_TRAINING), chosen_grammar(arguments.grammar)
    choices = _given(arguments, "epochs", "tag_cutoff", "encoder", "device", adapts="adapt")
    recipe = NeuralRecipe(tagger, holds_out=arguments.folds > 0, parser=parser, **choices)
    recipe.check(base)
    with _training(arguments, paths, base) as (trainer, stages):
        gold = read_derivations(paths, arguments.encoding, grammar)
        if base and stage == "parser":
            stages[stage] = parser_stage(trainer, base.supertagger, gold, gold, parser)
        else:
            train_neural(trainer, stages, gold, recipe, base, is_whole=stage is None)


def _training(
    arguments: argparse.Namespace, paths: list[Any], base: "Model | None"
) -> "AbstractContextManager[tuple[StageTrainer, dict[str, Stage]]]":
    from ccgpipe.training.api import training_run

    return training_run(arguments.output, arguments.jobs, paths, arguments.credit, base, bool(arguments.model))


def _given(arguments: argparse.Namespace, *names: str, **renamed: str) -> dict[str, Any]:
    values = {field: getattr(arguments, name) for field, name in ({name: name for name in names} | renamed).items()}
    return {field: value for field, value in values.items() if value is not None}


def _estimation(arguments: argparse.Namespace) -> dict[str, Any]:
    return _given(arguments, "method", "sigma", "l1", "max_iterations", "tolerance")


def _tagger_options(arguments: argparse.Namespace, options: "Options", is_main: bool) -> "Options":
    changes = _given(arguments, "feature_cutoff", "conjunctions")
    if is_main:
        changes |= _given(arguments, "history", "tag_cutoff", "pos_distribution", model="tagger")
    network = replace(options.network, **_given(arguments, "epochs"))
    return replace(
        options, estimation=replace(options.estimation, **_estimation(arguments)), network=network, **changes
    )


def _parser_settings(arguments: argparse.Namespace, default: "ParserTraining") -> "ParserTraining":
    names = ("betas", "max_edges", "normal_form", "seen_rules", "feature_cutoff", "supertag_feature")
    estimation = replace(default.estimation, **_estimation(arguments))
    return replace(default, estimation=estimation, **_given(arguments, *names, model="parser_model"))


def _recipe(arguments: argparse.Namespace) -> "Recipe":
    from ccgpipe.pipeline.model import Model
    from ccgpipe.tagging.features.raw_text import word_clusters, word_evidence
    from ccgpipe.text.reading import read_sentences
    from ccgpipe.training.data import read_gazetteer
    from ccgpipe.training.recipes import Recipe

    lists: dict[str, Any] = {}
    if arguments.gazetteer:
        lists["gazetteer"] = read_gazetteer(arguments.gazetteer, arguments.encoding)
    texts = (
        read_sentences(path, encoding=arguments.encoding, splitter=Model().splitter) for path in arguments.raw_text
    )
    if raw := [sentence.forms for text in texts for sentence in text]:
        lists |= {"evidence": word_evidence(raw), "clusters": word_clusters(raw)}
    default = Recipe()
    parser = _parser_settings(arguments, default.parser)
    pos, supertagger = (
        _tagger_options(arguments, default.pos, False),
        _tagger_options(arguments, default.supertagger, True),
    )
    return Recipe(pos, supertagger, parser, arguments.folds, lists, arguments.tag_cutoff is None)
