"""What the text makes of a box: whether it denies it, and under which words it embeds it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import Anchor, Disjunction, Modal, Negation, Referent, Sort, Term, all_conditions
from ccgpipe.semantics.triples.index import Index, Place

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
    is_restriction: bool = False  # it only narrows a noun, or is an untensed adjunct, and so has no rows
    has_ended: bool = False
    depth: int = 0  # of embedding
    is_reported: bool = False  # a word outside any quotation marks takes it as its clause


ASSERTED = Standing()


class Standings:
    """The standing of each box of one sentence. `name` gives the words for the source of a report."""

    def __init__(self, index: Index, name: Callable[[Term], str], quoted: Collection[int]) -> None:
        self.index, self.name, self.quoted = index, name, quoted

    def of(self, place: Place | None) -> Standing:
        if place is None:
            return ASSERTED
        outer, condition = self.of(place.outer), place.condition
        anchor = condition.anchor
        if "ENDS" in anchor.keys and "BY_OBJECT" not in anchor.keys:
            outer = outer._replace(has_ended=True)
        if type(condition) is Negation:
            return _denied(outer, anchor, place.outer)
        if type(condition) is Modal:
            return self._embedded(outer, condition)
        if type(condition) is Disjunction:
            return outer if outer.negated else _under(outer, "or")
        if "CONDITION" in anchor.keys:
            return _under(outer, "unless" if "UNLESS" in anchor.keys else anchor.form.lower() or "if")
        return outer._replace(is_restriction=True) if place.is_first else outer

    def _embedded(self, outer: Standing, modal: Modal) -> Standing:
        holder, anchor = modal.holder, modal.anchor
        if not isinstance(holder, Referent):
            word = anchor.lemma.split()[0] if "MD" in anchor.keys else anchor.lemma
            return _under(outer, _MOODS.get(modal.base) or _MODAL_PHRASES.get(word, word) or modal.base)
        words = self._embedders(holder, anchor)
        governor = self.index.governors.get(holder)
        is_adjunct = governor is not None and (
            governor.name == "Purpose" or words[0] == governor.anchor.lemma or "TEMPORAL" in governor.anchor.keys
        )
        if (is_adjunct or (holder.sort is Sort.ENTITY and not anchor.form)) and _is_untensed(modal):
            outer = outer._replace(is_restriction=True)
        if words[0] in ("than", "to"):  # a comparison's standard and a purpose say nothing alone
            outer = outer._replace(is_restriction=True)
        outer = outer._replace(is_reported=outer.is_reported or anchor.tokens[0] not in self.quoted)
        if outer.negated:  # "did not say that it rained" denies the saying, and not the rain
            return _under(outer._replace(negated=False), f"not {words[0]}")
        return _under(outer, *words)

    def _embedders(self, holder: Referent, anchor: Anchor) -> list[str]:
        """The word that has a clause as its content, and then the source, if it reports one."""
        said = [predicate for predicate, _ in self.index.about.get(holder, ())]
        if "SOURCE" in anchor.keys and said and (source := self.name(said[0].arguments[-1])):
            return [f"according to {source}"]
        if governor := self.index.governors.get(holder) if holder.sort is Sort.PROPOSITION else None:
            host, word = governor.arguments[0], "to" if governor.name == "Purpose" else governor.anchor.lemma
            if isinstance(host, Referent) and governor.anchor.tokens[:1] == (host.anchor.tokens[-1] + 1,):
                return [word if "SUBORDINATOR" in governor.anchor.keys else f"{host.anchor.lemma} {word}"]
            return [word]
        if holder.sort is Sort.PROPOSITION:  # "it is likely that"
            return [said[0].anchor.lemma if said else "to" if anchor.tag == "TO" else "whether"]
        is_report = not _ATTRIBUTING.isdisjoint(holder.anchor.keys) and "ask" not in holder.anchor.lemma.split()
        agent = self.index.role(holder, "Agent") if is_report else None
        source = self.name(agent) if agent else ""
        word = "be to" if holder.anchor.lemma == "be" else holder.anchor.lemma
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


def _is_untensed(modal: Modal) -> bool:
    return not any(condition[0] in ("Time", "During") for condition in all_conditions(modal.box))


def _under(outer: Standing, *words: str) -> Standing:
    is_repeated = outer.context[-len(words) :] == words  # as in a list with "or"
    return outer if is_repeated else outer._replace(context=outer.context + words, depth=outer.depth + 1)
