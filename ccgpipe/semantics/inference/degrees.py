"""Axioms for scales and units: opposites, the standards of "tall" and "tall for a jockey", and conversions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from ccgpipe.semantics.drs.structure import (
    Box,
    Equality,
    Equivalence,
    Predicate,
    Referent,
    Sort,
    State,
    Term,
    map_boxes,
)
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.smt import ALIKE, OPPOSITE, RATIO, UNIT, is_unit
from ccgpipe.semantics.inference.statements import (
    Source,
    Statement,
    exactly_when,
    holding,
    never,
    rewritten,
    rule,
    variables,
)

FOR_ITS_KIND = "_as"
_FACTORS = {"twice": 2, "exactly": 1}


def degree_axioms(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """`facts` are the problem's predicates, without their states and worlds."""
    compared = {str(fact.arguments[1]): fact for fact in facts if fact.name == "Degree" and len(fact.arguments) == 3}
    positives = {(fact.name, *fact.arguments[1:]): fact for fact in facts if _is_positive(fact)}
    adjectives = {_adjective(fact) for fact in positives.values()}
    related = list(_related({*compared, *adjectives}))
    for first, second, is_opposite in related:
        yield from _positives_related(first, second, is_opposite, list(positives.values()))
    scales = set(compared) | {word for pair in related if compared.keys() & pair[:2] for word in pair[:2]}
    for first, second, is_opposite in related:
        if first in scales and second in scales:
            (x,), (one, other) = variables(1), variables(2, Sort.DEGREE)
            given = [_degree(x, first, one, compared), _degree(x, second, other, compared)]
            text = f"{first!r} and {second!r} are {'opposite ends of' if is_opposite else 'on'} one scale."
            law = rule(given, [Predicate(OPPOSITE if is_opposite else ALIKE, (one, other))])
            yield Statement(Source.POSTULATE, text, law)
    # A big mouse is smaller than a small elephant, so a bare adjective has a standard only among things of one kind.
    is_one_kind = len({fact.name for fact in facts if is_noun(fact)}) < 2
    for fact in positives.values():
        is_measured = _adjective(fact) in standard_facts().signs
        if _adjective(fact) in scales and (is_one_kind if len(fact.arguments) == 1 else is_measured):
            yield _standard(fact)


def with_ratios(box: Box) -> Box:
    """A resolved DRS in which "twice as old" and "exactly as old" give a ratio, and not only an order."""
    factors = {one[1][0]: one for one in box.conditions if type(one) is Predicate and one.name in _FACTORS and one[1]}
    conditions = [map_boxes(condition, with_ratios) for condition in box.conditions]
    for place, state in enumerate(conditions):
        if type(state) is State and (adverb := factors.get(state.referent)):
            factor = Fraction(_FACTORS[adverb.name])
            content = rewritten(state.box, partial(_as_ratio, factor))
            if content != state.box:
                conditions[place] = state._replace(box=content)
                conditions[conditions.index(adverb)] = Equality(state.referent, state.referent)
    return Box(box.referents, tuple(conditions))


def _as_ratio(factor: Fraction, fact: Predicate) -> list[Predicate]:
    return [Predicate(RATIO, (*fact.arguments, factor), fact.anchor) if fact.name == "NotLess" else fact]


def is_noun(fact: Predicate) -> bool:
    """Whether it is a common noun, said of one thing."""
    return len(fact.arguments) == 1 and "NOUN" in fact.anchor.keys and fact.name == fact.anchor.symbol


def _is_positive(fact: Predicate) -> bool:
    is_bare = len(fact.arguments) == 1 and fact.anchor.tag in ("JJ", "RB", "VBN")
    return is_bare or (len(fact.arguments) == 2 and fact.name.endswith(FOR_ITS_KIND) and "JJ" in fact.anchor.keys)


def _adjective(fact: Predicate) -> str:
    return fact.name.removesuffix(FOR_ITS_KIND)


