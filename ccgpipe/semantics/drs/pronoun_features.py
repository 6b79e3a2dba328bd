"""The features by which a pronoun's antecedents are ranked. A change here needs the ranker to be fitted again.

A feature is a value at its place in a tuple. The network has a vector for each value that it has seen there.
"""

from bisect import bisect
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from ccgpipe.semantics.drs.agreement import PLAINLY_AGREES, Pronoun
from ccgpipe.semantics.drs.entities import GENDERS, UNKNOWN_NAMES, Entity, Kind
from ccgpipe.semantics.drs.expletives import predicate_words
from ccgpipe.semantics.drs.mention_features import PLACES, shape, slot_of, traits_of
from ccgpipe.semantics.drs.mentions import CORE_ROLES, OWNER, SUBJECT, Context
from ccgpipe.semantics.drs.selection import UNKNOWN, Selection, Word, standard_selection
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Anchor, Implication, Modal, Referent, Sort, Term

Row = tuple[Hashable, ...]
_PERSON = {"he": "he", "she": "he", "it": "it", "they": "they"}
_KIND = {kind: "gendered" if kind in GENDERS else kind.value for kind in Kind}
# The bounds of their ranges
_TOKENS = (0, 3, 5, 8, 12, 18, 27, 40, 70)
_MENTIONS = (2, 3, 5, 10)
_SALIENCES = (0.25, 0.5, 1.0, 2.0, 3.1, 5.0)
_SHARES = (0.2, 0.4, 0.7, 1.0)
_SURENESS = (0.4, 0.55, 0.75, 0.9)
_FITS = (-0.1, 0.05, 0.2, 0.35, 0.5, 0.65)
_GAPS = (0.001, 0.1, 0.25, 0.45)
_PERSONAL_VERBS = ("REPORT", "BELIEF", "FACTIVE", "UPWARD", "REFUSES", "PERSONAL_SUBJECT")
_CLAUSE_OPENERS = frozenset(["to", "that", "if", "whether", "how", "why", "when", "what", "who", "for", "before"])
_OF_PLACE = frozenset(["with", "around", "behind", "before", "near", "beside", "above", "beneath", "among", "about"])
_FINITE = frozenset(["VBD", "VBZ", "VBP", "MD"])
_LIKELY = {"he": UNKNOWN_NAMES, "it": (Kind.DOER, Kind.EPITHET), "they": ()}  # to agree, if they have been prominent
_ELSEWHERE = (None,) * 8


class Features(NamedTuple):
    """Those of a pronoun, and those of each candidate."""

    pronoun: Row
    candidates: list[Row]


