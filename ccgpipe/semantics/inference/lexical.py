"""Axioms that relate the words of one problem: WordNet's, and those for predicates that are named after a noun."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from ccgpipe.semantics.drs.structure import NOW, Box, Implication, Predicate, Sort, Term
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.inference.degrees import FOR_ITS_KIND, is_noun
from ccgpipe.semantics.inference.statements import Source, Statement, exactly_when, holding, never, rule, variables
from ccgpipe.semantics.inference.wordnet import WordNet

_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_Word = tuple[str, str]  # a lemma and its part of speech


def word_axioms(facts: Sequence[Predicate], wordnet: WordNet, strict: bool) -> Iterator[Statement]:
    """Synonyms, hypernyms and antonyms among the problem's predicates."""
    compounds = [(fact, parts[0]) for fact in facts if len(fact.arguments) == 1 and (parts := _parts(fact))]
    modifiers = [fact._replace(name=modifier) for fact, modifier in compounds]
    words = {(word, fact.arguments[1:]): fact for fact in (*modifiers, *facts) if (word := _word(fact))}
    (x,) = variables(1)
    themed = {fact.arguments[0] for fact in facts if fact.name == "Theme"}
    transitive = {fact.name for fact in facts if len(fact.arguments) == 1 and fact.arguments[0] in themed}
    idioms = _idiomatic(facts, wordnet)
    for ((first, kind), one), ((second, other_kind), other) in permutations(words.items(), 2):
        if one.name == other.name or kind != other_kind or (strict and one.name in idioms):
            continue
        one, other = (fact._replace(arguments=(x, *fact.arguments[1:])) for fact in (one, other))
        if wordnet.are_opposites(first, second, strict):
            text = f"{first[0]!r} is the opposite of {second[0]!r}."
            if first < second and first[1] == "v":
                yield from (
                    Statement(Source.WORDNET, text, law, True) for law in _not_both(one, other, transitive, strict)
                )
            elif first < second and (first[1] != "n" or not strict or _are_of_two_sexes(one, other)):
                yield Statement(Source.WORDNET, text, never(one, other), True)
        elif strict and (one.name in transitive) != (other.name in transitive):
            continue  # to run a shop is not to travel
        elif wordnet.implies(first, second, strict) or (one.name not in transitive and wordnet.involves(first, second)):
            yield Statement(Source.WORDNET, f"{first[0]!r} implies {second[0]!r}.", rule([one], [other]), True)


def _are_of_two_sexes(one: Predicate, other: Predicate) -> bool:
    """Other opposite nouns are mostly converses, and a parent is a child too."""
    return {"MALE", "FEMALE"} <= one.anchor.keys | other.anchor.keys


def _idiomatic(facts: Sequence[Predicate], wordnet: WordNet) -> set[str]:
    """The nouns that occur in an idiom, such as "teddy bear"."""
    before = {(fact.anchor.sentence, fact.anchor.tokens[-1] + 1): fact.anchor for fact in facts if fact.anchor.tokens}
    pairs = (
        (before.get((fact.anchor.sentence, min(fact.anchor.tokens, default=0))), fact)
        for fact in filter(is_noun, facts)
    )
    return {noun.name for modifier, noun in pairs if modifier and wordnet.is_idiom(modifier.lemma, noun.name)}


def _word(fact: Predicate) -> _Word | None:
    """What to look a predicate up by. A compound is a noun, and "someone" is a person."""
    is_relative = len(fact.arguments) == 2 and fact.name.endswith(FOR_ITS_KIND)
    if fact.name[0].isupper() or not (len(fact.arguments) == 1 or is_relative) or "MEASURE" in fact.anchor.keys:
        return None
    if is_relative:
        return fact.name.removesuffix(FOR_ITS_KIND), "a"
    part = "n" if fact.name == "person" else _PARTS_OF_SPEECH.get(fact.anchor.tag[:2])
    return (fact.name.rstrip("_"), part) if part else None


