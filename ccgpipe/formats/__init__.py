"""The output formats, a module each.

A format's module has one printer, and `HEADER` and `FOOTER` if its files need them. The printer is either

    entry(parse, number) -> str                    for one sentence,
    entries(parses, first) -> str                  for consecutive sentences, if it is quicker in bulk, or
    document_entry(document) -> Iterable[str]      for a whole document, which is a DocumentStream.

It also takes, as keywords, `templates` if it shows meanings, and those of its OPTIONS that are given.
"""

import importlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, count
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.support.locks import cached_property

if TYPE_CHECKING:
    from ccgpipe.result import Parse
    from ccgpipe.result.stream import DocumentStream
    from ccgpipe.support.files import PathName


class Option(NamedTuple):
    """A setting of some formats. It is a flag wherever --format is, and a keyword of `Parse.format`."""

    formats: tuple[str, ...]
    flag: Mapping[str, Any]  # what argparse needs to know of it, such as `help` and `action`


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
    "conllu": "Universal Dependencies, with the enhanced graph",
    "ptb": "bracketed trees, for NLTK",
    "svg": "a picture of the derivations",
    "latex": "a LaTeX document of the derivations",
    "html": "one page of derivations, dependency arcs and boxes",
    "drs": "each document's meaning, drawn as boxes",
    "logic": "a first-order formula a line, for NLTK",
    "tptp": "the same formulas, for theorem provers",
    "triples": "a table of who did what to whom",
    "sbn": "the Parallel Meaning Bank's notation, a document a line",
}


def _switch(help: str, *formats: str) -> Option:
    return Option(formats, {"action": "store_true", "help": f"in {', '.join(formats)}: {help}"})


OPTIONS = {  # by keyword
    "readings": _switch("each sentence's other scope readings too", "drs", "logic", "tptp"),
    "per_document": _switch("one formula for each whole document", "logic", "tptp"),
    "ids": _switch("a comment with its id before each formula", "logic"),
    "triples": _switch("each sentence's triples too", "json"),
}
_LOGICAL = ("drs", "sbn", "logic", "tptp", "triples")  # these print nothing but meanings
_PICTURES = ("draw", "svg", "latex", "html")
_WITH_TAGS = frozenset({"xml", "jigg", "prolog", "conll"})


