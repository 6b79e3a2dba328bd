"""A whole text's analysis: its parses, and the meaning that they have together."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ccgpipe.errors import InputError
from ccgpipe.result.parse import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.support.files import PathName
from ccgpipe.support.locks import cached_property

if TYPE_CHECKING:
    from nltk.sem import Expression

    from ccgpipe.drs import Drs, Referent
    from ccgpipe.semantics.discourse import SentenceMeaning
    from ccgpipe.semantics.triples import Triple


class Mention(NamedTuple):
    """A noun phrase in a coreference chain. `start` and `end` index its document's text."""

    text: str
    sentence: int  # its place in the document, from 0
    tokens: range  # their places in the sentence
    start: int
    end: int
    referent: "Referent"  # in the document's DRS


class Document:
    """The parses of one text, in order. Its meaning is worked out when first used.

    Without `text`, the document's text has each sentence at its `offset`, or else a space after the one before.
    """

    def __init__(self, parses: Iterable[Parse], id: Any = None, text: str | None = None) -> None:
        self.parses, self.id = tuple(parses) if isinstance(parses, Iterable) else (None,), id
        if not all(isinstance(parse, Parse) for parse in self.parses):
            raise InputError(f"a Document is made of parses, not {parses!r:.40}; for a text, use Pipeline.document")
        self.starts = _starts(self.parses) if text is None else _places(self.parses, text)  # of the sentences
        self.text = _laid_out(self.parses, self.starts) if text is None else text

    @cached_property
    def _meanings(self) -> "list[SentenceMeaning]":
        from ccgpipe.formats.shared.meanings import best_meanings

        return best_meanings(self._stream())

    @cached_property
    def drs(self) -> "Drs":
        """The discourse representation structure, with its anaphors and presuppositions resolved."""
        from ccgpipe.drs import merged

        return merged(self._meanings)

    @property
    def logic(self) -> "Expression":
        """One first-order formula for the whole text. Raises FormulaTooLarge for one that is too deep for NLTK."""
        from ccgpipe.semantics.drs.formulas import read_formula
        from ccgpipe.semantics.whole_text import whole_formula

        return read_formula(whole_formula(self._meanings))

    @property
    def sbn(self) -> str:
        """The DRS as one line of the Parallel Meaning Bank's sequence notation."""
        from ccgpipe.semantics.sbn.notation import sequence
        from ccgpipe.semantics.sbn.sentence import sentence_graph

        return "".join(sequence(map(sentence_graph, self._meanings)))

    @cached_property
    def chains(self) -> list[list[Mention]]:
        """The coreference chains: for each thing that is mentioned more than once, its mentions."""
        from ccgpipe.semantics.chains import find_chains

        return find_chains(self._meanings, self.starts)

    @property
    def triples(self) -> "list[Triple]":
        """Who did what to whom, in all its sentences and with their pronouns resolved."""
        from ccgpipe.semantics.triples import TripleReader

        reader = TripleReader(is_alone=len(self._meanings) == 1)
        return [triple for meaning in self._meanings for triple in reader.read(meaning)]

    def format(
        self,
        name: str = "drs",
        quotes: bool = True,
        *,
        terms: bool = False,
        templates: PathName | None = None,
        **options: Any,
    ) -> str:
        """This document as a whole file in one of `ccgpipe.formats.FORMATS`."""
        from ccgpipe.formats import Format

        output = Format(name, quotes, terms, templates, options)
        return "".join(output.frame(output.document_entry(self._stream())))

    def _stream(self) -> DocumentStream:
        return DocumentStream(self.id, 1, 1, iter(self.parses))

    def _repr_html_(self) -> str:
        """The boxes that Jupyter shows, each under its sentence."""
        from ccgpipe.formats.html import notebook_entry

        return notebook_entry(self._stream())

    def __iter__(self) -> Iterator[Parse]:
        return iter(self.parses)

    def __len__(self) -> int:
        return len(self.parses)

    def __getstate__(self) -> dict[str, Any]:
        # A deep box would overflow pickle's stack, and the parses give it back.
        return {name: vars(self)[name] for name in ("parses", "id", "text", "starts")}

    def __repr__(self) -> str:
        return f"<Document of {len(self)} sentence{'s' * (len(self) != 1)}: {self.text[:60]!r}>"


def _starts(parses: Iterable[Parse]) -> list[int]:
    starts, end = list[int](), 0
    for parse in parses:
        starts.append(parse.offset if parse.offset is not None and parse.offset >= end else end + bool(starts))
        end = starts[-1] + len(parse.text)
    return starts


def _laid_out(parses: Iterable[Parse], starts: Iterable[int]) -> str:
    parts, end = [], 0
    for parse, start in zip(parses, starts, strict=True):
        parts += [" " * (start - end), parse.text]
        end = start + len(parse.text)
    return "".join(parts)


def _places(parses: Iterable[Parse], text: str) -> list[int]:
    """Where each sentence is in a given text."""
    starts, end = [], 0
    for parse in parses:
        starts.append(text.find(parse.text, max(end, parse.offset or 0)))
        if starts[-1] < 0:
            raise InputError(f"the text lacks the sentence {parse.text!r:.60}")
        end = starts[-1] + len(parse.text)
    return starts
