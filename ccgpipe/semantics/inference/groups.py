"""What passes between a group and its members."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import (
    NOW,
    Box,
    Condition,
    Equality,
    Implication,
    Negation,
    Predicate,
    Referent,
    Sort,
    Term,
    free_referents,
    merge,
    substituted,
    terms_of,
)
from ccgpipe.semantics.inference.degrees import is_noun
from ccgpipe.semantics.inference.statements import Source, Statement, holding, predicates, variables

_JOINT = frozenset(["COLLECTIVE", "MUTUAL", "GROUP", "JOINTLY", "RECIPROCAL"])
_MOST_COUNTED = 4
_OF_A_GROUP = ("Member", "Parts")


Groups = dict[Term, list[Term]]  # the members of each


def group_axioms(told: Box, claim: Box) -> Iterator[Statement]:
    """What follows from the premises' groups for their members, and from their members for the hypothesis's."""
    known, sought = _members(told), _members(claim)
    yield from _distribution(told, known)
    yield from _singly(claim, sought)
    yield from _counted(claim, sought, [one for one in told.conditions if type(one) is Predicate])
    for _, both in _reciprocals(told, known):
        yield Statement(Source.CONVENTION, "What two do to each other, each does to the other.", both, True)
    for pair, both in _reciprocals(claim, sought):
        if set(sought[pair]).isdisjoint(claim.referents):
            text = "What each does to the other, they do to each other."
            yield Statement(Source.CONVENTION, text, holding(Implication(both, claim)), True)


def _reciprocals(box: Box, groups: Groups) -> Iterator[tuple[Term, Box]]:
    """Each pair that does something to "each other", and the box with each of the two doing it to the other."""
    facts = [one for one in box.conditions if type(one) is Predicate]
    others = [fact.arguments[0] for fact in facts if "RECIPROCAL" in fact.anchor.keys and len(fact.arguments) == 1]
    if len(others) != 1 or any("ONE_WAY" in fact.anchor.keys for fact in facts):
        return
    heads = {fact.arguments[0] for fact in facts if others[0] in fact.arguments[1:]}
    for pair, parts in groups.items():
        is_pair = ("Parts", (pair, 2)) in [fact[:2] for fact in facts] and len(parts) == 2
        if is_pair and (pair in heads or any(fact.arguments[0] in heads and pair in fact.arguments for fact in facts)):
            said = [one for one in box.conditions if one[0] not in _OF_A_GROUP and terms_of(one) != (others[0],)]
            own = tuple(one for one in box.referents if one.sort is not Sort.ENTITY)
            cases = (
                said_of(substituted(Box(own, tuple(said)), {others[0]: second}), pair, first)
                for first, second in (parts, parts[::-1])
            )
            yield pair, merge(cases)


def _distribution(told: Box, groups: Groups) -> Iterator[Statement]:
    """What "they" did, each member did, unless it is the kind of thing that is done together or is measured."""
    for group, parts in groups.items():
        own = [one for one in told.conditions if group in free_referents(holding(one)) and one[0] != "Member"]
        events = {terms_of(one)[0] for one in own if type(one) is Predicate}
        said = [fact for fact in predicates(told) if events.intersection(fact.arguments[:1])]
        if _is_distributive(group, said) and isinstance(group, Referent) and "PRP" in group.anchor.keys:
            for part in parts:
                text = f"What holds of {group.anchor.form!r} holds of each."
                given = holding(Predicate("Member", (part, group)), *own)
                law = holding(Implication(given, substituted(holding(*own), {group: part})))
                yield Statement(Source.CONVENTION, text, law, True)


def _singly(claim: Box, groups: Groups) -> Iterator[Statement]:
    """That "Ann and Bob wrote two books" is true if each wrote two, though it need not mean that."""
    for group, parts in groups.items():
        said = tuple(one for one in claim.conditions if one[0] not in _OF_A_GROUP or group not in terms_of(one))
        is_joint = any(fact.anchor.keys & _JOINT or fact.anchor.lemma == "same" for fact in predicates(claim))
        is_described = any(type(one) is Predicate and one.arguments[0] == group for one in said)
        if group in claim.referents and not is_joint and not is_described and set(parts).isdisjoint(claim.referents):
            each = merge(said_of(Box(claim.referents, said), group, part) for part in parts)
            text = "What each of them did, they did."
            yield Statement(Source.CONVENTION, text, holding(Implication(each, claim)), True)


def _counted(claim: Box, groups: Groups, told: Sequence[Predicate]) -> Iterator[Statement]:
    """That what holds of one thing and of another holds of two. A group's members may have one each."""
    facts = [one for one in claim.conditions if type(one) is Predicate]
    counts = [fact for fact in facts if fact.name == "AtLeast" and fact.arguments[0] in claim.referents]
    if len(counts) != 1 or len(groups) > 1 or any(fact.anchor.keys & _JOINT for fact in predicates(claim)):
        return
    things, number = counts[0].arguments
    nouns = {fact.name for fact in facts if is_noun(fact) and fact.arguments[0] == things}
    bearers = {fact.arguments[0]: fact for fact in told if fact.name in nouns}
    if not isinstance(number, Fraction) or not 2 <= number <= min(len(bearers), _MOST_COUNTED):
        return
    ones = variables(int(number))
    said = Box(claim.referents, tuple(one for one in claim.conditions if one is not counts[0]))
    cases = [said_of(said, things, one) for one in ones]
    for group, parts in groups.items():
        if len(parts) != len(ones) or group not in claim.referents:
            return
        own = Box(claim.referents, tuple(one for one in said.conditions if one[0] not in _OF_A_GROUP))
        cases = [said_of(substituted(own, {group: part}), things, one) for part, one in zip(parts, ones, strict=True)]
    apart = Box(tuple(ones), tuple(_differ(*pair) for pair in combinations(ones, 2)))
    yield Statement(
        Source.POSTULATE, f"So many different ones are {number}.", holding(Implication(merge([apart, *cases]), claim))
    )
    others = {fact.arguments[0] for fact in told if fact.name == "other"}
    for first, second in combinations(bearers, 2):
        if second in others or (isinstance(first, str) and isinstance(second, str)):
            text = "Another, or one with another name, is a different one."
            yield Statement(Source.CONVENTION, text, holding(_differ(first, second)), True)


