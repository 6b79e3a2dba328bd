"""The entities that a pronoun could refer to. Doubtful agreement is let through, for the ranker to weigh."""

from collections.abc import Callable
from copy import copy
from itertools import chain, islice
from operator import attrgetter

from ccgpipe.semantics.drs.agreement import AGREES, NEUTER, Pronoun, nominative
from ccgpipe.semantics.drs.entities import GENDERS, PERSONS, PLURALS, UNKNOWN_NAMES, Entity, Kind
from ccgpipe.semantics.drs.mentions import INSIDE, OWNER, Context
from ccgpipe.semantics.drs.quotations import participant
from ccgpipe.semantics.drs.scopes import DENIED, QUANTIFIED
from ccgpipe.semantics.drs.selection import standard_selection
from ccgpipe.semantics.drs.structure import Referent

_REACH = {"he": 12, "she": 12, "it": 4, "they": 6}  # in sentences
_NEAR = {"he": 2, "she": 2, "it": 1, "they": 3}  # the reach of what was mentioned once, in passing
_LATEST, _MOST = 9, 13  # candidates of any prominence, and in all
_HUMAN_NOUN = 7  # the least grade of a noun that may be a person's, though no list says so
_BODY, _PERSON, _THING, _NONE = Kind.BODY, Kind.PERSON, Kind.THING, Kind.NONE  # an enum's members are slow to look up
_last = attrgetter("last")


def candidates_for(context: Context, pronoun: Pronoun) -> list[Entity]:
    """The latest entities that may agree with the pronoun, and that the grammar does not keep it from."""
    person, own, sentence = pronoun.person, context.own, context.sentence
    agrees, excluded = _agreement(context, person), _excluded(context, pronoun)
    copies: dict[int, Entity] = {}  # of each phrase's, the last that is accessible
    for entity in own:
        if agrees(entity) and entity not in excluded:
            anchor = id(entity.referent.anchor)
            rival = copies.get(anchor)
            if not rival or context.is_visible(entity, pronoun.chain) >= context.is_visible(rival, pronoun.chain):
                copies[anchor] = entity
    candidates = sorted(copies.values(), key=_last, reverse=True)
    oldest, near = sentence - _REACH[person], sentence - _NEAR[person]
    for entity in reversed(context.memory.recent):
        if entity in own:
            continue
        if entity.sentence < oldest or len(candidates) >= _MOST:
            break
        is_near = entity.sentence >= near and len(candidates) < _LATEST
        is_prominent = entity.count > 1 or entity.subject_in >= 0 or entity.kind in PERSONS
        if (is_near or is_prominent) and agrees(entity) and entity not in excluded and not _is_spent(entity):
            candidates.append(entity)
    if pronoun.role == OWNER:  # "his father" is not the father's
        owned = context.drs.roles[pronoun.referent][0].arguments[0]
        noun = owned.anchor.form if type(owned) is Referent else ""
        candidates = [entity for entity in candidates if entity.referent.anchor.form != noun]
    if person == "it" and any(map(_is_person, candidates)) and _awaits_a_person(context, pronoun):
        candidates = [entity for entity in candidates if not _is_person(entity)]
    if person == "they" and (pair := _pair(context, pronoun, excluded)):
        candidates.append(pair)
    return candidates


def _is_spent(entity: Entity) -> bool:
    """Whether it is an "anyone" or a "nothing" whose sentence is over."""
    anchor = entity.referent.anchor
    return "INDEFINITE" in anchor.keys and anchor.lemma.startswith(("any", "no", "wh"))


def _agreement(context: Context, person: str) -> Callable[[Entity], bool]:
    """The test of whether an entity may agree with a pronoun."""
    kinds = AGREES[person]
    if person == "it":  # also a title such as "The Flintstones"
        return lambda entity: entity.kind in kinds or entity.referent.anchor.tag == "NNPS"
    if person == "they":
        return lambda entity: entity.kind in PLURALS or _takes_singular_they(context, entity)
    return lambda entity: entity.kind in kinds or (entity.kind in NEUTER and _may_be_human(entity))


def _may_be_human(entity: Entity) -> bool:
    """Whether what was taken for a thing may be a person after all: "Lincoln replied", "the redhead said"."""
    if entity.name:
        return entity.kind is _THING or entity.has_acted or (entity.subject_in >= 0 and entity.kind is not _BODY)
    return entity.kind is _THING and (entity.has_acted or standard_selection().word(entity.noun)[1] >= _HUMAN_NOUN)


