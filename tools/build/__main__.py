"""Build the embedded models, a step at a time. A stopped run carries on. docs/rebuilding.md describes the steps."""

import argparse
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from ccgpipe.cli.options import positive_integer
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER
from ccgpipe.treebank.corpora.catalogue import data_folder
from tools.build import accurate, base, classic, hard_labels, labels, package, refining, student, ud
from tools.build.run import Run
from tools.build.sizes import TOY, Sizes
from tools.data import raw_text
from tools.figures.reporting import run_tool

STEPS = {
    step.name: step
    for step in (
        *(base.TREEBANK, base.SPLITTER, base.BASE, accurate.SMALL_NETWORK, accurate.LARGE_NETWORK, accurate.TEACHER),
        *(labels.UD_LABELS, labels.LABELS, student.STUDENT, hard_labels.HARD_LABELS, refining.REFINED),
        *(classic.CLASSIC, base.SPANS, ud.CONVERTER, package.MODELS),
    )
}
_INPUTS = list(dict.fromkeys(name for step in STEPS.values() for name in step.inputs))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m tools.build", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"by default all, in order: {', '.join(STEPS)}")
    parser.add_argument("--work", type=Path, required=True, help="the folder for every output and checkpoint")
    parser.add_argument("--data", type=Path, help="the folder of corpora (default: CCGPIPE_DATA, or the downloads)")
    for name in _INPUTS:
        what = f"in place of WORK/{name}" if name in STEPS else "any folder of text (default: DATA/raw-text)"
        parser.add_argument(f"--{name}", dest=name, type=Path, metavar="FOLDER", help=what)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="a name on the hub, or a folder")
    parser.add_argument("--leave-out", type=Path, nargs="+", default=[], help="files of sentences never to learn from")
    parser.add_argument("--shards", type=positive_integer, help="stop the step `labels` after so many shards")
    parser.add_argument("--toy", action="store_true", help="train tiny networks briefly, to try the chain")
    parser.add_argument("--jobs", type=positive_integer, default=1, help="processes for the maximum-entropy taggers")
    return parser


def _command(step: str, options: argparse.Namespace) -> str:
    """The command for one step. A path says nothing on another machine, so its checksum is recorded instead."""
    words = ["python -m tools.build", step, "--work WORK"]
    words += [f"--{name} FOLDER" for name in STEPS[step].inputs if vars(options)[name]]
    if options.encoder != DEFAULT_ENCODER:
        words.append(f"--encoder {'FOLDER' if Path(options.encoder).is_dir() else options.encoder}")
    words += ["--leave-out FILE"] * bool(options.leave_out) + [f"--shards {options.shards}"] * bool(options.shards)
    return " ".join(words + ["--toy"] * options.toy)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.steps if name not in STEPS]:
        parser.error(f"there is no step {unknown[0]!r}; choose from {', '.join(STEPS)}")
    if options.data:
        os.environ["CCGPIPE_DATA"] = str(options.data)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("ccgpipe").setLevel(logging.INFO)
    work = options.work.absolute()
    usual = {name: work / name for name in _INPUTS} | {"text": data_folder() / raw_text.NAME}
    paths = {name: (vars(options)[name] or usual[name]).absolute() for name in _INPUTS}
    for step in map(STEPS.__getitem__, options.steps or STEPS):
        ignored = {name: parser.get_default(name) for name in ("leave_out", "shards") if name not in step.options}
        given = argparse.Namespace(**vars(options) | ignored)
        sizes = TOY if given.toy else Sizes()
        sizes = sizes._replace(label_shards=given.shards or sizes.label_shards)
        Run(step, work, paths, sizes, _command(step.name, given), given.encoder, given.leave_out, given.jobs).complete()


if __name__ == "__main__":
    run_tool(main)
