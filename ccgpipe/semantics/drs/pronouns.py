"""Binding third-person pronouns: by the grammar where it decides, and otherwise by rank among those that agree."""

from collections.abc import Sequence

from ccgpipe.semantics.drs.agreement import Pronoun, nominative
from ccgpipe.semantics.drs.binding import (
    binding_subject,
    has_rival,
    is_out_of_reach,
    is_variable,
    only_bound,
    only_topic,
    own_copy,
    reflexive_antecedent,
    repeated_subject,
)
from ccgpipe.semantics.drs.candidates import candidates_for
from ccgpipe.semantics.drs.entities import GENDERS, Choice, Entity, Kind
from ccgpipe.semantics.drs.expletives import bind_expletive, is_of_event
from ccgpipe.semantics.drs.mentions import Context, Mention
from ccgpipe.semantics.drs.pronoun_features import features_of
from ccgpipe.semantics.drs.quotations import INDEXICALS, bind_indexical
from ccgpipe.semantics.drs.ranking import Ranker
from ccgpipe.semantics.drs.scopes import Pending
from ccgpipe.semantics.drs.structure import Equality, Predicate, Referent, Term, Trigger

_KIND = {"he": Kind.MALE, "she": Kind.FEMALE, "it": Kind.THING, "they": Kind.THINGS, "": Kind.UNKNOWN}
LEAST_PROBABILITY = 0.55  # of an antecedent, below which the pronoun stays open
_NEGLIGIBLE, _LIKELY = 0.02, 0.3
_NEW = 0.7  # of having no antecedent, above which a pronoun stands for something new
_AMBIGUOUS = 0.79  # the most confidence in one of two peers: too little for a proof
_SURE = 0.8  # enough to learn an antecedent's gender


def bind_pronoun(context: Context, referent: Referent, pending: Pending, ranker: Ranker) -> None:
    anchor, person = referent.anchor, nominative(referent.anchor)
    if person in INDEXICALS:
        bind_indexical(context, referent, pending, person)
        return
    pronoun = Pronoun(
        referent, person, context.role_of(referent), pending.content.chain(), context.subjects_above(referent)
    )
    if person == "it" and bind_expletive(context, pronoun, pending):
        return
    is_reflexive = pending.presupposition.trigger is Trigger.REFLEXIVE
    choice = context.choices.get(anchor) or context.memory.choices.get(anchor)
    if binder := binding_subject(context, pronoun, choice, is_reflexive):
        _bind_to_subject(context, referent, pending, binder)
        return
    if is_reflexive:
        antecedent, confidence = reflexive_antecedent(context, pronoun), 1.0
    else:
        antecedent, confidence, _ = choice or (_choose(context, pronoun, ranker) if person else Choice(None))
        if antecedent and antecedent.form != "pair" and antecedent.referent in context.drs.home:
            antecedent = own_copy(context, pronoun, antecedent)
    if antecedent and confidence < LEAST_PROBABILITY:
        _leave_undecided(context, pronoun, pending, antecedent, confidence)
        context.choices[anchor] = Choice(antecedent, confidence)
        return
    above = [context.entities.get(subject) for subject in pronoun.subjects]
    if antecedent and not antecedent.members and context.is_visible(antecedent, pronoun.chain):
        entity = antecedent
        context.identify(referent, pending, entity, confidence, "pronoun")
    else:
        entity = _unequated(context, pronoun, pending, antecedent, confidence)
    context.choices.setdefault(anchor, Choice(entity, confidence, above.index(entity) if entity in above else None))
    entity.pronoun, entity.sureness = person, confidence
    context.memory.pronouns[person] = context.sentence, "linked" if antecedent else "open"
    if confidence >= _SURE and person != "they" and entity.kind is not Kind.ANIMAL and not context.barrier(entity):
        entity.learn(_KIND[person])


def _bind_to_subject(context: Context, referent: Referent, pending: Pending, subject: Term) -> None:
    if subject in context.entities:
        context.identify(referent, pending, context.entities[subject], 1.0, "pronoun")
    else:
        pending.content.conditions.append(Equality(referent, subject, referent.anchor))
        context.mentions[referent] = Mention(referent, subject)


