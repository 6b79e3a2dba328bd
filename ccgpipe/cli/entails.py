"""Say whether premises entail a hypothesis, contradict it, or are neutral. Needs the extra [prove].

A line is a problem: its premises, then its hypothesis, with tabs between. Labels and ids beside them are passed over.
A table whose header names the columns is read too, and so is JSON Lines, as SNLI, MNLI, SICK, MED and FOLIO come.
Each problem gets a line of output: its label, or with --format json its formulas and its proof too.

examples:
  printf 'Every dog barks.\\tRex is a dog.\\tRex barks.\\n' | ccgpipe entails
  ccgpipe entails problems.tsv --wordnet --output answers.txt
  ccgpipe entails problems.tsv --knowledge facts.txt --format proof
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from ccgpipe.cli.options import (
    add_encoder,
    add_encoding,
    add_files,
    add_model,
    add_output,
    add_templates,
    add_words,
    model_files,
)
from ccgpipe.errors import InputError
from ccgpipe.semantics.inference.entailment import SECONDS
from ccgpipe.semantics.inference.verdict import LABELS, OBSTACLES, Verdict
from ccgpipe.support.files import output_file
from ccgpipe.support.progress import log, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument(
        "--premise-field", action="append", default=[], metavar="NAME", help="in a header or JSON; may be repeated"
    )
    parser.add_argument("--hypothesis-field", metavar="NAME", help="likewise (default: the usual names)")
    parser.add_argument("--wordnet", action="store_true", help="use WordNet's synonyms, hypernyms and antonyms")
    parser.add_argument("--wordnet-folder", metavar="DIR", help="the same, from here and not from the usual places")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="for each problem (default: %(default)g)")
    parser.add_argument("--knowledge", type=Path, metavar="FILE", help="English sentences that are always true")
    parser.add_argument(
        "--strict",
        action=argparse.BooleanOptionalAction,
        default=True,
        help='claim only what must hold (the default); with --no-strict, "a dog" is the same dog in every text',
    )
    parser.add_argument(
        "--format", "-f", choices=("label", "json", "proof"), default="label", help="proof is for reading"
    )
    add_templates(parser)
    add_words(parser)
    add_model(parser)
    add_encoder(parser)
    add_output(parser)
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.pipeline.entailment import decide, load_reader, make_judge
    from ccgpipe.text.problems import ProblemFields, read_problems

    wordnet = arguments.wordnet_folder or arguments.wordnet
    reader = load_reader(arguments.model, arguments.encoder, arguments.words, arguments.device)
    options = arguments.seconds, arguments.strict, arguments.templates, arguments.knowledge or (), arguments.encoding
    judge, counts = make_judge(reader, wordnet, *options), Counter[str | None]()
    fields = ProblemFields(tuple(arguments.premise_field), arguments.hypothesis_field)
    problems = (
        (path, problem) for path in arguments.files for problem in read_problems(path, arguments.encoding, fields)
    )
    inputs = [*arguments.files, arguments.templates, arguments.words, arguments.knowledge]
    inputs += model_files(arguments.model, arguments.encoder)
    with output_file(arguments.output, inputs) as stream:
        for path, problem in progress_bar(problems, label="proving", unit=" problems", beside=stream):
            if problem is None:
                print(end="" if arguments.format == "json" else "\n", file=stream, flush=True)
                continue
            try:
                verdict = decide(judge, reader, problem.premises, problem.hypothesis)
            except InputError as error:
                raise error.at(path, problem.line) from None
            counts.update([verdict.label, verdict.reason])
            print(_printed(verdict, problem.id, arguments.format), file=stream, flush=True)
    total = sum(counts[label] for label in LABELS)
    labels = ", ".join(f"{counts[label]:,} {label}" for label in LABELS)
    obstacles = ", ".join(f"{counts[kind]:,} {kind}" for kind in OBSTACLES if counts[kind] or kind == OBSTACLES[0])
    if total:
        log.info("%s: %s (%s)", f"{total:,} problem{'s' * (total != 1)}", labels, obstacles)
    else:
        log.warning("the input has no problems")


def _printed(verdict: Verdict, name: Any, form: str) -> str:
    if form == "json":
        return json.dumps(({} if name is None else {"id": name}) | verdict.to_dict(), ensure_ascii=False)
    return verdict.explain() if form == "proof" else verdict.label
