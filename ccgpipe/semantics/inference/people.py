"""Who counts as a person, for "someone", "nobody" and "people"."""

from collections.abc import Iterator, Mapping, Sequence

from ccgpipe.semantics.drs.structure import (
    HEARER,
    SPEAKER,
    Anchor,
    Box,
    Disjunction,
    Equality,
    Implication,
    Predicate,
    Referent,
    Term,
)
from ccgpipe.semantics.inference.degrees import is_noun
from ccgpipe.semantics.inference.facts import standard_facts
from ccgpipe.semantics.inference.statements import Source, Statement, holding, rewritten, rule, variables

PERSON = "person"
_PERSONAL = frozenset(["PERSON", "MALE", "FEMALE", "MALE_NAME", "FEMALE_NAME"])
_IMPERSONAL = frozenset(["PLACE", "ORGANISATION", "THING", "DATE", "PLACE_NOUN", "NAME_HEAD"])
_SEXES = ("male", "female")
_KINDS = (PERSON, "animal", *_SEXES)  # each is also the name of a word class
_AGENTIVE = ("ologist", "ist", "ian", "er", "or", "man")  # only the first is certain
_PRONOUNS = (SPEAKER, HEARER, "we")


def person_axioms(
    told: Sequence[Predicate], facts: Sequence[Predicate], names: Mapping[str, Anchor], strict: bool
) -> Iterator[Statement]:
    """What the word classes say of nouns and names. `told` are the predicates that the premises assert."""
    (x,), mentioned = variables(1), {fact.name for fact in facts}
    nouns = {fact.name: fact for fact in facts if is_noun(fact) or (fact.name in _SEXES and len(fact.arguments) == 1)}
    for kind in filter(mentioned.__contains__, _KINDS):
        for noun in (noun for noun in nouns.values() if noun.name != kind and _is_of_kind(noun, kind, strict)):
            law = rule([noun._replace(arguments=(x,))], [Predicate(kind, (x,))])
            yield Statement(Source.POSTULATE, f"{noun.name!r} implies {kind!r}.", law, True)
        for name, anchor in names.items():
            if _names_a_person(name, anchor, told, facts) if kind == PERSON else kind.upper() in anchor.keys:
                law = holding(Predicate(kind, (name,), anchor))
                yield Statement(Source.CONVENTION, f"The name {anchor.form!r} implies {kind!r}.", law, True)
    people = [term for term in dict.fromkeys(term for fact in facts for term in fact.arguments) if term in _PRONOUNS]
    for person in people if PERSON in mentioned else ():
        yield Statement(Source.CONVENTION, "The pronoun is for a person.", holding(Predicate(PERSON, (person,))), True)


def _is_of_kind(noun: Predicate, kind: str, strict: bool) -> bool:
    if noun.anchor.tag.startswith("PRP"):  # the `female` of "she"
        return kind == PERSON
    if noun.name in standard_facts().classes["AMBIGUOUS"]:
        return False
    is_agentive = kind == PERSON and noun.name.endswith(_AGENTIVE[: 1 if strict else None]) and len(noun.name) > 5
    return kind.upper() in noun.anchor.keys or is_agentive


def _names_a_person(name: str, anchor: Anchor, told: Sequence[Predicate], facts: Sequence[Predicate]) -> bool:
    """A person's name, unless a dog has it; or an unknown one that is a subject, and is not said to be a thing."""
    nouns = [fact for fact in told if is_noun(fact) and fact.arguments[0] == name]
    if any(_is_of_kind(noun, PERSON, strict=True) for noun in nouns):
        return True
    if anchor.keys & _PERSONAL:
        return not any("ANIMAL" in noun.anchor.keys for noun in nouns)
    uses = (fact for fact in facts if name in fact.arguments)
    is_subject = any(fact.name == "Agent" or fact.arguments[0] == name for fact in uses)
    is_thing = any(not _is_of_kind(noun, PERSON, strict=False) for noun in nouns) or anchor.keys & _IMPERSONAL
    return is_subject and not is_thing and not anchor.base


def fable_characters(told: Sequence[Predicate], names: Mapping[str, Anchor]) -> list[Term]:
    """The animals of a text that has nobody else for its rules about "someone" to apply to."""
    nouns = [fact for fact in told if is_noun(fact)]
    if names or any("PERSON" in fact.anchor.keys for fact in nouns):
        return []
    animals = (fact.arguments[0] for fact in nouns if "ANIMAL" in fact.anchor.keys)
    return [animal for animal in dict.fromkeys(animals) if isinstance(animal, Referent)]


def speaks_of_someone(box: Box) -> bool:
    """Whether it is a rule of the form "if someone …"."""
    rules = (one for one in box.conditions if type(one) is Implication and "CONDITION" in one.anchor.keys)
    return any(one[0] == PERSON and "INDEFINITE" in one.anchor.keys for own in rules for one in own[0].conditions)


def as_fable(box: Box, characters: Sequence[Term]) -> Box:
    """The box with its rules about people applying to these characters too. That does not make them people."""

    def widened(fact: Predicate) -> list[Predicate | Disjunction]:
        if fact.name != PERSON:
            return [fact]
        others = (holding(Equality(fact.arguments[0], other, fact.anchor)) for other in characters)
        return [Disjunction((holding(fact), *others), fact.anchor)]

    rules = (
        one._replace(antecedent=rewritten(one.antecedent, widened)) if type(one) is Implication else one
        for one in box.conditions
    )
    return Box(box.referents, tuple(rules))