@dataclass(frozen=True)
class Format:
    """A printer for one of FORMATS. Without `quotes`, quotation marks are left out, as they are in CCGbank.

    With `terms`, a picture gives each step's lambda term. `templates` is a file of the user's semantic templates.
    """

    name: str
    quotes: bool = True
    terms: bool = False
    templates: "PathName | None" = None
    options: Mapping[str, Any] = field(default_factory=dict)  # by their keywords in OPTIONS

    def __post_init__(self) -> None:
        if self.name not in FORMATS:
            raise InputError(f"unknown format {self.name!r}; the formats are {', '.join(FORMATS)}")
        if self.terms and self.name not in _PICTURES:
            raise InputError(f"terms are shown only in the pictures: {', '.join(_PICTURES)}")
        for keyword in self.options:
            if keyword not in OPTIONS or self.name not in OPTIONS[keyword].formats:
                raise InputError(f"the format {self.name} has no option {keyword!r}")
        if self.templates is not None and "templates" not in self._keywords:
            raise InputError(f"templates are used only by the formats {', '.join(_LOGICAL)} and html, and for terms")
        if self.options.get("per_document") and self.options.get("readings"):
            raise InputError("scope readings are given for sentences, not for whole documents")

    @cached_property
    def _keywords(self) -> dict[str, Any]:
        """The printer's keyword arguments."""
        options = {keyword: value for keyword, value in self.options.items() if keyword != "triples"}  # see _printer
        if not self.needs_meanings and self.name != "html":
            return options
        from ccgpipe.semantics.lexicon.templates import load_templates

        terms = {"terms": self.terms} if self.name == "html" else {}  # it needs the templates for its boxes too
        return {**options, **terms, "templates": load_templates(self.templates)}

    @property
    def needs_meanings(self) -> bool:
        """Whether a sentence that can have no meaning is an error."""
        return self.terms or self.name in _LOGICAL or bool(self.options.get("triples"))

    @property
    def needs_probabilities(self) -> bool:
        """Whether it prints confidences, which are better if the parser gives probabilities."""
        return self.name == "triples" or bool(self.options.get("triples"))

    @property  # not cached, since a module could not be pickled for a spawned worker
    def _printer(self) -> ModuleType:
        return _module("json_triples" if self.options.get("triples") else self.name)

    @property
    def shows_own_terms(self) -> bool:
        """Whether it can show the semantics of an NLTK lexicon."""
        return self.terms or (self.name == "logic" and not self.options.get("per_document"))

    @property
    def prints_documents(self) -> bool:
        """Whether a sentence's text may depend on the rest of its document."""
        return hasattr(self._printer, "document_entry")

    @property
    def prints_in_bulk(self) -> bool:
        return hasattr(self._printer, "entries")

    @property
    def needs_tags(self) -> bool:
        """Whether the format has columns for chunks and entities."""
        return self.name in _WITH_TAGS

    def entry(self, parse: "Parse", number: int = 1) -> str:
        """The text of one sentence with its n-best list. `number` is its place in the whole output, from 1."""
        return self.entries([parse], number)

    def entries(self, parses: Sequence["Parse"], first: int) -> str:
        """The text of consecutive sentences, numbered from `first`. To a format that prints documents, each is one."""
        if self.prints_documents:
            from ccgpipe.result.stream import DocumentStream

            alone = (DocumentStream(parse.document, at, at, iter([parse])) for at, parse in enumerate(parses, first))
            return "".join(chain.from_iterable(map(self.document_entry, alone)))
        if self.prints_in_bulk:
            return _as_text(self._printer.entries(list(self._shown(parses)), first))
        entry = partial(self._printer.entry, **self._keywords)
        return _as_text("".join(map(entry, self._shown(parses), count(first))))

    def document_entry(self, document: "DocumentStream") -> Iterator[str]:
        """The text of one document in chunks. Its parses are then used up."""
        if not self.prints_documents:
            yield from map(self.entry, document.parses, count(document.first))
            return
        shown = document._replace(parses=self._shown(document.parses))
        yield from map(_as_text, self._printer.document_entry(shown, **self._keywords))
        for _ in document.parses:
            pass

    def _shown(self, parses: Iterable["Parse"]) -> Iterator["Parse"]:
        return iter(parses) if self.quotes else map(_module("shared.quotes").without_quotes, parses)

    def frame(self, entries: Iterable[str]) -> Iterator[str]:
        """A whole file in chunks: the header, the `entries` (each of any number of sentences), and the footer."""
        module = self._printer
        if hasattr(module, "frame"):  # its header depends on its entries
            yield from module.frame(entries)
        else:
            remaining = iter(entries)
            yield getattr(module, "HEADER", "") + next(remaining, "")  # an early error leaves no header behind
            yield from remaining
            yield getattr(module, "FOOTER", "")

    def chunks(self, parses: Iterable["Parse"]) -> Iterator[str]:
        """A whole file, which is written as the parses are read."""
        if not self.prints_documents:
            return self.frame(self._in_batches(parses))
        from ccgpipe.result.stream import documents_in

        return self.frame(chain.from_iterable(map(self.document_entry, documents_in(parses))))

    def _in_batches(self, parses: Iterable["Parse"]) -> Iterator[str]:
        from ccgpipe.text.batches import batches

        first = 1
        for batch in batches(parses) if self.prints_in_bulk else ([parse] for parse in parses):
            yield self.entries(batch, first)
            first += len(batch)

    def document(self, parses: Iterable["Parse"]) -> str:
        """A whole file as one string."""
        return "".join(self.chunks(parses))


def _as_text(printed: str) -> str:
    """The text with U+FFFD for each NUL, which makes readers take a file for binary."""
    return printed.replace("\0", "\ufffd")


@cache
def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")