def _differ(first: Term, second: Term) -> Negation:
    return Negation(holding(Equality(first, second)))


def all_that_one_has(meanings: Sequence[SentenceMeaning], boxes: Sequence[Box]) -> Iterator[Statement]:
    """That after "Ann has some hens", "they" are all the hens that she has (Evans 1980). `boxes` are the premises'."""
    for meaning, box in zip(meanings, boxes, strict=False):
        plurals = {one.antecedent for one in meaning.mentions if one.referent.anchor.tag == "PRP"}
        for earlier in boxes[: meaning.index]:
            for group in (own for own in earlier.referents if own in plurals and own in free_referents(box)):
                said = list(predicates(box))
                is_plain = len(said) == len(box.conditions) and _is_distributive(group, said)
                if is_plain and (description := _possession_of(group, earlier)):
                    one = Referent(Sort.ENTITY)
                    given, then = said_of(description, group, one), said_of(box, group, one)
                    law = Implication(Box((one, *given.referents), given.conditions), then)
                    text = f"The pronoun is for all those {group.anchor.form}."
                    yield Statement(Source.CONVENTION, text, holding(law), True)


def _possession_of(group: Referent, box: Box) -> Box | None:
    """A sentence without its quantity, if all that it says is that someone now has this plural."""
    facts = [one for one in box.conditions if type(one) is Predicate]
    verbs = [fact for fact in facts if "VERB" in fact.anchor.keys and len(fact.arguments) == 1]
    if "PLURAL" not in group.anchor.keys or len(verbs) != 1 or verbs[0].name not in ("have", "own", "possess"):
        return None
    event, shapes = verbs[0].arguments[0], {fact[:2] for fact in facts}
    if len(facts) < len(box.conditions) or not {("Theme", (event, group)), ("Time", (event, NOW))} <= shapes:
        return None
    kept: list[Condition] = [fact for fact in facts if not fact.anchor.keys & {"QUANTITY", "NUMERAL"}]
    return Box(tuple(one for one in box.referents if one is event), tuple(kept))


def _members(box: Box) -> Groups:
    members: Groups = {}
    for fact in box.conditions:
        if type(fact) is Predicate and fact.name == "Member":
            members.setdefault(fact.arguments[1], []).append(fact.arguments[0])
    return members


def _is_distributive(group: Term, said: Sequence[Predicate]) -> bool:
    others = [term for fact in said for term in fact.arguments[1:] if isinstance(term, Referent) and term != group]
    is_counted = any(term.sort is Sort.DEGREE or "PLURAL" in term.anchor.keys for term in others)
    return not is_counted and not any(fact.anchor.keys & {*_JOINT, "JOINT_DEED", "NUMERAL"} for fact in said)


def said_of(box: Box, group: Term, member: Term) -> Box:
    """The box as said of one member, with referents of its own."""
    fresh: dict[Term, Referent] = {one: Referent(one.sort, one.anchor) for one in box.referents if one != group}
    return Box(tuple(fresh.values()), substituted(box, {**fresh, group: member}).conditions)
