"""The features by which a pronoun's antecedents are ranked. A change here needs the weights to be fitted again."""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ccgpipe.semantics.drs.entities import GENDERS, PERSONS, PLURALS, UNKNOWN_NAMES, Entity, Kind
from ccgpipe.semantics.drs.mentions import CORE_ROLES, OBJECT, OWNER, SUBJECT, Context
from ccgpipe.semantics.drs.scopes import Scope
from ccgpipe.semantics.drs.structure import Anchor, Implication, Modal, Predicate, Referent, Sort, Term

Features = list[str]
_COLUMN = {"he": "he", "she": "he", "it": "it", "they": "they"}
_KINDS = {
    person: {kind: f"{column} for {'gendered' if kind in GENDERS else kind}" for kind in Kind}
    for person, column in _COLUMN.items()
}
_NEARNESS = (" in this", " in last", " in older")
_NUMBERED = ("sentences", "mentions", "salience", "topic", "tokens")
_SENTENCE, _MENTION, _SALIENCE, _TOPIC, _TOKEN = ([f"{name} {n}" for n in range(7)] for name in _NUMBERED)
# The bounds of their ranges
_SENTENCES = (1, 2, 3, 4, 6)
_TOKENS = (3, 6, 11, 21)
_MENTIONS = (2, 3, 5, 10)
_SALIENCES = (0.25, 0.5, 1.0, 2.0, 3.1, 5.0)
_PREDICATES = {
    "JJ": "adjective",
    "JJR": "adjective",
    "VBN": "passive",
    "VBG": "progressive",
    "DT": "noun",
    "NN": "noun",
}
_PREDICATES |= {"NNP": "name", "PRP": "name"}
_OPENERS = {"CC": "conjunct clause", "IN": "lower clause", "WRB": "lower clause", "WDT": "lower clause"}
_DOUBTFUL = (*UNKNOWN_NAMES, Kind.EPITHET, Kind.DOER, Kind.DOERS)  # kinds that are often no person
_FEW = 10  # entities so far
_PERSONAL_VERBS = ("REPORT", "BELIEF", "FACTIVE", "UPWARD", "REFUSES", "PERSONAL_SUBJECT")
_SENTIENT = frozenset([*PERSONS, *UNKNOWN_NAMES, Kind.PEOPLE, Kind.DOERS, Kind.BODY, Kind.COUNTRY, Kind.SUM])
_OWNED_BY_PEOPLE = ("PERSONAL_NOUN", "KIN")
_PLAINLY_AGREES = {
    "he": frozenset(PERSONS),
    "she": frozenset(PERSONS),
    "it": frozenset(Kind) - {*PERSONS, *UNKNOWN_NAMES, Kind.DOER},
    "they": frozenset(PLURALS),
}
_CLAUSE_OPENERS = frozenset(["to", "that", "if", "whether", "how", "why", "when", "what", "who", "for"])


class Pronoun(NamedTuple):
    """A third-person pronoun in its place. `person` is its nominative form."""

    referent: Referent
    person: str
    role: str
    chain: list[Scope]
    subjects: Sequence[Term] = ()  # those above it, outwards

    @property
    def columns(self) -> tuple[str, ...]:
        return ("any", _COLUMN[self.person], *[OWNER] * (self.role == OWNER))


