"""Whether premises entail a hypothesis, contradict it, or do neither."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ccgpipe.errors import FormulaTooLarge, InputError
from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs.logic import basic
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Box, Negation, Predicate, all_conditions, merge
from ccgpipe.semantics.drs.symbols import symbol
from ccgpipe.semantics.inference.knowledge import number_axioms, person_axioms, word_axioms
from ccgpipe.semantics.inference.prover import is_consistent, require_z3
from ccgpipe.semantics.inference.readings import agreeing
from ccgpipe.semantics.inference.wordnet import WordNet
from ccgpipe.semantics.lexicon.drafts import boxed
from ccgpipe.semantics.lexicon.primitives import Builder
from ccgpipe.semantics.lexicon.templates import Templates, load_templates

ENTAILMENT, CONTRADICTION, NEUTRAL = LABELS = ("entailment", "contradiction", "neutral")
OUT_OF_TIME, TOO_LARGE, INCONSISTENT = OBSTACLES = ("out of time", "too large", "with inconsistent premises")
SECONDS = 5.0


class Verdict(NamedTuple):
    label: str
    obstacle: str = ""  # why it is neutral, when that is not because neither conclusion follows


@dataclass(frozen=True)
class Judge:
    """`seconds` is the prover's time for one problem. Unless `strict`, the texts describe one scene."""

    seconds: float = SECONDS
    wordnet: WordNet | None = None
    templates: Templates = field(default_factory=load_templates)
    strict: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.seconds < float("inf"):
            raise InputError(f"the time limit must be a number of seconds above 0, not {self.seconds}")
        require_z3()

    def verdict(self, premises: Sequence[Parse], hypothesis: Sequence[Parse]) -> Verdict:
        """The hypothesis may have several sentences too."""
        readings = agreeing([*premises, *hypothesis])
        premises, hypothesis = readings[: len(premises)], readings[len(premises) :]
        discourse = Discourse(self.templates)
        try:
            given, claim = (merge([discourse.add(parse).drs for parse in parses]) for parses in (premises, hypothesis))
            alone, denied, joined = (basic(merge([given, box])) for box in (Box(), Box((), (Negation(claim),)), claim))
        except FormulaTooLarge:
            return Verdict(NEUTRAL, TOO_LARGE)
        axioms = self._axioms(readings, joined)
        deadline, obstacle = time.monotonic() + self.seconds, ""

        def refutes(share: float, formula: Box) -> bool:
            nonlocal obstacle
            result = is_consistent([*axioms, formula], share * (deadline - time.monotonic()))
            obstacle = OUT_OF_TIME if result is None else obstacle
            return result is False

        if refutes(0.5, denied):
            return Verdict(NEUTRAL, INCONSISTENT) if refutes(1, alone) else Verdict(ENTAILMENT)
        return Verdict(CONTRADICTION) if refutes(1, joined) else Verdict(NEUTRAL, obstacle)

    def _axioms(self, parses: Sequence[Parse], formula: Box) -> list[Box]:
        facts = [condition for condition in all_conditions(formula) if isinstance(condition, Predicate)]
        mentioned = {fact.name for fact in facts}
        postulates = [
            basic(boxed(term(Builder(), NO_ANCHOR._replace(symbol=word and symbol(word)))))
            for word, term in self.templates.postulates
            if not word or word in mentioned
        ]
        people = person_axioms(parses, facts, self.wordnet is not None)
        words = word_axioms(parses, facts, self.wordnet) if self.wordnet else ()
        return [*postulates, *number_axioms(facts), *people, *words]
