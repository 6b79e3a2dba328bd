"""Binding third-person pronouns: by the grammar where it decides, and otherwise by rank among those that agree."""

from collections.abc import Sequence
from copy import copy
from itertools import chain, islice

from ccgpipe.semantics.drs.entities import GENDERS, PERSONS, PLURALS, UNKNOWN_NAMES, Choice, Entity, Kind
from ccgpipe.semantics.drs.expletives import bind_expletive, is_of_event
from ccgpipe.semantics.drs.mentions import INSIDE, OWNER, SUBJECT, Context, Mention
from ccgpipe.semantics.drs.pronoun_features import Pronoun, clause_mates, features_of
from ccgpipe.semantics.drs.quotations import INDEXICALS, bind_indexical, participant
from ccgpipe.semantics.drs.ranking import Ranker
from ccgpipe.semantics.drs.scopes import DENIED, QUANTIFIED, Pending
from ccgpipe.semantics.drs.structure import Anchor, Equality, Implication, Predicate, Referent, Term, Trigger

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
_HUMAN = {Kind.PERSON, Kind.DOER, Kind.EPITHET, Kind.ANIMAL, *UNKNOWN_NAMES}
_SELDOM_PERSONS = _HUMAN - {Kind.PERSON}
_NEUTER = {Kind.THING, Kind.NAMED_THING, Kind.PLACE, Kind.COUNTRY, Kind.BODY, Kind.UNKNOWN}
_AGREES = {
    "he": {Kind.MALE, *_HUMAN},
    "she": {Kind.FEMALE, *_HUMAN},
    "it": _NEUTER | _SELDOM_PERSONS,
    "they": {*PLURALS, Kind.BODY, Kind.COUNTRY, Kind.PERSON, Kind.DOER, Kind.EPITHET, *UNKNOWN_NAMES},
}
_SURE_TO_AGREE = {"he": {Kind.MALE}, "she": {Kind.FEMALE}, "it": _NEUTER | {Kind.ANIMAL}, "they": set(PLURALS)}
_KIND = {"he": Kind.MALE, "she": Kind.FEMALE, "it": Kind.THING, "they": Kind.THINGS, "": Kind.UNKNOWN}
_REACH = {"he": 12, "she": 12, "it": 2, "they": 4}  # in sentences
_MOST_CANDIDATES = 12
LEAST_PROBABILITY = 0.55  # of an antecedent, below which the pronoun stays open
_NEGLIGIBLE = 0.02
_SURE = 0.7  # enough to learn an antecedent's gender, or to take a pronoun for something new


def nominative(pronoun: Anchor) -> str:
    """`he` for "his" or "himself", and empty for a word that is no personal pronoun."""
    return NOMINATIVE.get(pronoun.form.lower()) or NOMINATIVE.get(pronoun.lemma, "")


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
    if binder := _binder(context, pronoun, choice, is_reflexive):
        _bind_to_subject(context, referent, pending, binder)
        return
    if is_reflexive:
        antecedent, confidence = _reflexive(context, pronoun), 1.0
    else:
        antecedent, confidence, _ = choice or (_choose(context, pronoun, ranker) if person else Choice(None))
        if antecedent and antecedent.form != "pair" and antecedent.referent in context.drs.home:
            antecedent = _own_copy(context, pronoun, antecedent)
    if antecedent and confidence < LEAST_PROBABILITY:
        _leave_undecided(context, pronoun, pending, antecedent)
        context.choices[anchor] = Choice(antecedent, confidence)
        return
    above = [context.entities.get(subject) for subject in pronoun.subjects]
    if antecedent and not antecedent.members and context.is_visible(antecedent, pronoun.chain):
        entity = antecedent
        context.identify(referent, pending, entity, confidence, "pronoun")
    else:
        entity = _unequated(context, pronoun, pending, antecedent, confidence)
    context.choices.setdefault(anchor, Choice(entity, confidence, above.index(entity) if entity in above else None))
    entity.pronoun = person
    if confidence >= _SURE and person != "they" and entity.kind is not Kind.ANIMAL and not context.barrier(entity):
        entity.learn(_KIND[person])


