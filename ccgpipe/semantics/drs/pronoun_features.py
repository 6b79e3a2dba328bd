"""The features by which a pronoun's antecedents are ranked. A change here needs the ranker to be fitted again.

A feature is a value at its place in a tuple. The network has a vector for each value that it has seen there.
"""

from bisect import bisect
from collections.abc import Hashable, Sequence
from sys import intern
from typing import Any, NamedTuple

from ccgpipe.semantics.drs.agreement import PLAINLY_AGREES, Pronoun
from ccgpipe.semantics.drs.entities import GENDERS, UNKNOWN_NAMES, Entity, Kind
from ccgpipe.semantics.drs.expletives import predicate_words
from ccgpipe.semantics.drs.mention_features import filled_slot, traits_of
from ccgpipe.semantics.drs.mentions import OWNER, SUBJECT, Context
from ccgpipe.semantics.drs.selection import Selection, Word, standard_selection
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Anchor, Implication, Referent

Row = tuple[Hashable, ...]
_PERSON = {"he": "he", "she": "he", "it": "it", "they": "they"}
_KINDS = {
    person: {kind: intern(f"{person} for {'gendered' if kind in GENDERS else kind}") for kind in Kind}
    for person in _PERSON.values()
}
# The bounds of their ranges
_PLACES = (1, 2, 5, 10, 20)
_TOKENS = (0, 3, 5, 8, 12, 18, 27, 40, 70)
_SALIENCES = (0.25, 0.5, 1.0, 2.0, 3.1, 5.0)
_SHARES = (0.2, 0.4, 0.7, 1.0)
_SURENESS = (0.4, 0.55, 0.75, 0.9)
_FITS = (-0.1, 0.05, 0.2, 0.35, 0.5, 0.65)
_GAPS = (0.001, 0.1, 0.25, 0.45)
_PERSONAL_VERBS = ("REPORT", "BELIEF", "FACTIVE", "UPWARD", "REFUSES", "PERSONAL_SUBJECT")
_CLAUSE_OPENERS = frozenset(["to", "that", "if", "whether", "how", "why", "when", "what", "who", "for", "before"])
_FINITE = frozenset(["VBD", "VBZ", "VBP", "MD"])
_LIKELY = {"he": UNKNOWN_NAMES, "it": (Kind.DOER, Kind.EPITHET), "they": ()}  # to agree, if they have been prominent
_ELSEWHERE = (None,) * 5
_FEW = 7  # entities so far


class Features(NamedTuple):
    """Those of a pronoun, and those of each candidate."""

    pronoun: Row
    candidates: list[Row]


