"""Write stored derivations in any output format, with their dependencies.

The input is AUTO: ours, CCGbank's or another parser's. An entry with no derivation keeps its place, as the word FAILED.

examples:
  ccgpipe export parses.auto --format html --output parses.html
  ccgpipe export parses.auto --format parg
  ccgpipe export parses.auto --format auto --no-quotes
"""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ccgpipe.cli.options import add_encoding, add_files, add_output, add_templates
from ccgpipe.formats import FORMATS, OPTIONS, Format
from ccgpipe.support.files import STANDARD_STREAM, output_file
from ccgpipe.support.progress import log, progress_bar

if TYPE_CHECKING:
    from ccgpipe.result import Parse


def add_format_options(parser: argparse.ArgumentParser) -> None:
    listing = "\n".join(f"{name:8}{summary}" for name, summary in FORMATS.items())
    group = parser.add_argument_group("formats", listing)
    group.add_argument(
        "--format", "-f", choices=FORMATS, metavar="NAME", help="default: draw on a terminal, otherwise auto"
    )
    group.add_argument("--no-quotes", action="store_true", help="leave quotation marks out, as CCGbank does")
    group.add_argument("--terms", action="store_true", help="in the pictures, give each step's lambda term")
    add_templates(group)
    for keyword, option in OPTIONS.items():
        group.add_argument(f"--{keyword.replace('_', '-')}", default=None, **option.flag)


def chosen_format(arguments: argparse.Namespace) -> Format:
    on_terminal = arguments.output in (None, STANDARD_STREAM) and sys.stdout.isatty()
    name = arguments.format or ("draw" if on_terminal or arguments.terms else "auto")
    options = {keyword: value for keyword in OPTIONS if (value := getattr(arguments, keyword)) is not None}
    return Format(name, not arguments.no_quotes, arguments.terms, arguments.templates, options)


def warn_of_lost_ids(output: Format) -> None:
    """Say so, if the format has no place for records' ids."""
    if output.name == "deps":  # its scorers allow no comment after the preface
        log.warning("the format deps has no place for records' ids; parg has the same dependencies, with ids")
    elif output.name == "logic" and not output.options.get("ids"):  # a reader of one formula allows no comment
        log.warning("the format logic has no place for records' ids; --ids gives them in comments")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    add_format_options(parser)
    add_output(parser)
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    output = chosen_format(arguments)
    shown = progress_bar(_parses(arguments, output), label="exporting", unit=" sentences")
    with output_file(arguments.output, [*arguments.files, arguments.templates]) as stream:
        stream.writelines(output.chunks(shown))


def _parses(arguments: argparse.Namespace, output: Format) -> Iterator["Parse"]:
    from ccgpipe.formats.auto_reader import read_auto
    from ccgpipe.result.stream import record_id

    has_records = False
    for path in arguments.files:
        for parse in read_auto(path, arguments.encoding, placeholders=True):
            if not has_records and (has_records := bool(record_id(parse))):
                warn_of_lost_ids(output)
            parse.document = path
            yield parse
