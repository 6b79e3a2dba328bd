"""Say whether premises entail a hypothesis, contradict it, or are neutral. Needs the extra [prove].

A line is a problem: its premises, then its hypothesis, with tabs between. Each gets a line of output, and a blank
line stays blank. A problem that runs out of time is neutral, and the summary counts it.

examples:
  printf 'Every dog barks.\\tRex is a dog.\\tRex barks.\\n' | ccgpipe entails
  ccgpipe entails problems.tsv --wordnet --output answers.txt
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator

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
from ccgpipe.semantics.entailment import LABELS, OBSTACLES, SECONDS
from ccgpipe.support.files import output_file, read_lines
from ccgpipe.support.progress import log, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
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

    wordnet = arguments.wordnet_folder or arguments.wordnet
    judge = make_judge(wordnet, arguments.seconds, arguments.strict, arguments.templates)
    pipeline, counts = load_reader(arguments.model, arguments.encoder, arguments.words), Counter[str]()
    problems = (problem for path in arguments.files for problem in _problems(path, arguments.encoding))
    inputs = [*arguments.files, arguments.templates, arguments.words, *model_files(arguments.model, arguments.encoder)]
    with output_file(arguments.output, inputs) as stream:
        for path, number, texts in progress_bar(problems, label="proving", unit=" problems", beside=stream):
            try:
                verdict = decide(judge, pipeline, texts[:-1], texts[-1]) if texts else ("", "")
            except InputError as error:
                raise error.at(path, number) from None
            counts.update(verdict)
            print(verdict[0], file=stream, flush=True)
    total = sum(counts[label] for label in LABELS)
    labels = ", ".join(f"{counts[label]:,} {label}" for label in LABELS)
    obstacles = ", ".join(f"{counts[each]:,} {each}" for each in OBSTACLES if counts[each] or each == OBSTACLES[0])
    if total:
        log.info("%s: %s (%s)", f"{total:,} problem{'s' * (total != 1)}", labels, obstacles)
    else:
        log.warning("the input has no problems")


def _problems(path: str, encoding: str) -> Iterator[tuple[str, int, list[str]]]:
    """Empty cells are passed over, since a spreadsheet pads its short rows."""
    for number, line in read_lines(path, encoding):
        texts = [cell.strip() for cell in _cells(line) if cell.strip()]
        if len(texts) == 1:
            raise InputError("expected one or more premises and then a hypothesis, with tabs between", path, number)
        yield path, number, texts


def _cells(line: str) -> list[str]:
    """A spreadsheet quotes a cell and doubles the marks inside. In any other line, the marks are the text's own."""
    try:
        return next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error:
        return line.split("\t")
