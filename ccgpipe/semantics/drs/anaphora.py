"""Anaphora: each kind of anaphor is sent to its own way of finding an antecedent."""

from ccgpipe.semantics.drs.descriptions import bind_definite, introduce_indefinite
from ccgpipe.semantics.drs.entities import Entity, Kind
from ccgpipe.semantics.drs.mentions import Context
from ccgpipe.semantics.drs.naming import bind_name
from ccgpipe.semantics.drs.pronouns import bind_pronoun
from ccgpipe.semantics.drs.ranking import Ranker
from ccgpipe.semantics.drs.scopes import OpenDrs, Pending
from ccgpipe.semantics.drs.structure import Equality, Referent, Term, Trigger

_CONTROLLED = Trigger.CONTROLLED  # an enum's members are slow to look up


def bind(context: Context, referent: Referent, pending: Pending | None, ranker: Ranker) -> None:
    """Note a mention. If it is an anaphor with an antecedent, add their equality to its presupposition."""
    if pending is None:
        introduce_indefinite(context, referent)
        return
    trigger = pending.presupposition.trigger
    if binder := _BINDERS.get(trigger):
        binder(context, referent, pending)
    elif trigger is not _CONTROLLED:
        bind_pronoun(context, referent, pending, ranker)
    elif (controller := _controller(context.drs, pending.presupposition.about or "")) is not None:
        pending.content.conditions.append(Equality(referent, controller, referent.anchor))


def members_of(pending: Pending) -> list[Term]:
    return [item.arguments[0] for item in pending.content.conditions if item[0] == "Member"]


def _note_sum(context: Context, referent: Referent, pending: Pending) -> None:
    """Let "they" refer to conjuncts that act singly. Until it does, their sum is not in the DRS."""
    parts = members_of(pending)
    pending.content.conditions.clear()
    pending.content.referents.clear()
    members = tuple(dict.fromkeys(context.entities[part] for part in parts if part in context.entities))
    if len(members) > 1 and all(member.kind is not Kind.NONE for member in members):
        entity = Entity(referent, Kind.SUM)
        entity.members = members
        context.note(referent, entity, "conjunction", context.role_of(parts[0]))
        entity.last = max(member.last for member in members)
        if context.topic in members:
            entity.topic_in, entity.salience = context.sentence, context.topic.salience
        for member in members:
            member.form = "conjunct"


def _bind_group(context: Context, referent: Referent, pending: Pending) -> None:
    """Bind conjuncts that act as one to an earlier group of the same members."""
    parts, chain = members_of(pending), pending.content.chain()
    members = [context.entities.get(part) for part in parts]
    description = frozenset(entity.name or entity.referent for entity in members if entity)
    is_whole = all(members) and any(
        item[0] == "Parts" and item[1][1] == len(parts) for item in pending.content.conditions
    )
    same = (entity for entity in context.called("&") if description in entity.description and is_whole)
    if entity := next((entity for entity in same if context.is_visible(entity, chain)), None):
        context.identify(referent, pending, entity, 1.0, "conjunction")
    else:
        entity = context.introduce(referent, "conjunction")
        entity.learn(Kind.SUM)
    if is_whole:
        entity.description |= {description}
        context.file("&", entity)


def _controller(drs: OpenDrs, noun: Term) -> Term | None:
    """Who has the permission or made the decision: the noun's owner, or the one who has it or is given it."""
    for predicate in drs.about.get(noun, ()):
        if predicate.name.endswith("_of") and predicate.anchor.keys & {"POS", "PRP$"}:
            return predicate.arguments[1]
    for role in drs.roles.get(noun, ()):
        participants = {other.name: other.arguments[-1] for other in drs.about.get(role.arguments[0], ())}
        if role.name == "Theme" and "Recipient" in participants:
            return participants["Recipient"]
        if role.name == "Theme" and "POSSESSES" in role.anchor.keys:
            return participants.get("Agent")
    return None


_BINDERS = {
    Trigger.NAME: bind_name,
    Trigger.DEFINITE: bind_definite,
    Trigger.SUM: _note_sum,
    Trigger.GROUP: _bind_group,
}
