"""The personal pronouns, and which entities each agrees with."""

from typing import NamedTuple

from ccgpipe.semantics.drs.entities import PERSONS, PLURALS, UNKNOWN_NAMES, Kind
from ccgpipe.semantics.drs.scopes import Scope
from ccgpipe.semantics.drs.structure import Anchor, Referent, Term

_FORMS = {
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves themself",
    "i": "i me my mine myself",
    "you": "you your yours yourself yourselves",
    "we": "we us our ours ourselves",
}
NOMINATIVE = {form: nominative for nominative, forms in _FORMS.items() for form in forms.split()}
_PERHAPS_HUMAN = {Kind.DOER, Kind.EPITHET, Kind.ANIMAL, *UNKNOWN_NAMES}
NEUTER = frozenset([Kind.THING, Kind.NAMED_THING, Kind.PLACE, Kind.COUNTRY, Kind.BODY, Kind.UNKNOWN])
AGREES = {
    "he": {Kind.MALE, Kind.PERSON, *_PERHAPS_HUMAN},
    "she": {Kind.FEMALE, Kind.PERSON, *_PERHAPS_HUMAN},
    "it": NEUTER | _PERHAPS_HUMAN,
    "they": {*PLURALS, Kind.BODY, Kind.COUNTRY, Kind.PERSON, Kind.DOER, Kind.EPITHET, *UNKNOWN_NAMES},
}
PLAINLY_AGREES = {"he": {*PERSONS}, "she": {*PERSONS}, "it": NEUTER | {Kind.ANIMAL}, "they": {*PLURALS}}


class Pronoun(NamedTuple):
    """A third-person pronoun in its place. `person` is its nominative form."""

    referent: Referent
    person: str
    role: str
    chain: list[Scope]
    subjects: list[Term]  # those above it, outwards


def nominative(pronoun: Anchor) -> str:
    """`he` for "his" or "himself", and empty for a word that is no personal pronoun."""
    return NOMINATIVE.get(pronoun.form.lower()) or NOMINATIVE.get(pronoun.lemma, "")
