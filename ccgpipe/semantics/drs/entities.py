"""What a text has been about: its entities, how salient each is, and a bounded memory of them."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator

from ccgpipe.semantics.drs.structure import Condition, Referent

MALE, FEMALE, PERSON, THING = "MALE", "FEMALE", "PERSON", "THING"
_REMEMBERED_WORDS = 5000  # names and nouns
_FOR_EACH_WORD = 8  # entities
_RECENT = 60  # entities that a pronoun may refer to


class Entity:
    """One thing, however often it is mentioned. `referent` is that of its first mention."""

    __slots__ = (
        "background",
        "classes",
        "description",
        "gender",
        "is_plural",
        "last",
        "members",
        "name",
        "pronoun",
        "referent",
        "salience",
        "sentence",
    )

    def __init__(self, referent: Referent) -> None:
        self.referent = referent
        self.classes = referent.anchor.keys
        self.is_plural = "PLURAL" in self.classes
        self.gender = ""  # MALE, FEMALE, PERSON or THING, once it is known
        self.name = ""  # its constant
        self.pronoun = ""  # the last that referred to it
        self.description: frozenset[Hashable] = frozenset()  # what its noun phrases have said of it
        self.background: tuple[Condition, ...] = ()  # the little that a later sentence's formula repeats
        self.members: tuple[Entity, ...] = ()  # of a sum that has no referent in the DRS yet
        self.salience = 0.0
        self.sentence, self.last = referent.anchor.sentence, 0  # the sentence and token of its last mention

    def salience_in(self, sentence: int) -> float:
        """Its salience, which halves with each sentence (Lappin and Leass 1994)."""
        return self.salience * 0.5 ** (sentence - self.sentence)


class Memory:
    """The entities that a later sentence may refer to. Those mentioned longest ago are forgotten."""

    def __init__(self) -> None:
        self._by_word: OrderedDict[str, list[Entity]] = OrderedDict()
        self.recent: dict[Entity, None] = {}  # the latest last

    def called(self, word: str) -> Iterator[Entity]:
        """The entities with this noun or this word in their name, the latest first."""
        return reversed(self._by_word.get(word, ()))

    def file(self, word: str, entity: Entity) -> None:
        entities = self._by_word.setdefault(word, [])
        if entity in entities:
            entities.remove(entity)
        entities.append(entity)
        del entities[:-_FOR_EACH_WORD]
        self._by_word.move_to_end(word)
        if len(self._by_word) > _REMEMBERED_WORDS:
            self._by_word.popitem(last=False)

    def touch(self, entity: Entity) -> None:
        self.recent.pop(entity, None)
        self.recent[entity] = None
        if len(self.recent) > _RECENT:
            del self.recent[next(iter(self.recent))]
