"""What a text has been about: its entities, how salient each is, and a bounded memory of them."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import Anchor, Condition, Predicate, Referent

_REMEMBERED_WORDS = 5000  # names and nouns
_FOR_EACH_WORD = 12  # entities
_RECENT = 80  # entities that a pronoun may refer to
_NEVER = -100  # a sentence's place
_SEVERAL = ("PLURAL", "PEOPLE", "both", "many", "several", "few", "some", "most", "those", "these")
_SINGLE = ("PERSON", "other", "latter", "former", "first", "second", "third", "last", "next", "same", "much", "little")
_DOER_ENDINGS = ("er", "or", "ist", "ian", "ant", "ent", "ee", "ess", "man")


class Kind(StrEnum):
    """What an entity is, as far as pronouns care. Each kind says more than those before it."""

    UNKNOWN = "unknown"  # "this"
    NAME = "name"
    LONG_NAME = "long name"
    EPITHET = "epithet"  # a name with "the"
    DOER = "doer"  # a printer or a midfielder
    THING = "thing"
    NAMED_THING = "named thing"
    PLACE = "place"
    COUNTRY = "country"
    BODY = "body"  # a firm, a team or a government
    ANIMAL = "animal"
    PERSON = "person"
    MALE = "male"
    FEMALE = "female"
    THINGS = "things"
    DOERS = "doers"
    PEOPLE = "people"
    SUM = "sum"
    NONE = "none"  # a date, the speaker or the hearer


GENDERS = (Kind.MALE, Kind.FEMALE)
PERSONS = (Kind.PERSON, *GENDERS)
UNKNOWN_NAMES = (Kind.NAME, Kind.LONG_NAME)
PLURALS = (Kind.THINGS, Kind.DOERS, Kind.PEOPLE, Kind.SUM)
_ORDER = {kind: place for place, kind in enumerate(Kind)}
_KIND_OF_CLASS = {
    "PERSON_OR_THING": Kind.DOER,
    "MALE": Kind.MALE,
    "FEMALE": Kind.FEMALE,
    "PERSON": Kind.PERSON,
    "ANIMAL": Kind.ANIMAL,
    "ORGANISATION": Kind.BODY,
    "GROUP": Kind.BODY,
    "COUNTRY": Kind.COUNTRY,
    "PLACE": Kind.PLACE,
    "PLACE_NOUN": Kind.PLACE,
    "EPITHET": Kind.EPITHET,
    "THING": Kind.NAMED_THING,
    "NATIONALITY": Kind.NAMED_THING,
}


@lru_cache(maxsize=1 << 14)
def kind_of(keys: frozenset[str], lemma: str) -> Kind:
    """The kind that a noun or a name gives."""
    if not keys.isdisjoint(("DATE", "MEASURE", "WHEN")) or ("TIME" in keys and "NAME" not in keys):
        return Kind.NONE
    if lemma == "all":  # its noun, which comes later, says what
        return Kind.UNKNOWN
    kind = next((kind for key, kind in _KIND_OF_CLASS.items() if key in keys), None)
    if "NAME" in keys:
        return kind or (Kind.LONG_NAME if " " in lemma else Kind.NAME)
    if kind is Kind.BODY and keys.isdisjoint(("BODY", "GROUP", "PEOPLE")):  # an office or a service
        kind = Kind.THING
    is_doer = (
        lemma.endswith(_DOER_ENDINGS)
        and not lemma.endswith(("ment", "ness"))
        and keys.isdisjoint(("NO_DOER", "INDEFINITE"))
    )
    kind = kind or (Kind.DOER if is_doer else Kind.THING)
    if not keys.isdisjoint(("JJ", "VBN")) and keys.isdisjoint(_SINGLE):  # the rich, the accused
        return Kind.DOERS
    if keys.isdisjoint(_SEVERAL) and ("CD" not in keys or not lemma.isalpha() or lemma == "one"):
        return kind
    if kind in PERSONS or not keys.isdisjoint(("PEOPLE", "NNPS")):
        return Kind.PEOPLE
    return Kind.DOERS if kind in (Kind.DOER, Kind.BODY, Kind.ANIMAL, Kind.COUNTRY) else Kind.THINGS


class Setting(NamedTuple):
    """What is kept of a sentence while its entities are recent. `start` counts the words before it."""

    words: Sequence[Anchor]
    start: int


NO_SETTING = Setting((), 0)


class Traits(NamedTuple):
    """What the ranker needs of a mention."""

    noun: int  # its row among the selectional preferences
    slot: int  # that of the slot that it fills
    head: Anchor  # the word whose slot that is
    ending: str  # of its first name, which hints at a gender
    is_human: bool
    preposition: int  # the place of the one before it, or -1
    features: tuple[Hashable, ...]


@dataclass(slots=True, eq=False, repr=False)
class Entity:
    """One thing, however often it is mentioned. `referent` is that of its first mention."""

    referent: Referent
    kind: Kind
    name: str = ""  # its constant
    names: tuple[str, ...] = ()  # what it has been called
    noun: str = field(init=False)  # a name's is what it was last said to be
    qualifier: str = ""  # what tells it from a namesake: a person's office, or where a place is
    description: frozenset[Hashable] = frozenset()  # what its noun phrases have said of it
    background: tuple[Condition, ...] = ()  # the little that a later sentence's formula repeats
    members: "tuple[Entity, ...]" = ()  # of a sum that has no referent in the DRS yet
    barrier: str = ""  # what makes it inaccessible to later sentences, if anything does
    is_known: bool = True  # false while only open pronouns have referred to it
    pronoun: str = ""  # the last that referred to it, or may have
    sureness: float = 1.0  # that it did
    count: int = 0
    salience: float = 0.0
    topics: int = 0  # the sentences that were about it
    is_first_topic: bool = False
    has_acted: bool = False  # as only people do
    # Its last mention: the referent, sentence, token, grammatical role and form, and whether it was quoted.
    mention: Referent = field(init=False)
    sentence: int = field(init=False)
    last: int = -1
    role: str = ""
    form: str = ""
    was_quoted: bool = False
    setting: Setting = NO_SETTING
    traits: Traits | None = None
    link: Predicate | None = None  # the role that it filled
    # The last sentences in which it was a subject, the main subject, and the one who says something.
    subject_in: int = _NEVER
    topic_in: int = _NEVER
    spoke_in: int = _NEVER

    def __post_init__(self) -> None:
        anchor = self.referent.anchor
        self.mention, self.noun, self.sentence = self.referent, anchor.lemma, anchor.sentence

    def salience_in(self, sentence: int) -> float:
        """Its salience, which halves with each sentence (Lappin and Leass 1994)."""
        return self.salience * 0.5 ** (sentence - self.sentence)

    def learn(self, kind: Kind) -> None:
        """Take a kind that says more than its own, and does not change its number or gender."""
        is_alike = (kind in PLURALS) == (self.kind in PLURALS) and self.kind not in GENDERS and kind is not Kind.NONE
        if _ORDER[kind] > _ORDER[self.kind] and (is_alike or self.kind is Kind.UNKNOWN):
            self.kind = kind


class Choice(NamedTuple):
    """What a pronoun was found to be. `binder` says which of the subjects above it that is, counting outwards."""

    entity: Entity | None
    confidence: float = 1.0
    binder: int | None = None


class Quotation:
    """Direct speech, which may run over several sentences. `persons` has whom its "I", "we" and "you" refer to."""

    def __init__(self, sentence: int) -> None:
        self.sentence = sentence  # the last in which it was opened
        self.persons: dict[str, Entity] = {}
        self.is_open = True
        self.resumes_on: int | None = None  # the line on which a next quotation mark would continue it


class Memory:
    """The entities that a later sentence may refer to. Those mentioned longest ago are forgotten."""

    def __init__(self) -> None:
        self._by_word: OrderedDict[str, list[Entity]] = OrderedDict()
        self.recent: OrderedDict[Entity, None] = OrderedDict()  # the latest last
        self.length = 0  # in words
        self.has_topic = False
        self.pronouns: dict[str, tuple[int, str]] = {}  # the sentence and the fate of the last of each person
        self.personal_in = _NEVER  # the last sentence with an "I", "we" or "you"
        self.quotation: Quotation | None = None
        self.choices: dict[Anchor, Choice] = {}  # of the last sentence's pronouns, which an ellipsis may copy

    def called(self, word: str) -> list[Entity]:
        """The entities with this noun or this word in their name, the latest last."""
        return self._by_word.get(word) or []

    def file(self, word: str, entity: Entity) -> None:
        entities = self._by_word.get(word)
        if entities is None:
            self._by_word[word] = [entity]
            if len(self._by_word) > _REMEMBERED_WORDS:
                self._by_word.popitem(last=False)
            return
        if entities[-1] is not entity:
            if entity in entities:
                entities.remove(entity)
            entities.append(entity)
            del entities[:-_FOR_EACH_WORD]
        self._by_word.move_to_end(word)

    def touch(self, entity: Entity) -> None:
        recent = self.recent
        recent[entity] = None
        recent.move_to_end(entity)
        if len(recent) > _RECENT:
            recent.popitem(last=False)[0].setting = NO_SETTING

    def forget(self, entity: Entity) -> None:
        """Take an entity from among those that a pronoun may refer to."""
        self.recent.pop(entity, None)
        entity.setting = NO_SETTING
