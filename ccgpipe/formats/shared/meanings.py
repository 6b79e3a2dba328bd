"""A meaning for every sentence, so that the output stays in line with the input."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from ccgpipe.errors import FormulaTooLarge, InputError
from ccgpipe.formats.shared.escaping import document_id, sentence_id
from ccgpipe.result import Parse
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.discourse import Discourse, SentenceMeaning, bounded
from ccgpipe.semantics.drs.structure import Box, Predicate, Referent
from ccgpipe.semantics.lexicon.templates import Templates
from ccgpipe.semantics.scope_readings import scope_readings
from ccgpipe.support.collector import collector_paused
from ccgpipe.support.progress import log

REFUSED = "Refused"
Shown = TypeVar("Shown")
Show = Callable[[SentenceMeaning], Shown]
Write = Callable[[list[SentenceMeaning]], str]


class MeaningReader:
    """Reads one document's sentences in order. With `readings`, each derivation has all its scope readings.

    A meaning that is too large, to build or to `show`, gives way to the one condition `Refused`.
    """

    def __init__(self, templates: Templates | None = None, readings: bool = False) -> None:
        self._discourse, self._has_readings = Discourse(templates), readings

    def best(self, parse: Parse, number: int, show: Show[Shown]) -> Shown:
        """The next sentence's meaning, after those before it."""
        return self._shown(partial(self._discourse.add, parse), parse, number, show)

    def others(self, parse: Parse, number: int, show: Show[Shown]) -> Iterator[tuple[str, Shown]]:
        """The sentence's other meanings, each with its label and read alone."""
        templates = self._discourse.templates
        for rank, ranked in enumerate(parse.ranked, 1):
            if rank > 1:
                yield label(rank, 1), self._shown(partial(Discourse(templates).add, ranked), parse, number, show)
            if self._has_readings:
                readings = or_refusal(partial(self._later_readings, ranked, show), parse, number) or ()
                yield from ((label(rank, reading), shown) for reading, shown in enumerate(readings, 2))

    def _later_readings(self, parse: Parse, show: Show[Shown]) -> list[Shown]:
        return list(map(show, scope_readings(parse, self._discourse.templates)[1:]))

    def _shown(self, read: Callable[[], SentenceMeaning], parse: Parse, number: int, show: Show[Shown]) -> Shown:
        shown = or_refusal(lambda: show(read()), parse, number)
        if shown is None:
            index, refusal = self._discourse.length - 1, Box((), (Predicate(REFUSED, ()),))
            return show(
                SentenceMeaning(parse, index, refusal, Box(), (), Tree(parse, index, self._discourse.templates))
            )
        return shown


def or_refusal(make: Callable[[], Shown], parse: Parse, number: int) -> Shown | None:
    """What is made of a sentence, or None and a warning if that is too large. An InputError names the sentence."""
    try:
        with bounded():
            return make()
    except FormulaTooLarge as error:
        log.warning("sentence %s is refused: %s", sentence_id(parse.id, number), error)
        return None
    except InputError as error:
        raise InputError(f"sentence {sentence_id(parse.id, number)}: {error}") from None


def best_meanings(document: DocumentStream, templates: Templates | None = None) -> list[SentenceMeaning]:
    """The meaning of each sentence's best parse."""
    reader = MeaningReader(templates)
    numbered = enumerate(document.parses, document.first)
    with collector_paused():
        return [reader.best(parse, number, lambda meaning: meaning) for number, parse in numbered]


def document_formula(document: DocumentStream, templates: Templates | None, write: Write) -> str | None:
    """What is written of a whole document's meanings, or None and a warning if that is too large."""
    try:
        return write(best_meanings(document, templates))
    except FormulaTooLarge as error:
        log.warning("document %s is refused: %s", document_id(document.id, document.number), error)
        return None


def label(rank: int, reading: int) -> str:
    """What tells a meaning from its sentence's first, such as `rank 2, reading 3`."""
    return ", ".join(f"{name} {place}" for name, place in (("rank", rank), ("reading", reading)) if place > 1)


def open_pronouns(meaning: SentenceMeaning) -> frozenset[Referent]:
    """The referents of the pronouns that have no antecedent."""
    return frozenset(mention.referent for mention in meaning.mentions if mention.is_open)
