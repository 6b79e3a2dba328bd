"""What each referent stands for across its document."""

from collections import OrderedDict
from itertools import count
from typing import NamedTuple

from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import Referent, Term
from ccgpipe.semantics.triples.arguments import PARTITIVES, Arguments
from ccgpipe.semantics.triples.extents import Span

_REMEMBERED = 20_000
_PRONOUNS = ("PRP", "PRP$")
_LONGEST_INSERTED = 6  # words


class Entity(NamedTuple):
    """A thing, under its name or else the words of its first mention. `id` is its number in the document."""

    name: str
    id: int | None
    type: str
    is_named: bool = False
    is_pronoun: bool = False  # so far, nothing but a pronoun has stood for it


class Entities:
    """The entities of one document. Those mentioned longest ago are forgotten, and then named by their head word."""

    def __init__(self) -> None:
        self._known: OrderedDict[Term, Entity] = OrderedDict()
        self._antecedents: dict[Term, tuple[Term, float]] = {}
        self._numbers = count(1)

    def turn_to(self, meaning: SentenceMeaning, arguments: Arguments) -> None:
        """Take up the next sentence."""
        self._arguments, self._tags = arguments, meaning.parse.entities
        self._antecedents = {
            mention.referent: (mention.antecedent, mention.confidence)
            for mention in meaning.mentions
            if mention.antecedent is not None
        }
        self._pronouns = {
            mention.referent.anchor.tokens[0]: mention.referent
            for mention in meaning.mentions
            if mention.referent in self._antecedents
            and mention.referent.anchor.sentence == meaning.index
            and mention.referent.anchor.tag in _PRONOUNS
            and "REFLEXIVE" not in mention.referent.anchor.keys
        }
        self._unnamed: set[Referent] = set()  # those whose names are being made
        for (left, right, anchor), place in arguments.index.equalities:
            if (
                (place is None or "APPOSITION" in anchor.keys)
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
        """How sure the resolver is of a mention's antecedent. None for a pronoun that stands for nothing known."""
        if self.of(referent).is_pronoun:
            return None
        return self._antecedents[referent][1] if referent in self._antecedents else 1.0

    def spelled_out(self, span: Span) -> str:
        """A phrase's words, with its first pronoun replaced by what that stands for: "Ann's brother"."""
        extents = self._arguments.extents
        token = min(filter(span.holds, self._pronouns), default=None)
        first = self._first(self._pronouns[token]) if token is not None else None
        if token is None or first is None or first in self._unnamed:
            return extents.text(span)
        text, entity = extents.text(span), self.of(first)
        if entity.is_pronoun or entity.name in text or len(entity.name.split()) > _LONGEST_INSERTED:
            return text
        start, end = (offset - extents.offsets[span.first][0] for offset in extents.offsets[token])
        return text[:start] + (_possessive(entity.name) if extents.tags[token] == "PRP$" else entity.name) + text[end:]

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
            self._unnamed.add(first)
            name = self._name(first, phrase.span)
            self._unnamed.discard(first)
            kind = self._tags[phrase.head].partition("-")[2] if self._tags else ""
        is_pronoun = anchor.tag in _PRONOUNS or ("NOUNLESS" in anchor.keys and name == anchor.form)
        return Entity(name, next(self._numbers), kind, _is_name(first), is_pronoun)

    def _name(self, first: Referent, span: Span) -> str:
        if _is_name(first):
            return self._arguments.extents.text(Span(first.anchor.tokens[0], first.anchor.tokens[-1]))
        for said, _ in self._arguments.index.about.get(first, ()):
            if (
                said.anchor.tag == "WP$"
                and type(owner := said.arguments[-1]) is Referent
                and owner not in self._unnamed
            ):
                noun = self._arguments.phrase(owner, "", said.anchor.tokens[0])
                if noun and not span.holds(said.anchor.tokens[0]):
                    return f"{_possessive(self.spelled_out(noun.span))} {self.spelled_out(span)}"
        return self.spelled_out(span)


def _possessive(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")


def _is_name(referent: Referent) -> bool:
    return "NAME" in referent.anchor.keys
