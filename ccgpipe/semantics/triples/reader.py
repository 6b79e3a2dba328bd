"""Reading a document's triples, a sentence at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import Discourse, SentenceMeaning, bounded
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.clauses import rows_of
from ccgpipe.semantics.triples.entities import Entities, Entity
from ccgpipe.semantics.triples.events import EventReader
from ccgpipe.semantics.triples.extents import Extents
from ccgpipe.semantics.triples.folding import Folder
from ccgpipe.semantics.triples.index import Index
from ccgpipe.semantics.triples.nominals import NominalReader
from ccgpipe.semantics.triples.rows import Argument, Row
from ccgpipe.semantics.triples.selection import select
from ccgpipe.semantics.triples.standing import Standing, Standings
from ccgpipe.semantics.triples.states import state_clause
from ccgpipe.semantics.triples.voice import after_name


class Phrase(NamedTuple):
    """A subject or an object. `start` and `end` index the sentence's text, and `head` its tokens.

    `words` are those of the sentence. `text` has a name in place of each pronoun that is resolved.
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
    words: str


class Triple(NamedTuple):
    """A subject and one other participant. Triples with the same `verb`, a token's index, share an event.

    `relation` is made of lemmas, and `predicate` of the text's words. `context` holds the words that the clause is
    embedded under, outermost first. A triple that has none, and is not negated, is a fact.
    """

    subject: Phrase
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
    return TripleReader(is_alone=True).read(Discourse().add(parse))


class TripleReader:
    """Reads the meanings of one document's sentences, in order. Its memory is bounded.

    A sentence that `is_alone` in its document keeps the rows of its pronouns, though nothing resolves them.
    """

    def __init__(self, is_alone: bool = False) -> None:
        self._is_alone = is_alone
        self._entities: Entities | None = None

    def read(self, meaning: SentenceMeaning) -> list[Triple]:
        with bounded():
            sentence = _Sentence(meaning, self._entities, self._is_alone)
            self._entities = sentence.entities
            return sentence.triples()


class _Sentence:
    def __init__(self, meaning: SentenceMeaning, previous: Entities | None, is_alone: bool) -> None:
        self.meaning, self.extents, self.is_alone = meaning, Extents(meaning.tree), is_alone
        self.arguments = Arguments(Index(meaning.drs, meaning.index), self.extents)
        self.entities = Entities(meaning, self.arguments, previous, is_alone)
        self.standings = Standings(meaning, self.arguments, self.entities)

    def triples(self) -> list[Triple]:
        choices = select(self._rows(), self.standings, self.arguments, self.entities, self.is_alone)
        return [self._triple(*choice) for choice in choices]

    def _rows(self) -> Iterator[Row]:
        arguments, index = self.arguments, self.arguments.index
        folder = Folder(arguments)
        reader, standing = EventReader(arguments), self.standings.of
        events = (reader.clause(event) for event in index.events if standing(index.home[event]).has_rows)
        states = (state_clause(state, place, arguments) for state, place in index.states if standing(place).has_rows)
        for clause in filter(None, chain(events, states)):
            yield from rows_of(folder.folded(clause), arguments, self.entities)
        yield from NominalReader(arguments).rows()

    def _triple(self, row: Row, standing: Standing, confidence: float) -> Triple:
        is_partial = standing.is_downward and (standing.negated or not standing.context)
        context = (
            *standing.context,
            *[row.hedge] * bool(row.hedge),
            *["will"] * row.is_future,
            *(row.omitted if is_partial else ()),
        )
        subject = self._phrase(row.subject)
        other = row.object and self._phrase(row.object, row.subject)
        if other and other.role == "attribute" and subject.entity == other.entity:  # "its mayor is Ann"
            subject = subject._replace(entity=subject.text)
        predicate = row.predicate
        if subject.words == "I" != subject.text:
            predicate = after_name(predicate, self.extents.tags[row.subject.head + 1])
        score = round(confidence, 3)
        return Triple(
            subject, row.relation, other, standing.negated, context, row.verb, predicate, score, self.meaning.index
        )

    def _phrase(self, argument: Argument, subject: Argument | None = None) -> Phrase:
        span, head, role, referent, is_list = argument
        parse, offsets, entities = self.meaning.parse, self.extents.offsets, self.entities
        start, end = offsets[span.first][0], offsets[span.last][1]
        has_pronoun = subject and entities.pronouns_in(span)
        present = entities.of(subject.referent) if has_pronoun and subject and subject.referent else None
        if referent and present and (present.is_named or span.first == span.last):
            present = None  # "Ann sold Ann's farm" links to other rows, but "cats lick cats' paws" is no longer true
        text = entities.name_for(argument) or entities.spelled_out(span, present, referent is None)
        entity = entities.of(referent) if referent and not is_list and role != "attribute" else Entity(text, None, "")
        name = text if entity.is_pronoun else entity.name or text
        return Phrase(
            text, role, start, end, head, parse.words[head], name, entity.id, entity.type, parse.text[start:end]
        )
