"""Axioms about the words and numbers of one problem, as basic DRSs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from ccgpipe.result import Parse
from ccgpipe.semantics.drs.structure import Box, Implication, Negation, Predicate, Referent, Sort
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.inference.wordnet import WordNet

_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
PERSON = "person"
_PERSONAL = re.compile(r"\b(?:some|any|every|no)[ -]?(?:one|body)\b", re.IGNORECASE)


def number_axioms(facts: Sequence[Predicate]) -> Iterator[Box]:
    """The order of the numbers that are mentioned."""
    counted = {fact.arguments[-1] for fact in facts if fact.name in ("AtLeast", "MoreThan")}
    numbers, x = sorted(number for number in counted if isinstance(number, Fraction)), Referent(Sort.ENTITY)
    for number in numbers:
        yield _implies(Predicate("MoreThan", (x, number)), Predicate("AtLeast", (x, number)))
    for smaller, larger in combinations(numbers, 2):
        yield _implies(Predicate("AtLeast", (x, larger)), Predicate("MoreThan", (x, smaller)))
        if larger == smaller + 1:
            yield _implies(Predicate("MoreThan", (x, smaller)), Predicate("AtLeast", (x, larger)))


def person_axioms(parses: Iterable[Parse], facts: Sequence[Predicate], knows_nouns: bool) -> Iterator[Box]:
    """Who counts for "someone" and "nobody": those with names and, if no lexicon says which nouns do, everything."""
    if not any(_PERSONAL.search(parse.text) for parse in parses):
        return
    if not knows_nouns:
        x = Referent(Sort.ENTITY)
        yield Box((), (Implication(Box((x,)), Box((), (Predicate(PERSON, (x,)),))),))
    names = {name for fact in facts for name in fact.arguments if isinstance(name, str)}
    yield Box((), tuple(Predicate(PERSON, (name,)) for name in sorted(names)))


def word_axioms(parses: Iterable[Parse], facts: Sequence[Predicate], wordnet: WordNet) -> Iterator[Box]:
    """Synonyms, hypernyms and antonyms among the problem's predicates, in any of their senses."""
    predicates, x = {fact.name for fact in facts}, Referent(Sort.ENTITY)
    tokens = (token for parse in parses for token in parse.tokens if token.pos[:2] in _PARTS_OF_SPEECH)
    words = {(token.lemma.lower(), _PARTS_OF_SPEECH[token.pos[:2]]) for token in tokens} | {(PERSON, "n")}
    for first, second in permutations(sorted(words), 2):
        senses = wordnet.senses(*second)
        one, other = Predicate(symbol(first[0]), (x,)), Predicate(symbol(second[0]), (x,))
        if one.name == other.name or not {one.name, other.name} <= predicates:
            continue
        if not wordnet.opposites(*first).isdisjoint(senses):
            yield Box((), (Negation(Box((x,), (one, other))),))
        elif not wordnet.broader(*first).isdisjoint(senses):
            yield _implies(one, other)


def _implies(first: Predicate, second: Predicate) -> Box:
    referents = tuple(term for term in first.arguments if isinstance(term, Referent))
    return Box((), (Implication(Box(referents, (first,)), Box((), (second,))),))
