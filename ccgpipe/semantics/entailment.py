"""Whether premises entail a hypothesis, contradict it, or do neither."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ccgpipe.errors import FormulaTooLarge, InputError
from ccgpipe.result import Parse
from ccgpipe.semantics.formulas import AND, NOT, THE, A, Formula
from ccgpipe.semantics.knowledge import atoms, number_axioms, person_axioms, word_axioms
from ccgpipe.semantics.logic import FRAGMENTS, logical_form
from ccgpipe.semantics.primitives import Builder
from ccgpipe.semantics.prover import is_consistent, require_z3
from ccgpipe.semantics.readings import agreeing
from ccgpipe.semantics.resolution import first_order
from ccgpipe.semantics.templates import Templates, load_templates
from ccgpipe.semantics.wordnet import WordNet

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
        scene = (THE,) if self.strict else (THE, A)
        try:
            given, claim = self._formula(premises, (THE,)), self._formula(hypothesis, ())
            told, retold = self._formula(premises, scene), self._formula(hypothesis, scene)
        except FormulaTooLarge:
            return Verdict(NEUTRAL, TOO_LARGE)
        axioms = self._axioms([*premises, *hypothesis], [given, claim])
        deadline, obstacle = time.monotonic() + self.seconds, ""

        def refutes(share: float, *formulas: Formula) -> bool:
            nonlocal obstacle
            result = is_consistent([*axioms, *formulas], share * (deadline - time.monotonic()))
            obstacle = OUT_OF_TIME if result is None else obstacle
            return result is False

        if refutes(0.5, given, (NOT, claim)):
            return Verdict(NEUTRAL, INCONSISTENT) if refutes(1, given) else Verdict(ENTAILMENT)
        if refutes(0.7, told, retold):
            # "A dog barks and a dog does not" is about two dogs, so only the plain reading counts.
            is_misread = refutes(0.4, told) or refutes(0.5, retold)
            if not is_misread or refutes(1, given, claim):
                return Verdict(CONTRADICTION)
        return Verdict(NEUTRAL, obstacle)

    def _formula(self, parses: Sequence[Parse], exhaustive: tuple[str, ...]) -> Formula:
        return AND, *(logical_form(parse, self.templates, exhaustive) for parse in parses)

    def _axioms(self, parses: Sequence[Parse], formulas: Sequence[Formula]) -> list[Formula]:
        mentioned = {each[1] for formula in formulas for each in atoms(formula)}
        postulates = [
            first_order(term(Builder(), word, word, word))
            for word, term in self.templates.postulates
            if not word or word in mentioned
        ]
        people = person_axioms(parses, formulas, self.wordnet is not None)
        words = word_axioms(parses, formulas, self.wordnet) if self.wordnet else ()
        return [FRAGMENTS, *postulates, *number_axioms(formulas), *people, *words]