def _binder(context: Context, pronoun: Pronoun, original: Choice | None, is_reflexive: bool) -> Term | None:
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


def is_elided(context: Context, pronoun: Referent, subjects: Sequence[Term]) -> bool:
    """Whether a copy of a pronoun belongs to a later subject than its word does."""
    place = pronoun.anchor[:2]
    is_later = any(isinstance(subject, Referent) and subject.anchor[:2] > place for subject in subjects)
    return is_later or pronoun.anchor.sentence != context.sentence


def _bind_to_subject(context: Context, referent: Referent, pending: Pending, subject: Term) -> None:
    if subject in context.entities:
        context.identify(referent, pending, context.entities[subject], 1.0, "pronoun")
    else:
        pending.content.conditions.append(Equality(referent, subject, referent.anchor))
        context.mentions[referent] = Mention(referent, subject)


def _own_copy(context: Context, pronoun: Pronoun, entity: Entity) -> Entity | None:
    """The antecedent's copy that goes with this copy of the pronoun: "Ann and Bob got a car and sold it"."""
    anchor, drs = entity.referent.anchor, context.drs
    twins = (context.entities.get(term) for term in drs.home if type(term) is Referent and term.anchor is anchor)
    visible = [twin for twin in dict.fromkeys(twins) if twin and context.is_visible(twin, pronoun.chain)]
    if len(visible) < 2 or entity.members:
        return visible[0] if visible else entity
    copies = [term for term in drs.origin if type(term) is Referent and term.anchor is pronoun.referent.anchor]
    return visible[copies.index(pronoun.referent)] if len(copies) == len(visible) else None


def _reflexive(context: Context, pronoun: Pronoun) -> Entity | None:
    """A participant in its own event, or else the nearest subject before it that agrees."""
    others, ranked, token = context.co_arguments(pronoun.referent), [], pronoun.referent.anchor.tokens[0]
    for entity, referents in context.own.items():
        agrees = entity.kind in _AGREES.get(pronoun.person, Kind)
        is_near = entity in others and not entity.members and (pronoun.person == "they" or entity.kind not in PLURALS)
        if (agrees or is_near) and referents and context.is_visible(entity, pronoun.chain):
            is_subject = any(referent in context.subjects for referent in referents)
            is_stressed = agrees and entity.last == token - 1  # the king himself
            ranked.append(((is_stressed, is_near, agrees, is_subject, entity.last), entity))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _choose(context: Context, pronoun: Pronoun, ranker: Ranker) -> Choice:
    candidates = _candidates(context, pronoun)
    if not candidates:
        return Choice(None)
    # "If something is red then it is round" is about the something, whatever else is salient.
    indefinites = [entity for entity in candidates if "INDEFINITE" in entity.referent.anchor.keys]
    variables = [entity for entity in indefinites if _is_variable(context, pronoun, entity)]
    if len(variables) == 1:
        return Choice(variables[0])
    if context.word(pronoun.referent.anchor.tokens[0] + 1).lemma == "own":  # "her own" is like "herself"
        mates = clause_mates(context, pronoun.referent)
        agents = [entity for entity in candidates if mates.get(entity) == "Agent" and entity.form != "conjunct"]
        if len(agents) == 1 and context.is_visible(agents[0], pronoun.chain):
            return Choice(agents[0], 0.95)
    if donkey := _only_bound(context, pronoun, candidates):
        return Choice(donkey, 0.95)
    if pronoun.person == "it" and not variables and is_of_event(context, pronoun):
        return Choice(None)
    candidates = variables or candidates
    probabilities = ranker.probabilities(pronoun, candidates, features_of(context, pronoun, candidates))
    best = max(range(len(candidates)), key=probabilities.__getitem__)
    entity = candidates[best]
    if probabilities[-1] > _SURE or _is_out_of_reach(context, pronoun, entity):
        return Choice(None)
    shares = zip(candidates, probabilities[:-1], strict=True)
    return Choice(entity, sum(share for other, share in shares if share > _NEGLIGIBLE and _are_alike(entity, other)))


