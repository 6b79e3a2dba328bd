"""Say whether premises entail a hypothesis, contradict it, or are neutral. Needs the extra [prove].

A line is a problem: its premises, then its hypothesis, with tabs between. Labels and ids beside them are passed over.
A table whose header names the columns is read too, and so is JSON Lines, as SNLI, MNLI, SICK, MED and FOLIO come.
Each problem gets a line of output. One that runs out of time is neutral, and the summary counts it.

examples:
  printf 'Every dog barks.\\tRex is a dog.\\tRex barks.\\n' | ccgpipe entails
  ccgpipe entails problems.tsv --wordnet --output answers.txt
"""

import argparse
from collections import Counter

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
from ccgpipe.semantics.inference.entailment import LABELS, OBSTACLES, SECONDS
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
    parser.add_argument("--strict", action="store_true", help='let "a dog" be another dog in the hypothesis')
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
    judge = make_judge(wordnet, arguments.seconds, arguments.strict, arguments.templates)
    pipeline, counts = load_reader(arguments.model, arguments.encoder, arguments.words), Counter[str]()
    fields = ProblemFields(tuple(arguments.premise_field), arguments.hypothesis_field)
    problems = (
        (path, problem) for path in arguments.files for problem in read_problems(path, arguments.encoding, fields)
    )
    inputs = [*arguments.files, arguments.templates, arguments.words, *model_files(arguments.model, arguments.encoder)]
    with output_file(arguments.output, inputs) as stream:
        for path, problem in progress_bar(problems, label="proving", unit=" problems", beside=stream):
            if problem is None:
                print(file=stream, flush=True)
                continue
            try:
                verdict = decide(judge, pipeline, problem.premises, problem.hypothesis)
            except InputError as error:
                raise error.at(path, problem.line) from None
            counts.update(verdict)
            print(verdict[0], file=stream, flush=True)
    total = sum(counts[label] for label in LABELS)
    labels = ", ".join(f"{counts[label]:,} {label}" for label in LABELS)
    obstacles = ", ".join(f"{counts[kind]:,} {kind}" for kind in OBSTACLES if counts[kind] or kind == OBSTACLES[0])
    if total:
        log.info("%s: %s (%s)", f"{total:,} problem{'s' * (total != 1)}", labels, obstacles)
    else:
        log.warning("the input has no problems")
