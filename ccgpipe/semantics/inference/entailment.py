"""Whether premises entail a hypothesis, contradict it, or do neither."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ccgpipe.errors import FormulaTooLarge, InputError
from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import bounded
from ccgpipe.semantics.drs.structure import Box, Negation, free_referents
from ccgpipe.semantics.inference import scene
from ccgpipe.semantics.inference.articles import demanding
from ccgpipe.semantics.inference.granted import Goal, definites, goal_of
from ccgpipe.semantics.inference.knowledge import axioms
from ccgpipe.semantics.inference.presuppositions import existence
from ccgpipe.semantics.inference.problem import Problem
from ccgpipe.semantics.inference.pronouns import links_used
from ccgpipe.semantics.inference.prover import OutOfTime, Prover, require_z3
from ccgpipe.semantics.inference.readings import consistent
from ccgpipe.semantics.inference.statements import Source, Statement, holding
from ccgpipe.semantics.inference.verdict import (
    CONTRADICTION,
    ENTAILMENT,
    INCONSISTENT,
    NEUTRAL,
    NO_ANALYSIS,
    NOT_PROVABLE,
    OUT_OF_TIME,
    Printer,
    Verdict,
)
from ccgpipe.semantics.inference.wordnet import WordNet
from ccgpipe.semantics.lexicon.templates import Templates, load_templates

SECONDS = 5.0
_Outcome = tuple[str, str | None, list[Statement]]  # a label, a reason, and the statements used


@dataclass(frozen=True)
class Judge:
    """`seconds` is the prover's time for one problem. Unless `strict`, the texts describe one scene."""

    seconds: float = SECONDS
    wordnet: WordNet | None = None
    templates: Templates = field(default_factory=load_templates)
    strict: bool = True
    background: tuple[Statement, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < self.seconds < float("inf"):
            raise InputError(f"the time limit must be a number of seconds above 0, not {self.seconds}")
        require_z3()

    def verdict(self, premises: Sequence[Parse], hypothesis: Sequence[Parse]) -> Verdict:
        """The hypothesis may have several sentences too."""
        readings = consistent([*premises, *hypothesis])
        try:
            with bounded():
                problem = Problem(readings[: len(premises)], readings[len(premises) :], self.templates, self.strict)
                return self._verdict(problem)
        except FormulaTooLarge:
            return Verdict(NEUTRAL, NO_ANALYSIS)

    def _verdict(self, problem: Problem) -> Verdict:
        printer = Printer(problem.parses)
        formulas = [
            printer.formula(Source.PREMISE, one.text, holding(*box.conditions)) for one, box in problem.premises
        ]
        formulas.append(printer.formula(Source.HYPOTHESIS, problem.hypothesis, _closed(problem.claim)))
        if not all(problem.is_analysed[len(problem.premises) :]):
            return Verdict(NEUTRAL, NO_ANALYSIS, formulas)
        known = axioms(problem, self.templates, self.background, self.wordnet, self.strict)
        label, reason, used = _Inquiry(problem, known, Prover(self.seconds)).outcome(self.strict)
        has_clauses = all(parse.category.target.name == "S" for parse in problem.parses)
        if reason == NOT_PROVABLE and not (all(problem.is_analysed) and has_clauses):
            reason = NO_ANALYSIS
        return Verdict(
            label, reason, formulas, printer.proof([*used, *links_used(problem.meanings, problem.values, used)])
        )


class _Inquiry:
    """The questions that settle one problem."""

    def __init__(self, problem: Problem, known: list[Statement], prover: Prover) -> None:
        self.problem, self.prover, self.is_late = problem, prover, False
        self.given = [*problem.statements(), *known]
        self.claim = _closed(problem.claim)

    def outcome(self, strict: bool) -> _Outcome:
        goal = self._goal() if strict else Goal(self.claim, [])
        denied = [self._hypothesis(holding(Negation(goal.box)))]
        # With no cases, "all dogs bark" would follow from "there are no dogs".
        affirmed = [self._hypothesis(self.claim), *existence(self.claim, has_conditionals=False)]
        while True:
            disproof, proof = self._refuted(affirmed, 0.4), self._refuted(denied, 1.0 if strict else 0.6)
            if proof is None and disproof is None and not strict:
                disproof = self._refuted_in_one_scene()
            if proof is None or disproof is None:
                break
            conflict = self._refuted([], 1.0)
            if conflict is None:
                return NEUTRAL, OUT_OF_TIME if self.is_late else NOT_PROVABLE, []
            if not self._withdraw(conflict):
                return NEUTRAL, INCONSISTENT, conflict
        if proof is not None and any(one.source is Source.HYPOTHESIS for one in proof):
            return ENTAILMENT, None, [*proof, *goal.assumptions]
        if disproof is not None and self._is_contradiction(disproof):
            return CONTRADICTION, None, disproof
        return NEUTRAL, OUT_OF_TIME if self.is_late else NOT_PROVABLE, []

    def _goal(self) -> Goal:
        meanings, count = self.problem.meanings, len(self.problem.premises)
        earlier = [one for meaning in meanings[:count] for one in definites(meaning)]
        own = [one for meaning in meanings[count:] for one in definites(meaning)]
        goal = goal_of(self.claim, own, [one for one in earlier if one.referent in self.problem.told.referents])
        return goal._replace(box=demanding(goal.box, self.problem))

    def _is_contradiction(self, disproof: list[Statement]) -> bool:
        """Whether it needs the hypothesis, and is no mere clash of its own words, as in "a black and white dog"."""
        told = (Source.PREMISE, Source.KNOWLEDGE, Source.PRESUPPOSITION)
        is_own = not any(one.source in told and one in self.given for one in disproof)
        is_clash = is_own and any(one.is_defeasible for one in disproof)
        return not is_clash and any(one.source is Source.HYPOTHESIS for one in disproof)

    def _refuted_in_one_scene(self) -> list[Statement] | None:
        hypothesis = self._hypothesis(self.claim)
        claimed = [hypothesis, *scene.exhaustive(self.claim)]
        conventions = [one for _, box in self.problem.premises for one in scene.exhaustive(box)]
        disproof = self._refuted([*claimed, *conventions], 1.0) if claimed[1:] or conventions else None
        told = [one for one in self.given if one.source is Source.PREMISE]
        # Either side may itself speak of a dog that barks and a dog that does not.
        if not disproof or any(set(disproof).isdisjoint(side) for side in (claimed, told + conventions)):
            return None
        denials = [one for one in told if type(one.box.conditions[0]) is Negation and one not in disproof]
        return [hypothesis, *(() if set(disproof).isdisjoint(conventions) else denials), *disproof]

    def _hypothesis(self, box: Box) -> Statement:
        return Statement(Source.HYPOTHESIS, self.problem.hypothesis, box)

    def _refuted(self, further: list[Statement], share: float) -> list[Statement] | None:
        try:
            return self.prover.refutation([*self.given, *further], share)
        except OutOfTime:
            self.is_late = True
            return None

    def _withdraw(self, conflict: list[Statement]) -> bool:
        """Give up the defeasible statements among these. False if there are none."""
        withdrawn = [statement for statement in conflict if statement.is_defeasible]
        self.given = [statement for statement in self.given if statement not in withdrawn]
        return bool(withdrawn)


def _closed(claim: Box) -> Box:
    """The hypothesis without the referents that it does not mention."""
    mentioned = set(free_referents(holding(*claim.conditions)))
    return Box(tuple(referent for referent in claim.referents if referent in mentioned), claim.conditions)
