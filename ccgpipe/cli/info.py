"""Show a model's data, credits, settings and scores.

examples:
  ccgpipe info
  ccgpipe info --model my-model --json
"""

import argparse
import json
import textwrap
from typing import Any

from ccgpipe.cli.options import add_model
from ccgpipe.formats.shared.escaping import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--json", action="store_true", help="print the manifest")


def run(arguments: argparse.Namespace) -> None:
    from ccgpipe.pipeline.model import Model
    from ccgpipe.storage.manifest import STAGE_NAMES, VERSION, describe

    model = Model(arguments.model)
    for stage in model.stages.values():
        stage.verify()
    if arguments.json:
        print(json.dumps(describe(model.stages), indent=1))
        return
    print(f"{model.folder} (format {VERSION})")
    for name, stage in model.stages.items():
        size = sum((stage.folder / file).stat().st_size for file in stage.files)
        print(f"\n{STAGE_NAMES[name]} ({size / 1e6:.1f} MB)")
        for title in ("data", "scores", "training", "settings"):
            if value := getattr(stage, title):
                print(_wrapped(f"{title}: {_text(value)}"))
    if credits := dict.fromkeys(str(credit) for stage in model.stages.values() for credit in stage.credits):
        print("\ncredits", *map(_wrapped, credits), sep="\n")


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text), 100, initial_indent="  ", subsequent_indent="    ")


def _text(value: Any, is_inner: bool = False) -> str:
    if isinstance(value, dict):
        text = ", ".join(f"{name} {_text(inner, True)}" for name, inner in value.items() if inner is not None)
    elif isinstance(value, list):
        text = ", ".join(map(str, value))
    else:
        return str(value)
    return f"({text})" if is_inner else text
