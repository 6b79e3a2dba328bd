"""Options that several commands share."""

import argparse
from pathlib import Path

from ccgpipe.support.files import ENCODING


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", default=["-"], metavar="FILE", help="default: standard input")


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default=ENCODING, help="of the input files (default: %(default)s)")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="MODEL", help="default, accurate, classic, or a model's folder")


def add_encoder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoder", metavar="DIR", help="a transformer's encoder (default: download it once)")
    add_device(parser)


def add_device(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--device",
        metavar="NAME",
        help="a transformer's, such as cpu or cuda:1 (default: cpu; to train, a GPU that works)",
    )


def model_files(*folders: str | None) -> list[Path]:
    """The files of these models, which an output must not replace."""
    return [path for folder in folders if folder for path in Path(folder).rglob("*")]


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", "-o", metavar="FILE", help="default: standard output")


def add_words(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--words", metavar="FILE", help="your own abbreviations, tokens to keep whole, and lemmas")


def add_templates(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--templates", metavar="FILE", help="semantic templates, which come before the standard ones")


def add_estimator_options(parser: argparse._ActionsContainer) -> None:
    """Add the options of the priors and the stopping rule. One that is not given is None."""
    parser.add_argument("--sigma", type=float, help="the width of a Gaussian prior on the weights")
    parser.add_argument("--l1", type=float, metavar="PENALTY", help="an L1 prior, which gives exact zeros")
    parser.add_argument("--max-iterations", type=positive_integer, metavar="N")
    parser.add_argument(
        "--tolerance", type=float, help="stop when an iteration changes the objective by less than this share"
    )


def add_credit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--credit", action="append", default=[], metavar="TEXT", help="to store with the model")


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", "-j", type=positive_integer, default=1, metavar="N", help="processes to use")


def add_quiet(parser: argparse.ArgumentParser) -> None:
    """Add --quiet. A command with subcommands of its own adds it to each of them."""
    parser.add_argument(
        "--quiet", "-q", action="store_true", default=argparse.SUPPRESS, help="print no progress or summary"
    )
