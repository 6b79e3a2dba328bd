"""What each referent stands for across its document."""

from collections import OrderedDict
from itertools import count
from typing import NamedTuple

from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import Anchor, Referent, Term
from ccgpipe.semantics.triples.arguments import PARTITIVES, Arguments
from ccgpipe.semantics.triples.extents import Span
from ccgpipe.semantics.triples.rows import Argument

_REMEMBERED, _WORDED = 20_000, 8  # entities; sentences
_PRONOUNS = ("PRP", "PRP$")
_LONGEST_INSERTED = 6  # words
SURE, _SURE_DEFINITE = 0.7, 0.6  # with less from the resolver, a pronoun in mid phrase, or a definite, keeps its words
_PARTIES = frozenset(["i", "my", "we", "our", "you", "your"])


class Entity(NamedTuple):
    """A thing, under its name or else the words of its first mention. `id` is its number in the document."""

    name: str
    id: int | None
    type: str
    is_named: bool = False
    is_pronoun: bool = False  # so far, nothing but a pronoun has stood for it
    brief: str = ""  # the words that take the place of its pronouns


class Entities:
    """The entities of one sentence's referents, given those of the sentence before it.

    Memory is bounded: an entity that was last mentioned long ago is named by its head word.
    """

    def __init__(
        self, meaning: SentenceMeaning, arguments: Arguments, previous: "Entities | None", is_alone: bool
    ) -> None:
        self._arguments, self._tags = arguments, meaning.parse.entities
        self._known: OrderedDict[Term, Entity] = previous._known if previous else OrderedDict()
        self._numbers: count[int] = previous._numbers if previous else count(1)
        self._earlier: list[Entities] = []  # they word what a pronoun takes up, though no row had it
        if previous:
            self._earlier, previous._earlier = [previous, *previous._earlier[:_WORDED]], []
        self._antecedents: dict[Term, tuple[Term, float]] = {}
        self._pronouns: dict[int, Referent] = {}
        # "The painting was thought to be a Vermeer" does not name it.
        supposed = [
            {left, right} for (left, right, link), place in arguments.index.equalities if place and "VERB" in link.keys
        ]
        for referent, antecedent, confidence, *_ in meaning.mentions:
            anchor = referent.anchor
            is_pronoun = anchor.tag in _PRONOUNS and anchor.sentence == meaning.index
            if is_pronoun:  # in a sentence alone, it can keep its row with no antecedent
                is_taken = confidence >= SURE or not is_alone
            else:
                is_taken = not _is_later(antecedent, referent) and {referent, antecedent} not in supposed
            if antecedent is not None and is_taken:
                self._antecedents[referent] = antecedent, confidence
            if is_pronoun and "REFLEXIVE" not in anchor.keys:
                self._pronouns[anchor.tokens[0]] = referent
        self._pronouns = dict(sorted(self._pronouns.items()))
        self._unnamed: set[Referent] = set()  # those whose names are being made
        for (left, right, anchor), place in arguments.index.equalities:
            if (
                (place is None or "APPOSITION" in anchor.keys)
                and PARTITIVES.isdisjoint(anchor.keys)
                and type(left) is Referent
                and type(right) is Referent
            ):
                self._identify(right, left, anchor)
        if self._tags:  # a type can be read only while its sentence is at hand
            for mention in meaning.mentions:
                self.of(mention.referent)

    def of(self, referent: Referent) -> Entity:
        first = self._first(referent) if referent in self._antecedents else referent
        if entity := self._known.get(first):
            self._known.move_to_end(first)
        else:
            self._remember(first, entity := self._new(first))
        return entity

    def certainty(self, referent: Referent) -> float:
        """How sure the resolver is of a mention's antecedent, if it has one."""
        return self._antecedents[referent][1] if referent in self._antecedents else 1.0

    def is_resolved(self, referent: Referent) -> bool:
        return referent in self._antecedents

    def name_for(self, argument: Argument) -> str:
        """The name that replaces a definite such as "the club", or "Ann's farm" for "whose farm", or else nothing."""
        (first, last), referent, tags = argument.span, argument.referent, self._arguments.extents.tags
        if referent is None or argument.is_list or argument.role == "attribute":
            return ""
        if tags[first - 1] == "WP$":
            return self.of(referent).brief
        is_bare = last == first + 1 and tags[first] == "DT" and tags[last] in ("NN", "NNS")
        is_sure = is_bare and referent in self._antecedents and self.certainty(referent) >= _SURE_DEFINITE
        return self.of(referent).brief if is_sure and self.of(referent).is_named else ""

    def pronouns_in(self, span: Span) -> list[Referent]:
        """The personal and possessive pronouns of a phrase, in order."""
        if not self._pronouns:
            return []
        first, last = span
        return [pronoun for token, pronoun in self._pronouns.items() if first <= token <= last]

    def spelled_out(self, span: Span, present: Entity | None = None, is_clause: bool = False) -> str:
        """A phrase's words, with the first pronoun for each entity replaced by its name: "Ann's brother".

        The pronouns of an entity that is `present` in the row stay, and so do the "I" and "you" of a clause.
        """
        extents = self._arguments.extents
        text = extents.text(span)
        if not self._pronouns:
            return text
        pieces, origin, done, seen = [], extents.offsets[span.first][0], 0, {present and present.id}
        for pronoun in self.pronouns_in(span):
            anchor, first = pronoun.anchor, self._first(pronoun)
            is_unnamed = first in self._unnamed or self._first(first) in self._unnamed  # a second "they" of a list
            if first is pronoun or is_unnamed or (is_clause and anchor.lemma in _PARTIES):
                continue
            entity, token = self.of(first), anchor.tokens[0]
            if token > span.first and self.certainty(pronoun) < SURE:
                seen.add(entity.id)
            is_inside = first.anchor.sentence == anchor.sentence and span.holds(first.anchor.tokens[-1])
            if entity.is_pronoun or entity.id in seen or is_inside or entity.name in text:
                continue
            seen.add(entity.id)
            start, end = (offset - origin for offset in extents.offsets[token])
            if span.first == span.last:
                return entity.brief
            if len(entity.brief.split()) <= _LONGEST_INSERTED:
                name = _possessive(entity.brief) if anchor.tag == "PRP$" else entity.brief
                pieces += [text[done:start], name]
                done = end
                if token < span.last and (verb := extents.unclipped(token + 1)):  # "he's" is not "Bob's"
                    pieces.append(f" {verb}")
                    done = extents.offsets[token + 1][1] - origin
        return "".join([*pieces, text[done:]])

    def _identify(self, mention: Referent, other: Referent, link: Anchor) -> None:
        """Note that two phrases are one entity. A name replaces a description, and the id stays."""
        if ("PLURAL" in mention.anchor.keys) != ("PLURAL" in other.anchor.keys):
            return
        entity = self.of(mention)
        if entity.is_named and _is_name(other) and not _is_name(mention):
            return
        if "VERB" in link.keys and (entity.is_pronoun or link.lemma != "be" or "PLURAL" in other.anchor.keys):
            return  # "he became Master" does not name him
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
        for earlier in self._earlier if anchor.sentence < arguments.sentence else ():
            if earlier._arguments.sentence == anchor.sentence:
                return earlier._new(first)
        name, brief, kind = anchor.form, anchor.form, ""
        if phrase := arguments.phrase(first, ""):
            self._unnamed.add(first)
            name = brief = self._name(first, phrase.span)
            if _is_name(first) and anchor.tokens[0] and arguments.extents.words[anchor.tokens[0] - 1].lemma == "the":
                brief = f"the {name}"
            elif not _is_name(first):
                short = arguments.extents.shortened(phrase.span, phrase.head)
                brief = name if short == phrase.span else self._name(first, short)
                brief = arguments.extents.uncapitalised(brief, short.first)
            self._unnamed.discard(first)
            kind = self._tags[phrase.head].partition("-")[2] if self._tags else ""
        is_pronoun = anchor.tag in _PRONOUNS or ("NOUNLESS" in anchor.keys and name == anchor.form)
        return Entity(name, next(self._numbers), kind, _is_name(first), is_pronoun, brief)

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


def _is_later(description: Term | None, referent: Referent) -> bool:
    """Whether it only describes the referent, as in "my brother, a dentist"."""
    return type(description) is Referent and not _is_name(description) and description.anchor[:2] > referent.anchor[:2]


def _is_name(referent: Referent) -> bool:
    return "NAME" in referent.anchor.keys
