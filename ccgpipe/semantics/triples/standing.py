"""What the text makes of a box: whether it denies it, and under which words it embeds it."""

from typing import NamedTuple

from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import (
    Anchor,
    Disjunction,
    Implication,
    Modal,
    Negation,
    Predicate,
    Referent,
    Sort,
    Term,
    all_conditions,
)
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.entities import Entities
from ccgpipe.semantics.triples.index import Place
from ccgpipe.semantics.triples.rows import Kind, Row

_DEEPEST = 2  # a clause under more words than this means little alone, and the row of an outer clause has its text
_MOODS = {"Question": "?", "Command": "!", "Fragment": "fragment"}
_MODAL_PHRASES = {"have": "have to", "be": "possible"}
# The phrase itself says "fewer than ten", so its row is not denied as well.
_UPPER_BOUNDS = frozenset(["AT_MOST", "LESS_THAN", "EXACTLY", "few"])
_ATTRIBUTING = frozenset(["REPORT", "BELIEF", "ATTRIBUTES"])


class Standing(NamedTuple):
    """How a box stands in its text."""

    negated: bool = False
    context: tuple[str, ...] = ()
    is_downward: bool = False  # what holds with a modifier need not hold without it
    is_restriction: bool = False  # it only narrows a noun or another clause, and so has no rows
    has_ended: bool = False
    depth: int = 0  # of embedding
    is_reported: bool = False  # a word outside any quotation marks takes it as its clause

    @property
    def has_rows(self) -> bool:
        return not self.is_restriction and self.depth <= _DEEPEST


ASSERTED = Standing()


