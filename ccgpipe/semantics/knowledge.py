"""Axioms about the words and numbers of one problem."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

from ccgpipe.result import Parse
from ccgpipe.semantics.formulas import ALL, AND, ATOM, EQUALS, IMPLIES, NOT, Formula, Variable, symbol
from ccgpipe.semantics.resolution import IN_WORLD
from ccgpipe.semantics.wordnet import WordNet

_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
PERSON = "person"
_PERSONAL = re.compile(r"\b(?:some|any|every|no)[ -]?(?:one|body)\b", re.IGNORECASE)
_IMPERSONAL = {"it", "this", "that"}
_X, _W, _E1, _E2 = map(Variable, "xwee")


def atoms(formula: Formula) -> Iterator[Formula]:
    if formula[0] == ATOM:
        yield formula
    elif formula[0] != EQUALS:
        for part in formula[1:]:
            yield from atoms(part) if isinstance(part, tuple) else ()


def number_axioms(formulas: Iterable[Formula]) -> Iterator[Formula]:
    """The order of the numbers that are mentioned."""
    counted = {each[2][-1] for formula in formulas for each in atoms(formula) if each[1] in ("AtLeast", "MoreThan")}
    numbers = sorted((each for each in counted if isinstance(each, str) and each.isdecimal()), key=int)
    for number in numbers:
        yield _implies(("MoreThan", _X, number), ("AtLeast", _X, number))
    for smaller, larger in combinations(numbers, 2):
        yield _implies(("AtLeast", _X, larger), ("MoreThan", _X, smaller))
        if int(larger) == int(smaller) + 1:
            yield _implies(("MoreThan", _X, smaller), ("AtLeast", _X, larger))


def person_axioms(parses: Iterable[Parse], formulas: Iterable[Formula], knows_nouns: bool) -> Iterator[Formula]:
    """Who counts for "someone" and "nobody": those with names and, if no lexicon says which nouns do, everything."""
    if not any(_PERSONAL.search(parse.text) for parse in parses):
        return
    if not knows_nouns:
        yield ALL, _X, (ATOM, PERSON, (_X,))
    names = {name for formula in formulas for each in atoms(formula) for name in each[2] if isinstance(name, str)}
    yield from ((ATOM, PERSON, (name,)) for name in sorted(names - _IMPERSONAL) if not name[0].isdecimal())


def word_axioms(parses: Iterable[Parse], formulas: Iterable[Formula], wordnet: WordNet) -> Iterator[Formula]:
    """Synonyms, hypernyms and antonyms among the problem's predicates, in any of their senses.

    Antonyms that one sentence says of one thing, as in "a black and white dog", are taken to be compatible.
    """
    facts = {each for formula in formulas for each in atoms(formula)}
    predicates = {name for _, name, _ in facts}
    described = [(name, each) for _, name, each in facts if each and isinstance(each[0], Variable)]
    tokens = (token for parse in parses for token in parse.tokens if token.pos[:2] in _PARTS_OF_SPEECH)
    words = {(token.lemma.lower(), _PARTS_OF_SPEECH[token.pos[:2]]) for token in tokens} | {(PERSON, "n")}
    for first, second in permutations(sorted(words), 2):
        senses, names = wordnet.senses(*second), (symbol(first[0]), symbol(second[0]))
        is_opposite = not wordnet.opposites(*first).isdisjoint(senses)
        if names[0] == names[1] or not (is_opposite or not wordnet.broader(*first).isdisjoint(senses)):
            continue
        for suffix, world in (("", ()), (IN_WORLD, (_W,))):
            one, other = names[0] + suffix, names[1] + suffix
            if one not in predicates or other not in predicates:
                continue
            if not is_opposite:
                yield _implies((one, _X, *world), (other, _X, *world))
            elif any(name == one and (ATOM, other, arguments) in facts for name, arguments in described):
                continue
            elif first[1] != "v":
                yield _excludes((one, _X, *world), (other, _X, *world))
            else:  # nobody does both
                yield _excludes((one, _E1, *world), ("Agent", _E1, _X), (other, _E2, *world), ("Agent", _E2, _X))


def _implies(*facts: Formula) -> Formula:
    return _universal((IMPLIES, *((ATOM, fact[0], fact[1:]) for fact in facts)), facts)


def _excludes(*facts: Formula) -> Formula:
    return _universal((NOT, (AND, *((ATOM, fact[0], fact[1:]) for fact in facts))), facts)


def _universal(formula: Formula, facts: tuple[Formula, ...]) -> Formula:
    for variable in (_X, _W, _E1, _E2):
        if any(variable in fact for fact in facts):
            formula = ALL, variable, formula
    return formula
