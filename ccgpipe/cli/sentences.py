"""The input of the commands that read sentences."""

import argparse
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ccgpipe.cli.options import add_encoder, add_encoding, add_files, add_model, add_output, model_files
from ccgpipe.errors import InputError
from ccgpipe.support.files import STANDARD_STREAM, PathName, read_lines
from ccgpipe.text.kinds import INPUT_KINDS

if TYPE_CHECKING:
    from ccgpipe.pipeline.model import Model
    from ccgpipe.text.sentence import Sentence

_KINDS = """what the input holds: running text (default); a sentence a line, as typed (lines), as tokens, as word|POS
(pos) or as word|POS|category (supertags); or what `tag super --beta` prints (multitags)"""


def add_input_options(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument(
        "--input", "-i", choices=(*INPUT_KINDS, "multitags"), default="text", metavar="KIND", help=_KINDS
    )
    parser.add_argument("--words", metavar="FILE", help="your own abbreviations, tokens to keep whole, and lemmas")
    add_model(parser)
    add_encoder(parser)
    add_output(parser)
    add_encoding(parser)


def input_files(arguments: argparse.Namespace) -> list[PathName]:
    return [*arguments.files, *model_files(arguments.model, arguments.encoder), *filter(None, [arguments.words])]


def input_batches(arguments: argparse.Namespace, model: "Model") -> Iterator[list["Sentence"]]:
    """No batch spans two files. An empty one says that the input has paused, so results are due."""
    from ccgpipe.text.batches import batches, with_pauses

    for path in arguments.files:  # a mistyped name is reported before any work is done
        if path != STANDARD_STREAM and not os.path.exists(path):
            raise InputError("there is no such file", path)
    for path in arguments.files:
        sentences = _read(path, arguments, model)
        yield from batches(sentences if os.path.isfile(path) else with_pauses(sentences))


def _read(path: str, arguments: argparse.Namespace, model: "Model") -> Iterator["Sentence"]:
    from ccgpipe.text.inputs import as_sentence, read_multitags
    from ccgpipe.text.reading import read_sentences

    try:
        if arguments.input == "multitags":
            yield from read_multitags(read_lines(path, arguments.encoding))
        else:
            splitter = model.splitter if arguments.input == "text" else model.tokenising
            yield from map(as_sentence, read_sentences(path, arguments.input, arguments.encoding, splitter))
    except InputError as error:
        raise error.at(path) from None
