"""Pronouns in a proof: a link that is a guess is cut, and one that the hypothesis repeats keeps its sense."""

from collections.abc import Iterator, Mapping, Sequence

from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.agreement import Pronoun
from ccgpipe.semantics.drs.entities import Entity
from ccgpipe.semantics.drs.mentions import Mention
from ccgpipe.semantics.drs.pronoun_features import Features
from ccgpipe.semantics.drs.ranking import Ranker, standard_ranker
from ccgpipe.semantics.drs.structure import (
    Box,
    Condition,
    Equality,
    Implication,
    Negation,
    Predicate,
    Referent,
    Term,
    all_conditions,
    map_boxes,
    terms_of,
)
from ccgpipe.semantics.inference.statements import Source, Statement, holding

LEAST_CONFIDENCE = 0.9  # "Tom called Bill. He was sad." is below it
_UNLIKELY = 0.35  # to have no antecedent
_LEAST_OF_A_DESCRIPTION = 0.7  # "the dog" is the "a dog" before it, but "the club" need not be the team just named


def without_guesses(meaning: SentenceMeaning) -> Box:
    """A sentence's DRS, with an anaphor left open if it could well be for something else."""
    guesses = {one.referent: one.antecedent for one in meaning.mentions if _is_guess(one)}

    def is_link(condition: Condition) -> bool:
        if type(condition) is Predicate and condition.name == "Member":  # "they", for two who were named apart
            return condition.arguments[1] in guesses and condition.anchor.tag.startswith("PRP")
        return type(condition) is Equality and condition[:2] in guesses.items()

    def cut(box: Box) -> Box:
        kept = (map_boxes(one, cut) for one in box.conditions if not is_link(one))
        return Box(tuple(one for one in box.referents if one not in guesses), tuple(kept))

    # An open anaphor is of one thing in particular, so it may not stay bound under a negation or a quantifier.
    box = cut(meaning.drs) if guesses else meaning.drs
    return Box((*box.referents, *guesses), box.conditions)


def _is_guess(mention: Mention) -> bool:
    least = LEAST_CONFIDENCE if is_pronoun(mention.referent) else _LEAST_OF_A_DESCRIPTION
    return mention.confidence < least and not mention.is_open


def links_used(
    meanings: Sequence[SentenceMeaning], values: Mapping[Term, Term], used: Sequence[Statement]
) -> Iterator[Statement]:
    """The antecedents that were chosen, and not forced by the grammar, for the pronouns that a proof speaks of."""
    anchors = {condition.anchor for statement in used for condition in all_conditions(statement.box)}
    for meaning in meanings:
        for pronoun, antecedent, confidence, is_open in meaning.mentions:
            if is_open or confidence < LEAST_CONFIDENCE or not is_pronoun(pronoun):
                continue
            if isinstance(antecedent, Referent) and (confidence < 1 or antecedent.anchor.sentence < meaning.index):
                said = (one for one in all_conditions(meaning.drs) if pronoun in terms_of(one))
                if not anchors.isdisjoint(one.anchor for one in said):
                    text = f"{pronoun.anchor.form!r} refers to {antecedent.anchor.form!r}."
                    yield Statement(
                        Source.CONVENTION,
                        text,
                        holding(Equality(pronoun, values.get(antecedent, antecedent), pronoun.anchor)),
                    )


class ClosedRanker(Ranker):
    """The standard ranker, for a text with no outside: a pronoun that may well have an antecedent has one."""

    def __init__(self) -> None:
        standard = standard_ranker()
        self.pronouns, self.candidates, self.weights = standard.pronouns, standard.candidates, standard.weights

    def probabilities(self, pronoun: Pronoun, candidates: Sequence[Entity], features: Features) -> list[float]:
        *shares, of_none = super().probabilities(pronoun, candidates, features)
        if of_none >= _UNLIKELY:
            return [*shares, of_none]
        # "If a farmer owns a donkey, he …" stands on its own: what earlier sentences mention is no rival.
        best, sentence = candidates[shares.index(max(shares))], pronoun.referent.anchor.sentence
        is_rule = any(type(scope.owner) in (Implication, Negation) for scope in pronoun.chain)
        if is_rule and best.sentence == sentence and best.form == "indefinite":
            shares = [share * (one.sentence == sentence) for share, one in zip(shares, candidates, strict=True)]
        return [*(share / sum(shares) for share in shares), 0.0]


class Pronouns:
    """The premises' pronouns. One that the hypothesis repeats means the same again."""

    def __init__(self, parses: Sequence[Parse], premises: Sequence[Box]) -> None:
        self._parses = parses
        self._referents = [referent for box in premises for referent in box.referents if is_pronoun(referent)]

    def echoed(self, box: Box) -> Box:
        """A hypothesis whose pronouns follow the premises', if they are open or have the same word after them."""
        conditions = list(box.conditions)
        for referent in filter(is_pronoun, box.referents):
            bindings = [one for one in conditions if type(one) is Equality and one[::2] == (referent, referent.anchor)]
            same = [other for other in self._referents if other.anchor.lemma == referent.anchor.lemma]
            repeated = [other for other in same if self._next(other) == self._next(referent)]
            if echoes := (repeated if len(repeated) == 1 else [] if bindings else same):
                conditions = [one for one in conditions if one not in bindings]
                conditions.append(Equality(referent, echoes[-1], referent.anchor))
        return Box(box.referents, tuple(conditions))

    def _next(self, referent: Referent) -> Sequence[str]:
        sentence, tokens = referent.anchor[:2]
        return self._parses[sentence].words[tokens[-1] + 1 :][:1]


def is_pronoun(referent: Referent) -> bool:
    anchor = referent.anchor
    return anchor.tag.startswith("PRP") or (anchor.tag == "DT" and anchor.lemma in ("this", "that"))