def _are_alike(one: Entity, other: Entity) -> bool:
    """Whether they have one noun, or one name is part of the other. Such two are mostly one thing, unrecognised."""
    if one.members or other.members:
        return one is other
    if one.names and other.names:
        words, others = set(one.names[0].split()), set(other.names[0].split())
        return words <= others or others <= words
    return one.referent.anchor.lemma == other.referent.anchor.lemma


def _is_variable(context: Context, pronoun: Pronoun, entity: Entity) -> bool:
    """Whether a "someone" or an "everything" is quantified over here."""
    if entity.members or entity.referent not in context.drs.home:
        return False
    if pronoun.person in ("he", "she") and (pronoun.role != SUBJECT or entity.kind not in PERSONS):  # all liked her
        return False
    return context.barrier(entity) in (DENIED, QUANTIFIED) and context.is_visible(entity, pronoun.chain)


def _only_bound(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> Entity | None:
    """The only candidate of its sentence, if that is quantified over here: a bound or a donkey pronoun's."""
    own = [entity for entity in candidates if entity.sentence == context.sentence and entity.form != "pair"]
    if len(own) != 1 or own[0].form != "indefinite" or own[0].referent not in context.drs.home:
        return None
    entity, scope = own[0], context.drs.home[own[0].referent]
    is_restricted = type(scope.owner) is Implication and scope in pronoun.chain[2:]
    is_sure = len(candidates) == 1 or entity.kind in _SURE_TO_AGREE[pronoun.person]
    is_expletive = pronoun.person == "it" and pronoun.role == SUBJECT  # if a storm comes, it is best to stay
    return entity if is_restricted and is_sure and not is_expletive else None


def _is_out_of_reach(context: Context, pronoun: Pronoun, entity: Entity) -> bool:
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


def _candidates(context: Context, pronoun: Pronoun) -> list[Entity]:
    """The latest entities that agree with the pronoun, and that the grammar does not keep it from."""
    anchor, kinds, own = pronoun.referent.anchor, _AGREES[pronoun.person], context.own
    excluded = context.co_arguments(pronoun.referent)
    if pronoun.role == INSIDE:  # a contract for it is not it
        excluded += filter(None, [context.entities.get(context.drs.roles[pronoun.referent][0].arguments[0])])
    if anchor.tokens[0] in context.quoted:
        speaker = participant(context, "i") or _last_speaker(context)
        excluded += filter(None, [speaker, participant(context, "you")])
    candidates, places = [], set()
    is_they = pronoun.person == "they"
    agreeing = [entity for entity in own if entity.kind in kinds or (is_they and _is_quantified_noun(context, entity))]
    for entity in sorted(reversed(agreeing), key=lambda entity: not context.is_visible(entity, pronoun.chain)):
        if entity not in excluded and id(entity.referent.anchor) not in places:  # one of its copies
            places.add(id(entity.referent.anchor))
            candidates.append(entity)
    candidates.sort(key=lambda entity: -entity.last)
    oldest = context.sentence - _REACH[pronoun.person]
    for entity in reversed(context.memory.recent):
        if entity.sentence < oldest and entity not in own:
            break
        if entity.kind in kinds and entity not in own and entity not in excluded:
            is_faint = entity.kind in _SELDOM_PERSONS and entity.count == 1 and entity.role != SUBJECT
            if not (is_faint and pronoun.person in ("he", "she") and entity.sentence < context.sentence - 1):
                candidates.append(entity)
            if len(candidates) >= _MOST_CANDIDATES:
                break
    if pronoun.role == OWNER:  # "his father" is not the father's
        owned = context.drs.roles[pronoun.referent][0].arguments[0]
        noun = owned.anchor.lemma if type(owned) is Referent else ""
        candidates = [entity for entity in candidates if entity.referent.anchor.lemma != noun]
    if pronoun.person == "it" and any(map(_is_person, candidates)) and _awaits_a_person(context, pronoun):
        candidates = [entity for entity in candidates if not _is_person(entity)]
    if is_they:
        candidates = [entity for entity in candidates if entity.kind in PLURALS or _takes_singular_they(entity)]
    if is_they and (pair := _pair(context, pronoun, excluded)):
        candidates.append(pair)
    return candidates


def _last_speaker(context: Context) -> Entity | None:
    """Who said something just before a quotation that names no speaker, and so speaks it or hears it."""
    opened = context.memory.quotation.sentence if context.memory.quotation else context.sentence
    latest = islice(reversed(context.memory.recent), _MOST_CANDIDATES)
    return next((entity for entity in latest if entity.spoke_in == opened - 1 and not entity.was_quoted), None)


def _awaits_a_person(context: Context, pronoun: Pronoun) -> bool:
    """Whether a "he" or "she" follows that only a name of unknown kind can serve: "It fascinates him."."""
    follows = any(nominative(word) in ("he", "she") for word in context.words[pronoun.referent.anchor.tokens[0] :])
    return follows and not any(entity.kind in PERSONS for entity in chain(context.own, context.memory.recent))


def _takes_singular_they(entity: Entity) -> bool:
    """Whether it has been a subject, or is a body of people or someone unspecified."""
    return (
        entity.subject_in >= 0
        or entity.kind is Kind.BODY
        or (entity.kind is Kind.PERSON and entity.form == "indefinite")
    )


def _is_quantified_noun(context: Context, entity: Entity) -> bool:
    """Whether it is the "every boy" or "each signatory" that a singular "they" may stand for."""
    is_noun = entity.form == "indefinite" and "INDEFINITE" not in entity.referent.anchor.keys
    if not is_noun or entity.role != SUBJECT or context.barrier(entity) not in (DENIED, QUANTIFIED):
        return False
    return any(word.tag == "DT" for word in context.words[max(entity.last - 4, 0) : entity.last])  # no mass noun


def _is_person(entity: Entity) -> bool:
    return entity.kind in PERSONS or (entity.kind in UNKNOWN_NAMES and entity.has_acted)


def _pair(context: Context, pronoun: Pronoun, excluded: list[Entity]) -> Entity | None:
    """The sum of the two people who were just mentioned apart: "Ann met Bob. They talked."."""
    sentence = context.sentence
    latest = list(
        dict.fromkeys(islice(chain(reversed(context.own), reversed(context.memory.recent)), _MOST_CANDIDATES))
    )
    people = [entity for entity in latest if _is_person(entity) and sentence - entity.sentence <= 1]
    pair = people[1::-1]
    if len(pair) < 2 or any(entity in excluded or not context.is_visible(entity, pronoun.chain) for entity in pair):
        return None
    if any(pair[0] in entity.members for entity in latest) or (people[2:] and people[2].sentence == pair[0].sentence):
        return None
    total = copy(max(pair, key=lambda entity: entity.salience_in(sentence)))
    total.kind, total.members, total.form, total.pronoun, total.name = Kind.SUM, tuple(pair), "pair", "", ""
    return total


def _leave_undecided(context: Context, pronoun: Pronoun, pending: Pending, likeliest: Entity) -> None:
    """Leave open a pronoun that has no sure antecedent. The likeliest gains salience, and nothing else."""
    entity = _unequated(context, pronoun, pending, None, 1.0)
    entity.kind = Kind.NONE
    if likeliest.form != "pair":
        context.notice(pronoun.referent, likeliest, "guess", pronoun.role)


def _unequated(
    context: Context, pronoun: Pronoun, pending: Pending, antecedent: Entity | None, confidence: float
) -> Entity:
    """A new entity for a pronoun: one that stays open, or is the first to refer to a sum or to what is inaccessible."""
    referent, anchor = pronoun.referent, pronoun.referent.anchor
    entity = Entity(referent, _KIND[pronoun.person])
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
        entity.topics, entity.has_acted = antecedent.topics, antecedent.has_acted
        entity.learn(Kind.PEOPLE if antecedent.members else antecedent.kind)
        context.forget(antecedent)
    context.note(referent, entity, "pronoun" if antecedent else "open")
    return entity
