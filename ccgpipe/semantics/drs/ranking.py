"""A maximum-entropy choice among a pronoun's antecedents, of which one is to have none. Its features and weights."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple

from ccgpipe.semantics.drs.entities import PERSONS, UNKNOWN_NAMES, Entity, Kind
from ccgpipe.semantics.drs.mentions import CORE_ROLES, OBJECT, OWNER, SUBJECT, Context
from ccgpipe.semantics.drs.scopes import Scope
from ccgpipe.semantics.drs.structure import Anchor, Implication, Modal, Referent, Sort, Term
from ccgpipe.support.files import packaged, read_lines

WEIGHTS_FILE = "pronouns.tsv"
COLUMNS = ("any", "he", "it", "they", "owner")  # a feature's weight is the sum of those that apply; "he" serves "she"
Features = list[str]
_SENTENCES = (1, 2, 3, 4, 6)
_TOKENS = (3, 6, 11, 21)
_MENTIONS = (2, 3, 5, 10)
_SALIENCES = (0.25, 0.5, 1.0, 2.0, 3.1, 5.0)
_PREDICATES = {"JJ": "adjective", "JJR": "adjective", "VBN": "passive", "VBG": "progressive", "DT": "noun", "NN": "noun"}
_PREDICATES |= {"NNP": "name", "PRP": "name"}
_OPENERS = {"CC": "conjunct clause", "IN": "lower clause", "WRB": "lower clause", "WDT": "lower clause"}
_DOUBTFUL = (*UNKNOWN_NAMES, Kind.DOER, Kind.DOERS)  # kinds that are often no person
_FEW = 10  # entities so far
_PERSONAL_VERBS = ("REPORT", "BELIEF", "FACTIVE", "UPWARD", "REFUSES")
_SENTIENT = frozenset([*PERSONS, *UNKNOWN_NAMES, Kind.PEOPLE, Kind.DOERS, Kind.BODY, Kind.COUNTRY, Kind.SUM])
_CLAUSE_OPENERS = frozenset(["to", "that", "if", "whether", "how", "why", "when", "what", "who", "for"])


class Pronoun(NamedTuple):
    """A third-person pronoun in its place. `person` is its nominative form."""

    referent: Referent
    person: str
    role: str
    chain: list[Scope]

    @property
    def columns(self) -> tuple[str, ...]:
        return ("any", "he" if self.person == "she" else self.person, *[OWNER] * (self.role == OWNER))


class Ranker:
    """Gives each alternative its probability. `weights` has, for each feature, a weight for each of the COLUMNS."""

    def __init__(self, weights: Mapping[str, Sequence[float]]) -> None:
        self.weights = weights
        self._summed = cache(self._sum)

    def probabilities(self, pronoun: Pronoun, candidates: Sequence[Entity], features: list[Features]) -> list[float]:
        """`features` has those of each candidate, and last those of having no antecedent."""
        weight = self._summed(pronoun.columns).get
        odds = [math.exp(sum(map(weight, alternative, repeat(0.0)))) for alternative in features]
        total = sum(odds)
        return [odd / total for odd in odds]

    def _sum(self, columns: tuple[str, ...]) -> dict[str, float]:
        places = [COLUMNS.index(column) for column in columns]
        return {feature: sum(weights[place] for place in places) for feature, weights in self.weights.items()}


@cache
def standard_ranker() -> Ranker:
    lines = (line for _, line in read_lines(packaged("grammar") / WEIGHTS_FILE) if not line.startswith("#"))
    return Ranker({feature: list(map(float, weights)) for feature, *weights in (line.split("\t") for line in lines)})


def features_of(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> list[Features]:
    """The features of each candidate, which come latest first, and then those of having none."""
    anchor, role = pronoun.referent.anchor, pronoun.role
    sentence, token = context.sentence, anchor.tokens[0]
    is_quoted, speaks = token in context.quoted, role == SUBJECT and context.speaks(pronoun.referent)
    mates, supposed = _clause_mates(context, pronoun.referent), _supposed(context, pronoun)
    heads, verb = _heads_above(context, pronoun.referent), context.verb_of(pronoun.referent)
    is_personal = role == SUBJECT and any(
        not own.anchor.keys.isdisjoint(_PERSONAL_VERBS) for own in context.drs.roles.get(pronoun.referent, ())
    )
    nearest = sentence - candidates[0].sentence
    governor, opener = _governor(context, pronoun), _OPENERS.get(context.word(token - 1).tag, "") * (role == SUBJECT)
    saliences = [entity.salience_in(sentence) for entity in candidates]
    highest, alternatives = max(saliences, default=0.0), []
    for rank, (entity, salience) in enumerate(zip(candidates, saliences, strict=True)):
        distance = sentence - entity.sentence
        near = ("this", "last", "older")[min(distance, 2)]
        features = [
            f"kind {'gendered' if entity.kind in ('male', 'female') else entity.kind}",
            f"sentences {bisect(_SENTENCES, distance)}",
            f"rank {min(rank, 4)}",
            f"{entity.role} in {near}",
            f"{entity.form} in {near}",
            f"{role} after {entity.role}",
            f"mentions {bisect(_MENTIONS, entity.count)}",
            f"salience {bisect(_SALIENCES, salience)}",
            f"topic {min(sentence - entity.topic_in, 3)}",
            f"subject {min(sentence - entity.subject_in, 3)}",
        ]
        if distance == 0:
            features.append("follows" if entity.last > token else f"tokens {bisect(_TOKENS, token - entity.last)}")
            if entity.last < token - 1 and context.word(token - 1).tag == "CC" and token - entity.last < 4:
                features.append(f"conjoined with {role}")
        if entity.pronoun:
            features.append(f"same pronoun in {near}" if entity.pronoun == pronoun.person else "other pronoun")
        if not context.is_visible(entity, pronoun.chain):
            features.append(f"inaccessible {context.barrier(entity) or 'yet'}")
        elif distance == 0 and context.barrier(entity):
            features.append("bound")
        if is_quoted or entity.was_quoted:
            features.append(f"quoted {'both' if is_quoted == entity.was_quoted else 'it' if is_quoted else 'other'}")
        flags = (
            (salience == highest, "most salient"),
            (entity is context.last_subject, f"last subject before {role}"),
            (entity in mates, f"clause mate {mates.get(entity)}"),
            (entity in supposed, "subject of the condition"),
            (speaks and sentence - entity.spoke_in < 4, "speaks again"),
            (speaks and bool(entity.name), "named speaker"),
            (bool(entity.name), "named"),
            (entity.subject_in >= 0, f"has been subject {entity.kind in _DOUBTFUL}"),
            (entity is governor, "governing subject"),
            (entity is context.last_subject and opener != "", f"last subject before {opener}"),
            (distance == 0 and role == OWNER and entity.role in (SUBJECT, OWNER), "owner like before"),
            (distance == nearest and distance > 0, "in the latest sentence that has one"),
            (distance == 0 and entity in heads, f"contains it {role == OWNER}"),
            (is_personal, f"personal verb {entity.kind in _SENTIENT}"),
            (verb != "" and verb == entity.verb, "same verb"),
            (not entity.is_known, "never named or described"),
        )
        alternatives.append(features + [feature for holds, feature in flags if holds])
    none = ["none", f"none {role}", *["none quoted"] * is_quoted, *["none speaks"] * speaks]
    none += ["none first"] * (not context.own) + ["none in a short text"] * (len(context.memory.recent) < _FEW)
    none += ["none in talk"] * (sentence - context.memory.personal_in < 3) + ["none after a subject"] * bool(context.topic)
    return [*alternatives, none + _signs_of_no_antecedent(context, pronoun) if pronoun.person == "it" else none]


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
            return mates | {total: mates[total.members[0]] for total in context.own if total.members[:1] and total.members[0] in mates}
    return {}


def _governor(context: Context, pronoun: Pronoun) -> Entity | None:
    """The agent of the report or the attitude that the pronoun is in."""
    for scope in pronoun.chain:
        if type(scope.owner) is Modal and scope.owner.holder:
            agents = (role for role in context.participants(scope.owner.holder) if role.name == "Agent")
            return next((context.entities[role.arguments[-1]] for role in agents), None)
    return None


def _heads_above(context: Context, pronoun: Referent) -> list[Entity]:
    """The entity whose noun phrase the pronoun seems to be part of: "damage caused by its staff"."""
    for place in range(pronoun.anchor.tokens[0] - 1, max(pronoun.anchor.tokens[0] - 5, -1), -1):
        if context.word(place).tag not in ("IN", "TO", "VBN", "VBG", "WDT", "RB"):
            return [entity for entity in context.own if entity.last == place and entity.role != SUBJECT]
    return []


def _supposed(context: Context, pronoun: Pronoun) -> list[Entity]:
    """The first subject of the conditional that the pronoun is in."""
    for scope in pronoun.chain:
        if type(scope.owner) is Implication and "CONDITION" in scope.owner.anchor.keys:
            start = scope.owner.anchor.tokens
            subjects = [term for term in context.entities if term in context.subjects and isinstance(term, Referent)]
            return [context.entities[term] for term in subjects if term.anchor.tokens > start][:1]
    return []


def _signs_of_no_antecedent(context: Context, pronoun: Pronoun) -> Features:
    """What suggests that "it" is an expletive, or stands for an event or a clause."""
    token = pronoun.referent.anchor.tokens[0]
    if pronoun.role == OWNER:
        return []
    if pronoun.role != SUBJECT:
        verb, after = context.word(token - 1), context.words[token + 1 : token + 3]
        signs = ["none object of an event verb"] * ("EVENT_OBJECT" in verb.keys and pronoun.role == OBJECT)
        return signs + ["none before adjective"] * any(word.tag in ("JJ", "JJR") for word in after[:1])
    rest = predicate_words(context.words, token)
    if not rest:
        return []
    is_copula = any(word.lemma == "be" for word in context.words[token + 1 : rest[0].tokens[0]])
    signs = [f"none be {_PREDICATES.get(rest[0].tag, 'other')}" if is_copula else "none verb"]
    signs += ["none event verb"] * ("EVENT_SUBJECT" in rest[0].keys)
    opener = next((place for place, word in enumerate(rest[1:5]) if word.lemma in _CLAUSE_OPENERS), None)
    if opener is not None:
        signs.append(f"none {'be' if is_copula else 'verb'} {'then' if opener == 0 else 'later'} clause")
    return signs


def predicate_words(words: Sequence[Anchor], subject: int) -> Sequence[Anchor]:
    """The words after a subject and its auxiliaries and adverbs."""
    for place in range(subject + 1, len(words)):
        word = words[place]
        is_perfect = word.lemma == "have" and any(after.tag == "VBN" for after in words[place + 1 : place + 3])
        if not (word.tag in ("MD", "RB") or word.lemma in ("be", "do") or is_perfect):
            return words[place : place + 6]
    return ()
