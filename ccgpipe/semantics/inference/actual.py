"""What is said of other worlds, and bears on actual things."""

from collections.abc import Iterator, Sequence

from ccgpipe.semantics.drs.structure import (
    Anchor,
    Box,
    Condition,
    Implication,
    Negation,
    Predicate,
    Sort,
    Term,
    boxes_of,
    map_boxes,
)
from ccgpipe.semantics.drs.symbols import IN_WORLD
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import (
    Source,
    Statement,
    holding,
    plain,
    predicates,
    rule,
    suffix_of,
    variables,
)


def privation(told: Box) -> Iterator[Statement]:
    """That a former senator is not a senator, nor a fake gun a gun."""
    facts = [condition for condition in told.conditions if type(condition) is Predicate]
    for adjective in facts:
        is_privative = (
            adjective.name in standard_facts().classes["DENIES"] and adjective.arguments[-1] in told.referents
        )
        if is_privative and (content := list(map(plain, _in_world_of(adjective, facts)))):
            law = holding(Implication(holding(adjective), holding(Negation(holding(*content)))))
            yield Statement(Source.POSTULATE, f"The meaning of {adjective.name!r}.", law, True)


def imitations(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """That a toy car is a toy, and a fake gun is fake."""
    x, world = variables(2)
    for kind in (fact for fact in facts if fact.name in standard_facts().classes["IMITATES"]):
        for noun in (fact for fact in _in_world_of(kind, facts) if len(fact.arguments) == 2):
            given = [kind._replace(arguments=(world,)), noun._replace(arguments=(x, world))]
            text = f"A {kind.name} {plain(noun).name} is a {kind.name}."
            yield Statement(Source.POSTULATE, text, rule(given, [kind._replace(arguments=(x,))]), True)


def _in_world_of(adjective: Predicate, facts: Sequence[Predicate]) -> list[Predicate]:
    return [fact for fact in facts if suffix_of(fact.name) == IN_WORLD and fact.arguments[-1:] == adjective.arguments]


def bans_on_actual_things(told: Box) -> Iterator[Statement]:
    """That who must not, or cannot, feed animals must not feed what is in fact an animal. Beliefs are not like that."""
    for condition in told.conditions:
        facts = list(predicates(holding(condition)))
        is_modal = any(fact.name.endswith("_world") for fact in facts)
        is_attitude = any(fact.name == "Content" for fact in facts)
        if is_modal and not is_attitude and (actual := _de_re(condition, is_downward=False)) != condition:
            law = "What holds of any possible one holds of the actual ones."
            yield Statement(Source.POSTULATE, law, holding(Implication(holding(condition), holding(actual))), True)


def _de_re(condition: Condition, is_downward: bool) -> Condition:
    """The condition with the objects that it introduces in a downward context described as they are in fact."""
    if type(condition) not in (Negation, Implication):
        return condition
    reversed_box = boxes_of(condition)[0]

    def changed(box: Box) -> Box:
        is_inside = is_downward != (box is reversed_box)
        conditions = [_de_re(one, is_inside) for one in box.conditions]
        objects = {one.arguments[1] for one in predicates(box) if one.name in ("Theme", "Recipient")}
        heads: dict[Term, Anchor] = {
            one: one.anchor for one in box.referents if is_inside and one in objects and one.sort is Sort.ENTITY
        }

        def actual(fact: Condition) -> Condition:
            if type(fact) is not Predicate or suffix_of(fact.name) != IN_WORLD or fact.arguments[0] not in heads:
                return fact
            return plain(fact) if fact.anchor.tokens <= heads[fact.arguments[0]].tokens else fact

        return Box(box.referents, tuple(map(actual, conditions)))

    return map_boxes(condition, changed)
