"""The convention that texts describe one scene, in which "a dog" is the only dog."""

from collections.abc import Iterator, Sequence

from ccgpipe.semantics.drs.structure import Box, Negation, Predicate, free_referents
from ccgpipe.semantics.inference.degrees import FOR_ITS_KIND
from ccgpipe.semantics.inference.statements import Source, Statement, exactly_when, holding, variables


def exhaustive(sentence: Box) -> Iterator[Statement]:
    """What a sentence denies of "a man", it denies of every man who fits the rest of it."""
    denials = [condition for condition in sentence.conditions if type(condition) is Negation]
    rest = tuple(condition for condition in sentence.conditions if type(condition) is not Negation)
    for denial in denials:
        if not set(sentence.referents).isdisjoint(free_referents(denial.box)):
            denied = Box((*sentence.referents, *denial.box.referents), (*rest, *denial.box.conditions))
            yield Statement(Source.CONVENTION, "The texts describe one scene.", holding(Negation(denied)), True)


def absolute_adjectives(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """In one scene there is one standard: a big dog is big."""
    (x,) = variables(1)
    relative = (fact for fact in facts if fact.name.endswith(FOR_ITS_KIND) and len(fact.arguments) == 2)
    for fact in {(fact.name, fact.arguments[1]): fact for fact in relative}.values():
        bare = Predicate(fact.name.removesuffix(FOR_ITS_KIND), (x,), fact.anchor)
        law = exactly_when(fact._replace(arguments=(x, fact.arguments[1])), holding(bare))
        yield Statement(Source.CONVENTION, f"A {bare.name} {fact.arguments[1]} is {bare.name}.", law)