def _takes_singular_they(context: Context, entity: Entity) -> bool:
    """Whether it is a body of people, a name that may be a team's, or someone unspecified."""
    kind = entity.kind
    if kind is _BODY or (kind is _PERSON and entity.form == "indefinite"):
        return True
    if "PLURAL" in entity.referent.anchor.keys and entity.barrier:  # Each of the boys left. They sang.
        return kind is not _NONE
    if kind is _NONE or kind in GENDERS or entity.form == "conjunct":
        return False
    if not entity.referent.anchor.keys.isdisjoint(("CROWD", "BODY_SORTAL")):
        return True
    if entity.name:
        return entity.subject_in >= 0 or entity.role == OWNER or entity.count > 1 or kind is Kind.COUNTRY
    return entity.subject_in >= 0 and (kind in AGREES["they"] or entity.has_acted or _is_quantified(context, entity))


def _is_quantified(context: Context, entity: Entity) -> bool:
    """Whether it is the "every boy" or "each signatory" that a singular "they" may stand for."""
    is_noun = entity.form == "indefinite" and "INDEFINITE" not in entity.referent.anchor.keys
    if not is_noun or entity.sentence != context.sentence or context.barrier(entity) not in (DENIED, QUANTIFIED):
        return False
    return any(word.tag == "DT" for word in context.words[max(entity.last - 4, 0) : entity.last])  # no mass noun


def _excluded(context: Context, pronoun: Pronoun) -> list[Entity]:
    """The other participants of its event, and those who speak and hear the quotation that it is in."""
    token = pronoun.referent.anchor.tokens[0]
    # The subject of ", keeping him out" is as often the whole event.
    is_resulting = context.word(token - 1).tag == "VBG" and context.word(token - 2).tag in (",", "CC")
    excluded = [] if is_resulting else context.co_arguments(pronoun.referent)
    if pronoun.role == INSIDE:  # a contract for it is not it
        excluded += filter(None, [context.entities.get(context.drs.roles[pronoun.referent][0].arguments[0])])
    part = token - 1 - (context.word(token - 1).lemma == "of")
    if "PARTITIVE" in context.word(part).keys:  # all its books, most of them
        excluded += [entity for entity in context.own if entity.last == part]
    if token in context.quoted:
        speaker = participant(context, "i") or _last_speaker(context)
        excluded += filter(None, [speaker, participant(context, "you")])
    return excluded


def _last_speaker(context: Context) -> Entity | None:
    """Who said something just before a quotation that names no speaker, and so speaks it or hears it."""
    opened = context.memory.quotation.sentence if context.memory.quotation else context.sentence
    latest = islice(reversed(context.memory.recent), _MOST)
    return next((entity for entity in latest if entity.spoke_in == opened - 1 and not entity.was_quoted), None)


def _awaits_a_person(context: Context, pronoun: Pronoun) -> bool:
    """Whether a "he" or "she" follows that only a name of unknown kind can serve: "It fascinates him."."""
    follows = any(nominative(word) in ("he", "she") for word in context.words[pronoun.referent.anchor.tokens[0] :])
    return follows and not any(entity.kind in PERSONS for entity in chain(context.own, context.memory.recent))


def _is_person(entity: Entity) -> bool:
    return entity.kind in PERSONS or (entity.kind in UNKNOWN_NAMES and entity.has_acted)


def _pair(context: Context, pronoun: Pronoun, excluded: list[Entity]) -> Entity | None:
    """The sum of the two people who were just mentioned apart: "Ann met Bob. They talked."."""
    sentence = context.sentence
    latest = list(dict.fromkeys(islice(chain(reversed(context.own), reversed(context.memory.recent)), _MOST)))
    people = [entity for entity in latest if _is_person(entity) and sentence - entity.sentence <= 1]
    pair = people[1::-1]
    if len(pair) < 2 or any(entity in excluded or not context.is_visible(entity, pronoun.chain) for entity in pair):
        return None
    if any(pair[0] in entity.members for entity in latest) or (people[2:] and people[2].sentence == pair[0].sentence):
        return None
    total = copy(max(pair, key=lambda entity: entity.salience_in(sentence)))
    total.kind, total.members, total.form, total.pronoun, total.name = Kind.SUM, tuple(pair), "pair", "", ""
    total.traits = None
    return total