def features_of(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> Features:
    """The features of a pronoun, and of its candidates, which come latest first."""
    selection, referent, sentence = standard_selection(), pronoun.referent, context.sentence
    token, role, person = referent.anchor.tokens[0], pronoun.role, _PERSON[pronoun.person]
    predicate = predicate_words(context.words, token) if role == SUBJECT else ()
    head, slot = _slot(context, referent, predicate, selection)
    traits = [entity.traits or traits_of(entity, selection) for entity in candidates]
    fits = selection.fits([trait.noun for trait in traits], slot.row) if slot.row else [0.0] * len(traits)
    echoes = selection.fits([trait.slot for trait in traits], slot.row) if slot.row else [0.0] * len(traits)
    saliences = [entity.salience * 0.5 ** (sentence - entity.sentence) for entity in candidates]
    best_fit, highest, plain, likely = max(fits), max(saliences), PLAINLY_AGREES[pronoun.person], _LIKELY[person]
    relations = _relations(context, pronoun) if candidates[0].sentence == sentence else {}
    here, is_quoted, is_main = context.setting.start + token, token in context.quoted, not context.topic
    home, top = context.drs.home, context.drs.top
    rows: list[Row] = []
    agreeing = 0
    for entity, trait, fit, echo, salience in zip(candidates, traits, fits, echoes, saliences, strict=True):
        distance, topic, kind = sentence - entity.sentence, sentence - entity.topic_in, entity.kind
        near, is_repeated = distance if distance < 2 else 2, entity.pronoun == pronoun.person
        agrees = kind in plain or (is_repeated and entity.form != "guess")
        agrees = agrees or (kind in likely and (entity.subject_in >= 0 or entity.role == OWNER))
        agreeing += agrees
        is_barred = entity.barrier or entity.members or home.get(entity.referent, top) is not top
        row = (
            _KINDS[person][kind],
            (person, distance if distance < 5 else 5),
            bisect(_TOKENS, here - entity.setting.start - entity.last),
            (person, agrees and (agreeing if agreeing < 4 else 4) + 1),
            (role, entity.role, near),
            (entity.form, near),
            bisect(_SALIENCES, salience),
            bisect(_SHARES, salience / highest),
            (person, is_main and role == SUBJECT, topic if topic < 3 else 3),
            (agrees, entity.subject_in >= 0, entity.is_first_topic),
            entity.pronoun and (is_repeated, near, bisect(_SURENESS, entity.sureness)),
            (is_quoted, entity.was_quoted, sentence - entity.spoke_in < 3),
            is_barred and (context.barrier(entity), context.is_visible(entity, pronoun.chain)),
            fit and (bisect(_FITS, fit), bisect(_GAPS, best_fit - fit)),
            (slot.humanity, trait.is_human),
            echo and (bisect(_FITS, echo), bool(entity.name)),
            trait.head.lemma == head.lemma and (role == entity.role, trait.head is head),
            (person, min(len(rows), 8)),
            kind in UNKNOWN_NAMES and (pronoun.person, trait.ending),
            (pronoun.person, entity.pronoun, kind in GENDERS),
        )
        relation = "" if distance else relations.get(entity) or relations.get(trait.preposition, "")
        place = _ELSEWHERE if distance else _place(context, pronoun, entity, agrees, relation)
        rows.append(row + trait.features + place)
    own = _in_its_text(context, pronoun) + _in_its_clause(context, pronoun, predicate)
    own += ((person, slot.prominence), (person, min(agreeing, 4)))
    return Features(own + _neighbours(context, token, person, slot), rows)


def _slot(
    context: Context, pronoun: Referent, predicate: Sequence[Anchor], selection: Selection
) -> tuple[Anchor, Word]:
    """The word whose slot a pronoun fills, and that slot; or else the noun that it is said to be."""
    if predicate and predicate[0].tag == "JJ":
        return predicate[0], selection.word(f"is {predicate[0].lemma}")
    if type(noun := context.drs.equalities.get(pronoun, ("",))[0]) is Referent:
        return noun.anchor, selection.word(noun.anchor.lemma)._replace(prominence=-1)
    roles = context.drs.roles.get(pronoun)
    return filled_slot(roles[0] if roles else None, pronoun in context.subjects, selection)


def _neighbours(context: Context, token: int, person: str, slot: Word) -> Row:
    """The words around it, and the kind of slot that it fills."""
    far_before, before, after, far_after = (context.word(token + step) for step in (-2, -1, 1, 2))
    is_it = person == "it"
    return (
        (is_it, before.lemma),
        (is_it, after.form),
        (far_before.tag, before.tag),
        (is_it, after.tag, far_after.tag),
        is_it and context.word(token + 3).lemma,
        (person, slot.cluster),
        (person, slot.humanity),
        min(context.sentence, 3),
    )


def _in_its_text(context: Context, pronoun: Pronoun) -> Row:
    anchor, person, sentence = pronoun.referent.anchor, _PERSON[pronoun.person], context.sentence
    last_in, fate = context.memory.pronouns.get(pronoun.person, (sentence, ""))
    return (
        (anchor.form.lower(), pronoun.role),
        bisect(_PLACES, anchor.tokens[0]),
        (person, fate, min(sentence - last_in, 2)),
        (person, anchor.tokens[0] in context.quoted, sentence - context.memory.personal_in < 3),
        (context.topic is not None, context.is_in_main_clause(pronoun.referent)),
        len(context.memory.recent) + len(context.own) < _FEW,
    )


def _in_its_clause(context: Context, pronoun: Pronoun, predicate: Sequence[Anchor]) -> Row:
    """What its verb asks for, and the signs that "it" is an expletive or stands for an event."""
    words, token, person = context.words, pronoun.referent.anchor.tokens[0], _PERSON[pronoun.person]
    first, opener, gap = predicate[0] if predicate else NO_ANCHOR, "", 0
    is_copula = bool(predicate) and "be" in [word.lemma for word in words[token + 1 : first.tokens[0]]]
    if person == "it" and pronoun.role != OWNER:
        start = first.tokens[0] + 1 if predicate else token + 1
        for place, word in enumerate(words[start : start + 9]):
            if word.lemma in _CLAUSE_OPENERS or "MARK" in word.keys:
                opener, gap = word.lemma if "WORD" in word.keys else ".", bisect((1, 3, 6), place)
                break
    return (
        (person, is_copula, first.tag),
        person == "it" and (first.lemma or context.word(token - 1).lemma),
        (opener, gap, is_copula),
        "EVENT_SUBJECT" in first.keys or (pronoun.role != OWNER and "EVENT_OBJECT" in context.word(token - 1).keys),
        (person, _need(context, pronoun)),
        context.word(token + 1).lemma == "own",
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


def _place(context: Context, pronoun: Pronoun, entity: Entity, agrees: bool, relation: str) -> Row:
    """How the grammar relates a pronoun to a candidate in its own sentence."""
    role, between = pronoun.role, context.tags[entity.last + 1 : pronoun.referent.anchor.tokens[0]]
    verbs = sum(map(_FINITE.__contains__, between))
    return (
        (role, agrees, relation),
        (role, entity is context.last_subject, bool(pronoun.subjects)),
        (verbs if verbs < 3 else 3, "," in between, "CC" in between),
        not verbs and (role == OWNER, *between[:1]),
        len(between) < 3 and (role, *between),
    )


def _relations(context: Context, pronoun: Pronoun) -> dict[Any, str]:
    """What the entities of its sentence are to a pronoun. A place stands for the entity after a preposition there."""
    entities, relations = context.entities, dict[Any, str]()
    for scope in pronoun.chain:
        if type(scope.owner) is Implication and "CONDITION" in scope.owner.anchor.keys:
            start = scope.owner.anchor.tokens
            subjects = (term for term in entities if term in context.subjects and isinstance(term, Referent))
            relations[next((entities[term] for term in subjects if term.anchor.tokens > start), None)] = "supposed"
    for subject in pronoun.subjects[1:]:
        relations[entities.get(subject)] = "governor"
    for subject in pronoun.subjects[:1]:
        for item in context.drs.about.get(subject, ()):
            if item.anchor.tag in ("POS", "PRP$"):
                relations[entities.get(item.arguments[-1])] = "owns the subject"
        if entity := entities.get(subject):
            relations |= {total: "subject" for total in context.own if entity in total.members}
            relations[entity] = "conjunct" if entity.form == "conjunct" else "subject"
        for place in subject.anchor.tokens[-1:] if type(subject) is Referent else ():
            relations[place] = relations[place + 1] = "in the subject"
    return relations