class Standings:
    """The standing of each box of one sentence."""

    def __init__(self, meaning: SentenceMeaning, arguments: Arguments, entities: Entities) -> None:
        self.quoted, self.speaker = meaning.quoted, meaning.speaker
        self.arguments, self.index, self.entities = arguments, arguments.index, entities
        self._known: dict[int, Standing] = {}  # by the identity of the place, which the index keeps alive

    def of_row(self, row: Row) -> Standing:
        """That of the row's box, given that what is quoted is reported even where no verb says so."""
        standing, subject = self.of(row.place), row.subject.referent
        is_title = row.kind is Kind.APPOSITION and subject is not None and "NAME" in subject.anchor.keys
        if is_title and row.verb not in self.quoted and not standing.is_restriction:
            return ASSERTED  # "police say that the poet Keats left": it is the writer who calls him a poet
        if row.verb not in self.quoted or standing.is_reported or row.subject.head not in self.quoted:
            return standing
        entity = self.entities.of(self.speaker) if type(self.speaker) is Referent else None
        source = [f"according to {entity.brief}"] if entity and not entity.is_pronoun else []
        return standing._replace(context=("quote", *source, *standing.context), is_reported=True)

    def of(self, place: Place | None) -> Standing:
        if place is None:
            return ASSERTED
        if id(place) not in self._known:
            self._known[id(place)] = self._of(place)
        return self._known[id(place)]

    def _of(self, place: Place) -> Standing:
        outer, condition = self.of(place.outer), place.condition
        anchor = condition.anchor
        if "ENDS" in anchor.keys and "BY_OBJECT" not in anchor.keys:
            outer = outer._replace(has_ended=True)
        if "EXCEPT" in anchor.keys and type(condition) is Modal:
            return outer._replace(is_restriction=True)
        if type(condition) is Negation:
            return _denied(outer, anchor, place.outer)
        if type(condition) is Modal:
            return self._embedded(outer, condition)
        if type(condition) is Disjunction:
            return outer if outer.negated else _under(outer, "or")
        if place.is_first:
            return outer._replace(is_restriction=True)
        if "CONDITION" in anchor.keys and type(condition) is Implication:
            word = "unless" if "UNLESS" in anchor.keys else anchor.form.lower() or "if"
            clause = self.arguments.condition(condition)
            text = self.entities.spelled_out(clause, None, True) if clause else ""
            return _under(outer, word, *[f"{anchor.form.lower()} {text}".lstrip()] * bool(text))
        return outer

    def _source(self, term: Term) -> str:
        """The words for the source of a report: its name if it has one."""
        phrase = self.arguments.phrase(term, "")
        if phrase is None or phrase.referent is None:
            return ""
        entity = self.entities.of(phrase.referent)
        return "" if entity.is_pronoun else entity.brief

    def _embedded(self, outer: Standing, modal: Modal) -> Standing:
        holder, anchor = modal.holder, modal.anchor
        if not isinstance(holder, Referent):
            if "HEDGE" in anchor.keys and self.arguments.extents.modifies_noun(anchor.tokens[0]):
                return outer  # the phrase itself says "almost a decade"
            word = anchor.lemma.split()[0] if "MD" in anchor.keys else anchor.lemma
            return _under(outer, _MOODS.get(modal.base) or _MODAL_PHRASES.get(word, word) or modal.base)
        words = self._embedders(holder, anchor)
        governor = self.index.governors.get(holder)
        is_adjunct = governor is not None and (
            governor.name == "Purpose" or words[0] == governor.anchor.lemma or "TEMPORAL" in governor.anchor.keys
        )
        if (
            (is_adjunct and holder.sort is not Sort.EVENT) or (holder.sort is Sort.ENTITY and not anchor.form)
        ) and _is_untensed(modal):
            outer = outer._replace(is_restriction=True)
        if not self._tells_standing(holder, anchor):
            outer = outer._replace(is_restriction=True)
        outer = outer._replace(is_reported=outer.is_reported or anchor.tokens[0] not in self.quoted)
        if outer.negated:  # "did not say that it rained" tells nothing of the rain
            return outer._replace(is_restriction=True)
        return _under(outer, *words)

    def _tells_standing(self, holder: Referent, anchor: Anchor) -> bool:
        """Whether its word tells what to make of the clause, as "say" and "rumour" do and "before" does not."""
        if "SOURCE" in anchor.keys:
            return True
        if holder.sort is Sort.PROPOSITION:
            governor = self.index.governors.get(holder)
            if governor is None or governor.name == "Purpose":
                return governor is None
            host = governor.arguments[0]
            is_verbs = type(host) is Referent and host.sort is Sort.EVENT and _is_beside(host, governor)
            return is_verbs and "COMPLEMENTS" in governor.anchor.keys
        keys = holder.anchor.keys
        return "CONTENT" in keys if holder.sort is Sort.ENTITY else "SILENT_ON_CLAUSE" not in keys

    def _embedders(self, holder: Referent, anchor: Anchor) -> list[str]:
        """The word that has a clause as its content, and then the source, if it reports one."""
        said = [predicate for predicate, _ in self.index.about.get(holder, ())]
        if "SOURCE" in anchor.keys and said and (source := self._source(said[0].arguments[-1])):
            return [f"according to {source}"]
        if governor := self.index.governors.get(holder) if holder.sort is Sort.PROPOSITION else None:
            host, word = governor.arguments[0], "to" if governor.name == "Purpose" else governor.anchor.lemma
            if isinstance(host, Referent) and _is_beside(host, governor):
                return [word if "SUBORDINATOR" in governor.anchor.keys else f"{host.anchor.lemma} {word}"]
            return [word]
        if holder.sort is Sort.PROPOSITION:  # "it is likely that"
            return [said[0].anchor.lemma if said else "to" if anchor.tag == "TO" else "whether"]
        is_report = not _ATTRIBUTING.isdisjoint(holder.anchor.keys) and "ask" not in holder.anchor.lemma.split()
        agent = self.index.role(holder, "Agent") if is_report else None
        source = self._source(agent) if agent else ""
        word = holder.anchor.lemma
        if word == "be":  # "it is a myth that", "is to leave"
            noun = self.index.role(holder, "Theme")
            word = noun.anchor.lemma if isinstance(noun, Referent) else "be to"
        return [word, *[f"according to {source}"] * bool(source)]


def _denied(outer: Standing, anchor: Anchor, around: Place | None) -> Standing:
    keys, outer = anchor.keys, outer._replace(is_downward=True)
    is_repeated = around is not None and around.condition.anchor is anchor  # the context has "refuse" or "unless"
    if (is_repeated and "MD" not in keys) or not _UPPER_BOUNDS.isdisjoint(keys):
        return outer
    if "RARELY" in keys:
        return _under(outer, anchor.lemma)
    outer = outer._replace(negated=not outer.negated)
    return _under(outer, anchor.lemma) if "BY_OBJECT" in keys else outer


def _is_beside(host: Referent, preposition: Predicate) -> bool:
    return preposition.anchor.tokens[:1] == (host.anchor.tokens[-1] + 1,)


def _is_untensed(modal: Modal) -> bool:
    return not any(condition[0] in ("Time", "During") for condition in all_conditions(modal.box))


def _under(outer: Standing, *words: str) -> Standing:
    is_repeated = outer.context[-len(words) :] == words  # as in a list with "or"
    return outer if is_repeated else outer._replace(context=outer.context + words, depth=outer.depth + 1)
