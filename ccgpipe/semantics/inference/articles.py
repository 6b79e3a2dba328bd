"""What a hypothesis's articles and plurals ask beyond "there is one", where the premises say less."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ccgpipe.semantics.compose.syntax import determiner_of, whole_phrase
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import (
    Box,
    Condition,
    Disjunction,
    Equality,
    Implication,
    Predicate,
    Referent,
    Sort,
    Term,
    substituted,
)
from ccgpipe.semantics.inference.granted import Definite, definites
from ccgpipe.semantics.inference.groups import said_of
from ccgpipe.semantics.inference.problem import Problem
from ccgpipe.semantics.inference.statements import holding

_MATCHING = frozenset(["the", "POS", "PRP$", "SUPERLATIVE", "NAME"])
_Use = tuple[str, frozenset[str]]  # a noun, with its determiner's keys and its own number


def demanding(claim: Box, problem: Problem) -> Box:
    """The claim, such that "a guest left" proves neither "guests left" nor "the guests left", nor "a winner" "the"."""
    premises, own = problem.meanings[: len(problem.premises)], problem.meanings[len(problem.premises) :]
    used = [pair for meaning in premises for pair in _nouns(meaning)]
    demands: list[Condition] = []
    for meaning in own:
        for definite in definites(meaning):
            alike = (keys for noun, keys in used if noun == definite.referent.anchor.lemma and "PLURAL" not in keys)
            is_unmatched = not any(keys & _MATCHING for keys in alike)
            if "PLURAL" in definite.referent.anchor.keys and definite.referent in claim.referents:
                demands.append(_all_of_them(definite, claim, problem.told))
            elif definite.determiner == "the" and is_unmatched and _is_predicate(definite.referent, meaning.drs):
                demands.append(_only_one(definite.referent, problem.values.get(definite.referent, definite.referent)))
        bare = {noun for noun, keys in _nouns(meaning) if keys >= {"BARE", "PLURAL"}}
        demands += (
            _several(one) for one in claim.referents if one.anchor.lemma in bare and _is_single(one, problem, used)
        )
    return Box(claim.referents, (*claim.conditions, *demands))


def _nouns(meaning: SentenceMeaning) -> Iterator[_Use]:
    for word in dict.fromkeys(meaning.tree.at):
        if word and "NOUN" in word.keys and word.category.is_atom:
            yield word.anchor.lemma, determiner_of(whole_phrase(word)).keys | (word.keys & {"PLURAL"})


def _all_of_them(definite: Definite, claim: Box, told: Box) -> Condition:
    """That a definite plural is one of the premises' plurals, or else the claim holds of all that fit it."""
    group, one = definite.referent, Referent(Sort.ENTITY)
    description = definite.description(claim)
    own = tuple(other for other in claim.referents if not definite.covers(other.anchor))
    rest = Box(own, tuple(condition for condition in claim.conditions if condition not in description))
    cases = Box((one,), substituted(holding(*description), {group: one}).conditions)
    plurals = (other for other in told.referents if other.anchor.keys >= {"NOUN", "PLURAL"})
    same = (holding(Equality(group, other)) for other in plurals)
    return Disjunction((*same, holding(Implication(cases, said_of(rest, group, one)))))


def _is_predicate(referent: Referent, drs: Box) -> bool:
    """Whether it comes after the copula that equates it with something."""
    copulas = (one for one in drs.conditions if type(one) is Equality and "be" in one.anchor.keys)
    return any(referent in one[:2] and one.anchor[:2] < referent.anchor[:2] for one in copulas)


def _only_one(noun: Referent, bearer: Term) -> Condition:
    other = Referent(Sort.ENTITY)
    return Implication(Box((other,), (Predicate(noun.anchor.symbol, (other,)),)), holding(Equality(other, bearer)))


def _is_single(referent: Referent, problem: Problem, used: Sequence[_Use]) -> bool:
    """Whether the premises have the plural's noun just once, for one thing."""
    mentions = [keys for noun, keys in used if noun == referent.anchor.lemma]
    is_told = any(one.anchor.lemma == referent.anchor.lemma for one in problem.told.referents)
    return is_told and len(mentions) == 1 and mentions[0].isdisjoint(("PLURAL", "BARE"))


def _several(referent: Referent) -> Condition:
    return Predicate("AtLeast", (referent, Fraction(2)))
