"""Reading a document's triples, a sentence at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import Discourse, SentenceMeaning, bounded
from ccgpipe.semantics.drs.structure import Negation, Referent, Term
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.clauses import rows_of
from ccgpipe.semantics.triples.confidence import Confidence
from ccgpipe.semantics.triples.entities import Entities, Entity
from ccgpipe.semantics.triples.events import EventReader
from ccgpipe.semantics.triples.extents import Extents
from ccgpipe.semantics.triples.index import Index
from ccgpipe.semantics.triples.nominals import NominalReader
from ccgpipe.semantics.triples.rows import Argument, Row
from ccgpipe.semantics.triples.standing import Standing, Standings
from ccgpipe.semantics.triples.states import state_clause

_DEEPEST = 3  # a clause under more words than this means little alone, and the row of an outer clause has its text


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
        chosen: dict[tuple[object, ...], tuple[Row, Standing]] = {}
        for row in self._rows():
            standing = self._standing(row)
            key = (row.subject and row.subject.span, row.predicate, row.object and row.object.span)
            if standing.is_restriction or standing.depth > _DEEPEST or (standing.negated and self._only_narrows(row)):
                continue
            if self._names_nothing(row, standing):
                continue
            if key not in chosen or _rank(standing) < _rank(chosen[key][1]):
                chosen[key] = row, standing
        # A presupposed copy, as in "worked again with Bob", lacks the modifiers that the asserted one has.
        fuller = {(row.verb, row.subject and row.subject.span) for row, _ in chosen.values() if row.object}
        pairs = [
            (row, standing)
            for row, standing in chosen.values()
            if row.object or (row.verb, row.subject and row.subject.span) not in fuller
        ]
        confidence = Confidence(self.meaning.parse, self.entities)
        return [self._triple(*pair, confidence) for pair in sorted(pairs, key=lambda pair: pair[0].verb)]

    def _rows(self) -> Iterator[Row]:
        arguments, index = self.arguments, self.arguments.index
        events = map(EventReader(arguments).clause, index.events)
        states = (state_clause(state, place, arguments) for state, place in index.states)
        for clause in filter(None, chain(events, states)):
            yield from rows_of(clause, arguments)
        yield from NominalReader(arguments).rows()

    def _standing(self, row: Row) -> Standing:
        """The standing of the row's box. What is quoted is reported, even where no verb says so."""
        standing, quoted = self.standings.of(row.place), self.meaning.quoted
        if row.verb not in quoted or standing.is_reported or (row.subject and row.subject.head not in quoted):
            return standing
        speaker = self.meaning.speaker
        entity = self.entities.of(speaker) if type(speaker) is Referent else None
        source = [f"according to {entity.name}"] if entity and not entity.is_pronoun else []
        return standing._replace(context=("quote", *source, *standing.context))

    def _names_nothing(self, row: Row, standing: Standing) -> bool:
        """Whether the row is about a "this" that stands for nothing known, or a "what" that is not asked for."""
        for argument in (row.subject, row.object):
            if argument and argument.referent and argument.span.first == argument.span.last:
                keys = argument.referent.anchor.keys
                if "DEMONSTRATIVE" in keys and self.entities.of(argument.referent).is_pronoun:
                    return True
                if "WP" in keys and (row.relation == "be" or "?" not in standing.context):
                    return True
        return False

    def _only_narrows(self, row: Row) -> bool:
        """Whether the row only describes a noun under a negation, as in "is not the town where Ann lives"."""
        place = row.place
        while place and type(place.condition) is not Negation:
            place = place.outer
        return place is not None and self.extents.is_in_noun_phrase(row.verb, place.condition.anchor.tokens[0])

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


def _rank(standing: Standing) -> tuple[bool, int, bool]:
    """Which copy of a condition is read. "Knows that" repeats its clause as a fact, but "no longer" takes it back."""
    return not standing.has_ended, standing.depth, standing.negated
