"""The options that choose a model and steer its search."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from ccgpipe.cli.options import positive_integer
from ccgpipe.parsing.settings import PRESETS, Search

if TYPE_CHECKING:
    from ccgpipe.pipeline.pipeline import Pipeline


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.replace(",", " ").split()))


def whole_numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.replace(",", " ").split()))


def categories(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


_READERS: dict[Any, Callable[[str], Any]] = {
    tuple[float, ...]: numbers,
    tuple[int, ...]: whole_numbers,
    tuple[str, ...]: categories,
    int: positive_integer,
    float: float,
    str: str,
    str | None: str,
}


def add_search_options(parser: argparse.ArgumentParser) -> None:
    """A flag for each field of Search. One that is not given is None, and the preset decides."""
    group = parser.add_argument_group("search")
    group.add_argument("--preset", choices=tuple(PRESETS), default="default", help="a bundle of the rest")
    for option in fields(Search):
        reading: dict[str, Any]
        if option.default is False:
            reading = {"action": "store_const", "const": True}
        elif option.type in (bool, bool | None):
            reading = {"action": argparse.BooleanOptionalAction}
        else:
            reading = {"type": _READERS[option.type]}
        group.add_argument(f"--{option.name.replace('_', '-')}", **{**reading, **option.metadata})


def chosen_pipeline(arguments: argparse.Namespace, model: str | None, **extras: Any) -> "Pipeline":
    from ccgpipe.pipeline.pipeline import load

    values = {option.name: getattr(arguments, option.name) for option in fields(Search)}
    given = {name: value for name, value in values.items() if value is not None}
    return load(model, preset=arguments.preset, encoder=arguments.encoder, device=arguments.device, **extras, **given)
