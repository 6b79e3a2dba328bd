"""Both passes over one sentence, in buffers that are reused. It answers the kernels' questions."""

import math
from collections.abc import Sequence

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Step
from ccgpipe.errors import InputError
from ccgpipe.parsing.forest.packed import Forest, trace
from ccgpipe.parsing.grammar.constraints import ALL_STATES, EISNER
from ccgpipe.parsing.grammar.replay import Plans
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.parsing.search.chart import ASKS, QUESTIONS, SPANNED, TOO_BIG, WORD_ROOM, Chart, fill_chart
from ccgpipe.parsing.search.expansion import EDGES, NODES, PARTS, USES, Builder, Scoring, expand
from ccgpipe.parsing.search.tokens import Tokens, read_tokens
from ccgpipe.parsing.settings import MAX_WORDS, Level, Search
from ccgpipe.scores.batch import ScoredBatch


class Workspace:
    def __init__(self, grammar: Grammar, seen: Sequence[Step]) -> None:
        self.tables = Tables(grammar, seen)
        self.plans = Plans(self.tables)
        self._room = 0
        self._tagset: Sequence[Category] = ()
        self._trace_room = np.empty(8 * MAX_WORDS, np.int32)

    def start(self, scored: ScoredBatch, search: Search, normal_form: bool) -> Tokens:
        """Get ready for the sentences of a scored."""
        if not all(0 < len(words) <= MAX_WORDS for words in scored.words):
            raise InputError(f"the parser takes sentences of 1 to {MAX_WORDS} words")
        if search.max_edges > self._room:
            self._room = search.max_edges
            self._chart, self._out = Chart.with_room(self._room), Builder.with_room(self._room)
        if scored.tagset is not self._tagset:
            self._tagset, self._numbers = scored.tagset, self.tables.numbers(scored.tagset)
        self._roots = self.tables.numbers(
            map(Category.parse, search.roots) if search.roots else self.tables.grammar.roots
        )
        self._states = ALL_STATES if normal_form else ALL_STATES & ~EISNER
        tokens = read_tokens(scored, self._numbers, self.tables.grammar.markup)
        self._supertags = tokens.supertags
        return tokens

    def fill(self, words: np.ndarray, level: Level) -> int:
        """The first pass: SPANNED, UNSPANNED or TOO_BIG."""
        chart, margin = self._chart, -math.log(level.beta)
        while True:
            outcome = fill_chart(
                self.tables.arrays, chart, words, self._supertags, self._roots,
                margin, level.cutoff, level.seen_rules, self._states, level.max_edges,
            )  # fmt: skip
            # Even a chart that is too big gets its answers, or it would depend on earlier sentences.
            if level.seen_rules or not chart.counts[QUESTIONS]:
                return outcome
            self.tables.add_pairs(chart.questions[: chart.counts[QUESTIONS]])

    def expand(
        self,
        words: np.ndarray,
        scoring: Scoring,
        is_spanned: bool,
        tracks: bool,
        margin: float,
        max_edges: int | None,
    ) -> bool:
        """The second pass: whether the forest fits. With no limit and a margin of 0, an untracked one always does."""
        chart, limit = self._chart, max_edges or self._room + WORD_ROOM
        while True:
            outcome = expand(
                self.tables.arrays, self.plans.arrays, scoring, chart, self._out,
                words, is_spanned, tracks, margin, limit,
            )  # fmt: skip
            if outcome == SPANNED or not (outcome == ASKS or (outcome == TOO_BIG and chart.counts[QUESTIONS])):
                return outcome == SPANNED
            self.plans.add(chart.questions[: chart.counts[QUESTIONS]])

    # What follows are views of the last forest. They hold until the next.

    @property
    def forest(self) -> Forest:
        out = self._out
        return Forest(out.edges[: out.counts[EDGES]], out.uses[: out.counts[USES]], int(out.counts[NODES]))

    @property
    def labels(self) -> np.ndarray:
        return self._out.labels

    @property
    def parts(self) -> np.ndarray:
        return self._out.parts[: self._out.counts[PARTS]]

    @property
    def scores(self) -> np.ndarray:
        return self._out.scores[: self._out.counts[PARTS]]

    @property
    def costs(self) -> np.ndarray:
        return self._out.costs[: self._out.counts[PARTS]]

    def derivation(self, chosen: np.ndarray | None = None) -> np.ndarray:
        """Step numbers in postorder, following each node's chosen edge: by default its best."""
        out = self._out
        chosen = out.chosen if chosen is None else chosen
        return trace(out.edges, out.labels, chosen, out.counts[NODES] - 1, self._trace_room)
