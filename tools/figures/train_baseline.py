"""Train C&C and ccgpipe on one file: MASC's training split, cut to what C&C can take.

Each stage that is already in the work folder is kept. `benchmark` then scores both beside the shipped models.
"""

import argparse
import json
import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ccgpipe.cli.search_options import numbers
from ccgpipe.formats.auto import format_auto
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.formats.shared.quotes import without_quotes
from ccgpipe.parsing.settings import ParserTraining
from ccgpipe.result import Parse
from ccgpipe.text.forms import model_forms
from ccgpipe.training.api import training_run
from ccgpipe.training.data import read_derivations
from ccgpipe.training.recipes import Recipe, whole_model
from tools.figures.candc import CandC, safe_word
from tools.figures.reporting import run_tool


def plain(parses: Iterable[Parse]) -> list[Parse]:
    """The parses with no quotation marks, and no character that C&C's scripts split on."""
    stripped = map(without_quotes, parses)
    return [replace(p, words=list(map(safe_word, model_forms(p.words))), text="", spans=None) for p in stripped]


def add_candc_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--treebank", type=Path, required=True, help="what `ccgpipe corpora build` wrote")
    parser.add_argument("--work", type=Path, required=True, help="the folder for both systems' models")
    parser.add_argument("--candc", type=Path, help="a C&C installation with its bin/ and src/")
    parser.add_argument("--python2", default="python2.7", help="for C&C's scripts")


def _stage(work: Path, name: str, run: Callable[[], float]) -> None:
    record = work / f"{name}.seconds"
    if not record.exists():
        record.write_text(json.dumps(round(run(), 1)))
    print(f"{name}: {record.read_text()} CPU seconds", flush=True)


def _train_ours(auto: Path, folder: Path, betas: tuple[float, ...]) -> float:
    before = sum(os.times()[:4])
    with training_run(folder, 1, [auto]) as (trainer, parts):
        parts.update(whole_model(trainer, read_derivations([auto]), Recipe(parser=ParserTraining(betas=betas))))
    return sum(os.times()[:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_candc_options(parser)
    parser.add_argument("--betas", type=numbers, default=(0.01, 0.05, 0.1), help="for both systems' training charts")
    parser.add_argument("--only", choices=("candc", "ccgpipe"))
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    work = arguments.work.resolve()
    (work / "candc").mkdir(parents=True, exist_ok=True)
    candc = CandC(arguments.candc.resolve(), work / "candc", arguments.python2) if arguments.candc else None
    auto = work / "train.auto"
    if not auto.exists():
        known = candc.known_categories() if candc else None
        parses = plain(read_auto(arguments.treebank / "masc.train.auto"))
        kept = [p for p in parses if len(p.words) > 1 and (known is None or known.issuperset(p.categories))]
        auto.write_text("".join(map(format_auto, kept)), "utf-8")
        print(f"kept {len(kept):,} of {len(parses):,} derivations", flush=True)
    if candc and arguments.only != "ccgpipe":
        candc.prepare(auto)
        for name in ("pos", "super"):
            _stage(work, f"candc-{name}", partial(candc.train_tagger, name))
        sentences = auto.read_text("utf-8").count("\nID=") + 1
        _stage(work, "candc-parser", partial(candc.train_parser, sentences, arguments.betas))
    if arguments.only != "candc":
        _stage(work, "ccgpipe", partial(_train_ours, auto, work / "model", arguments.betas))


if __name__ == "__main__":
    run_tool(main)
