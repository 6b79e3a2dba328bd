"""Anaphora: finding the antecedents of one sentence's names, definites and pronouns."""

from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

from ccgpipe.semantics.drs import pronouns
from ccgpipe.semantics.drs.entities import FEMALE, MALE, PERSON, THING, Entity, Memory
from ccgpipe.semantics.drs.scopes import OpenDrs, Pending, Scope
from ccgpipe.semantics.drs.structure import (
    HEARER,
    NAMED,
    SPEAKER,
    Anchor,
    Equality,
    Predicate,
    Referent,
    Term,
    Trigger,
)

_INDEXICALS = {"i": SPEAKER, "you": HEARER, "we": "we"}
_CORE_ROLES = ("Agent", "Theme", "Recipient")
_SUBJECT, _OBJECT, _OBLIQUE, _INSIDE = 3.1, 2.2, 1.5, 1.0  # what a mention adds to salience


class Mention(NamedTuple):
    """A noun phrase's referent, and the earlier referent or the constant that it was found to be.

    `is_open` marks a pronoun with no good antecedent.
    """

    referent: Referent
    antecedent: Term | None = None
    confidence: float = 1.0
    is_open: bool = False


class Binder:
    """Binds one sentence's anaphors, in the order of its words."""

    def __init__(self, drs: OpenDrs, memory: Memory, subjects: Collection[Term], quoted: Collection[int]) -> None:
        self.drs, self.memory, self.subjects, self.quoted = drs, memory, subjects, quoted
        self.entities: dict[Term, Entity] = {}
        self.mentions: list[Mention] = []
        self.earlier: dict[Entity, None] = {}  # those of other sentences that this one refers to
        self._own: dict[Entity, list[Referent]] = {}  # those that it mentions, with their referents
        self._words: list[tuple[str, Entity]] = []
        self._by_anchor: dict[tuple[int, tuple[int, ...]], Entity] = {}

    def bind(self, referent: Referent, pending: Pending | None) -> None:
        """Note a mention. If it is an anaphor with an antecedent, add their equality to its presupposition."""
        trigger = pending.presupposition.trigger if pending else None
        if pending is None or trigger is None:
            self._introduce(referent, None)
        elif trigger is Trigger.NAME:
            self._name(referent, pending)
        elif trigger is Trigger.DEFINITE:
            self._definite(referent, pending)
        elif trigger in (Trigger.SUM, Trigger.GROUP):
            self._group(referent, pending)
        elif trigger is Trigger.CONTROLLED:
            self._equate(referent, pending, self._controller(pending.presupposition.about))
        else:
            self._pronoun(referent, pending)

    def remember(self) -> None:
        """Hand on to later sentences the entities that ended up in the outermost box."""
        for entity in self._own:
            if self._is_visible(entity, [self.drs.top]):
                self.memory.touch(entity)
        for word, entity in self._words:
            if entity in self.memory.recent:
                self.memory.file(word, entity)

    def _name(self, referent: Referent, pending: Pending) -> None:
        anchor = referent.anchor
        words, gender = anchor.lemma.split(), _gender(anchor)
        known = list(self._called(f"={words[-1]}", pending.content))
        same = [entity for entity in known if entity.name == anchor.symbol]
        if not same and "DATE" not in anchor.keys:
            same = [entity for entity in known if _is_short_for(anchor, entity)]
        same = [entity for entity in same if {entity.gender, gender} != {MALE, FEMALE}]
        if same:
            pending.content.conditions[:] = [item for item in pending.content.conditions if item[0] != NAMED]
            entity = self._identify(referent, pending, same[0], 1.0 if same[0].name == anchor.symbol else 0.9)
        else:
            entity = self._introduce(referent, pending)
            entity.name = anchor.symbol
            if any(other.name == anchor.symbol for other in known):  # Mr Smith and Mrs Smith
                entity.name += f"_{gender.lower()}"
                pending.content.conditions[0] = Predicate(NAMED, (referent, entity.name), anchor)
            entity.background = (Predicate(NAMED, (entity.referent, entity.name), anchor),)
        initials = ["".join(word[0] for word in anchor.form.split() if word[0].isupper()).lower()] * (len(words) > 1)
        self._words += [(f"={word}", entity) for word in dict.fromkeys([words[-1], words[0], *initials])]

    def _definite(self, referent: Referent, pending: Pending) -> None:
        anchor, description = referent.anchor, self._description(referent, pending.content)
        candidates = [
            entity
            for entity in self._called(anchor.symbol, pending.content)
            if entity.is_plural == ("PLURAL" in anchor.keys) and self._fits(description, entity)
        ]
        # Of two that are just as recent, neither is "the" one.
        if len(candidates) > 1 and candidates[0].sentence - candidates[1].sentence < 2:
            exact = [entity for entity in candidates if "the" in entity.description]
            candidates = [entity for entity in exact if entity.description - {"the"} == description] or exact
        if candidates:
            entity = self._identify(referent, pending, candidates[0], 0.9)
        else:
            entity = self._introduce(referent, pending)
        entity.description |= description | {"the"}
        self._words.append((anchor.symbol, entity))

    def _fits(self, description: frozenset[Hashable], entity: Entity) -> bool:
        """Whether all of a description is known of the entity. What a condition supposes may get an owner."""
        missing = description - entity.description
        is_supposed = not self._is_visible(entity, [self.drs.top])
        return not missing or (
            is_supposed and all(isinstance(key, tuple) and key[0].endswith("_of") for key in missing)
        )

    def _description(self, referent: Referent, content: Scope | None) -> frozenset[Hashable]:
        """What a noun phrase says of its referent, in a form that another's may be compared with."""
        if content is None:
            predicates = self.drs.about.get(referent, [])
        else:
            predicates = [condition for condition in content.walk() if type(condition) is Predicate]
        return frozenset(
            (name, *(self._key(term) for term in arguments[1:])) if arguments[1:] and arguments[0] is referent else name
            for name, arguments, _ in predicates
            if arguments and name not in ("same", NAMED) and (arguments[0] is referent or name[0].islower())
        ) | frozenset(self._key(term) for term in self._beyond(referent, content, predicates))

    def _beyond(self, referent: Referent, content: Scope | None, predicates: list[Predicate]) -> Iterator[Term]:
        """The other participants in a definite's relative clause."""
        for name, arguments, _ in predicates if content else ():
            if len(arguments) == 2 and referent not in arguments and name not in ("Time", "Before", "During"):
                yield arguments[1]

    def _key(self, term: Term) -> Hashable:
        entity = self.entities.get(term)
        if entity is not None:
            return entity.name or entity.referent
        return term.anchor.symbol if isinstance(term, Referent) else term

    def _group(self, referent: Referent, pending: Pending) -> None:
        parts = [item.arguments[0] for item in pending.content.conditions if item[0] == "Member"]
        members = tuple(self.entities[part] for part in parts if part in self.entities)
        if pending.presupposition.trigger is Trigger.SUM:
            pending.content.conditions.clear()
            pending.content.referents.clear()
            entity = Entity(referent)
            entity.members = members
            self._mention(referent, entity, max((self._weight(part) for part in parts), default=_INSIDE))
            return
        description = frozenset(entity.name or entity.referent for entity in members)
        same = [entity for entity in self._called("&", pending.content) if entity.description == description]
        entity = self._identify(referent, pending, same[0], 1.0) if same else self._introduce(referent, pending)
        entity.description = description
        self._words.append(("&", entity))

    def _pronoun(self, referent: Referent, pending: Pending) -> None:
        anchor, person = referent.anchor, pronouns.nominative(referent.anchor)
        site = pending.content
        if person in _INDEXICALS:
            is_quoted = anchor.tokens[0] in self.quoted
            speaker = self.drs.speaker_of(site) if is_quoted and person == "i" else None
            self._equate(referent, pending, speaker if is_quoted else _INDEXICALS[person])
            return
        choice = None
        if (copied := self._by_anchor.get(anchor[:2])) and self._is_visible(copied, site.chain()):
            choice = pronouns.Choice(copied, 1.0)
        elif pending.presupposition.trigger is Trigger.REFLEXIVE:
            choice = self._reflexive(referent, site, person)
        elif person:
            others = {self.entities.get(term) for term in self._co_arguments(referent)}
            chain = site.chain()
            candidates = [entity for entity in self._candidates() if entity not in others]
            visible = ((entity, self._is_bound(entity)) for entity in candidates if self._is_visible(entity, chain))
            choice = pronouns.choose(anchor, visible)
        if choice is None or choice.entity.members:
            entity = self._open(referent, pending, person, choice)
        else:
            entity = self._identify(referent, pending, choice.entity, choice.confidence)
        entity.pronoun, self._by_anchor[anchor[:2]] = person, entity
        if entity.gender in ("", PERSON) and not self._is_bound(entity):
            entity.gender = pronouns.GENDERS.get(person, entity.gender)

    def _open(self, referent: Referent, pending: Pending, person: str, total: pronouns.Choice | None) -> Entity:
        """A new entity for a pronoun: one with no antecedent, or the first to refer to a sum."""
        entity, anchor = Entity(referent), referent.anchor
        entity.is_plural, entity.gender = person == "they", pronouns.GENDERS.get(person, "")
        if entity.gender in (MALE, FEMALE):
            entity.background = (Predicate(entity.gender.lower(), (referent,), anchor),)
            pending.content.conditions += entity.background
        for member in total.entity.members if total else ():
            pending.content.conditions.append(Predicate("Member", (self._reach(member), referent), anchor))
        if total:
            self._own.pop(total.entity, None)
            self.memory.recent.pop(total.entity, None)
        self.mentions.append(Mention(referent, None, total.confidence if total else 1.0, is_open=total is None))
        self._mention(referent, entity, self._weight(referent))
        return entity

    def _reflexive(self, referent: Referent, site: Scope, person: str) -> pronouns.Choice | None:
        """The nearest subject before it that agrees, or else any participant that does."""
        chain, others = site.chain(), set(self._co_arguments(referent))
        ranked = []
        for entity, referents in self._own.items():
            fits = not person or pronouns.agreement(person, entity, self._is_bound(entity)) or others & {*referents}
            if fits and self._is_visible(entity, chain) and not (entity.members and others & self.entities.keys()):
                is_subject = any(mention in self.subjects for mention in referents)
                ranked.append(((bool(others & {*referents}), is_subject, entity.last), entity))
        return pronouns.Choice(max(ranked, key=lambda pair: pair[0])[1], 1.0) if ranked else None

    def _co_arguments(self, referent: Referent) -> Iterator[Term]:
        """The other participants of the events that it takes part in, which a plain pronoun cannot be."""
        for role in self.drs.roles.get(referent, ()):
            if role.name in _CORE_ROLES or role.anchor.lemma in ("to", "at", "for", "by"):
                others = self.drs.about.get(role.arguments[0], ())
                yield from (other.arguments[1] for other in others if other.name in _CORE_ROLES and other is not role)

    def _controller(self, noun: Term | None) -> Term | None:
        """Who has the permission or made the decision: the noun's owner, or the one who has it or is given it."""
        for predicate in self.drs.about.get(noun or "", ()):
            if predicate.name.endswith("_of") and predicate.anchor.keys & {"POS", "PRP$"}:
                return predicate.arguments[1]
        for role in self.drs.roles.get(noun or "", ()):
            participants = {other.name: other.arguments[-1] for other in self.drs.about.get(role.arguments[0], ())}
            if role.name == "Theme" and "Recipient" in participants:
                return participants["Recipient"]
            if role.name == "Theme" and "POSSESSES" in role.anchor.keys:
                return participants.get("Agent")
        return None

    def _equate(self, referent: Referent, pending: Pending, term: Term | None) -> None:
        """Bind an anaphor that needs no search. With no term, it stays where it is and refers to nothing."""
        if term is not None:
            pending.content.conditions.append(Equality(referent, term, referent.anchor))
        if pending.presupposition.trigger is not Trigger.CONTROLLED:
            self.mentions.append(Mention(referent, term, is_open=term is None))
        if isinstance(term, str):
            self.entities[referent] = entity = Entity(referent)
            entity.name = term

    def _introduce(self, referent: Referent, pending: Pending | None) -> Entity:
        """A new entity, unless the phrase only describes one that was just mentioned."""
        anchor = referent.anchor
        other, scope = self.drs.equalities.get(referent, (None, None))
        entity = (
            self.entities.get(other or "")
            if scope and (scope.is_asserted or scope is self.drs.home.get(other or ""))
            else None
        )
        is_predicate = entity is not None and entity in self._own and not (entity.name and "NAME" in anchor.keys)
        if entity is None or not is_predicate:
            entity = Entity(referent)
            entity.background = tuple(own for own in self.drs.about.get(referent, ())[:1] if len(own.arguments) == 1)
            entity.background *= not self._is_in_state(entity)
            self._mention(referent, entity, self._weight(referent))
        else:
            self.entities[referent] = entity
            entity.classes |= anchor.keys - {"PLURAL", "MEASURE", "DATE"}
        gender = _gender(anchor)
        if not entity.gender or (entity.gender == PERSON and gender in (MALE, FEMALE)):
            entity.gender = gender
        if "NAME" not in anchor.keys:
            entity.description |= self._description(referent, None)
            self._words.append((anchor.symbol, entity))
        for title in self.drs.about.get(referent, ()) if "NAME" in anchor.keys else ():
            if "NOUN" in title.anchor.keys and len(title.arguments) == 1:
                entity.description |= self._description(referent, None)
                self._words.append((title.name, entity))
        self.mentions.append(Mention(referent, entity.referent if is_predicate else None))
        return entity

    def _is_in_state(self, entity: Entity) -> bool:
        """Whether its noun is said only of a state, and so cannot be repeated without one."""
        conditions = self.drs.home[entity.referent].conditions
        return not all(any(item is own for item in conditions) for own in entity.background)

    def _identify(self, referent: Referent, pending: Pending, entity: Entity, confidence: float) -> Entity:
        antecedent = self._reach(entity)
        pending.content.conditions.append(Equality(referent, antecedent, referent.anchor))
        self.mentions.append(Mention(referent, antecedent, confidence))
        self._mention(referent, entity, self._weight(referent))
        return entity

    def _reach(self, entity: Entity) -> Referent:
        """The entity's referent, noting it if it belongs to an earlier sentence."""
        if entity.referent not in self.drs.home:
            self.earlier[entity] = None
        return entity.referent

    def _mention(self, referent: Referent, entity: Entity, weight: float) -> None:
        anchor = referent.anchor
        sentence = max(anchor.sentence, entity.sentence)
        entity.salience = entity.salience_in(sentence) + weight
        entity.sentence, entity.last = sentence, anchor.tokens[-1]
        self.entities[referent] = entity
        self._own.setdefault(entity, []).append(referent)

    def _weight(self, referent: Term) -> float:
        if referent in self.subjects:
            return _SUBJECT
        roles = self.drs.roles.get(referent, ())
        if any(role.name in _CORE_ROLES for role in roles):
            return _OBJECT
        return _INSIDE if any("_" in role.name for role in roles) else _OBLIQUE

    def _candidates(self) -> list[Entity]:
        return [*self._own, *(entity for entity in self.memory.recent if entity not in self._own)]

    def _called(self, word: str, site: Scope) -> Iterator[Entity]:
        """The visible entities that are filed under a word, the latest first."""
        own = [entity for filed, entity in reversed(self._words) if filed == word]
        chain = site.chain() if own else []
        visible = [entity for entity in own if self._is_visible(entity, chain)]
        return iter(dict.fromkeys([*visible, *self.memory.called(word)]))

    def _is_visible(self, entity: Entity, chain: list[Scope]) -> bool:
        if entity.members:
            return all(self._is_visible(member, chain) for member in entity.members)
        home = self.drs.home.get(entity.referent)
        return home is None or home in chain

    def _is_bound(self, entity: Entity) -> bool:
        home = self.drs.home.get(entity.referent)
        return home is not None and not home.is_asserted and not entity.members


def _gender(anchor: Anchor) -> str:
    keys = anchor.keys
    gender = next((key for key in (MALE, FEMALE, PERSON) if key in keys), "")
    if gender or "NAME" not in keys:
        return gender or THING
    return THING if keys & {"PLACE", "ORGANISATION", "THING", "DATE"} else ""


def _is_short_for(name: Anchor, entity: Entity) -> bool:
    """Whether a name is the first or last word of a person's or a firm's name, or a name's initials."""
    full = next((own.anchor for own in entity.background if own[0] == NAMED), None)
    words, short = full.lemma.split() if full else [], name.lemma.split()
    if not full or len(short) != 1 or len(words) < 2 or "PLACE" in name.keys:
        return False
    if name.form.isupper() and short[0] not in words:
        return True
    if "ORGANISATION" in full.keys:
        return short == words[:1] and "ORGANISATION" not in name.keys
    return entity.gender != THING and short[0] in (words[0], words[-1])
