"""Where the grammar decides a pronoun: reflexives, bound variables, ellipsis, copies and accessibility."""

from collections.abc import Sequence

from ccgpipe.semantics.drs.agreement import AGREES, PLAINLY_AGREES, Pronoun, nominative
from ccgpipe.semantics.drs.entities import GENDERS, PERSONS, PLURALS, Choice, Entity, Kind
from ccgpipe.semantics.drs.mentions import OWNER, SUBJECT, Context
from ccgpipe.semantics.drs.scopes import DENIED, QUANTIFIED
from ccgpipe.semantics.drs.structure import Implication, Referent, Term


def binding_subject(context: Context, pronoun: Pronoun, original: Choice | None, is_reflexive: bool) -> Term | None:
    """The subject that binds it whatever its gender: a constant, or the new one of "and Ann did too"."""
    subjects = pronoun.subjects
    if is_reflexive and subjects and not isinstance(subjects[0], Referent):
        return subjects[0]
    if original is None or original.binder is None or original.binder >= len(subjects):
        return None
    subject = subjects[original.binder]
    entity = context.entities.get(subject)
    is_accessible = entity and not entity.members and context.is_visible(entity, pronoun.chain)
    return subject if is_accessible and is_elided(context, pronoun.referent, subjects) else None


def repeated_subject(context: Context, pronoun: Pronoun) -> Choice | None:
    """What the subject was found to be, in "he lost his hat" or "they sold their house"."""
    subject = pronoun.subjects[0] if pronoun.subjects and pronoun.role == OWNER else None
    if type(subject) is not Referent or pronoun.person == "it" or nominative(subject.anchor) != pronoun.person:
        return None
    entity, mention = context.entities.get(subject), context.mentions.get(subject)
    return Choice(entity, mention.confidence) if entity and mention else None


def is_elided(context: Context, pronoun: Referent, subjects: Sequence[Term]) -> bool:
    """Whether a copy of a pronoun belongs to a later subject than its word does."""
    place = pronoun.anchor[:2]
    is_later = any(isinstance(subject, Referent) and subject.anchor[:2] > place for subject in subjects)
    return is_later or pronoun.anchor.sentence != context.sentence


def own_copy(context: Context, pronoun: Pronoun, entity: Entity) -> Entity | None:
    """The antecedent's copy that goes with this copy of the pronoun: "Ann and Bob got a car and sold it"."""
    anchor, drs = entity.referent.anchor, context.drs
    twins = (context.entities.get(term) for term in drs.home if type(term) is Referent and term.anchor is anchor)
    visible = [twin for twin in dict.fromkeys(twins) if twin and context.is_visible(twin, pronoun.chain)]
    if len(visible) < 2 or entity.members:
        return visible[0] if visible else entity
    copies = [term for term in drs.origin if type(term) is Referent and term.anchor is pronoun.referent.anchor]
    return visible[copies.index(pronoun.referent)] if len(copies) == len(visible) else None


def reflexive_antecedent(context: Context, pronoun: Pronoun) -> Entity | None:
    """A participant in its own event, or else the nearest subject before it that agrees."""
    others, ranked, token = context.co_arguments(pronoun.referent), [], pronoun.referent.anchor.tokens[0]
    for entity, referents in context.own.items():
        agrees = entity.kind in AGREES.get(pronoun.person, Kind)
        is_near = entity in others and not entity.members and (pronoun.person == "they" or entity.kind not in PLURALS)
        if (agrees or is_near) and referents and context.is_visible(entity, pronoun.chain):
            is_subject = any(referent in context.subjects for referent in referents)
            is_stressed = agrees and entity.last == token - 1  # the king himself
            ranked.append(((is_stressed, is_near, agrees, is_subject, entity.last), entity))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def is_variable(context: Context, pronoun: Pronoun, entity: Entity) -> bool:
    """Whether a "someone" or an "everything" is quantified over here."""
    if entity.members or entity.referent not in context.drs.home or "nothing" in entity.referent.anchor.keys:
        return False
    if pronoun.person in ("he", "she") and (pronoun.role != SUBJECT or entity.kind not in PERSONS):  # all liked her
        return False
    return context.barrier(entity) in (DENIED, QUANTIFIED) and context.is_visible(entity, pronoun.chain)


def _surely_agrees(pronoun: Pronoun, candidate: Entity) -> bool:
    return candidate.kind in (GENDERS if pronoun.person in ("he", "she") else PLAINLY_AGREES[pronoun.person])


def has_rival(pronoun: Pronoun, variables: Sequence[Entity], candidates: Sequence[Entity]) -> bool:
    """Whether a "nobody" may well not bind it: "Ann won, and nobody can deny that she ran well"."""
    is_negative = all(entity.referent.anchor.lemma.startswith("no") for entity in variables)
    return is_negative and any(_surely_agrees(pronoun, entity) and entity not in variables for entity in candidates)


def only_bound(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> Entity | None:
    """The only candidate of its sentence, if that is quantified over here: a bound or a donkey pronoun's."""
    own = [entity for entity in candidates if entity.sentence == context.sentence and entity.form != "pair"]
    if len(own) != 1 or own[0].form != "indefinite" or own[0].referent not in context.drs.home:
        return None
    entity, scope = own[0], context.drs.home[own[0].referent]
    is_restricted = type(scope.owner) is Implication and scope in pronoun.chain[2:]
    is_sure = len(candidates) == 1 or _surely_agrees(pronoun, entity)
    is_expletive = pronoun.person == "it" and pronoun.role == SUBJECT  # if a storm comes, it is best to stay
    return entity if is_restricted and is_sure and not is_expletive else None


def only_topic(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> Entity | None:
    """The latest topic, if it is the only plural, or was just called "he" or "she" and has no prominent rival."""
    entity, sentence = candidates[0], context.sentence
    if sentence - entity.topic_in > 1 or entity.sureness < 0.9 or entity.form == "pair" or context.quoted:
        return None
    if entity.kind in GENDERS and entity.pronoun == pronoun.person:
        is_alone = all(other.subject_in < sentence - 2 and other.kind not in PERSONS for other in candidates[1:])
    else:
        is_alone = pronoun.person == "they" and entity.kind in PLURALS and len(candidates) == 1
    return entity if is_alone and not context.barrier(entity) else None


def is_out_of_reach(context: Context, pronoun: Pronoun, entity: Entity) -> bool:
    """Whether no pronoun here can take it up: "Ann has no car. It is red." and "Every boy left. He was tired."."""
    if context.is_visible(entity, pronoun.chain):
        return False
    barrier = context.barrier(entity)
    if entity.members or entity.sentence == context.sentence:
        return bool(entity.members)
    is_quantifier = entity.role == SUBJECT and entity.form == "indefinite"
    if is_quantifier and pronoun.person == "they":  # Few boys left. They were tired.
        return barrier == DENIED and entity.kind not in PLURALS
    return barrier == DENIED or (barrier == QUANTIFIED and is_quantifier and pronoun.role != OWNER)
