"""What each referent stands for across its document."""

from collections import OrderedDict
from itertools import count
from typing import NamedTuple

from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import Referent, Term
from ccgpipe.semantics.triples.arguments import PARTITIVES, Arguments
from ccgpipe.semantics.triples.extents import Span

_REMEMBERED = 20_000


class Entity(NamedTuple):
    """A thing, under its name or else the words of its first mention. `id` is its number in the document."""

    name: str
    id: int | None
    type: str
    is_named: bool = False


class Entities:
    """The entities of one document. Those mentioned longest ago are forgotten, and then named by their head word."""

    def __init__(self) -> None:
        self._known: OrderedDict[Term, Entity] = OrderedDict()
        self._antecedents: dict[Term, tuple[Term, float]] = {}
        self._open: set[Term] = set()
        self._numbers = count(1)

    def turn_to(self, meaning: SentenceMeaning, arguments: Arguments) -> None:
        """Take up the next sentence."""
        self._arguments, self._tags = arguments, meaning.parse.entities
        self._antecedents = {
            mention.referent: (mention.antecedent, mention.confidence)
            for mention in meaning.mentions
            if mention.antecedent is not None
        }
        self._open = {mention.referent for mention in meaning.mentions if mention.is_open}
        for (left, right, anchor), place in arguments.index.equalities:
            if (
                place is None
                and PARTITIVES.isdisjoint(anchor.keys)
                and type(left) is Referent
                and type(right) is Referent
            ):
                self._identify(right, left)
        if self._tags:  # a type can be read only while its sentence is at hand
            for mention in meaning.mentions:
                self.of(mention.referent)

    def of(self, referent: Referent) -> Entity:
        first = self._first(referent)
        entity = self._known.get(first) or self._new(first)
        self._remember(first, entity)
        return entity

    def certainty(self, referent: Referent) -> float | None:
        """How sure the resolver is of a mention's antecedent. None for a pronoun that has none."""
        if referent in self._antecedents:
            return self._antecedents[referent][1]
        return None if referent in self._open else 1.0

    def _identify(self, mention: Referent, other: Referent) -> None:
        """Note that two phrases are one entity. A name replaces a description, and the id stays."""
        if ("PLURAL" in mention.anchor.keys) != ("PLURAL" in other.anchor.keys):
            return
        entity = self.of(mention)
        if entity.is_named and _is_name(other) and not _is_name(mention):
            return
        if _is_name(other) and not entity.is_named:
            named = self.of(other) if _is_name(self._first(other)) else self._new(other)
            entity = (
                named if self._first(other).anchor.sentence < other.anchor.sentence else named._replace(id=entity.id)
            )
            self._remember(self._first(mention), entity)
        if self._first(other) is other:
            self._remember(other, entity)

    def _remember(self, first: Referent, entity: Entity) -> None:
        self._known[first] = entity
        self._known.move_to_end(first)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)

    def _first(self, referent: Referent) -> Referent:
        antecedent = self._antecedents.get(referent, (referent,))[0]
        return antecedent if type(antecedent) is Referent else referent

    def _new(self, first: Referent) -> Entity:
        anchor, arguments = first.anchor, self._arguments
        name, kind = anchor.form, ""
        if phrase := arguments.phrase(first, ""):
            name = arguments.extents.text(Span(anchor.tokens[0], anchor.tokens[-1]) if _is_name(first) else phrase.span)
            kind = self._tags[phrase.head].partition("-")[2] if self._tags else ""
        return Entity(name, next(self._numbers), kind, _is_name(first))


def _is_name(referent: Referent) -> bool:
    return "NAME" in referent.anchor.keys
