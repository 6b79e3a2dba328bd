"""What texts take for granted: that "all" speaks of some, that names differ, and that owners have what they own."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from ccgpipe.semantics.drs.structure import (
    HEARER,
    NOW,
    Anchor,
    Box,
    Equality,
    Equivalence,
    Implication,
    Negation,
    Predicate,
    Referent,
    Sort,
    Term,
    all_conditions,
    free_referents,
    substituted,
)
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import (
    Source,
    Statement,
    holding,
    plain,
    predicates,
    rule,
    variables,
)
from ccgpipe.semantics.inference.times import TENSES

_LIGHT_NOUNS = frozenset(["thing", "person", "one"])
_MOST_NAMES = 20


def existence(box: Box, has_conditionals: bool) -> Iterator[Statement]:
    """That there are some of what "all", "every" or "each" ranges over, unless it states a law."""
    for condition in box.conditions:
        if type(condition) is Implication and condition.anchor.keys & {"UNIVERSAL"} and condition[0].referents:
            cases = condition.antecedent
            if not _is_law(condition, has_conditionals) and set(free_referents(cases)).isdisjoint(box.referents):
                yield Statement(Source.PRESUPPOSITION, f"{condition.anchor.form!r} speaks of some.", cases, True)


def specific_indefinites(told: Box) -> Iterator[Statement]:
    """That there are doves, if a rule is about those who "did not see some doves": it outscopes its negation."""
    for cases in (one.antecedent for one in told.conditions if type(one) is Implication):
        denials = [one for one in cases.conditions if type(one) is Negation]
        for referent in cases.referents:
            facts = tuple(one for one in cases.conditions if type(one) is Predicate and referent in one.arguments)
            is_raised = any(
                one.anchor[:2] < referent.anchor[:2] and referent in free_referents(one.box) for one in denials
            )
            if is_raised and facts and free_referents(holding(*facts)) == [referent]:
                text = f"'Some {referent.anchor.form}' speaks of some."
                yield Statement(Source.PRESUPPOSITION, text, Box((referent,), facts), True)


def nonexistence(told: Box) -> Iterator[Statement]:
    """That nothing is a ghost, if ghosts do not exist."""
    for law in (one for one in told.conditions if type(one) is Implication and len(one.consequent.conditions) == 1):
        denial = law.consequent.conditions[0]
        facts = list(predicates(law.consequent))
        words = [fact.anchor.lemma for fact in facts if fact.name[0].islower()]
        if (
            type(denial) is Negation
            and words == ["exist"]
            and any(NOW in fact.arguments[1:] for fact in facts if fact.name in TENSES)
        ):
            yield Statement(
                Source.POSTULATE, "There is none of what does not exist.", holding(Negation(law.antecedent)), True
            )


def _is_law(universal: Implication, has_conditionals: bool) -> bool:
    """Whether it may well have no cases, as "everyone who cheats fails" and "all trespassers will be fined" may."""
    cases, outcome = list(predicates(universal.antecedent)), list(predicates(universal.consequent))
    if not cases or any(type(condition) is not Predicate for condition in universal.antecedent.conditions):
        return True
    if any(fact.name in TENSES and NOW in fact.arguments for fact in cases):
        return True
    if any("MD" in fact.anchor.keys for fact in outcome + cases):
        return True
    return has_conditionals and any(fact.name in _LIGHT_NOUNS for fact in cases)


def majorities(claim: Box) -> Iterator[Statement]:
    """That the set which a hypothesis's "most" divides exists, and has a greater part."""
    for most in (one for one in claim.conditions if type(one) is Predicate and one.name == "Most"):
        part, whole = most.arguments
        for condition in claim.conditions:
            inner = condition.consequent.conditions if type(condition) is Implication else ()
            if len(inner) == 1 and type(inner[0]) is Equivalence and whole in free_referents(inner[0].left):
                box = holding(condition, most, Predicate("Member", (part, whole), most.anchor))
                own = tuple(referent for referent in free_referents(box) if referent in claim.referents)
                if set(own) == {part, whole}:
                    yield Statement(Source.PRESUPPOSITION, '"Most" speaks of some.', Box(own, box.conditions), True)


