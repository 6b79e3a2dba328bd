"""Why a sentence has only fragments, and why it did not get the derivation that was wanted."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import CONSTITUENT, Constraint
from ccgpipe.ccg.derivation import Derivation, fold_forest
from ccgpipe.ccg.rules import Step
from ccgpipe.parsing.grammar.normal_form import EISNER, state_rule
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.search.chart import SPANNED, TOO_BIG
from ccgpipe.parsing.search.levels import ForestLevel
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.search.schedule import ChartSchedule
from ccgpipe.parsing.search.scoring import Scoring
from ccgpipe.parsing.search.steering import constrained
from ccgpipe.parsing.settings import Level, Search
from ccgpipe.parsing.training.gold import canonical_steps, gold_forest
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import IN_POS_DICTIONARY, IN_WORD_DICTIONARY

ROOT, NEIGHBOURS, LIMIT, BETA, RULE, SCORE, BEAM = "root", "neighbours", "limit", "beta", "rule", "score", "beam"
SPAN = "span"
_ROOTS_SHOWN = 3
_TIE = 1e-4


class Reason(NamedTuple):
    """An obstacle to an analysis, over the words from `start` up to `end`."""

    kind: str  # ROOT, NEIGHBOURS, LIMIT, BETA, SPAN, RULE, SCORE or BEAM
    message: str
    start: int
    end: int
    amount: float | None = None  # for BETA and SPAN, the beta that would do; for SCORE and BEAM, how far it is behind

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class Diagnosis:
    """The search for a batch of one sentence, run again and watched."""

    def __init__(
        self, passes: TwoPassSearch, model: ParsingModel, scoring: Scoring, scored: ScoredBatch, search: Search
    ) -> None:
        self._passes, self._model, self._scoring, self._scored, self._search = passes, model, scoring, scored, search
        self._normal_form = model.normal_form if search.normal_form is None else search.normal_form
        [self._sentence] = passes.start(scored, search, self._normal_form).sentences()
        self._words, self._seen = scored.words[0], set(model.seen)
        if scored.constraints:
            self._sentence = constrained(self._sentence, scored.constraints[0], passes.tables)
        self._schedule = ChartSchedule(passes, search, is_steered=bool(scored.constraints))

    def obstacles(self) -> list[Reason]:
        """The reasons why no spanning analysis meets every constraint. None, if one does."""
        whole: dict[Category, None] = {}
        outcomes = []
        for level, outcome in self._schedule.attempts(self._sentence):
            outcomes.append(outcome)
            whole.update(dict.fromkeys(self._passes.spanning_categories(len(self._words))))
            checks_seen = level.seen_rules
        if SPANNED in outcomes:
            return []
        reasons = [self._too_big()] if TOO_BIG in outcomes else []
        reasons += [self._no_root(list(whole))] if whole else []
        self._passes.fill(self._sentence, self._schedule.narrowest)
        self._passes.expand(self._sentence, self._scoring, False, ForestLevel(False, 0.0, None))
        fragments = fold_forest(
            map(self._passes.tables.steps.__getitem__, self._passes.derivation().tolist()),
            lambda step, position: Derivation(step.category, index=position),
            lambda step, children: Derivation(step.category, step.rule, children),
        )
        reasons += filter(None, (self._gap(left, right, checks_seen) for left, right in pairwise(fragments)))
        pieces = ", ".join(map(self._phrase, fragments))
        goal = "meets the marks and gives" if self._scored.constraints else "gives"
        return reasons or [self._whole(NEIGHBOURS, f"no order of joining {goal} an allowed root: {pieces}")]

    def shortfalls(self, wanted: Sequence[Step], chosen: Sequence[Step] | None) -> list[Reason]:
        """The reasons why the search missed the wanted derivation. `chosen` is the spanning one it gave, if any."""
        tried, outcomes = zip(*self._schedule.attempts(self._sentence), strict=True)
        level = tried[-1] if chosen else min(tried)._replace(seen_rules=all(attempt.seen_rules for attempt in tried))
        exact = canonical_steps(wanted, self._model.grammar)
        tree = Derivation.from_steps(exact or wanted)
        reasons = [*filter(None, (self._outside(leaf, level) for leaf in tree.leaves())), *self._refusals(tree, level)]
        reasons += self._closed_spans(tree, level)
        if not self._passes.is_root(tree.category):
            reasons.append(self._no_root([tree.category]))
        scores = [self._score(steps) if steps else None for steps in (chosen, exact)]
        if scores[0] is None or scores[1] is None:
            unbuilt = self._whole(RULE, "the parser does not build this many changes of type over one span")
            return reasons or [self._too_big() if TOO_BIG in outcomes or scores[1] is not None else unbuilt]
        return [*reasons, self._comparison(scores[0] - scores[1], was_in_chart=not reasons)]

    def _phrase(self, node: Derivation) -> str:
        return f"{' '.join(self._words[node.start : node.end])!r} as {node.category}"

    def _whole(self, kind: str, message: str, amount: float | None = None) -> Reason:
        return Reason(kind, message, 0, len(self._words), amount)

    def _too_big(self) -> Reason:
        return self._whole(LIMIT, f"a chart was over its limit; max_edges is {self._search.max_edges:,}")

    def _no_root(self, categories: Sequence[Category]) -> Reason:
        plain = [category for category in categories if not (category.is_modifier or category.is_raised)]
        names = " or ".join(category.text for category in (plain or categories)[:_ROOTS_SHOWN])
        return self._whole(ROOT, f"the words make {names}, which is not an allowed root")

    def _gap(self, left: Derivation, right: Derivation, checks_seen: bool) -> Reason | None:
        """The reason why two fragments stay apart, if no change of type would let them join."""
        sides = [[left.category], [right.category]]
        for side, _ in product(sides, range(2)):
            side += [step.category for category in side for step in self._model.grammar.unary(category)]
        steps = [step for pair in product(*sides) for step in self._model.grammar.binary(*pair)]
        if steps and not (checks_seen and self._seen.isdisjoint(steps)):
            return None
        message = f"no rule {'that training saw ' * bool(steps)}joins {self._phrase(left)} and {self._phrase(right)}"
        return Reason(NEIGHBOURS, message, left.start, right.end)

    def _outside(self, leaf: Derivation, level: Level) -> Reason | None:
        likely, amount = self._scored.likely(0, leaf.start), None
        if leaf.category not in likely:
            cause = "is never proposed"
        elif (ratio := math.exp(likely[leaf.category] - max(likely.values()))) < level.beta:
            cause = (
                f"is {ratio:.2g} times as likely as {next(iter(likely))}, and the search stopped at beta {level.beta:g}"
            )
            amount = ratio
        else:
            word = self._sentence.words[leaf.start]
            flags = self._sentence.supertags["dictionaries"][word["first"] : word["end"]]
            listed = flags & (IN_WORD_DICTIONARY if word["count"] >= level.cutoff else IN_POS_DICTIONARY)
            if not level.cutoff or not listed.any() or listed[list(likely).index(leaf.category)]:
                return None
            cause = f"is not in the tag dictionary at the cutoff {level.cutoff}"
        return Reason(BETA, f"{self._phrase(leaf)} {cause}", leaf.start, leaf.end, amount)

    def _closed_spans(self, tree: Derivation, level: Level) -> Iterator[Reason]:
        spans = self._sentence.spans.reshape(-1, len(self._sentence.words))
        for node in tree.postorder() if len(spans) else ():
            probability = math.exp(spans[node.start, node.end - 1])
            if len(node.children) == 2 and node.end - node.start < len(self._words) and probability < level.span_beta:
                cause = (
                    f"has a chance of {probability:.2g} of being a constituent, and spans under {level.span_beta:.2g}"
                )
                yield Reason(SPAN, f"{self._phrase(node)} {cause} were skipped", node.start, node.end, probability)

    def _refusals(self, tree: Derivation, level: Level) -> Iterator[Reason]:
        states: dict[Derivation, int] = {}
        for node in tree.postorder():
            states[node] = 0
            if node.is_leaf:
                continue
            rule, left, right = state_rule(node.rule), states[node.children[0]], states[node.children[-1]]
            states[node] = rule.gives | left & rule.keeps_left | right & rule.keeps_right
            refused = (left & rule.refuses_left | right & rule.refuses_right) & (-1 if self._normal_form else ~EISNER)
            like = self._model.grammar.like(node.category, *node.step.children)
            if not like:
                cause = "the grammar has no rule that makes"
            elif (
                level.seen_rules and node.step not in self._seen and (node.step in like or self._seen.isdisjoint(like))
            ):
                cause = "training never saw the rule that makes"
            elif refused:
                cause = "the normal form does not allow making"
            else:
                continue
            children = " and ".join(map(self._phrase, node.children))
            yield Reason(RULE, f"{cause} {node.category} from {children}", node.start, node.end)

    def _score(self, steps: Sequence[Step]) -> float | None:
        """The model's score for a derivation, from a chart of little else. None if the parser cannot build it."""
        nodes = list(Derivation.from_steps(steps).postorder())
        brackets = [Constraint(CONSTITUENT, node.start, node.end, None, "") for node in nodes]
        sentence = constrained(self._sentence, brackets, self._passes.tables)
        for leaf in (node for node in nodes if node.is_leaf):
            likely, word = list(self._scored.likely(0, leaf.start)), sentence.words[leaf.start]
            if leaf.category not in likely:
                return None
            word["first"] += likely.index(leaf.category)
            word["end"] = word["first"] + 1
        forest = ForestLevel(self._model.kind != "normal-form", math.inf, self._search.max_edges)
        if self._passes.fill(sentence, Level(1.0, 0, False, self._search.max_edges), exempts=True) != SPANNED:
            return None
        derivation = self._passes.expand(sentence, self._scoring, True, forest) and gold_forest(
            self._passes, sentence.words, steps, False
        )
        return float(derivation.viterbi(derivation.edge_scores(self._passes.scores))[0][-1]) if derivation else None

    def _comparison(self, behind: float, was_in_chart: bool) -> Reason:
        if behind > _TIE:
            odds = f"{np.exp(min(behind, 700.0)):.3g} times less likely"
            verb = "it lost" if was_in_chart else "in the chart, it would lose"
            return self._whole(SCORE, f"{verb} by {behind:.2f}, so it is {odds} than the parser's choice", behind)
        if behind > -_TIE:
            return self._whole(SCORE, "it ties with the parser's choice", 0.0)
        if was_in_chart:
            return self._whole(BEAM, f"the beam pruned it, though it would have won by {-behind:.2f}", behind)
        return self._whole(SCORE, f"in the chart, it would beat the parser's choice by {-behind:.2f}", behind)