def features_of(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> Features:
    """The features of a pronoun, and of its candidates, which come latest first."""
    selection, referent, sentence = standard_selection(), pronoun.referent, context.sentence
    token, role, person = referent.anchor.tokens[0], pronoun.role, _PERSON[pronoun.person]
    predicate = predicate_words(context.words, token) if role == SUBJECT else ()
    slot, slot_word = _slot(context, referent, predicate, selection)
    traits: list[Any] = []
    for entity in candidates:
        entity.traits = entity.traits or traits_of(entity, selection)
        traits.append(entity.traits)
    fits = selection.fits([trait[0] for trait in traits], slot_word.row)
    saliences = [entity.salience * 0.5 ** (sentence - entity.sentence) for entity in candidates]
    best_fit, highest, plain = max(fits), max(saliences), PLAINLY_AGREES[pronoun.person]
    relations = _relations(context, pronoun) if candidates[0].sentence == sentence else {}
    here, is_quoted, home, top = (
        context.setting.start + token,
        token in context.quoted,
        context.drs.home,
        context.drs.top,
    )
    likely, is_main = _LIKELY[person], role == SUBJECT and context.topic is None
    later = {word.lemma for word in context.words[token + 1 :]}
    rows: list[Row] = []
    agreeing = subjects = 0
    for rank, (entity, trait, fit, salience) in enumerate(zip(candidates, traits, fits, saliences, strict=True)):
        distance, is_subject = sentence - entity.sentence, entity.subject_in == entity.sentence
        near, topic, spoke = distance if distance < 2 else 2, sentence - entity.topic_in, sentence - entity.spoke_in
        is_repeated = entity.pronoun == pronoun.person
        agrees = entity.kind in plain or (is_repeated and entity.form != "guess")
        agrees = agrees or (entity.kind in likely and (entity.subject_in >= 0 or entity.role == OWNER))
        agreeing, subjects = agreeing + agrees, subjects + (agrees and is_subject)
        is_barred = entity.barrier or entity.members or home.get(entity.referent, top) is not top
        rows.append(
            (
                (person, _KIND[entity.kind]),
                (person, distance if distance < 5 else 5),
                bisect(_TOKENS, here - entity.setting.start - entity.last),
                rank if rank < 7 else 7,
                (person, agrees and (agreeing if agreeing < 4 else 4)),
                (is_subject, agrees and is_subject and (subjects if subjects < 3 else 3)),
                (role, entity.role, near),
                (entity.form, near),
                (person, bisect(_MENTIONS, entity.count)),
                bisect(_SALIENCES, salience),
                bisect(_SHARES, salience / highest),
                (topic if topic < 4 else 4, entity.topics > 1),
                (agrees, entity.subject_in >= 0, entity.is_first_topic),
                (person, entity.has_acted, entity.is_known),
                entity.pronoun and (is_repeated, near, bisect(_SURENESS, entity.sureness)),
                (is_quoted, entity.was_quoted, spoke if spoke < 3 else 3),
                is_barred and (context.barrier(entity), context.is_visible(entity, pronoun.chain)),
                (len(context.memory.called(entity.noun)) > 1, entity.noun.rpartition(" ")[2] in later),
                fit and (bisect(_FITS, fit), bisect(_GAPS, best_fit - fit)),
                (slot_word.humanity, trait[10][0] > 5),
                bool(slot) and trait[1] == slot,
                *trait[3:],
                (person, agrees, is_subject),
                (person, is_main, topic if topic < 3 else 3),
                is_repeated and near < 2 and (role, entity.role, near),
                *(_ELSEWHERE if distance else _place(context, pronoun, entity, agrees, relations)),
            )
        )
    own = (*_in_its_text(context, pronoun), *_in_its_clause(context, pronoun, predicate), slot, slot_word.humanity)
    return Features((*own, (person, slot_word.prominence), (person, min(agreeing, 4)), min(subjects, 3)), rows)


def _slot(context: Context, pronoun: Referent, predicate: Sequence[Anchor], selection: Selection) -> tuple[str, Word]:
    """The slot that a pronoun fills, or else the noun that it is said to be."""
    slot = slot_of(context.setting, pronoun)
    if predicate and predicate[0].tag == "JJ":
        slot = f"is {predicate[0].lemma}"
    elif type(noun := context.drs.equalities.get(pronoun, ("",))[0]) is Referent:
        return "is", selection.word(noun.anchor.lemma)._replace(prominence=-1)
    return slot, selection.word(slot) if slot else UNKNOWN


def _in_its_text(context: Context, pronoun: Pronoun) -> Row:
    anchor, person, sentence = pronoun.referent.anchor, _PERSON[pronoun.person], context.sentence
    last_in, fate = context.memory.pronouns.get(pronoun.person, (sentence, ""))
    return (
        person,
        (anchor.form.lower(), pronoun.role),
        bisect(PLACES, anchor.tokens[0]),
        (person, min(sentence, 3)),
        (person, fate, min(sentence - last_in, 2)),
        (person, anchor.tokens[0] in context.quoted, sentence - context.memory.personal_in < 3),
        (context.topic is not None, context.is_in_main_clause(pronoun.referent)),
        context.words[-1].form == "?",
        len(context.memory.recent) < 6,
    )


def _in_its_clause(context: Context, pronoun: Pronoun, predicate: Sequence[Anchor]) -> Row:
    """Its neighbours, and the signs that "it" is an expletive or stands for an event."""
    token, person = pronoun.referent.anchor.tokens[0], _PERSON[pronoun.person]
    before, after, first = context.word(token - 1), context.word(token + 1), predicate[0] if predicate else NO_ANCHOR
    is_copula = bool(predicate) and any(word.lemma == "be" for word in context.words[token + 1 : first.tokens[0]])
    opener, gap = "", 0
    if person == "it" and pronoun.role != OWNER:
        start = first.tokens[0] + 1 if predicate else token + 1
        for place, word in enumerate(context.words[start : start + 9]):
            if word.lemma in _CLAUSE_OPENERS or "MARK" in word.keys:
                opener, gap = word.lemma if "WORD" in word.keys else ".", bisect((1, 3, 6), place)
                break
    return (
        shape(before),
        (pronoun.role, shape(after)),
        (person, is_copula, first.tag),
        person == "it" and first.lemma,
        (opener, gap, is_copula),
        (first.tag, opener not in ("", "."), gap < 2),
        "EVENT_SUBJECT" in first.keys or (pronoun.role != OWNER and "EVENT_OBJECT" in before.keys),
        (person, _need(context, pronoun)),
    )


def _need(context: Context, pronoun: Pronoun) -> str:
    """What the lists say that its verb or its noun asks for."""
    for name, (head, _), word in context.drs.roles.get(pronoun.referent, ()):
        if name == "Recipient" or (name == "Agent" and not word.keys.isdisjoint(_PERSONAL_VERBS)):
            return "speaker" if "REPORT" in word.keys else "person"
        if name == "Theme" and not word.keys.isdisjoint(("PERSONAL_OBJECT", "THING_OBJECT")):
            return "person" if "PERSONAL_OBJECT" in word.keys else "thing"
        if type(head) is Referent and not head.anchor.keys.isdisjoint(("PERSONAL_NOUN", "KIN")):
            return "kin" if "KIN" in head.anchor.keys else "person"
    return ""


def _place(context: Context, pronoun: Pronoun, entity: Entity, agrees: bool, relations: dict[Any, str]) -> Row:
    """How the grammar relates a pronoun to a candidate in its own sentence."""
    token, role = pronoun.referent.anchor.tokens[0], pronoun.role
    between = context.tags[entity.last + 1 : token]
    verbs = sum(map(_FINITE.__contains__, between))
    is_last_subject = entity is context.last_subject
    return (
        (role, agrees, relations.get(entity) or relations.get(entity.traits[2], "")),
        (role, context.word(token - 1).lemma in _OF_PLACE, relations.get((entity, "mate"), "")),
        not verbs and (role == OWNER, *between[:1]),
        relations.get((entity, "head"), ""),
        (role, is_last_subject, bool(pronoun.subjects)),
        (verbs if verbs < 3 else 3, "," in between, "CC" in between),
        len(between) < 3 and (role, *between),
        (entity is context.topic or is_last_subject) and (is_last_subject, shape(context.word(token - 1))),
    )


def _relations(context: Context, pronoun: Pronoun) -> dict[Any, str]:
    """What the entities of its sentence are to a pronoun. A place stands for the entity after a preposition there."""
    entities, token = context.entities, pronoun.referent.anchor.tokens[0]
    relations: dict[Any, str] = {_supposed(context, pronoun): "supposed", _governor(context, pronoun): "governor"}
    for subject in pronoun.subjects[:1]:
        owners = (item for item in context.drs.about.get(subject, ()) if item.anchor.tag in ("POS", "PRP$"))
        relations |= {entities.get(item.arguments[-1]): "owns the subject" for item in owners}
        for place in subject.anchor.tokens[-1:] if type(subject) is Referent else ():
            relations[place] = relations[place + 1] = "in the subject"
        relations[entities.get(subject)] = "subject"
    relations |= {(mate, "mate"): name for mate, name in _clause_mates(context, pronoun.referent).items()}
    relations[_head_above(context, token), "head"] = "above"
    relations[_relative_head(context, token), "head"] = "relative"
    return relations


def _clause_mates(context: Context, term: Term) -> dict[Entity, str]:
    """The entities that take part in an event with it, or with what it owns or modifies, and their roles."""
    for _ in range(3):
        roles = context.drs.roles.get(term)
        if not roles:
            break
        term = roles[0].arguments[0]
        if isinstance(term, Referent) and term.sort is not Sort.ENTITY:
            mates = {
                context.entities[role.arguments[-1]]: role.name if role.name in CORE_ROLES else "other"
                for role in context.participants(term)
            }
            sums = [total for total in context.own if total.members and total.members[0] in mates]
            return mates | {total: mates[total.members[0]] for total in sums}
    return {}


def _governor(context: Context, pronoun: Pronoun) -> Entity | None:
    """The agent of the report or the attitude that the pronoun is in."""
    for scope in pronoun.chain:
        if type(scope.owner) is Modal and scope.owner.holder:
            agents = (role for role in context.participants(scope.owner.holder) if role.name == "Agent")
            return next((context.entities[role.arguments[-1]] for role in agents), None)
    return None


def _relative_head(context: Context, token: int) -> Entity | None:
    """The entity that a subject's relative pronoun stands for, shortly before: "a man who sold his shop"."""
    tags = context.tags
    for place in range(min(token, len(tags)) - 2, max(token - 9, 0), -1):
        if tags[place] in ("WP", "WDT") and tags[place + 1][:2] in ("VB", "MD", "RB"):
            head = place - 1 - (tags[place - 1] == ",")
            return next((entity for entity in context.own if entity.last == head), None)
    return None


def _head_above(context: Context, token: int) -> Entity | None:
    """The entity whose noun phrase the pronoun seems to be part of: "damage caused by its staff"."""
    for place in range(token - 1, max(token - 5, -1), -1):
        if context.word(place).tag not in ("IN", "TO", "VBN", "VBG", "WDT", "RB"):
            return next((entity for entity in context.own if entity.last == place and entity.role != SUBJECT), None)
    return None


def _supposed(context: Context, pronoun: Pronoun) -> Entity | None:
    """The first subject of the conditional that the pronoun is in."""
    for scope in pronoun.chain:
        if type(scope.owner) is Implication and "CONDITION" in scope.owner.anchor.keys:
            start = scope.owner.anchor.tokens
            subjects = [term for term in context.entities if term in context.subjects and isinstance(term, Referent)]
            return next((context.entities[term] for term in subjects if term.anchor.tokens > start), None)
    return None
