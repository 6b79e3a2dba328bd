"""The output formats, a module each.

A format's module has `entry(parse, number)`, and `HEADER` and `FOOTER` if its files need them.
The `entry` of a format that can show meanings also takes `templates`. A format that is used in bulk also has
`entries(plain, numbers)`, which gives the same texts from arrays, for the sentences that have spanning analyses.
"""

import importlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from types import ModuleType
from typing import TYPE_CHECKING

from ccgpipe.errors import InputError
from ccgpipe.support.locks import cached_property

if TYPE_CHECKING:
    from ccgpipe.result import Parse
    from ccgpipe.result.batch import ParsedBatch
    from ccgpipe.semantics.templates import Templates
    from ccgpipe.support.files import PathName

FORMATS = {
    "draw": "derivations drawn for a terminal",
    "auto": "CCGbank's derivations",
    "json": "an object a line, with tokens, dependencies and the tree",
    "deps": "C&C's dependencies",
    "parg": "CCGbank's dependencies",
    "xml": "C&C's XML",
    "jigg": "Jigg XML, for ccg2lambda",
    "prolog": "terms for Boxer and LangPro",
    "conll": "a word a line, with its head",
    "ptb": "bracketed trees, for NLTK",
    "svg": "a picture of the derivations",
    "latex": "a LaTeX document of the derivations",
    "html": "one page of derivations and dependency arcs",
    "logic": "a first-order formula a line, for NLTK",
    "tptp": "the same formulas, for theorem provers",
    "triples": "a table of who did what to whom",
}
_LOGICAL = ("logic", "tptp")
_PICTURES = ("draw", "svg", "latex", "html")
_WITH_TAGS = frozenset({"xml", "jigg", "prolog", "conll"})


@dataclass(frozen=True)
class Format:
    """One of FORMATS. Without `quotes`, quotation marks are left out, as they are in CCGbank.

    With `terms`, a picture gives each step's lambda term. `templates` is a file of the user's semantic templates.
    """

    name: str
    quotes: bool = True
    terms: bool = False
    templates: "PathName | None" = None

    def __post_init__(self) -> None:
        if self.name not in FORMATS:
            raise InputError(f"unknown format {self.name!r}; the formats are {', '.join(FORMATS)}")
        if self.terms and self.name not in _PICTURES:
            raise InputError(f"terms are shown only in the pictures: {', '.join(_PICTURES)}")
        if self.templates is not None and self._semantics is None:
            raise InputError(f"templates are used only by the formats {' and '.join(_LOGICAL)}, and for terms")

    @cached_property
    def _semantics(self) -> "Templates | None":
        if not self.terms and self.name not in _LOGICAL:
            return None
        from ccgpipe.semantics.templates import load_templates

        return load_templates(self.templates)

    @property
    def needs_tags(self) -> bool:
        """Whether the format has columns for chunks and entities."""
        return self.name in _WITH_TAGS

    def entry(self, parse: "Parse", number: int = 1) -> str:
        """One sentence with its n-best list. `number` is its place in the whole output, from 1."""
        if not self.quotes:
            parse = _module("shared.quotes").without_quotes(parse)
        if self._semantics:
            return _module(self.name).entry(parse, number, self._semantics)
        return _module(self.name).entry(parse, number)

    def entries(self, batch: "ParsedBatch", first: int) -> str:
        """Those of a whole batch, whose first sentence has that number."""
        module, plain = _module(self.name), batch.plain
        if not (plain and self.quotes and hasattr(module, "entries")):
            return "".join(map(self.entry, batch.parses(), count(first)))
        texts = dict(zip(batch.places, module.entries(plain, [first + place for place in batch.places]), strict=True))
        for place, parse in batch.unusual().items():
            texts[place] = self.entry(parse, first + place)
        return "".join(map(texts.__getitem__, range(batch.size)))

    def frame(self, entries: Iterable[str]) -> Iterator[str]:
        """A whole file in chunks: the header, the `entries` (each of any number of sentences), and the footer."""
        module = _module(self.name)
        if hasattr(module, "frame"):  # its header depends on its entries
            yield from module.frame(entries)
        else:
            yield getattr(module, "HEADER", "")
            yield from entries
            yield getattr(module, "FOOTER", "")

    def document(self, parses: Iterable["Parse"]) -> str:
        return "".join(self.frame(self.entry(parse, number) for number, parse in enumerate(parses, 1)))


@cache
def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")
