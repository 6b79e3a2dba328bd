"""Turn Penn-style trees into CCGbank-style derivations, in AUTO format.

A tree that has no derivation under the grammar is counted under its reason and left out.

examples:
  ccgpipe convert wsj/02/*.mrg --output section02.auto
  ccgpipe convert trees.mrg --output trees.auto --failures failed.tsv
"""

import argparse

from ccgpipe.cli.options import add_encoding, add_files, add_output
from ccgpipe.errors import InputError
from ccgpipe.support.files import output_file
from ccgpipe.support.progress import log, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    add_output(parser)
    parser.add_argument("--failures", metavar="FILE", help="list each failed tree's file, line and reason")
    parser.add_argument(
        "--frames-from",
        nargs="+",
        metavar="TREES",
        help="for input with no CLR tags: learn from these trees which prepositional phrases are arguments",
    )
    parser.add_argument("--no-quotes", action="store_true", help="leave quotation marks out, as CCGbank does")
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.formats import Format
    from ccgpipe.treebank.conversion.converter import Tally, convert_files
    from ccgpipe.treebank.conversion.frames import learn_frames

    frames = learn_frames(arguments.frames_from) if arguments.frames_from else None
    tally, auto = Tally(), Format("auto", not arguments.no_quotes)
    inputs = [*arguments.files, *(arguments.frames_from or ())]
    with output_file(arguments.output, inputs) as output:
        parses = convert_files(arguments.files, tally, arguments.encoding, frames)
        for number, parse in enumerate(progress_bar(parses, label="converting", unit=" trees"), 1):
            output.write(auto.entry(parse, number))
        if arguments.failures:
            with output_file(arguments.failures, [*inputs, arguments.output]) as listing:
                for path, line, error in tally.failures:
                    listing.write(f"{path}\t{line}\t{error.reason}\t{error.detail}\n")
        (log.warning if tally.failures else log.info)(tally.summary())
        for reason, count in tally.reasons():
            log.info("%7d  %s", count, reason)
        if not tally.converted:
            raise InputError("no tree converted" if tally.failures else "no tree here has words", arguments.files[0])
