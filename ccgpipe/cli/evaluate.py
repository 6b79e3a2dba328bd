"""Score a model, or any parser's output, against gold data. Failed sentences count in every score.

Gold data and output may be AUTO, PARG or C&C dependency files. Two systems get a paired significance test.

examples:
  ccgpipe evaluate gold.auto
  ccgpipe evaluate gold.parg --system output.deps --json
  ccgpipe evaluate gold.auto --model my-model --system other.auto
  ccgpipe evaluate --ccgbank CCGbank --sections 00 --model wsj
  ccgpipe evaluate ner gold.conll --types PER LOC ORG
"""

import argparse
import json
from collections.abc import Iterable
from typing import Any

from ccgpipe.cli.options import add_encoder, add_output, model_files, positive_integer
from ccgpipe.cli.search_options import add_search_options, chosen_pipeline
from ccgpipe.cli.stages import TAGGERS, add_data_options, chosen_columns, chosen_data
from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName, output_file
from ccgpipe.treebank.corpora.ccgbank import DEVELOPMENT_SECTION, ccgbank_files

_EMBEDDED = "embedded"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser, DEVELOPMENT_SECTION)
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="MODEL",
        help=f"a model to run: default (also called {_EMBEDDED}), accurate, classic, or a folder",
    )
    add_encoder(parser)
    parser.add_argument("--system", action="append", default=[], metavar="FILE", help="a parser's output to score")
    parser.add_argument("--words-from", nargs="+", metavar="AUTO", help="the sentences of gold PARG files")
    parser.add_argument(
        "--given",
        choices=("tokens", "pos", "supertags"),
        default="tokens",
        help="what a model is told (default: tokens)",
    )
    parser.add_argument("--types", nargs="+", metavar="TYPE", help="for chunk and ner: score only these")
    parser.add_argument("--rows", type=positive_integer, default=20, metavar="N", help="in the table by category")
    parser.add_argument("--json", action="store_true", help="print JSON, and not tables")
    add_output(parser)
    add_search_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.evaluation.significance import paired_test
    from ccgpipe.evaluation.tables import table

    stage, paths = chosen_data(arguments)
    names = arguments.model or [_EMBEDDED] * (not arguments.system)
    if len(names) + len(arguments.system) > 2 or (arguments.system and stage not in (None, "parser")):
        raise InputError("give at most two systems; --system is for a parser's output")
    models = [None if name == _EMBEDDED else name for name in names]
    score = _score_taggers if stage in TAGGERS else _score_questions if stage == "questions" else _score_parsers
    results = list(zip([*names, *arguments.system], score(arguments, stage, paths, models), strict=True))
    inputs = [*paths, *arguments.system, *(arguments.words_from or ()), *model_files(*models), arguments.lexicon]
    with output_file(arguments.output, inputs) as stream:
        if len(results) == 1:
            scores = results[0][1]
            stream.write(json.dumps(scores.as_dict()) + "\n" if arguments.json else scores.table(arguments.rows))
            return
        test = paired_test(*(scores.matches for _, scores in results))
        if arguments.json:
            systems = [{"name": name, **scores.as_dict()} for name, scores in results]
            stream.write(json.dumps({"systems": systems, "significance": test._asdict()}) + "\n")
            return
        stream.write(table({f"{at}: {name}": s.columns()["all sentences"] for at, (name, s) in enumerate(results, 1)}))
        stream.write(f"\ndifference {test.difference:+.2f}, p = {test.p_value:.4f} ({test.trials:,} random swaps)\n")


def _score_parsers(arguments: argparse.Namespace, _: Any, paths: list[PathName], models: list[str | None]) -> list[Any]:
    from ccgpipe.evaluation.systems import read_all, score_system, with_words

    in_ccgbank = ccgbank_files(arguments.ccgbank, arguments.sections) if arguments.ccgbank else []
    named = paths[: len(paths) - len(in_ccgbank)]
    gold = read_all(named, arguments.encoding)
    if named and arguments.words_from:
        gold = with_words(gold, read_all(arguments.words_from, arguments.encoding))
    if in_ccgbank:
        dependencies = read_all(ccgbank_files(arguments.ccgbank, arguments.sections, "PARG"), arguments.encoding)
        gold += with_words(dependencies, read_all(in_ccgbank, arguments.encoding))
    systems = [*(chosen_pipeline(arguments, model) for model in models), *arguments.system]
    return [score_system(gold, system, arguments.given, arguments.encoding) for system in systems]


def _score_taggers(
    arguments: argparse.Namespace, stage: Any, paths: list[PathName], models: list[str | None]
) -> list[Any]:
    from ccgpipe.evaluation.tags import score_tags
    from ccgpipe.pipeline.model import Model
    from ccgpipe.pipeline.taggers import tag_batch
    from ccgpipe.text.sentence import Sentence
    from ccgpipe.training.data import read_examples

    gold = read_examples(paths, stage, arguments.encoding, **chosen_columns(arguments))
    has_pos = arguments.given != "tokens"
    sentences = [Sentence.from_words(example.words, example.pos if has_pos else None) for example in gold]
    documents, tags = [example.document for example in gold], [example.tags for example in gold]
    loaded = (Model(model, arguments.encoder, device=arguments.device) for model in models)
    outputs = [tag_batch(model, stage, sentences, None, documents)[1].sentences() for model in loaded]
    if stage == "super":
        tags, outputs = _ignoring_nb(tags), list(map(_ignoring_nb, outputs))
    return [score_tags(tags, output, spans=stage in ("chunk", "ner"), types=arguments.types) for output in outputs]


def _ignoring_nb(sentences: Iterable[Iterable[str]]) -> list[Any]:
    return [[tag.replace("[nb]", "") for tag in tags] for tags in sentences]


def _score_questions(
    arguments: argparse.Namespace, _: Any, paths: list[PathName], models: list[str | None]
) -> list[Any]:
    from ccgpipe.evaluation.tags import score_tags
    from ccgpipe.pipeline.model import Model
    from ccgpipe.questions import read_questions

    questions = [question for path in paths for question in read_questions(path, arguments.encoding)]
    scores = []
    for model in models:
        classifier = Model(model).questions
        parses = chosen_pipeline(arguments, model).pipe(question.sentence for question in questions)
        scores.append(score_tags([[q.label] for q in questions], [[classifier.classify(parse)] for parse in parses]))
    return scores
