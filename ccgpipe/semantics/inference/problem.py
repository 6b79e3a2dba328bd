"""A problem's texts, read as one discourse and made ready for the prover."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import Discourse, bounded
from ccgpipe.semantics.drs.logic import basic
from ccgpipe.semantics.drs.structure import (
    FRAGMENTS,
    NAMED,
    Anchor,
    Box,
    Equality,
    Modal,
    Predicate,
    Term,
    merge,
    substituted,
)
from ccgpipe.semantics.inference import people, reference, scene, times
from ccgpipe.semantics.inference.degrees import with_ratios
from ccgpipe.semantics.inference.granted import spells_out_a_name
from ccgpipe.semantics.inference.implicatives import with_denials
from ccgpipe.semantics.inference.monotone import with_monotone_contents
from ccgpipe.semantics.inference.paraphrases import normalised, with_senses_apart
from ccgpipe.semantics.inference.pronouns import ClosedRanker, Pronouns, is_pronoun, without_guesses
from ccgpipe.semantics.inference.statements import Source, Statement, holding, plain, predicates
from ccgpipe.semantics.lexicon.templates import Templates


class Sentence(NamedTuple):
    """A sentence's basic DRS. Its free referents belong to earlier sentences."""

    parse: Parse
    box: Box


class Problem:
    """The premises and the hypothesis as basic DRSs. A premise with no whole analysis says nothing."""

    def __init__(self, premises: Sequence[Parse], hypothesis: Sequence[Parse], templates: Templates, strict: bool):
        self.parses = [*premises, *hypothesis]
        self.names: dict[str, Anchor] = {}
        self.values: dict[Term, Term] = {}  # of the referents that were replaced
        discourse = Discourse(templates)
        discourse.ranker = ClosedRanker()
        self.meanings = meanings = list(map(discourse.add, self.parses))
        resolved = [without_guesses(meaning) if strict else meaning.drs for meaning in meanings]
        resolved[: len(premises)] = map(with_denials, resolved[: len(premises)])
        resolved = reference.at_one_time(resolved)
        pronouns = Pronouns(self.parses, resolved[: len(premises)])
        resolved[len(premises) :] = map(pronouns.echoed, resolved[len(premises) :])
        self.is_analysed = list(map(is_whole, resolved))
        self.is_one_time = times.is_one_time(self.parses, resolved)
        resolved = [
            *times.in_sequence(premises, resolved[: len(premises)]),
            *times.in_sequence(hypothesis, resolved[len(premises) :]),
        ]
        with bounded():
            if self.is_one_time or not strict:
                resolved = [times.without_tense(box, keeps_events=strict) for box in resolved]
            resolved = resolved if strict else list(map(scene.without_states, resolved))
            boxes = list(map(_basic, self._identified(resolved)))
            boxes = with_senses_apart(boxes) if strict else boxes
            self.calendar = times.Calendar(boxes)
            boxes = list(map(self.calendar.dated, boxes))
        kept = [box if is_kept else Box() for box, is_kept in zip(boxes, self.is_analysed, strict=True)]
        self.premises = list(map(Sentence, premises, kept))
        self.told = merge(sentence.box for sentence in self.premises)
        self.asserted = [condition for condition in self.told.conditions if type(condition) is Predicate]
        claim = merge(boxes[len(premises) :])
        self.granted = holding(*filter(spells_out_a_name, claim.conditions))
        # A pronoun with no antecedent is of something in particular, so not just anything will do for it.
        sought = tuple(referent for referent in claim.referents if not is_pronoun(referent))
        self.claim = Box(sought, tuple(one for one in claim.conditions if one not in self.granted.conditions))
        self.claim = reference.as_individuals(self.claim, self.told) if strict else self.claim
        self.hypothesis = " ".join(parse.text for parse in hypothesis)
        self.predicates = [*predicates(self.told), *predicates(claim)]
        self.facts = list(map(plain, self.predicates))
        characters = people.fable_characters(self.asserted, self.names)
        if characters and people.speaks_of_someone(self.told):
            self.premises = [Sentence(parse, people.as_fable(box, characters)) for parse, box in self.premises]

    def statements(self) -> Iterator[Statement]:
        """The premises, a condition at a time, so that a proof can tell which of their words it needs."""
        for parse, box in self.premises:
            yield from (Statement(Source.PREMISE, parse.text, holding(condition)) for condition in box.conditions)
        for condition in self.granted.conditions:
            yield Statement(
                Source.PRESUPPOSITION, f"The hypothesis presupposes {condition.anchor.form!r}.", holding(condition)
            )

    def _identified(self, boxes: Sequence[Box]) -> Iterator[Box]:
        """Each sentence with constants for its names, and with each of its referents that is another's replaced."""
        values = self.values
        for box in boxes:
            own, kept = set(box.referents), []
            for condition in sorted(box.conditions, key=lambda condition: condition[0] != NAMED):
                if type(condition) is Predicate and condition.name == NAMED and condition.arguments[0] in own:
                    pair = condition.arguments
                    self.names.setdefault(str(pair[1]), condition.anchor)
                else:
                    pair = condition[:2] if type(condition) is Equality else ()
                terms = sorted((_value(term, values) for term in pair), key=lambda term: term not in own)
                if terms and terms[0] in own:
                    values.update({terms[0]: terms[1]} if terms[0] != terms[1] else {})
                else:
                    kept.append(condition)
            values.update({term: _value(term, values) for term in values})
            yield substituted(Box(box.referents, tuple(kept)), values)


def is_whole(box: Box) -> bool:
    """Whether a resolved DRS is of a sentence, and not of fragments."""
    return not any(one == FRAGMENTS or (type(one) is Modal and one.base == "Fragment") for one in box.conditions)


def _value(term: Term, values: dict[Term, Term]) -> Term:
    while term in values:
        term = values[term]
    return term


def _basic(box: Box) -> Box:
    """A basic DRS that keeps the sentence's referents, since later sentences may mention them."""
    box = with_monotone_contents(with_ratios(times.with_before_clauses(box)))
    inner = basic(holding(*box.conditions))
    return normalised(Box((*box.referents, *inner.referents), inner.conditions))
