"""Reading a document's triples, a sentence at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import Discourse, SentenceMeaning, bounded
from ccgpipe.semantics.drs.structure import Referent, Term
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.clauses import rows_of
from ccgpipe.semantics.triples.confidence import Confidence
from ccgpipe.semantics.triples.entities import Entities, Entity
from ccgpipe.semantics.triples.events import EventReader
from ccgpipe.semantics.triples.extents import Extents
from ccgpipe.semantics.triples.index import Index
from ccgpipe.semantics.triples.nominals import NominalReader
from ccgpipe.semantics.triples.rows import Argument, Row
from ccgpipe.semantics.triples.selection import select
from ccgpipe.semantics.triples.standing import Standing, Standings
from ccgpipe.semantics.triples.states import state_clause


class Phrase(NamedTuple):
    """A subject or an object. `start` and `end` index the sentence's text, and `head` its tokens.

    `entity` names what it stands for across the document, and `id` tells apart entities of the same name.
    """

    text: str
    role: str
    start: int
    end: int
    head: int
    head_word: str
    entity: str
    id: int | None  # None for a clause or an attribute
    type: str  # such as PER, if the parse has entity tags


class Triple(NamedTuple):
    """A subject and one other participant. Triples with the same `verb`, a token's index, share an event.

    `relation` is made of lemmas, and `predicate` of the text's words. `context` holds the words that the clause is
    embedded under, outermost first. A triple that has none, and is not negated, is a fact.
    """

    subject: Phrase | None
    relation: str
    object: Phrase | None
    negated: bool
    context: tuple[str, ...]
    verb: int
    predicate: str
    confidence: float
    sentence: int  # its place in the document, from 0


def find_triples(parse: Parse) -> list[Triple]:
    """The triples of a sentence that is read alone. Raises FormulaTooLarge past the limit on its meaning's size."""
    return TripleReader().read(Discourse().add(parse))


class TripleReader:
    """Reads the meanings of one document's sentences, in order. Its memory is bounded."""

    def __init__(self) -> None:
        self._entities = Entities()

    def read(self, meaning: SentenceMeaning) -> list[Triple]:
        with bounded():
            return _Sentence(meaning, self._entities).triples()


class _Sentence:
    def __init__(self, meaning: SentenceMeaning, entities: Entities) -> None:
        self.meaning, self.entities, self.extents = meaning, entities, Extents(meaning.tree)
        index = Index(meaning.drs, meaning.index)
        self.arguments = Arguments(index, self.extents)
        self.standings = Standings(index, self._source, meaning.quoted)
        entities.turn_to(meaning, self.arguments)

    def triples(self) -> list[Triple]:
        rows = select(self._rows(), self.standings, self.arguments, self.entities)
        confidence = Confidence(self.meaning.parse, self.entities)
        return [
            self._triple(row, self._as_quoted(row, standing), confidence)
            for row, standing in rows
            if not confidence.is_doubtful(row, standing.depth)
        ]

    def _rows(self) -> Iterator[Row]:
        arguments, index = self.arguments, self.arguments.index
        events = map(EventReader(arguments).clause, index.events)
        states = (state_clause(state, place, arguments) for state, place in index.states)
        for clause in filter(None, chain(events, states)):
            yield from rows_of(clause, arguments)
        yield from NominalReader(arguments).rows()

    def _as_quoted(self, row: Row, standing: Standing) -> Standing:
        """The row's standing, given that what is quoted is reported even where no verb says so."""
        quoted = self.meaning.quoted
        if row.verb not in quoted or standing.is_reported or (row.subject and row.subject.head not in quoted):
            return standing
        speaker = self.meaning.speaker
        entity = self.entities.of(speaker) if type(speaker) is Referent else None
        source = [f"according to {entity.name}"] if entity and not entity.is_pronoun else []
        return standing._replace(context=("quote", *source, *standing.context))

    def _triple(self, row: Row, standing: Standing, confidence: Confidence) -> Triple:
        is_partial = standing.is_downward and (standing.negated or not standing.context)
        context = (*standing.context, *["will"] * row.is_future, *(row.omitted if is_partial else ()))
        subject, other = (argument and self._phrase(argument) for argument in (row.subject, row.object))
        if subject and other and other.role == "attribute" and subject.entity == other.entity:  # "its mayor is Ann"
            subject = subject._replace(entity=subject.text)
        score = round(confidence.of(row, standing.depth), 3)
        return Triple(
            subject, row.relation, other, standing.negated, context, row.verb, row.predicate, score, self.meaning.index
        )

    def _phrase(self, argument: Argument) -> Phrase:
        span, head, role, referent = argument
        parse, offsets = self.meaning.parse, self.extents.offsets
        start, end = offsets[span.first][0], offsets[span.last][1]
        text = parse.text[start:end]
        if referent is None or role == "attribute":
            entity = Entity(self.entities.spelled_out(span) if referent else text, None, "")
        else:
            entity = self.entities.of(referent)
        name = text if entity.is_pronoun else entity.name or text
        return Phrase(text, role, start, end, head, parse.words[head], name, entity.id, entity.type)

    def _source(self, term: Term) -> str:
        """The words for the source of a report: its name if it has one."""
        phrase = self.arguments.phrase(term, "")
        if phrase is None or phrase.referent is None:
            return ""
        entity = self.entities.of(phrase.referent)
        name = self.extents.text(phrase.span) if entity.is_pronoun else entity.name
        if name == self.extents.text(phrase.span):
            name = self.extents.text(self.extents.shortened(phrase.span, phrase.head))
        return "" if name.lower() in ("i", "we") else name
