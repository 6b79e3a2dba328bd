"""Write stored derivations in any output format, with their dependencies.

The input is AUTO: ours, CCGbank's or another parser's. An entry with no derivation keeps its place, as the word FAILED.

examples:
  ccgpipe export parses.auto --format html --output parses.html
  ccgpipe export parses.auto --format parg
  ccgpipe export parses.auto --format auto --no-quotes
"""

import argparse
import sys
from dataclasses import replace

from ccgpipe.cli.options import add_encoding, add_files, add_output, add_templates
from ccgpipe.formats import FORMATS, OPTIONS, Format
from ccgpipe.support.files import STANDARD_STREAM, output_file
from ccgpipe.support.progress import progress_bar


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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    add_format_options(parser)
    add_output(parser)
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.formats.auto_reader import read_auto

    output = chosen_format(arguments)
    parses = (
        replace(parse, document=path)
        for path in arguments.files
        for parse in read_auto(path, arguments.encoding, placeholders=True)
    )
    shown = progress_bar(parses, label="exporting", unit=" sentences")
    with output_file(arguments.output, [*arguments.files, arguments.templates]) as stream:
        stream.writelines(output.chunks(shown))
