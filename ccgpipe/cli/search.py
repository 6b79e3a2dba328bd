"""The options that choose a model and steer its search."""

import argparse
from typing import TYPE_CHECKING, Any

from ccgpipe.cli.options import positive_integer

if TYPE_CHECKING:
    from ccgpipe.pipeline.pipeline import Pipeline


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.replace(",", " ").split()))


def whole_numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.replace(",", " ").split()))


def categories(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


_SWITCH: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
_OPTIONS: dict[str, dict[str, Any]] = {
    "betas": {
        "type": numbers,
        "metavar": "B,B,…",
        "help": "a word gets the categories within a factor B of its best",
    },
    "cutoffs": {
        "type": whole_numbers,
        "metavar": "K,K,…",
        "help": "the tag dictionary's cutoff at each beta",
    },
    "schedule": {
        "choices": ("widen", "narrow"),
        "help": "start with the largest beta (default) or the smallest",
    },
    "normal-form": {**_SWITCH, "help": "Eisner's constraints (default: as the model was trained)"},
    "seen-rules": {**_SWITCH, "help": "combine categories only as training did (default)"},
    "relax": {**_SWITCH, "help": "drop that constraint for a last attempt (default)"},
    "max-edges": {"type": positive_integer, "metavar": "N", "help": "the limit on a chart's size"},
    "beam": {
        "type": float,
        "metavar": "B",
        "help": "drop what is this much less likely than its rival; 0 for no beam",
    },
    "roots": {"type": categories, "metavar": "CAT,CAT,…", "help": "the categories that a sentence may have"},
    "decoder": {
        "choices": ("viterbi", "recall"),
        "help": "the likeliest derivation (default), or the best recall",
    },
    "nbest": {
        "type": positive_integer,
        "metavar": "K",
        "help": "give the K best derivations, with probabilities",
    },
    "distinct": {"action": "store_const", "const": True, "help": "those must differ in their dependencies"},
    "probabilities": {
        "action": "store_const",
        "const": True,
        "help": "give marginals, and count the derivations",
    },
}


def add_search_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("search")
    group.add_argument("--preset", choices=("default", "fast", "exact"), default="default", help="a bundle of the rest")
    for name, details in _OPTIONS.items():
        group.add_argument(f"--{name}", **details)


def chosen_pipeline(arguments: argparse.Namespace, model: str | None) -> "Pipeline":
    from ccgpipe.pipeline.pipeline import load

    return load(model, preset=arguments.preset, **search_settings(arguments))


def search_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    values = {name: getattr(arguments, name) for name in (name.replace("-", "_") for name in _OPTIONS)}
    return {name: value for name, value in values.items() if value is not None}
