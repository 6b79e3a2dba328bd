"""The input of the commands that read sentences."""

import argparse
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING

from ccgpipe.cli.options import add_encoder, add_encoding, add_files, add_model, add_output, add_words, model_files
from ccgpipe.errors import InputError
from ccgpipe.support.files import STANDARD_STREAM, PathName, read_lines
from ccgpipe.text.kinds import INPUT_KINDS, RECORD_KINDS

if TYPE_CHECKING:
    from ccgpipe.pipeline.model import Model
    from ccgpipe.text.documents import DocumentEnd
    from ccgpipe.text.sentence import Sentence

_KINDS = """what the input holds: running text (default); documents with ids (jsonl, csv, tsv); CoNLL-U's words
(conllu); a sentence a line, as typed (lines), as tokens, as word|POS (pos), as word|POS|category (supertags), or as
tokens with some tags, categories and brackets (marked); or what `tag super --beta` prints (multitags)"""


def add_input_options(parser: argparse.ArgumentParser, *other_kinds: str, has_output: bool = True) -> None:
    add_files(parser)
    parser.add_argument(
        "--input",
        "-i",
        choices=(*INPUT_KINDS, *RECORD_KINDS, "conllu", "multitags", "marked", *other_kinds),
        default="text",
        metavar="KIND",
        help=_KINDS,
    )
    add_words(parser)
    parser.add_argument("--text-field", metavar="NAME", help="of each record, with jsonl, csv or tsv (default: text)")
    parser.add_argument("--id-field", metavar="NAME", help="likewise (default: id)")
    add_model(parser)
    add_encoder(parser)
    if has_output:
        add_output(parser)
    add_encoding(parser)


@contextmanager
def loading() -> Iterator[None]:
    """A context with no garbage collection, for loading what lives as long as the command."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def input_files(arguments: argparse.Namespace) -> list[PathName]:
    return [*arguments.files, *model_files(arguments.model, arguments.encoder), *filter(None, [arguments.words])]


def input_batches(arguments: argparse.Namespace, model: "Model") -> Iterator[list["Sentence"]]:
    """The input's sentences in batches, of which none spans two files.

    An empty one says that the input has paused, so results are due.
    """
    from ccgpipe.text.batches import batches
    from ccgpipe.text.documents import DocumentEnd

    for stream in _streams(arguments, model):
        yield from batches(item for item in stream if not isinstance(item, DocumentEnd))


def input_stream(arguments: argparse.Namespace, model: "Model") -> Iterator["Sentence | DocumentEnd | None"]:
    """The input's sentences, with a mark after each document, and None wherever the input pauses."""
    return chain.from_iterable(_streams(arguments, model))


def _streams(arguments: argparse.Namespace, model: "Model") -> Iterator[Iterator["Sentence | DocumentEnd | None"]]:
    from ccgpipe.text.batches import with_pauses

    if (arguments.text_field or arguments.id_field) and arguments.input not in RECORD_KINDS:
        raise InputError("--text-field and --id-field need --input jsonl, csv or tsv")
    for path in arguments.files:  # a mistyped name is reported before any work is done
        if path != STANDARD_STREAM and not os.path.exists(path):
            raise InputError("there is no such file", path)
    for path in arguments.files:
        stream = (_from_records if arguments.input in RECORD_KINDS else _from_file)(path, arguments, model)
        yield stream if os.path.isfile(path) else with_pauses(stream)  # type: ignore[arg-type]


def _from_records(path: str, arguments: argparse.Namespace, model: "Model") -> Iterator["Sentence | DocumentEnd"]:
    from ccgpipe.text.documents import sentences_and_ends
    from ccgpipe.text.records import Fields, read_records

    fields = Fields(arguments.text_field or Fields().text, arguments.id_field)
    documents = read_records(arguments.input, read_lines(path, arguments.encoding), path, fields)
    try:
        yield from sentences_and_ends(documents, model.splitter, path)
    except InputError as error:
        raise error.at(path) from None


def _from_file(path: str, arguments: argparse.Namespace, model: "Model") -> Iterator["Sentence | DocumentEnd"]:
    """A file's sentences. Running text is one document; in any other kind, each sentence is one."""
    from ccgpipe.text.documents import DocumentEnd

    end, is_running = DocumentEnd(path), arguments.input == "text"
    for sentence in _read(path, arguments, model):
        sentence.document = path
        yield sentence
        if not is_running:
            yield end
    if is_running:
        yield end


def _read(path: str, arguments: argparse.Namespace, model: "Model") -> Iterator["Sentence"]:
    from ccgpipe.text.inputs import as_sentence, read_conllu, read_multitags
    from ccgpipe.text.marked import read_marked
    from ccgpipe.text.reading import read_sentences

    try:
        if arguments.input == "multitags":
            yield from read_multitags(read_lines(path, arguments.encoding))
        elif arguments.input == "conllu":
            yield from read_conllu(read_lines(path, arguments.encoding))
        elif arguments.input == "marked":
            yield from read_marked(read_lines(path, arguments.encoding))
        else:
            splitter = model.splitter if arguments.input == "text" else model.tokenising
            yield from map(as_sentence, read_sentences(path, arguments.input, arguments.encoding, splitter))
    except InputError as error:
        raise error.at(path) from None
