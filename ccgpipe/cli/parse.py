"""Parse text into CCG derivations and dependencies. Every sentence gets exactly one result.

examples:
  echo "Dogs chase cars." | ccgpipe parse
  ccgpipe parse essay.txt --format json --output essay.jsonl
  ccgpipe parse essay.txt --model accurate
  ccgpipe parse reviews.csv --input csv --text-field review --format json
  ccgpipe parse corpus.tokens --input tokens --format deps --jobs 2
  ccgpipe parse essay.txt --format html --nbest 3 --distinct --output essay.html
"""

import argparse
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ccgpipe.cli.export import add_format_options, chosen_format
from ccgpipe.cli.options import add_jobs
from ccgpipe.cli.search_options import add_search_options, chosen_pipeline
from ccgpipe.cli.sentences import add_input_options, input_batches, input_files, loading
from ccgpipe.formats import Format
from ccgpipe.support.files import output_file
from ccgpipe.support.progress import log, progress_bar
from ccgpipe.text.kinds import RECORD_KINDS

if TYPE_CHECKING:
    from ccgpipe.pipeline.pipeline import Pipeline
    from ccgpipe.text.sentence import Sentence

Task = tuple[int, list["Sentence"]]  # the number of a batch's first sentence, and the batch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_jobs(parser)
    parser.add_argument("--chunks", action="store_true", help="add chunk tags to JSON")
    parser.add_argument("--entities", action="store_true", help="add entity tags to JSON")
    add_format_options(parser)
    add_search_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.pipeline.model import Model
    from ccgpipe.support.workers import ordered_map

    output, model = chosen_format(arguments), Model(arguments.model, words=arguments.words)
    chunks, entities = (
        is_asked or (output.needs_tags and stage in model.stages)
        for is_asked, stage in ((arguments.chunks, "chunk"), (arguments.entities, "ner"))
    )
    needs_no_tagger = arguments.input in ("supertags", "multitags") or arguments.lexicon_only
    with loading():  # now, to keep it out of the speed, and so that the workers share it
        pipeline = chosen_pipeline(arguments, arguments.model, chunks=chunks, entities=entities, words=model.words)
        pipeline.parse([("Ready", "JJ", "N")] if needs_no_tagger else ["Ready"])
    started, count, spanned = time.perf_counter(), 0, 0
    needs_ids = arguments.input in RECORD_KINDS and output.name != "json"
    results = ordered_map(
        partial(_parse, pipeline, output, needs_ids), _tasks(input_batches(arguments, model)), arguments.jobs
    )

    def entries() -> Iterator[str]:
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
        for text in output.frame(entries()):
            stream.write(text)
            stream.flush()
    speed = count / (time.perf_counter() - started)
    summary = f"{count:,} sentence{'s' * (count != 1)}, {spanned / max(count, 1):.1%} with a spanning analysis"
    if count:
        log.info("%s, %s a second", summary, f"{speed:,.0f}")
    else:
        log.warning("the input has no sentences")


def _tasks(batches: Iterable[list["Sentence"]]) -> Iterator[Task | None]:
    number = 1
    for batch in batches:
        yield (number, batch) if batch else None
        number += len(batch)


def _parse(pipeline: "Pipeline", output: Format, needs_ids: bool, task: Task) -> tuple[str, int, int]:
    from ccgpipe.pipeline.pipeline import parse_batch

    first, batch = task
    parsed = parse_batch(pipeline, batch)
    for parse in parsed.others.values():
        for constraint in parse.unmet:
            log.warning("line %s: not met: %s", parse.line, constraint)
    if needs_ids:  # the format has no other place for a record's id
        named = (replace(parse, id=f"{parse.document}:{parse.offset}") for parse in parsed.parses())
        parsed = parsed._replace(plain=None, places=(), others=dict(enumerate(named)))
    return output.entries(parsed, first), parsed.size, parsed.spanned
