"""One sentence's mentions, and the entities that they introduce or refer to."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ccgpipe.semantics.drs.entities import (
    NO_SETTING,
    PLURALS,
    UNKNOWN_NAMES,
    Choice,
    Entity,
    Kind,
    Memory,
    Setting,
    kind_of,
)
from ccgpipe.semantics.drs.scopes import OpenDrs, Pending, Scope
from ccgpipe.semantics.drs.structure import (
    NO_ANCHOR,
    Anchor,
    Equality,
    Modal,
    Predicate,
    Presupposition,
    Referent,
    Sort,
    Term,
)

CORE_ROLES = ("Agent", "Theme", "Recipient")
SUBJECT, OBJECT, OWNER, OBLIQUE, INSIDE, MODIFIER = "subject", "object", "owner", "oblique", "inside", "modifier"
_SALIENCE = {SUBJECT: 3.0, OBJECT: 1.8, OWNER: 2.0, OBLIQUE: 1.0, INSIDE: 0.8, MODIFIER: 0.4}
_TOPIC = 1.0  # more salience
_SINGULAR = ("each", "one", "either", "neither", "none")
_BEFORE_NOUN = frozenset(["JJ", "JJR", "JJS", "NN", "NNS", "NNP", "NNPS", "CD", "DT", "PRP$", "POS"])
_DISJOINT_PREPOSITIONS = ("to", "at", "for", "by", "against")  # "Ann spoke to her" is not of Ann; "near her" may be
_DEEPEST = 4  # nouns between a pronoun and its verb
_ENTITY, _NONE = Sort.ENTITY, Kind.NONE  # an enum's members are slow to look up
_PLURALS = frozenset(PLURALS)
_new = tuple.__new__


class Mention(NamedTuple):
    """A noun phrase's referent, and the earlier referent or the constant that it was found to be.

    `is_open` marks a pronoun whose bearer the DRS does not give. It has an antecedent all the same if it takes up
    one that is inaccessible, as in "Police say that a man fled. He is tall."
    """

    referent: Referent
    antecedent: Term | None = None
    confidence: float = 1.0
    is_open: bool = False


class Context:
    """What is known while one sentence's anaphors are bound, in the order in which they are read."""

    def __init__(self, drs: OpenDrs, memory: Memory, subjects: Collection[Term], words: Sequence[Anchor]) -> None:
        self.drs, self.memory, self.subjects, self.words = drs, memory, subjects, words
        self.sentence = words[0].sentence if words else 0  # an elided phrase's anchors have an earlier one
        self.tags = [word.tag for word in words]
        self.setting = Setting(words, memory.length)
        self.quoted: Collection[int] = ()  # the tokens inside quotation marks
        self.speaker: Term | None = None  # who is said to say them
        self.addressee: Term | None = None
        self.mentions: dict[Referent, Mention] = {}
        self.entities: dict[Term, Entity] = {}
        self.own: dict[Entity, list[Referent]] = {}  # the entities that it mentions, the latest last
        self.earlier: dict[Entity, None] = {}  # those of them that belong to other sentences
        self.filed: dict[str, list[Entity]] = {}  # by their nouns and the words of their names
        self.choices: dict[Anchor, Choice] = {}  # of each pronoun, for its copies
        self.last_subject: Entity | None = None
        self.topic: Entity | None = None  # the first subject of a main clause

    def word(self, place: int) -> Anchor:
        return self.words[place] if 0 <= place < len(self.words) else NO_ANCHOR

    def introduce(self, referent: Referent, form: str) -> Entity:
        """A new entity for a noun or a name, unless the phrase only describes one that was just mentioned."""
        anchor = referent.anchor
        kind = kind_of(anchor.keys, anchor.lemma) if referent.sort is _ENTITY else _NONE
        if form == "indefinite" and kind in _PLURALS and self._is_one_of(anchor):
            kind = kind_of(anchor.keys - {"PLURAL"}, anchor.lemma)
        entity = self.described_by(referent) if referent in self.drs.equalities else None
        if entity is not None and not (entity.name and "NAME" in anchor.keys):
            entity.learn(kind)
            if form != "name" and (entity.name or not entity.is_known or entity.noun == "all"):
                entity.noun, entity.traits = anchor.lemma, None
            if entity.role != SUBJECT and self.role_of(referent) == SUBJECT:  # the mayor, Ann Lee, left
                self.notice(referent, entity, entity.form, SUBJECT)
            self.entities[referent] = entity
            self.own[entity].append(referent)
            self.mentions[referent] = Mention(referent, entity.referent)
            return entity
        entity = Entity(referent, kind)
        noun = self.drs.about.get(referent)
        if noun and len(noun[0].arguments) == 1 and referent not in self.drs.in_state:
            entity.background = (noun[0],)
        self.mentions[referent] = _new(Mention, (referent, None, 1.0, False))
        self.note(referent, entity, form)
        return entity

    def _is_one_of(self, noun: Anchor) -> bool:
        """Whether a plural noun describes a single thing, as in "each of the boys" or "a species"."""
        words, place = self.words, min(noun.tokens[0], len(self.words)) - 1
        while place >= 0 and words[place].tag in _BEFORE_NOUN:
            if words[place].lemma == "a" and noun.form.lower() == noun.lemma:
                return noun.lemma.endswith("s")
            place -= 1
        return place > 0 and words[place].lemma == "of" and words[place - 1].lemma in _SINGULAR

    def described_by(self, referent: Referent) -> Entity | None:
        """The entity that a phrase is in apposition to, or is said to be."""
        if referent not in self.drs.equalities:
            return None
        other, scope, _ = self.drs.equalities[referent]
        entity = self.entities.get(other)
        if entity is None or entity not in self.own:
            return None
        is_sure = scope.is_asserted or scope in (self.drs.origin.get(referent), self.drs.home.get(other))
        return entity if is_sure and self.is_visible(entity, scope.chain()) else None

    def identify(self, referent: Referent, pending: Pending, entity: Entity, confidence: float, form: str) -> None:
        """Equate an anaphor with its antecedent."""
        antecedent = self.reach(entity)
        pending.content.conditions.append(_new(Equality, (referent, antecedent, referent.anchor)))
        self.mentions[referent] = _new(Mention, (referent, antecedent, confidence, False))
        self.note(referent, entity, form)

    def absorb(self, entity: Entity, other: Entity) -> None:
        """Let an entity stand for a new one that turns out to describe it: "a lawyer, Smith,"."""
        referents = self.own.pop(other)
        self.own[entity] += referents
        self.entities |= dict.fromkeys(referents, entity)
        self.mentions[other.referent] = Mention(other.referent, entity.referent)
        entity.learn(other.kind)
        entity.noun = other.noun
        entity.role, entity.topic_in = other.role, max(entity.topic_in, other.topic_in)
        entity.subject_in = max(entity.subject_in, other.subject_in)
        entity.description |= other.description
        for entities in self.filed.values():
            entities[:] = [entity if filed is other else filed for filed in entities]

    def reach(self, entity: Entity) -> Referent:
        """The entity's referent, noting it if it belongs to an earlier sentence."""
        if entity.referent not in self.drs.home:
            self.earlier[entity] = None
        return entity.referent

    def note(self, referent: Referent, entity: Entity, form: str, role: str = "") -> None:
        """Record a mention of an entity."""
        self.entities[referent] = entity
        self.notice(referent, entity, form, role)
        self.own[entity].append(referent)

    def notice(self, referent: Referent, entity: Entity, form: str, role: str) -> None:
        """Count a mention towards an entity's salience. A copy of it does not count again."""
        sentence, token = self.sentence, referent.anchor.tokens[-1]
        self.own[entity] = self.own.pop(entity, [])
        if entity.last == token and entity.sentence == sentence:
            return
        role = role or self.role_of(referent)
        entity.salience = entity.salience_in(sentence) + _SALIENCE[role] if entity.count else _SALIENCE[role]
        entity.count += 1
        entity.sentence, entity.last, entity.role, entity.form = sentence, token, role, form
        entity.was_quoted, entity.mention = token in self.quoted, referent
        roles = self.drs.roles.get(referent, ())
        entity.setting, entity.traits, entity.link = self.setting, None, roles[0] if roles else None
        if role is SUBJECT:
            entity.subject_in = sentence
            if self.topic is None and self.is_in_main_clause(referent):
                self.topic, entity.topic_in = entity, sentence
                entity.salience += _TOPIC
                entity.topics += 1
                if not self.memory.has_topic:
                    self.memory.has_topic = entity.is_first_topic = True
            self.last_subject = entity
            for name, _, verb in roles:
                if name == "Agent" and "REPORT" in verb.keys:
                    entity.spoke_in, entity.has_acted = sentence, True
                elif name == "Agent" and "PERSONAL_SUBJECT" in verb.keys:
                    entity.has_acted = True
            if referent is self.speaker and entity.kind in UNKNOWN_NAMES:  # whoever is quoted is a person
                entity.kind = Kind.PERSON

    def is_in_main_clause(self, referent: Referent) -> bool:
        origin = self.drs.origin.get(referent)
        scope = origin.parent if origin else self.drs.home[referent]
        while scope and scope.parent:
            if type(scope.owner) is Presupposition or (type(scope.owner) is Modal and scope.owner.holder):
                return False
            scope = scope.parent
        return True

    def role_of(self, referent: Term) -> str:
        """The grammatical role of a noun phrase."""
        if referent in self.subjects or referent is self.speaker:  # also in "said Ann"
            return SUBJECT
        roles = self.drs.roles.get(referent)
        if not roles:
            return OBLIQUE
        name, (head, _), anchor = roles[0]
        if name in CORE_ROLES:
            return OBJECT
        if type(head) is not Referent or head.sort is not _ENTITY:
            return OBLIQUE
        return MODIFIER if "NAME" in anchor.keys else OWNER if anchor.tag in ("POS", "PRP$", "PRP") else INSIDE

    def participants(self, event: Term) -> list[Predicate]:
        """The roles of an event that entities fill."""
        return [role for role in self.drs.about.get(event, ()) if role.arguments[-1] in self.entities]

    def subjects_above(self, term: Term) -> list[Term]:
        """The subject of an anaphor's clause, and those of the reports and attitudes that it is in, outwards."""
        heads = [scope.owner.holder for scope in self.drs.origin[term].chain() if type(scope.owner) is Modal]
        head, roles, about = term, self.drs.roles, self.drs.about
        for _ in range(_DEEPEST):
            if head not in roles:
                break
            head = roles[head][0].arguments[0]
            if type(head) is not Referent or head.sort is not _ENTITY or head in self.subjects:
                heads.insert(0, head)
                break
        found = [
            role.arguments[-1]
            for head in heads
            for role in about.get(head or "", ())
            if role.name in CORE_ROLES and role.arguments[-1] in self.subjects and role.arguments[-1] is not term
        ]
        return list(dict.fromkeys(found))

    def co_arguments(self, referent: Referent) -> list[Entity]:
        """The other participants of the events that it takes part in, and their sums."""
        others = [
            self.entities[other.arguments[-1]]
            for role in self.drs.roles.get(referent, ())
            if role.name in CORE_ROLES or role.name in _DISJOINT_PREPOSITIONS
            for other in self.participants(role.arguments[0])
            if other.name in CORE_ROLES
        ]
        return others and others + [total for total in self.own if any(member in others for member in total.members)]

    def file(self, word: str, entity: Entity) -> None:
        self.filed.setdefault(word, []).append(entity)

    def called(self, word: str) -> list[Entity]:
        """The entities that are filed under a word, accessible or not, the latest first."""
        own, earlier = self.filed.get(word), self.memory.called(word)
        return list(dict.fromkeys(own[::-1] + earlier[::-1])) if own else earlier[::-1]

    def is_visible(self, entity: Entity, chain: list[Scope]) -> bool:
        """Whether the entity is accessible from the first of these scopes."""
        if entity.members:
            return all(self.is_visible(member, chain) for member in entity.members)
        home = self.drs.home.get(entity.referent)
        return not entity.barrier if home is None else home in chain

    def barrier(self, entity: Entity) -> str:
        """What keeps the entity out of the outermost box, if anything does."""
        if entity.members:
            return max(map(self.barrier, entity.members))
        home = self.drs.home.get(entity.referent)
        return entity.barrier if home is None else home.barrier

    def forget(self, entity: Entity) -> None:
        """Take an entity from among those that a pronoun may refer to."""
        self.own.pop(entity, None)
        self.memory.forget(entity)

    def remember(self) -> None:
        """Hand the sentence's entities on to later sentences. Of an entity's copies, one accessible one is enough."""
        top, memory, home = self.drs.top, self.memory, self.drs.home
        memory.choices = self.choices
        memory.length += len(self.words)
        kept: dict[int, Entity] = {}
        for entity in self.own:
            if entity.members or home.get(entity.referent, top) is not top:
                entity.barrier = self.barrier(entity)
            anchor = id(entity.referent.anchor)
            if anchor not in kept or kept[anchor].barrier:
                kept[anchor] = entity
        for entity in kept.values():
            if entity.kind is not _NONE:
                memory.touch(entity)
            else:
                entity.setting = NO_SETTING
        accessible = {entity for entity in kept.values() if not entity.barrier}
        for word, entities in self.filed.items():
            for entity in entities:
                if entity in accessible:
                    memory.file(word, entity)
