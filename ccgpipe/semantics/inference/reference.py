"""What a problem's texts may share: the time that they speak of, but not a plural's total and one of its members."""

from collections.abc import Iterator, Sequence

from ccgpipe.semantics.drs.reference_time import THEN, is_dating
from ccgpipe.semantics.drs.structure import Box, Equality, Negation, Predicate, Referent, Term, map_boxes
from ccgpipe.semantics.inference.statements import Source, Statement, holding, predicates, rewritten


def at_one_time(boxes: Sequence[Box]) -> list[Box]:
    """The texts as of one reference time, but for a denial whose verb one of them gives a date of its own."""
    facts = [fact for box in boxes for fact in predicates(box)]
    dated = {_word(fact.arguments[0]) for fact in facts if is_dating(fact) and not _is_punctuality(fact)}
    apart = {fact.arguments[1] for fact in facts if fact.name in ("Time", "During") and _word(fact[1][0]) in dated}
    return [rewritten(box, lambda fact: [fact] * (fact.name != THEN or fact.arguments[0] in apart)) for box in boxes]


def _is_punctuality(fact: Predicate) -> bool:
    """Whether it places an event within its occasion, as "early" and "in time" do, and names no other occasion."""
    words = [fact.name, *(term.anchor.form for term in fact.arguments[1:] if isinstance(term, Referent))]
    return words in (["early"], ["late"], ["in", "time"])


def _word(term: Term) -> object:
    return term.anchor.lemma if isinstance(term, Referent) else term


def as_individuals(claim: Box, told: Box) -> Box:
    """The hypothesis, where "a boy" who does something to something is none of the premises' joint agents."""
    groups = [referent for referent in told.referents if "JOINT" in referent.anchor.keys]
    if not groups:
        return claim
    roles = [fact for fact in predicates(claim) if fact.name in ("Agent", "Theme")]
    events = {fact.arguments[0] for fact in roles if fact.name == "Theme"}
    agents = {fact.arguments[1] for fact in roles if fact.name == "Agent" and fact.arguments[0] in events}

    def changed(box: Box) -> Box:
        singles = [one for one in box.referents if one in agents and one.anchor.tag == "NN"]
        apart = [Negation(holding(Equality(one, group, one.anchor)), one.anchor) for one in singles for group in groups]
        inner = (one if type(one) is Predicate else map_boxes(one, changed) for one in box.conditions)
        return Box(box.referents, (*inner, *apart))

    return changed(claim)


def apart_from_totals(told: Box, names: Sequence[str]) -> Iterator[Statement]:
    """That no name or singular of the premises is one of their joint agents."""
    singles: list[Term] = [*names, *(one for one in told.referents if one.anchor.tag == "NN")]
    for group in (referent for referent in told.referents if "JOINT" in referent.anchor.keys):
        apart = (Negation(holding(Equality(one, group))) for one in singles if one is not group)
        yield Statement(Source.POSTULATE, f"No one thing is the {group.anchor.form}.", holding(*apart), True)