def features_of(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> list[Features]:
    """The features of each candidate, which come latest first, and then those of having none."""
    alternatives = _prominence(context, pronoun, candidates)
    _add_place_in_sentence(context, pronoun, dict(zip(candidates, alternatives, strict=True)))
    _add_fit(context, pronoun, candidates, alternatives)
    _add_rivalry(context, pronoun, candidates, alternatives)
    return [*alternatives, _having_none(context, pronoun)]


def _prominence(context: Context, pronoun: Pronoun, candidates: Sequence[Entity]) -> list[Features]:
    """How recently, how often and in what roles each was mentioned."""
    sentence, nearest = context.sentence, candidates[0].sentence
    saliences = [entity.salience_in(sentence) for entity in candidates]
    nouns = [entity.referent.anchor.lemma for entity in candidates]
    kinds, column = _KINDS[pronoun.person], _COLUMN[pronoun.person]
    highest, alternatives = max(saliences), []
    for entity, salience, noun in zip(candidates, saliences, nouns, strict=True):
        distance, topic = sentence - entity.sentence, sentence - entity.topic_in
        features = [
            kinds[entity.kind],
            *_last_mention(distance, entity.role, entity.form, pronoun.role),
            _MENTION[bisect(_MENTIONS, entity.count)],
            _SALIENCE[bisect(_SALIENCES, salience)],
            _TOPIC[topic if topic < 3 else 3],
        ]
        if salience == highest:
            features.append("most salient")
        if distance and entity.sentence == nearest:
            features.append("in the latest sentence that has one")
        if entity.pronoun:
            features.append(
                "same pronoun" + _NEARNESS[min(distance, 2)] if entity.pronoun == pronoun.person else "other pronoun"
            )
        if entity.subject_in >= 0:
            features.append("doubtful kind has been subject" if entity.kind in _DOUBTFUL else "has been subject")
        if entity.has_acted:
            features.append(f"{column} for a doubtful kind that has acted" if entity.kind in _DOUBTFUL else "has acted")
        if entity.topics > 1:
            features.append("often the topic")
        if entity.is_first_topic:
            features.append("first topic")
        if entity.count == 1 and "LIGHT_NOUN" in entity.referent.anchor.keys:
            features.append("light noun")
        if nouns.count(noun) > 1 or len(context.memory.called(noun)) > 2:
            features.append("repeated noun")
        if not entity.is_known:
            features.append("never named or described")
        alternatives.append(features)
    return alternatives


@lru_cache(maxsize=1 << 12)
def _last_mention(distance: int, role: str, form: str, pronoun_role: str) -> tuple[str, ...]:
    near = _NEARNESS[min(distance, 2)]
    return _SENTENCE[bisect(_SENTENCES, distance)], role + near, form + near, f"{pronoun_role} after {role}"


def _add_place_in_sentence(context: Context, pronoun: Pronoun, alternatives: dict[Entity, Features]) -> None:
    """Add how the grammar relates the pronoun to the candidates of its own sentence."""
    role, token = pronoun.role, pronoun.referent.anchor.tokens[0]
    before = context.word(token - 1).tag
    own = {entity: features for entity, features in alternatives.items() if entity.sentence == context.sentence}
    if not own:
        return
    for entity, features in own.items():
        features.append("follows" if entity.last > token else _TOKEN[bisect(_TOKENS, token - entity.last)])
        if before == "CC" and 1 < token - entity.last < 4:
            features.append(f"conjoined with {role}")
        if entity.form == "indefinite" and context.word(entity.last - 1).tag == "IN" and entity.kind not in PLURALS:
            features.append("bare after a preposition")
    opener = _OPENERS.get(before) if role == SUBJECT else None
    related = [
        (context.last_subject, f"last subject before {role}"),
        (context.last_subject if opener else None, f"last subject before {opener}"),
        (None if pronoun.subjects or role == SUBJECT else context.last_subject, f"understood subject before {role}"),
        (_governor(context, pronoun), "governing subject"),
        (context.entities.get(pronoun.subjects[0]) if pronoun.subjects else None, f"subject above {role}"),
        (_owner_of(context, pronoun.subjects[0]) if pronoun.subjects else None, "owns the subject above"),
        (_relative_head(context, token), "head of the relative clause"),
        (_supposed(context, pronoun), "subject of the condition"),
        (_head_above(context, pronoun.referent), "contains the owner" if role == OWNER else "contains it"),
        *((mate, f"clause mate {name}") for mate, name in clause_mates(context, pronoun.referent).items()),
    ]
    for relative, feature in related:
        if relative in own:
            own[relative].append(feature)


def _add_fit(context: Context, pronoun: Pronoun, candidates: Sequence[Entity], alternatives: list[Features]) -> None:
    """Add whether each is accessible, is in a quotation, and suits the pronoun's verb."""
    referent, is_subject, home = pronoun.referent, pronoun.role == SUBJECT, context.drs.home
    is_quoted, speaks = referent.anchor.tokens[0] in context.quoted, is_subject and context.speaks(referent)
    need = _need(pronoun, context.drs.roles.get(referent, ()))
    for entity, features in zip(candidates, alternatives, strict=True):
        if entity.barrier or entity.members or home.get(entity.referent, context.drs.top) is not context.drs.top:
            barrier = context.barrier(entity)
            if not context.is_visible(entity, pronoun.chain):
                features.append(f"inaccessible {barrier or 'yet'}")
            elif barrier:
                features.append("bound")
        if is_quoted or entity.was_quoted:
            features.append(f"quoted {'both' if is_quoted == entity.was_quoted else 'it' if is_quoted else 'other'}")
        if is_quoted and context.sentence - entity.spoke_in < 4:
            features.append("takes part in the talk")
        if speaks:
            features += ["speaks again"] * (context.sentence - entity.spoke_in < 4) + ["named speaker"] * bool(
                entity.name
            )
        if need:
            is_sentient = entity.kind in _SENTIENT or entity.has_acted
            features.append(f"{'person' if is_sentient else 'thing'} where a {need} is needed")


def _need(pronoun: Pronoun, roles: Sequence[Predicate]) -> str:
    """Whether the word that "it" or "they" depends on asks for a person or a thing."""
    for name, (head, _), word in roles if pronoun.person in ("it", "they") else ():
        if name == "Recipient" or (name == "Agent" and not word.keys.isdisjoint(_PERSONAL_VERBS)):
            return "person"
        if name == "Theme" and not word.keys.isdisjoint(("PERSONAL_OBJECT", "THING_OBJECT")):
            return "person" if "PERSONAL_OBJECT" in word.keys else "thing"
        if pronoun.role == OWNER and type(head) is Referent and not head.anchor.keys.isdisjoint(_OWNED_BY_PEOPLE):
            return "person"
    return ""


def _add_rivalry(
    context: Context, pronoun: Pronoun, candidates: Sequence[Entity], alternatives: list[Features]
) -> None:
    """Add which candidate is the only one, or the latest, of those that plainly agree."""
    plain = _PLAINLY_AGREES[pronoun.person]
    sure = [
        place for place, entity in enumerate(candidates) if entity.kind in plain or entity.pronoun == pronoun.person
    ]
    if sure:
        is_alone = len(sure) == 1 or candidates[sure[1]].sentence < candidates[sure[0]].sentence
        alternatives[sure[0]].append("only one that agrees in its sentence" if is_alone else "latest that agrees")
    if len(sure) <= 1:
        alternatives[sure[0] if sure else 0].append("only one that agrees" if sure else "latest, and none agrees")
    subject = next((place for place, entity in enumerate(candidates) if entity.role == SUBJECT), None)
    if subject is not None:
        alternatives[subject].append("latest subject")
    for entity, features in zip(candidates, alternatives, strict=True):
        if entity.kind not in plain and entity.pronoun != pronoun.person:
            features.append("doubtful subject" if entity.subject_in >= 0 else "doubtful, and never a subject")


def _owner_of(context: Context, term: Term) -> Entity | None:
    owners = (item for item in context.drs.about.get(term, ()) if item.anchor.tag in ("POS", "PRP$"))
    return next((context.entities.get(item.arguments[-1]) for item in owners), None)


def _having_none(context: Context, pronoun: Pronoun) -> Features:
    signs = (
        (pronoun.referent.anchor.tokens[0] in context.quoted, "none quoted"),
        (pronoun.role == SUBJECT and context.speaks(pronoun.referent), "none speaks"),
        (not context.own, "none first"),
        (context.topic is not None, "none after a subject"),
        (len(context.memory.recent) < _FEW, "none in a short text"),
        (context.sentence - context.memory.personal_in < 3, "none in talk"),
    )
    features = ["none", f"none {pronoun.role}", *[feature for holds, feature in signs if holds]]
    return features + _signs_of_no_antecedent(context, pronoun) if pronoun.person == "it" else features


def clause_mates(context: Context, term: Term) -> dict[Entity, str]:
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
            return mates | {
                total: mates[total.members[0]]
                for total in context.own
                if total.members[:1] and total.members[0] in mates
            }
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
    for place in range(token - 2, max(token - 7, 0), -1):
        if context.word(place).tag in ("WP", "WDT") and context.word(place + 1).tag[:2] in ("VB", "MD", "RB"):
            head = place - 1 - (context.word(place - 1).tag == ",")
            return next((entity for entity in context.own if entity.last == head), None)
    return None


def _head_above(context: Context, pronoun: Referent) -> Entity | None:
    """The entity whose noun phrase the pronoun seems to be part of: "damage caused by its staff"."""
    for place in range(pronoun.anchor.tokens[0] - 1, max(pronoun.anchor.tokens[0] - 5, -1), -1):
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
