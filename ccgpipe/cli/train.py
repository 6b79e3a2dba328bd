"""Train a whole model from AUTO derivations, or one stage beside the other stages of a model.

A run that is stopped resumes from OUTPUT.work when it is given the same command again.

examples:
  ccgpipe train treebank.auto --output my-model --jobs 2
  ccgpipe train --ccgbank CCGbank --sections 02-21 --output wsj
  ccgpipe train treebank.auto --tagger transformer --output my-accurate-model
  ccgpipe train pos tagged.conllu --tagger crf --output my-model
  ccgpipe train super clinical.stagged --adapt --output clinical
  mpiexec -n 4 ccgpipe train parser treebank.auto --parser-model hybrid --output my-model
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ccgpipe.cli.options import add_credit, add_estimator_options, add_jobs, positive_integer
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser, TRAINING_SECTIONS)
    parser.add_argument("--output", "-o", required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument(
        "--model",
        metavar="MODEL",
        help="whose other stages to keep (default: OUTPUT's, or for one stage the embedded model's)",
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
    group.add_argument("--tagger", choices=("maxent", "crf", "recurrent", "transformer"), help="the kind of model")
    group.add_argument(
        "--encoder", metavar="NAME", help=f"a transformer's: on the hub, or a folder ({DEFAULT_ENCODER})"
    )
    group.add_argument("--history", action=_SWITCH, help="use the two previous tags")
    group.add_argument("--epochs", type=positive_integer, metavar="N", help="of a recurrent tagger or a transformer")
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
    from ccgpipe.training.data import read_derivations, read_examples
    from ccgpipe.training.grammar import chosen_grammar

    stage, paths = chosen_data(arguments)
    if arguments.adapt and stage not in TASKS:
        raise InputError("--adapt needs a tagger's stage, as in `ccgpipe train super FILE --adapt`")
    if arguments.grammar and stage not in (None, "parser"):
        raise InputError("--grammar is for training a whole model or its parser")
    base = _base_model(arguments, stage)
    is_transformer = bool(base and base.is_transformer) and stage in ("pos", "super", "parser")
    if arguments.tagger == KIND or is_transformer:
        _run_transformer(arguments, stage, paths, base)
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


def _base_model(arguments: argparse.Namespace, stage: str | None) -> "Model | None":
    """The model whose other stages are kept. One stage always has one."""
    from ccgpipe.pipeline.model import Model
    from ccgpipe.storage.manifest import MANIFEST

    output = Path(arguments.output)
    source = arguments.model or (output if stage and (output / MANIFEST).exists() else None)
    return Model(source, arguments.encoder) if source or stage else None


@contextmanager
def _training(
    arguments: argparse.Namespace, paths: list[Any], base: "Model | None"
) -> "Iterator[tuple[StageTrainer, dict[str, Stage]]]":
    """The output's own stages are read once the run has it to itself, so that none that another wrote is lost."""
    from ccgpipe.training.api import training_run

    kept = base.stages if base and arguments.model else None
    with training_run(arguments.output, arguments.jobs, paths, arguments.credit, kept) as (trainer, stages):
        if base and not stages:
            stages.update(base.stages)
        yield trainer, stages


def _run_transformer(arguments: argparse.Namespace, stage: str | None, paths: list[Any], base: "Model | None") -> None:
    from ccgpipe.cli import train_transformer
    from ccgpipe.parsing.settings import TRANSFORMER_TRAINING
    from ccgpipe.training.data import read_derivations
    from ccgpipe.training.grammar import chosen_grammar

    train_transformer.check(arguments, stage, base)
    parser, grammar = _parser_settings(arguments, TRANSFORMER_TRAINING), chosen_grammar(arguments.grammar)
    with _training(arguments, paths, base) as (trainer, stages):
        gold = read_derivations(paths, arguments.encoding, grammar)
        stages.update(train_transformer.trained_stages(arguments, stage, trainer, gold, parser, base))
        stages.pop("pos", None)  # the transformer has taken its place
        if stage is None:
            stages["splitter"] = trainer.splitter(parse.text for parse in gold)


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
