"""Choosing a pronoun's antecedent among the accessible entities, by agreement and salience."""

from collections.abc import Iterable
from typing import NamedTuple

from ccgpipe.semantics.drs.entities import FEMALE, MALE, PERSON, THING, Entity
from ccgpipe.semantics.drs.structure import Anchor

_PERSONS = {"he": "he his himself", "she": "she her hers herself", "it": "it its itself"}
_PERSONS |= {"they": "they their theirs themselves themself", "i": "i my mine myself me"}
_PERSONS |= {"you": "you your yours yourself yourselves", "we": "we our ours ourselves"}
_NOMINATIVE = {form: nominative for nominative, forms in _PERSONS.items() for form in forms.split()}
GENDERS = {"he": MALE, "she": FEMALE, "it": THING}
_REACH = {"he": 8, "she": 8, "it": 2, "they": 3}  # in sentences
_LEAST_SHARE = 0.55  # of the best candidate in the two best's scores, below which the pronoun stays open


class Choice(NamedTuple):
    """An antecedent, and how sure the choice is, from 0 to 1."""

    entity: Entity
    confidence: float


def nominative(pronoun: Anchor) -> str:
    """`he` for "his" or "himself", and empty for a word that is no personal pronoun."""
    return _NOMINATIVE.get(pronoun.lemma, "")


def agreement(pronoun: str, entity: Entity, is_bound: bool) -> float:
    """How well an entity suits a pronoun, from 0 to 1. `is_bound` if a quantifier or a condition introduces it."""
    classes, gender = entity.classes, entity.gender
    if "DATE" in classes or "MEASURE" in classes:
        return 0.0
    if pronoun == "they":
        if entity.is_plural or entity.pronoun == "they":
            return 1.0
        if is_bound and gender != THING:
            return 1.0
        return 0.35 if classes & {"ORGANISATION", "GROUP"} else 0.0
    if entity.is_plural:
        return 0.0
    wanted = GENDERS[pronoun]
    if gender == wanted:
        return 1.0
    if gender == PERSON:
        return 0.0 if pronoun == "it" else 0.8
    if gender:
        return 0.3 if gender == THING and "ANIMAL" in classes else 0.0
    return 0.6


def choose(pronoun: Anchor, candidates: Iterable[tuple[Entity, bool]]) -> Choice | None:
    """The best antecedent, unless none is good or two are about as good. A candidate comes with its `is_bound`."""
    person, scored = nominative(pronoun), []
    for entity, is_bound in candidates:
        if pronoun.sentence - entity.sentence <= _REACH[person] and (fit := agreement(person, entity, is_bound)):
            score = entity.salience_in(pronoun.sentence) * fit * (3.0 if is_bound else 1.0)
            scored.append((score * (1.5 if entity.pronoun == person else 1.0), entity))
    if not scored:
        return None
    scored.sort(key=lambda pair: -pair[0])
    share = scored[0][0] / (scored[0][0] + (scored[1][0] if len(scored) > 1 else 0.0))
    return Choice(scored[0][1], share) if share >= _LEAST_SHARE else None