def _related(words: set[str]) -> Iterator[tuple[str, str, bool]]:
    """The pairs of these words that share a scale, and whether they are opposites."""
    roles = sorted({"", *("".join(word.partition(FOR_ITS_KIND + "_")[1:]) for word in words)})  # a better cook
    for (high, low), role in product(standard_facts().scales, roles):
        for first, second in combinations([word for word in high + low if word + role in words], 2):
            yield first + role, second + role, (first in high) != (second in high)


def _positives_related(first: str, second: str, is_opposite: bool, facts: list[Predicate]) -> Iterator[Statement]:
    (x,) = variables(1)
    for one in (fact for fact in facts if _adjective(fact) == first):
        for other in (fact for fact in facts if _adjective(fact) == second and fact.arguments[1:] == one.arguments[1:]):
            left, right = (fact._replace(arguments=(x, *fact.arguments[1:])) for fact in (one, other))
            if is_opposite:
                yield Statement(Source.POSTULATE, f"Nothing is both {first} and {second}.", never(left, right), True)
            else:
                yield Statement(Source.POSTULATE, f"{first!r} means {second!r}.", exactly_when(left, holding(right)))


def _degree(entity: Term, scale: str, degree: Term, compared: dict[str, Predicate]) -> Predicate:
    predicate = Predicate("Degree", (entity, scale, degree))
    return predicate._replace(anchor=compared[scale].anchor) if scale in compared else predicate


def _standard(fact: Predicate) -> Statement:
    """To be tall is to be taller than some standard."""
    (x,), degree, scale, kind = variables(1), Referent(Sort.DEGREE), _adjective(fact), fact.arguments[1:]
    standard = "_".join(["standard", scale, *map(str, kind)])
    above = Box((degree,), (Predicate("Degree", (x, scale, degree)), Predicate("Greater", (degree, standard))))
    text = f"To be {scale}{f' for a {kind[0]}' if kind else ''} is to be above a standard."
    return Statement(Source.POSTULATE, text, exactly_when(fact._replace(arguments=(x, *kind)), above), True)


def unit_axioms(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """Conversions between the problem's units."""
    sizes = standard_facts().units
    units = {fact.name: fact for fact in facts if is_unit(fact) and fact.name in sizes}
    for first, second in combinations(sorted(units, key=lambda name: -sizes[name][0]), 2):
        if sizes[first][1] == sizes[second][1]:
            ratio, (x,) = sizes[first][0] / sizes[second][0], variables(1)
            one, other = (units[name]._replace(arguments=(x,)) for name in (first, second))
            law = holding(Predicate(UNIT, (first, ratio, second)), *exactly_when(one, holding(other)).conditions)
            yield Statement(Source.POSTULATE, f"1 {first} = {float(ratio):g} {second}.", law)


def sizes_for_their_kinds(told: Sequence[Predicate], facts: Sequence[Predicate]) -> Iterator[Statement]:
    """What is big, and is called nothing but a dog, is a big dog. `told` is what the premises assert."""
    nouns: dict[Term, set[str]] = {}
    for fact in filter(is_noun, told):
        nouns.setdefault(fact.arguments[0], set()).add(fact.name)
    bare = {fact.name: fact for fact in facts if len(fact.arguments) == 1 and fact.name in standard_facts().signs}
    relative = {(fact.name, fact.arguments[1]): fact for fact in facts if _is_positive(fact) and fact.arguments[1:]}
    # An old friend or a heavy smoker is so in that role alone.
    named = (
        fact
        for fact in filter(is_noun, told)
        if isinstance(fact.arguments[0], str) and fact.name.endswith(("er", "or", "ist"))
    )
    roles = {fact.name for fact in (*named, *(fact for fact in told if "PERSON" in fact.anchor.keys))}
    roles -= standard_facts().classes["PEOPLE"]
    for (_, noun), fact in relative.items():
        if noun in roles and _adjective(fact) not in ("tall", "short"):
            continue
        for entity in (entity for entity, own in nouns.items() if own == {noun} and _adjective(fact) in bare):
            one, other = bare[_adjective(fact)]._replace(arguments=(entity,)), fact._replace(arguments=(entity, noun))
            law = holding(Equivalence(holding(one), holding(other)))
            yield Statement(Source.CONVENTION, f"A {noun} that is {one.name} is a {one.name} {noun}.", law, True)
