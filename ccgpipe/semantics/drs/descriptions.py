"""Binding definite descriptions: one refers back only if all that it says is known of its antecedent."""

from collections.abc import Hashable, Iterator
from itertools import islice

from ccgpipe.semantics.drs.entities import PERSONS, PLURALS, Entity, Kind, kind_of
from ccgpipe.semantics.drs.mentions import OBJECT, OWNER, SUBJECT, Context
from ccgpipe.semantics.drs.scopes import Pending, Scope
from ccgpipe.semantics.drs.structure import NAMED, Anchor, Predicate, Referent, Sort, Term

Description = frozenset[Hashable]
_UNSAID = frozenset([NAMED, "same", "Time", "During"])
_SHIFTING = frozenset(["next", "following", "previous", "other"])  # "the next day" is another day each time
_SORTALS = ("BODY_SORTAL", "PLACE_SORTAL", "WORK_SORTAL")
_REACH = 8  # in sentences, of a description that repeats no earlier definite
_REACH_OF_NAME = 2  # of "the city" for a name
_ENTITY, _EVENT, _DEGREE = Sort.ENTITY, Sort.EVENT, Sort.DEGREE  # an enum's members are slow to look up
_LATEST = 30  # entities among which a text's topic is sought
_SURE = 0.7  # that a pronoun was of a name
_PREDICATES = frozenset([Predicate])
_LONGEST = 60  # facts that are kept of one entity


def introduce_indefinite(context: Context, referent: Referent) -> None:
    other = context.drs.equalities.get(referent, ("",))[0]
    if other in context.entities and context.described_by(referent) is None:
        return  # "is not a dog" introduces no dog
    entity = context.introduce(referent, "indefinite")
    if _can_be_recalled(context, referent, entity):
        context.file(referent.anchor.symbol, entity)


def _can_be_recalled(context: Context, referent: Referent, entity: Entity) -> bool:
    """Whether its noun may stand for it later. Someone who was the mayor is no longer "the mayor"."""
    if entity.kind in PLURALS and _is_part(context, referent.anchor):
        return False
    if entity.referent is referent:
        return referent not in context.drs.in_state or referent not in context.drs.equalities
    verb = context.drs.equalities[referent][2].anchor
    return not (entity.kind in PERSONS and verb.tag in ("VBD", "VBN", "VB"))


def _is_part(context: Context, noun: Anchor) -> bool:
    """Whether an indefinite has its noun from a whole. "Some of the guests" are not later "the guests"."""
    tags, place = context.tags, min(noun.tokens[0], len(context.tags)) - 1
    while place > 0 and tags[place].startswith(("JJ", "NN", "CD")):
        place -= 1
    return place > 0 and tags[place] in ("DT", "PRP$") and context.words[place - 1].lemma == "of"


def bind_definite(context: Context, referent: Referent, pending: Pending) -> None:
    anchor = referent.anchor
    description = describe(context, referent, pending.content)
    is_apposed = referent in context.drs.equalities and context.drs.equalities[referent][1] is pending.content
    entity, confidence = (None, 1.0) if is_apposed else _antecedent(context, referent, pending, description)
    if entity is not None:
        context.identify(referent, pending, entity, confidence, "definite")
        entity.learn(kind_of(anchor.keys, anchor.lemma))
    else:
        entity = context.introduce(referent, "definite")
    if len(entity.description) < _LONGEST:
        entity.description |= description | {description}
    context.file(anchor.symbol, entity)


def _antecedent(
    context: Context, referent: Referent, pending: Pending, description: Description
) -> tuple[Entity | None, float]:
    anchor = referent.anchor
    called = context.called(anchor.symbol)
    if not called and len(description) > 1:
        return None, 1.0
    chain = pending.content.chain()
    is_plural = kind_of(anchor.keys, anchor.lemma) in PLURALS or "PLURAL" in anchor.keys
    fitting = []
    for entity in called:
        agrees = is_plural == (entity.kind in PLURALS or "PLURAL" in entity.referent.anchor.keys)
        if agrees and (description <= entity.description or description <= _known(context, entity)):
            if context.is_visible(entity, chain):
                fitting.append(entity)
            elif entity.last != anchor.tokens[-1] and entity.form == "indefinite":  # either she has no dog, or her dog…
                pending.content.stays = not chain[1].is_asserted
    if not fitting:
        return _named(context, referent, chain) if len(description) == 1 and not is_plural else (None, 1.0)
    latest = fitting[0]
    if "TIME" in anchor.keys and any(
        name in _SHIFTING or name in ("next_as", "last_as") for name in _names(description)
    ):
        return (latest if latest.last == anchor.tokens[-1] else None), 1.0
    repeated = [entity for entity in fitting if description in entity.description]
    if context.barrier(latest) or (repeated and latest is repeated[0]):
        return latest, 0.9
    # "The dog" is still the dog after "the big dog" or "another dog", and is neither of two that are just as recent.
    is_clear = len(fitting) == 1 or latest.sentence - fitting[1].sentence >= 2
    if repeated and not (is_clear and latest.count == 1 and context.sentence - latest.sentence <= 1):
        return repeated[0], 0.6
    reach = 1 if latest.kind is Kind.NONE else _REACH
    is_other = "other" in _known(context, latest) and "other" not in description
    return (latest if is_clear and not is_other and context.sentence - latest.sentence <= reach else None), 0.75


def _names(description: Description) -> list[Hashable]:
    return [fact[0] if isinstance(fact, tuple) else fact for fact in description]