def containment(facts: Sequence[Predicate], names: Mapping[str, Anchor]) -> Iterator[Statement]:
    """What is in Paris is in whatever Paris is in. That holds of named places, and not of "in love"."""
    relations = {fact.name: fact for fact in facts if plain(fact).name == "in" and len(plain(fact).arguments) == 2}
    places = [name for name in names if any(fact.name == "in" and fact.arguments[1:2] == (name,) for fact in facts)]
    for relation in relations.values() if len(places) + len(relations) > 2 else ():
        x, region, *indices = variables(len(relation.arguments))
        for place in list(names)[:_MOST_NAMES]:
            given = [relation._replace(arguments=(x, place, *indices)), Predicate("in", (place, region))]
            law = rule(given, [relation._replace(arguments=(x, region, *indices))])
            yield Statement(Source.POSTULATE, f"What is in {names[place].form} is wherever that is.", law, True)


def impersonal_you(told: Box, claim: Box) -> Iterator[Statement]:
    """That "if you park here, you pay" is about anyone, where no text speaks of you in particular."""
    conditions = [one for one in told.conditions + claim.conditions if _mentions_you(holding(one))]
    rules = [one for one in conditions if type(one) is Implication and _mentions_you(one[0]) and _mentions_you(one[1])]
    for law in rules if len(rules) == len(conditions) and not _mentions_you(claim) else ():
        (anyone,) = variables(1)
        general = Implication(
            Box((anyone,), (Predicate("person", (anyone,)),)), substituted(holding(law), {HEARER: anyone})
        )
        yield Statement(Source.CONVENTION, 'The "you" of a rule is anyone.', holding(general), True)


def _mentions_you(box: Box) -> bool:
    return any(HEARER in fact.arguments for fact in predicates(box))


def distinct_names(boxes: Sequence[Box], names: Sequence[str]) -> Iterator[Statement]:
    """That two names are of two things, where a group, "only", "except" or a superlative needs it."""
    equalities = [one for box in boxes for one in all_conditions(box) if type(one) is Equality]
    has_groups = any(fact.name == "Parts" for box in boxes for fact in predicates(box))
    if all("be" in equality.anchor.keys for equality in equalities) and not has_groups:
        return
    equated = [set(equality[:2]) for equality in equalities if "be" in equality.anchor.keys]
    for first, second in combinations(names[:_MOST_NAMES], 2):
        if {first, second} not in equated:
            law = holding(Negation(holding(Equality(first, second))))
            yield Statement(Source.CONVENTION, "Different names are of different things.", law, True)


def overlapping_majorities(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """Two majorities of one set share a member, who stands for both. Three need not."""
    majorities = [fact for fact in facts if fact.name == "Most"]
    if len(majorities) == 2:
        part, other_part, whole, other_whole, x = variables(5)
        members = [holding(Predicate("Member", (x, group))) for group in (whole, other_whole)]
        same = Implication(Box((x,)), holding(Equivalence(members[0], members[1])))
        first, second = (
            majorities[0]._replace(arguments=(part, whole)),
            majorities[1]._replace(arguments=(other_part, other_whole)),
        )
        yield Statement(
            Source.POSTULATE, "Two majorities overlap.", rule([first, second, same], [Equality(part, other_part)])
        )


def possession(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """That Ann has the hat which is called "Ann's hat", where there is no word of losing it; and the converse."""
    names = {fact.name for fact in facts}
    relations = [fact for fact in facts if fact.name.endswith("_of") and len(fact.arguments) == 2]
    others = {fact.name for fact in relations if not fact.anchor.keys & {"POS", "PRP$"}}
    themes = [(fact.anchor.lemma, fact.arguments[1]) for fact in facts if fact.name == "Theme"]
    objects = {
        verb: {one.anchor.symbol for own, one in themes if own == verb and isinstance(one, Referent)}
        for verb in ("own", "have")
    }
    for fact in {fact.name: fact for fact in relations if fact.name not in others}.values():
        (event,), (thing, owner), noun = variables(1, Sort.EVENT), variables(2), fact.name.removesuffix("_of")
        # Where the texts speak only of owning cars, "her cars" are those that she owns.
        verb = "own" if noun in objects["own"] - objects["have"] else "have"
        if verb not in names:
            continue
        roles: dict[str, Term] = {"Agent": owner, "Theme": thing, "Time": NOW}
        having = [Predicate(verb, (event,)), *(Predicate(role, (event, term)) for role, term in roles.items())]
        owned = fact._replace(arguments=(thing, owner))
        law = rule([*having, Predicate(noun, (thing,))], [owned])
        yield Statement(Source.POSTULATE, f"The {noun} that one has is one's own.", law, True)
        if names.isdisjoint(standard_facts().classes["LOSES"]):
            yield Statement(Source.PRESUPPOSITION, f"One has one's own {noun}.", rule([owned], having), True)
