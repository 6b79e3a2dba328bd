"""The options that `train` and `evaluate` share: a stage, and the files or CCGbank sections to read."""

import argparse
from typing import Any

from ccgpipe.cli.options import add_encoding, positive_integer
from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName
from ccgpipe.text.kinds import LAYOUTS
from ccgpipe.treebank.corpora.ccgbank import add_ccgbank_options, ccgbank_files

TAGGERS = ("pos", "super", "chunk", "ner")
STAGES = (*TAGGERS, "parser", "questions")


def add_data_options(parser: argparse.ArgumentParser, sections: str) -> None:
    parser.add_argument("files", nargs="*", metavar="[STAGE] FILE", help=f"a stage is one of {', '.join(STAGES)}")
    add_ccgbank_options(parser, sections)
    add_encoding(parser)
    group = parser.add_argument_group("tagged files", "word|TAG, CoNLL columns or CoNLL-U; columns count from 1")
    group.add_argument("--layout", choices=LAYOUTS, help="which of those (default: by the suffix, or else the shape)")
    for name in ("word", "tag", "pos"):
        group.add_argument(f"--{name}-column", type=positive_integer, metavar="N")


def chosen_data(arguments: argparse.Namespace) -> tuple[str | None, list[PathName]]:
    """The stage, if one is named, and the files."""
    stage = arguments.files[0] if arguments.files and arguments.files[0] in STAGES else None
    paths: list[PathName] = arguments.files[bool(stage) :]
    if arguments.ccgbank:
        paths += ccgbank_files(arguments.ccgbank, arguments.sections)
    if not paths:
        raise InputError("name some files, or CCGbank's folder with --ccgbank")
    return stage, paths


def chosen_columns(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("layout", "word_column", "tag_column", "pos_column")}