def _choose(context: Context, pronoun: Pronoun, ranker: Ranker) -> Choice:
    if repeated := repeated_subject(context, pronoun):
        return repeated
    candidates = candidates_for(context, pronoun)
    if not candidates:
        return Choice(None)
    # "If something is red then it is round" is about the something, whatever else is salient.
    indefinites = [entity for entity in candidates if "INDEFINITE" in entity.referent.anchor.keys]
    variables = [entity for entity in indefinites if is_variable(context, pronoun, entity)]
    if has_rival(pronoun, variables, candidates):
        variables = []
    if len(variables) == 1:
        return Choice(variables[0])
    if donkey := only_bound(context, pronoun, candidates):
        return Choice(donkey, 0.95)
    if only := only_topic(context, pronoun, candidates):
        return Choice(only, 0.95)
    if pronoun.person == "it" and not variables and is_of_event(context, pronoun):
        return Choice(None)
    candidates = variables or candidates
    probabilities = ranker.probabilities(pronoun, candidates, features_of(context, pronoun, candidates))
    best = max(range(len(candidates)), key=probabilities.__getitem__)
    entity = candidates[best]
    if probabilities[-1] > _NEW or is_out_of_reach(context, pronoun, entity):
        return Choice(None)
    shares = zip(candidates, probabilities[:-1], strict=True)
    confidence = sum(share for other, share in shares if share > _NEGLIGIBLE and _are_alike(entity, other))
    return Choice(entity, min(confidence, _AMBIGUOUS) if _has_peer(entity, candidates) else confidence)


def _has_peer(entity: Entity, candidates: Sequence[Entity]) -> bool:
    """Whether someone else of its gender came in with it, as in "Ann met Sue". Only a guess tells them apart."""
    peers = (other for other in candidates if other.sentence == entity.sentence and other.kind is entity.kind)
    return entity.kind in GENDERS and not entity.pronoun and not all(_are_alike(entity, other) for other in peers)


def _are_alike(one: Entity, other: Entity) -> bool:
    """Whether they have one noun, or one name is part of the other. Such two are mostly one thing, unrecognised."""
    if one.members or other.members:
        return one is other
    if one.names and other.names:
        words, others = set(one.names[0].split()), set(other.names[0].split())
        return words <= others or others <= words
    return one.referent.anchor.lemma == other.referent.anchor.lemma


def _leave_undecided(context: Context, pronoun: Pronoun, pending: Pending, likeliest: Entity, share: float) -> None:
    """Leave open a pronoun that has no sure antecedent. The likeliest gains salience, and nothing else."""
    entity = _unequated(context, pronoun, pending, None, 1.0)
    entity.kind = Kind.NONE
    if likeliest.form != "pair" and share > _LIKELY:
        context.notice(pronoun.referent, likeliest, "guess", pronoun.role)
        likeliest.pronoun, likeliest.sureness = pronoun.person, share
    context.memory.pronouns[pronoun.person] = context.sentence, "guess"


def _unequated(
    context: Context, pronoun: Pronoun, pending: Pending, antecedent: Entity | None, confidence: float
) -> Entity:
    """A new entity for a pronoun: one that stays open, or is the first to refer to a sum or to what is inaccessible."""
    referent, anchor = pronoun.referent, pronoun.referent.anchor
    entity = Entity(referent, Kind.THINGS if anchor.form.lower() in ("these", "those") else _KIND[pronoun.person])
    entity.is_known = False
    if entity.kind in GENDERS:
        entity.background = (Predicate(entity.kind.value, (referent,), anchor),)
        pending.content.conditions += entity.background
    if antecedent is None:
        context.mentions[referent] = Mention(referent, is_open=True)
    elif antecedent.members:
        members = [context.reach(member) for member in antecedent.members]
        pending.content.conditions += [Predicate("Member", (member, referent), anchor) for member in members]
        is_conjunction = antecedent.form != "pair"
        context.mentions[referent] = Mention(referent, antecedent.referent if is_conjunction else None, confidence)
    else:
        context.mentions[referent] = Mention(referent, antecedent.referent, confidence, is_open=True)
    if antecedent:
        entity.count, entity.salience = antecedent.count, antecedent.salience_in(context.sentence)
        entity.topic_in, entity.subject_in, entity.is_known = antecedent.topic_in, antecedent.subject_in, True
        entity.topics, entity.has_acted, entity.noun = antecedent.topics, antecedent.has_acted, antecedent.noun
        entity.learn(Kind.PEOPLE if antecedent.members else antecedent.kind)
        context.forget(antecedent)
    context.note(referent, entity, "pronoun" if antecedent else "open")
    return entity
