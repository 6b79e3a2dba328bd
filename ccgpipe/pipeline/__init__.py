"""The stages joined, from sentences to parses. Nothing here knows a format or a flag."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    # Users' imports and pickles name these here. They are lazy, so that reading a manifest does not load numba.
    if name not in ("Pipeline", "load", "_shared"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.pipeline"), name)