def _named(context: Context, referent: Referent, chain: list[Scope]) -> tuple[Entity | None, float]:
    """The one firm, city or river that was just named."""
    anchor = referent.anchor
    named = [
        entity
        for entity in context.called(f"~{anchor.symbol}")
        if context.sentence - entity.sentence <= _REACH_OF_NAME and context.is_visible(entity, chain)
        # The country is often the writer's own, not one that was named in passing.
        if entity.kind is not Kind.COUNTRY or entity.count > 1 or entity.role in (SUBJECT, OBJECT, OWNER)
    ]
    if len(named) > 1:
        named = [entity for entity in named if context.sentence - entity.topic_in <= 1]
    elif not named and not anchor.keys.isdisjoint(_SORTALS):
        return _named_topic(context, referent, chain), 0.6
    return (named[0] if len(named) == 1 else None), 0.75


def _named_topic(context: Context, referent: Referent, chain: list[Scope]) -> Entity | None:
    """The name that the text has just been about, if it could be the club, the town or the film."""
    latest = dict.fromkeys([*context.own, *islice(reversed(context.memory.recent), _LATEST)])
    topics = [entity for entity in latest if 0 < context.sentence - entity.topic_in <= _REACH_OF_NAME and entity.names]
    topics = [entity for entity in topics if _could_be(entity, referent.anchor.keys)]
    is_clear = len(topics) == 1 and topics[0] not in context.co_arguments(referent)
    return topics[0] if is_clear and context.is_visible(topics[0], chain) else None


def _could_be(named: Entity, noun: frozenset[str]) -> bool:
    """Whether a name's kind suits a noun. One of unknown kind must have been called "it" or "they"."""
    keys = named.background[0].anchor.keys
    if named.kind is Kind.BODY:
        return "BODY_SORTAL" in noun and ("FIRM" in keys or "HEADED" not in keys)
    if named.kind in (Kind.PLACE, Kind.COUNTRY):
        is_unlisted = keys.isdisjoint(("HEADED", "CITY", "COUNTRY"))
        return "GROUP" in noun if named.pronoun == "they" else "PLACE_SORTAL" in noun and is_unlisted
    if named.kind in PERSONS or named.sureness < _SURE or named.noun not in named.names:  # or said to be another thing
        return False
    return named.pronoun in ("it", "they") if "BODY_SORTAL" in noun else named.pronoun == "it" and "WORK_SORTAL" in noun


def _known(context: Context, entity: Entity) -> Description:
    """What earlier sentences and this one have said of an entity."""
    said = (_facts(context, referent) for referent in context.own.get(entity, ()))
    return entity.description.union(*said)


def record_descriptions(context: Context) -> None:
    """Keep what the sentence's indefinites and titles say of their entities, now that its anaphors are bound."""
    top, drs = context.drs.top, context.drs
    for entity, referents in context.own.items():
        if drs.home.get(entity.referent, top) is top and len(entity.description) < _LONGEST:
            for referent in referents:
                said = drs.about.get(referent, ())
                is_described = said or "IN_THE_MAKING" in referent.anchor.keys
                if is_described and (referent not in drs.origin or (len(said) > 1 and "NAME" in referent.anchor.keys)):
                    entity.description = entity.description.union(_facts(context, referent))


def describe(context: Context, referent: Referent, content: Scope) -> Description:
    """What a definite says of its referent. Where it denies or quantifies, only the same words will match it."""
    facts = _facts(context, referent)
    others = content.referents
    has_others = len(others) > 1 and any(other.sort is _ENTITY for other in others if other is not referent)
    if has_others or not _PREDICATES.issuperset(map(type, content.conditions)):
        facts.append(frozenset(_wording(context, referent, content)))
    return frozenset(facts)


def _wording(context: Context, referent: Referent, content: Scope) -> Iterator[Hashable]:
    for condition in content.walk():
        if type(condition) is Predicate:
            yield condition.name, *["" if term is referent else _key(context, term) for term in condition.arguments]
        else:
            yield type(condition).__name__, condition.anchor.lemma


def _facts(context: Context, referent: Referent) -> list[Hashable]:
    """What the box that introduces a referent says of it: its properties, its owner and its events."""
    drs = context.drs
    facts: list[Hashable] = [
        name if len(arguments) == 1 else (name, *[_key(context, term) for term in arguments[1:]])
        for name, arguments, _ in drs.about.get(referent, ())
        if name not in _UNSAID
    ]
    if "IN_THE_MAKING" in referent.anchor.keys:  # what is being built may be called "the house"
        facts.append(referent.anchor.symbol)
    origin = drs.origin.get(referent) or drs.home[referent]
    for role in drs.roles.get(referent, ()):
        event = role.arguments[0]
        if type(event) is not Referent or event.sort is not _EVENT or drs.home.get(event) is not origin:
            continue
        for name, arguments, _ in drs.about.get(event, ()):
            if name not in _UNSAID:
                is_alone = len(arguments) == 1 or arguments[1:] == (referent,)
                others = () if is_alone else [_key(context, term) for term in arguments[1:] if term is not referent]
                facts.append((event.anchor.symbol, role.name, name, *others))
                if name == "Agent" and others and "OWNS" in event.anchor.keys:  # Ann has a dog: her dog
                    facts.append((f"{referent.anchor.symbol}_of", others[0]))
    return facts


def _key(context: Context, term: Term) -> Hashable:
    """What stands for a term in a description: its entity if it refers to one, and otherwise its words."""
    if type(term) is not Referent:
        return term
    entity = context.entities.get(term)
    if entity and (entity.referent is not term or not context.drs.is_in_description(term)):
        return entity.name or entity.referent
    if term.sort is _DEGREE:
        return term.anchor.form
    return term.anchor.symbol if term.sort is _ENTITY or "NAME" in term.anchor.keys else term.sort
