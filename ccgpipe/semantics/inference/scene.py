"""The convention that texts describe one scene, in which "a dog" is the only dog."""

from collections.abc import Iterator, Sequence

from ccgpipe.semantics.drs.structure import Box, Equality, Negation, Predicate, Referent, Sort, free_referents, merge
from ccgpipe.semantics.inference.degrees import FOR_ITS_KIND
from ccgpipe.semantics.inference.statements import Source, Statement, exactly_when, holding, predicates, variables

_MOST_DIFFERENCES = 2  # words


def exhaustive(sentence: Box) -> Iterator[Statement]:
    """What a sentence denies of "a man", it denies of every man who fits the rest of it."""
    denials = [condition for condition in sentence.conditions if type(condition) is Negation]
    rest = tuple(condition for condition in sentence.conditions if type(condition) is not Negation)
    for denial in denials:
        if not set(sentence.referents).isdisjoint(free_referents(denial.box)):
            denied = Box((*sentence.referents, *denial.box.referents), (*rest, *denial.box.conditions))
            yield Statement(Source.CONVENTION, "The texts describe one scene.", holding(Negation(denied)), True)


def same_participants(told: Sequence[Box], claim: Box) -> Iterator[Statement]:
    """A hypothesis's "a man" is the one man of the premises, if it says nearly the same of him."""
    words = [{fact.name for fact in predicates(box) if fact.name[0].islower()} for box in (merge(told), claim)]
    for referent in _described(claim) if len(words[0] ^ words[1]) <= _MOST_DIFFERENCES else ():
        noun = referent.anchor.symbol
        earlier = [other for box in told for other in _described(box) if other.anchor.symbol == noun]
        if len(earlier) == 1 == sum(other.anchor.symbol == noun for other in _described(claim)):
            same = holding(Equality(referent, earlier[0], referent.anchor))
            yield Statement(Source.CONVENTION, f"The texts speak of the same {noun}.", same, True)


def _described(box: Box) -> list[Referent]:
    return [referent for referent in box.referents if referent.sort is Sort.ENTITY and "NOUN" in referent.anchor.keys]


def absolute_adjectives(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """In one scene there is one standard: a big dog is big."""
    (x,) = variables(1)
    relative = (fact for fact in facts if fact.name.endswith(FOR_ITS_KIND) and len(fact.arguments) == 2)
    for fact in {(fact.name, fact.arguments[1]): fact for fact in relative}.values():
        bare = Predicate(fact.name.removesuffix(FOR_ITS_KIND), (x,), fact.anchor)
        law = exactly_when(fact._replace(arguments=(x, fact.arguments[1])), holding(bare))
        yield Statement(Source.CONVENTION, f"A {bare.name} {fact.arguments[1]} is {bare.name}.", law)
