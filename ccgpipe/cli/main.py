"""The `ccgpipe` command: picks a subcommand and turns errors into one line.

A subcommand is a module with `add_arguments(parser)` and `run(arguments)`. Its docstring is its help.
"""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

from ccgpipe.cli.options import add_quiet
from ccgpipe.errors import CcgpipeError
from ccgpipe.support.files import is_closed_pipe
from ccgpipe.support.progress import log
from ccgpipe.support.signals import ending_tidily, exit_code

COMMANDS = {
    "parse": "parse text into CCG derivations and dependencies",
    "explain": "say why a sentence has only fragments, or not the analysis that you want",
    "search": "find derivations by their words, categories, rules or dependencies",
    "tag": "tag text with parts of speech, categories, chunks or entities",
    "entails": "say whether premises entail or contradict a hypothesis",
    "convert": "turn Penn-style trees into CCG derivations",
    "export": "write stored derivations in another format",
    "train": "train a whole model, or one stage of it",
    "distil": "teach the default model your own domain, from raw text and the accurate model",
    "evaluate": "score a model or a parser's output against gold data",
    "corpora": "list, download and build the open corpora",
    "classify": "classify questions",
    "maxent": "fit general maximum-entropy models and compare estimators",
    "info": "show a model's data, credits, settings and scores",
}
_EXAMPLES = """examples:
  echo "Dogs chase cars." | ccgpipe parse
  ccgpipe parse essay.txt --format json --output essay.jsonl
  ccgpipe parse --help"""


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"ccgpipe {version('ccgpipe')}")
        parser.exit()


class _ClosedOutput(io.TextIOBase):
    """Standard output when the shell has closed it. That is a fault only if a command has something to print."""

    def write(self, text: str) -> int:
        raise CcgpipeError("standard output is closed")


def _read_arguments(words: Sequence[str]) -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        "ccgpipe", description="A CCG parser for English.", epilog=_EXAMPLES, formatter_class=layout
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    parser.add_argument("--quiet", "-q", action="store_true", help="print no progress or summary")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    chosen = next((word for word in words if not word.startswith("-")), None)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=layout)
        if name == chosen:  # importing only this one keeps start-up short
            module = importlib.import_module(f"ccgpipe.cli.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            add_quiet(command)
            command.set_defaults(run=module.run)
    # argparse takes a list of files only in one run, but people put options among them.
    arguments, others = parser.parse_known_args(words)
    if others and (not hasattr(arguments, "files") or any(word.startswith("-") for word in others)):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    if others:
        arguments.files = [*(arguments.files if arguments.files != ["-"] or "-" in words else ()), *others]
    return arguments


def main(words: Sequence[str] | None = None) -> int:
    arguments = _read_arguments(sys.argv[1:] if words is None else words)
    sys.stdout, sys.stderr = sys.stdout or _ClosedOutput(), sys.stderr or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("ccgpipe: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.WARNING if arguments.quiet else logging.INFO)
    try:
        with ending_tidily():
            arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt as interrupt:
        return exit_code(interrupt)
    except (CcgpipeError, OSError, MemoryError) as error:
        if is_closed_pipe(error):
            _abandon_output()
            return 141
        log.error("error: %s", "there is not enough memory" if isinstance(error, MemoryError) else error)
        _abandon_output()
        return 1
    finally:
        log.removeHandler(handler)
    return 0


def _abandon_output() -> None:
    """Give standard output somewhere to write, if Python's flush of it on exit would fail."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
