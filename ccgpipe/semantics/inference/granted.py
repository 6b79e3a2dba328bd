"""What a hypothesis takes for granted, and so need not be proved (Strawson entailment)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ccgpipe.semantics.compose.syntax import determiner_of, whole_phrase
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import (
    Anchor,
    Box,
    Condition,
    Equality,
    Equivalence,
    Implication,
    Negation,
    Predicate,
    Referent,
    Sort,
    Term,
    all_conditions,
    boxes_of,
    free_referents,
    terms_of,
)
from ccgpipe.semantics.drs.symbols import IN_WORLD
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import Source, Statement, holding, lifted, predicates, suffix_of

_DEFINITE = frozenset(["the", "this", "that", "PRP$", "POS"])
_DEMONSTRATIVES = ("this", "that", "these", "those")


class Definite(NamedTuple):
    """A definite description: its referent, its determiner as typed, and the tokens and words of the whole phrase."""

    referent: Referent
    determiner: str
    tokens: range
    words: Sequence[str]

    def covers(self, anchor: Anchor) -> bool:
        return anchor.sentence == self.referent.anchor.sentence and any(at in self.tokens for at in anchor.tokens)

    def description(self, box: Box) -> list[Condition]:
        """Those of a box's conditions that come wholly from its words."""
        parts = ((one, all_conditions(holding(one))) for one in box.conditions)
        return [one for one, own in parts if all(self.covers(part.anchor) for part in own)]


class Goal(NamedTuple):
    """What must be proved of a hypothesis, and what was granted to make it so."""

    box: Box
    assumptions: list[Statement]


def spells_out_a_name(fact: Condition) -> bool:
    """Whether it is what a name or a date says: "Room 12" needs no proof of being a room."""
    if type(fact) is not Predicate or any(isinstance(term, Referent) for term in fact.arguments):
        return False
    return "NAME" in fact.anchor.keys and (fact.name[0].isupper() or fact.name == fact.anchor.base)


def definites(meaning: SentenceMeaning) -> Iterator[Definite]:
    """A sentence's definite descriptions that are outside every quantifier, and have no aside."""
    for referent in meaning.drs.referents:
        anchor = referent.anchor
        is_own_noun = anchor.sentence == meaning.index and "NOUN" in anchor.keys and referent.sort is Sort.ENTITY
        if is_own_noun and (noun := meaning.tree.at[anchor.tokens[-1]]):
            determiner, leaves = determiner_of(phrase := whole_phrase(noun)).anchor, phrase.leaves()
            start, end = leaves[0].start, leaves[-1].end
            words = meaning.parse.words[start:end]
            if determiner.keys & _DEFINITE and {",", "("}.isdisjoint(meaning.parse.words[anchor.tokens[-1] : end]):
                yield Definite(referent, determiner.form.lower(), range(start, end), words)


def goal_of(claim: Box, own: Sequence[Definite], earlier: Sequence[Definite]) -> Goal:
    """The claim with each new definite in a downward context read as "whatever fits it".

    So "Ann ate no cake" proves "Ann did not eat the lemon cake", but never that there is one.
    """
    assumptions: list[Statement] = []
    for definite in own:
        if definite.referent in claim.referents and _is_downward(definite, claim):
            described = holding(*definite.description(claim))
            text = f"The hypothesis presupposes {' '.join(definite.words)!r}."
            assumptions += [Statement(Source.PRESUPPOSITION, text, described), *_pointed_at_again(definite, earlier)]
    given = list(dict.fromkeys(condition for one in assumptions for condition in one.box.conditions))
    if not given:
        return Goal(claim, [])
    bearers = tuple(one for one in free_referents(holding(*given)) if one in claim.referents)
    rest = [one for one in claim.conditions if one not in given]
    about = [one for one in rest if not set(free_referents(holding(one))).isdisjoint(bearers)]
    if any(suffix_of(fact.name) == IN_WORLD for fact in predicates(holding(*about))):  # it is a cake in any world
        given += lifted(holding(*(one for one in given if type(one) is Predicate)), IN_WORLD).conditions
    conditions = (*(one for one in rest if one not in about), Implication(Box(bearers, tuple(given)), holding(*about)))
    return Goal(Box(tuple(one for one in claim.referents if one not in bearers), conditions), assumptions)


def _is_downward(definite: Definite, claim: Box) -> bool:
    """Whether all that the claim says of it is in a downward context, and its description is of nothing else."""
    description = definite.description(claim)
    rest = holding(*(one for one in claim.conditions if one not in description))
    described = [term for term in free_referents(holding(*description)) if term in claim.referents]
    reversers = [reverser for term in described for reverser in _reversers(term, rest, None)]
    comes_after = all(one and min(one.tokens, default=0) < definite.tokens.start for one in reversers)
    return bool(reversers) and comes_after and all(definite.covers(term.anchor) for term in described)


def _reversers(term: Term, box: Box, reverser: Anchor | None) -> Iterator[Anchor | None]:
    """For each mention of a term, the word that makes its context downward, if it is."""
    for condition in box.conditions:
        yield from [reverser] * (term in terms_of(condition))
        for place, inner in enumerate(boxes_of(condition)):
            if type(condition) is Equivalence:
                yield from (None for _ in _reversers(term, inner, None))
            elif type(condition) is Negation or (type(condition) is Implication and place == 0):
                yield from _reversers(term, inner, None if reverser else condition.anchor)
            else:
                yield from _reversers(term, inner, reverser)


def _pointed_at_again(definite: Definite, earlier: Sequence[Definite]) -> Iterator[Statement]:
    """That "that rude guy" is the one "that guy" of the premises. "The back door" may be another than "the door"."""
    others = [one for one in earlier if one.referent.anchor.lemma == definite.referent.anchor.lemma]
    if len(others) == 1 and definite.determiner in _DEMONSTRATIVES:
        before, words = ({word.lower() for word in one.words} for one in (others[0], definite))
        if before < words and (words - before).isdisjoint(standard_facts().classes["CONTRASTS"]):
            text = f"{' '.join(definite.words)!r} is {' '.join(others[0].words)!r}."
            yield Statement(Source.CONVENTION, text, holding(Equality(definite.referent, others[0].referent)))