def _not_both(one: Predicate, other: Predicate, transitive: set[str], strict: bool) -> Iterator[Box]:
    """Nobody is opening and closing the same thing at once. One may do so in turn, or to two things."""
    (first, second), (agent, theme) = variables(2, Sort.EVENT), variables(2)
    is_transitive = not transitive.isdisjoint([one.name, other.name])
    roles: list[tuple[str, Term]] = [("Agent", agent), *[("Theme", theme)] * is_transitive]
    roles += [("During", NOW)] * strict
    said = [Predicate(role, (event, term)) for event in (first, second) for role, term in roles]
    yield never(one._replace(arguments=(first,)), other._replace(arguments=(second,)), *said)


def plural_names(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """That one of "all New Yorkers" is "a New Yorker"."""
    (x,) = variables(1)
    kinds = {
        fact.name: fact._replace(arguments=(x,))
        for fact in facts
        if len(fact.arguments) == 1 and "NAME" in fact.anchor.keys
    }
    for name, fact in kinds.items():
        if plural := kinds.get(name + "s"):
            text = f"{plural.anchor.form!r} is the plural of {fact.anchor.form!r}."
            yield Statement(Source.POSTULATE, text, exactly_when(fact, holding(plural)), True)


def places_of_roles(facts: Sequence[Predicate]) -> Iterator[Statement]:
    """That "a client at the fair" is one of the "clients at the fair", where only the first has a complement."""
    pair, relations = tuple(variables(2)), {fact.name: fact for fact in facts if len(fact.arguments) == 2}
    nouns = {fact.arguments[0]: fact for fact in filter(is_noun, facts)}
    for place in (fact for fact in facts if fact.anchor.tag == "IN" and len(fact.arguments) == 2):
        noun = nouns.get(place.arguments[0])
        role = noun and relations.get(symbol(f"{noun.name} {place.name}"))
        if noun and role and noun.anchor.tokens[-1:] == (min(place.anchor.tokens, default=0) - 1,):
            law = rule([role._replace(arguments=pair)], [place._replace(arguments=pair)])
            yield Statement(Source.POSTULATE, f"'{noun.name} {place.name}' has one meaning throughout.", law, True)


def derived_axioms(facts: Sequence[Predicate], laws: Sequence[Statement]) -> list[Statement]:
    """If a son is a child, then a son of Ann is a child of Ann; and likewise for either noun of a compound."""
    inclusions = {pair: law for law in laws if (pair := _inclusion(law.box))}
    derived = {(fact.name, len(fact.arguments)): (fact, parts) for fact in facts if (parts := _parts(fact))}
    axioms = []
    for (one, narrow), (other, wide) in permutations(derived.values(), 2):
        changes = [pair for pair in zip(narrow, wide, strict=True) if pair[0] != pair[1]]
        if len(one.arguments) == len(other.arguments) and all(pair in inclusions for pair in changes) and changes:
            terms = tuple(variables(len(one.arguments)))
            law = rule([one._replace(arguments=terms)], [other._replace(arguments=terms)])
            axioms.append(inclusions[changes[0]]._replace(box=law))
    return axioms


def _inclusion(law: Box) -> tuple[str, str] | None:
    """The two predicates of a law that says only that every one is the other."""
    if len(law.conditions) != 1 or type(only := law.conditions[0]) is not Implication:
        return None
    sides = (*only.antecedent.conditions, *only.consequent.conditions)
    if len(sides) != 2 or not all(type(side) is Predicate and side[1] == only[0].referents[:1] for side in sides):
        return None
    return str(sides[0][0]), str(sides[1][0])


def _parts(fact: Predicate) -> tuple[str, str] | None:
    """The two words of `history_teacher` or `friend_of`."""
    modifier = fact.anchor.symbol + "_"
    if len(fact.arguments) == 1 and not is_noun(fact) and fact.name.startswith(modifier):
        return modifier[:-1], fact.name.removeprefix(modifier)
    noun, _, preposition = fact.name.rpartition("_")
    is_complement = len(fact.arguments) == 2 and noun and not fact.name.endswith(FOR_ITS_KIND)
    return (noun, preposition) if is_complement else None
