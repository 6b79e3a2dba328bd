"""Parse text into CCG derivations and dependencies. Every sentence gets exactly one result.

examples:
  echo "Dogs chase cars." | ccgpipe parse
  ccgpipe parse essay.txt --format json --output essay.jsonl
  ccgpipe parse essay.txt --model accurate
  ccgpipe parse essay.txt --format drs
  ccgpipe parse reviews.csv --input csv --text-field review --format json
  ccgpipe parse corpus.tokens --input tokens --format deps --jobs 2
  ccgpipe parse essay.txt --format html --nbest 3 --distinct --output essay.html
"""

import argparse
import gc
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from ccgpipe.cli.export import add_format_options, chosen_format, warn_of_lost_ids
from ccgpipe.cli.options import add_jobs
from ccgpipe.cli.search_options import add_search_options, chosen_pipeline
from ccgpipe.cli.sentences import add_input_options, input_batches, input_files, input_stream, loading
from ccgpipe.errors import InputError
from ccgpipe.formats import Format
from ccgpipe.support.files import output_file
from ccgpipe.support.progress import log, progress_bar
from ccgpipe.text.kinds import RECORD_KINDS

if TYPE_CHECKING:
    from ccgpipe.cli.document_tasks import DocumentTask, Part
    from ccgpipe.pipeline.pipeline import Pipeline
    from ccgpipe.result import Parse
    from ccgpipe.text.sentence import Sentence

_OBJECTS_PER_COLLECTION = 100_000  # more than a batch makes, so that its parses are freed with no search for cycles
Task = tuple[int, list["Sentence"]]  # the number of a batch's first sentence, and the batch
Result = tuple["str | Part", int, int]  # what to print, the number of sentences, and how many of them are spanned
Parsing = Callable[[list["Sentence"]], list["Parse"]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_jobs(parser)
    parser.add_argument("--chunks", action="store_true", help="add chunk tags to JSON")
    parser.add_argument("--entities", action="store_true", help="add entity tags to JSON and triples")
    add_format_options(parser)
    add_search_options(parser)


def run(arguments: argparse.Namespace) -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)  # first, since importing numba makes many objects and little garbage
    from ccgpipe.cli.document_tasks import document_tasks, joined
    from ccgpipe.pipeline.model import Model
    from ccgpipe.pipeline.pipeline import check_meanings
    from ccgpipe.support.workers import ordered_map

    output, model = chosen_format(arguments), Model(arguments.model, words=arguments.words)
    if arguments.jobs > 1 and model.is_transformer and arguments.device not in (None, "cpu"):
        raise InputError("--jobs runs copies on the CPU; on a GPU, use one job")  # CUDA does not survive a fork
    chunks, entities = (
        is_asked or (output.needs_tags and stage in model.stages)
        for is_asked, stage in ((arguments.chunks, "chunk"), (arguments.entities, "ner"))
    )
    if arguments.probabilities is None and output.needs_probabilities:
        arguments.probabilities = True
    needs_no_tagger = arguments.input in ("supertags", "multitags") or arguments.lexicon_only
    with loading():  # now, to keep it out of the speed, and so that the workers share it
        pipeline = chosen_pipeline(arguments, arguments.model, chunks=chunks, entities=entities, words=model.words)
        pipeline.parse([("Ready", "JJ", "N")] if needs_no_tagger else ["Ready"])
        if output.needs_meanings:
            check_meanings(pipeline, output.shows_own_terms, not needs_no_tagger)
    started, count, spanned = time.perf_counter(), 0, 0
    if arguments.input in RECORD_KINDS:
        warn_of_lost_ids(output)
    parse = partial(_parse, pipeline, output.prints_in_bulk, arguments.input in RECORD_KINDS and output.name != "json")
    results: Generator[Result, None, None]
    if output.prints_documents:
        tasks = document_tasks(input_stream(arguments, model))
        results = ordered_map(partial(_run_documents, parse, output), tasks, arguments.jobs)
    else:
        results = ordered_map(
            partial(_run_batch, parse, output), _numbered(input_batches(arguments, model)), arguments.jobs
        )

    def counted() -> Iterator["str | Part"]:
        nonlocal count, spanned
        for text, sentences, whole in results:
            count, spanned = count + sentences, spanned + whole
            bar.update(sentences)
            yield text

    with (
        output_file(arguments.output, [*input_files(arguments), arguments.templates, arguments.lexicon]) as stream,
        closing(results),
        progress_bar(label="parsing", unit=" sentences", beside=stream) as bar,
    ):
        for text in output.frame(joined(counted(), output.document_entry)):
            stream.write(text)
            stream.flush()
    speed = count / (time.perf_counter() - started)
    summary = f"{count:,} sentence{'s' * (count != 1)}, {spanned / max(count, 1):.1%} with a spanning analysis"
    if count:
        log.info("%s, %s a second", summary, f"{speed:,.0f}")
    else:
        log.warning("the input has no sentences")


def _numbered(batches: Iterable[list["Sentence"]]) -> Iterator[Task | None]:
    number = 1
    for batch in batches:
        yield (number, batch) if batch else None
        number += len(batch)


def _run_batch(parse: Parsing, output: Format, task: Task) -> Result:
    first, batch = task
    parses = parse(batch)
    return output.entries(parses, first), *_tally(parses)


def _run_documents(parse: Parsing, output: Format, task: "DocumentTask") -> Result:
    from ccgpipe.cli.document_tasks import printed

    parses = parse(task.sentences) if task.sentences else []
    return printed(task, parses, output), *_tally(parses)


def _parse(pipeline: "Pipeline", packed: bool, needs_ids: bool, batch: list["Sentence"]) -> list["Parse"]:
    from ccgpipe.pipeline.pipeline import parse_batch
    from ccgpipe.result.stream import name_by_record

    parses = parse_batch(pipeline, batch, packed)
    for parse in parses:
        for constraint in parse.unmet:
            log.warning("line %s: not met: %s", parse.line, constraint)
        if needs_ids:  # the format has no other place for a record's id
            name_by_record(parse)
    return parses


def _tally(parses: list["Parse"]) -> tuple[int, int]:
    from ccgpipe.result import OK

    return len(parses), [parse.status for parse in parses].count(OK)
