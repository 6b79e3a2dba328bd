"""A Combinatory Categorial Grammar parser for English.

    import ccgpipe

    pipeline = ccgpipe.load()
    parse = pipeline.parse("Dogs chase cars.")

Each name is imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ccgpipe.ccg.category import Category
    from ccgpipe.ccg.dependencies import Dependency
    from ccgpipe.ccg.derivation import Derivation
    from ccgpipe.errors import CcgpipeError, FormulaTooLarge, InputError, ModelError
    from ccgpipe.evaluation.systems import evaluate
    from ccgpipe.pipeline.entailment import entails
    from ccgpipe.pipeline.pipeline import Pipeline, load
    from ccgpipe.result import Parse, Token
    from ccgpipe.result.document import Document, Mention
    from ccgpipe.text.marked import marked
    from ccgpipe.training.api import train
    from ccgpipe.treebank.search import search

    __version__: str

_HOMES = {
    "Category": "ccg.category",
    "CcgpipeError": "errors",
    "Dependency": "ccg.dependencies",
    "Derivation": "ccg.derivation",
    "Document": "result.document",
    "FormulaTooLarge": "errors",
    "InputError": "errors",
    "Mention": "result.document",
    "ModelError": "errors",
    "Parse": "result",
    "Pipeline": "pipeline.pipeline",
    "Token": "result",
    "entails": "pipeline.entailment",
    "evaluate": "evaluation.systems",
    "load": "pipeline.pipeline",
    "marked": "text.marked",
    "search": "treebank.search",
    "train": "training.api",
}
__all__ = [
    "Category",
    "CcgpipeError",
    "Dependency",
    "Derivation",
    "Document",
    "FormulaTooLarge",
    "InputError",
    "Mention",
    "ModelError",
    "Parse",
    "Pipeline",
    "Token",
    "entails",
    "evaluate",
    "load",
    "marked",
    "search",
    "train",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version("ccgpipe")
    if name == "drs":
        return import_module("ccgpipe.drs")
    if name not in _HOMES:
        raise AttributeError(f"module 'ccgpipe' has no attribute {name!r}")
    return getattr(import_module(f"ccgpipe.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
