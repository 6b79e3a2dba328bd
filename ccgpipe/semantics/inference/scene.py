"""The convention that texts describe one scene, in which "a dog" is the only dog."""

from collections.abc import Iterator, Sequence

from ccgpipe.semantics.drs.structure import Box, Negation, Predicate, State, all_conditions, free_referents
from ccgpipe.semantics.inference.degrees import FOR_ITS_KIND, is_noun
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import Source, Statement, exactly_when, holding, rewritten, rule, variables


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


def compounds(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """A wall of bricks, or made of them, is a brick wall, and a toy for a dog is a dog toy; and the converse."""
    (x, y), names = variables(2), {fact.name for fact in facts}
    for fact in {fact.name: fact for fact in facts if len(fact.arguments) == 1 and "NOUN" in fact.anchor.keys}.values():
        modifier, _, noun = fact.name.partition("_")
        relations = (f"{noun}_of", f"{noun}_for", "of") if noun and modifier == fact.anchor.symbol else ()
        for relation in filter(names.__contains__, relations):
            phrase = [Predicate(noun, (x,)), Predicate(relation, (x, y)), Predicate(modifier, (y,))]
            text = f"A {noun} {relation.rpartition('_')[2]} {modifier} is a {modifier} {noun}."
            law = exactly_when(fact._replace(arguments=(x,)), Box((y,), tuple(phrase)))
            yield Statement(Source.CONVENTION, text, law, True)


def portions(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """The bread in a scene is a piece of bread."""
    (x,) = variables(1)
    for portion in (fact for fact in facts if fact.name in standard_facts().classes["PORTIONS"]):
        part = portion.name.removesuffix("_of")
        for noun in (fact for fact in facts if is_noun(fact) and fact.arguments == portion.arguments[1:]):
            law = rule([noun._replace(arguments=(x,))], [Predicate(part, (x,)), portion._replace(arguments=(x, x))])
            yield Statement(Source.CONVENTION, f"Any {noun.name} is a {part} of {noun.name}.", law, True)


def without_states(box: Box) -> Box:
    """A resolved DRS in which a state is where its holder is."""
    holders = {one.referent: one.holder for one in all_conditions(box) if type(one) is State}

    def moved(fact: Predicate) -> list[Predicate]:
        is_placing = fact.name[0].islower() and len(fact.arguments) == 2 and fact.arguments[0] in holders
        return [fact._replace(arguments=(holders[fact.arguments[0]], fact.arguments[1])) if is_placing else fact]

    return rewritten(box, moved)
