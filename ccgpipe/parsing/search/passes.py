"""The two passes over one sentence at a time, with the tables and buffers that they reuse."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.constraints import fits
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Step
from ccgpipe.errors import InputError
from ccgpipe.kernels.ragged import runs_of
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.parsing.forest.packed import Forest, trace
from ccgpipe.parsing.grammar.normal_form import ALL_STATES, CHANGED, EISNER, RAISED, UNFINISHED
from ccgpipe.parsing.grammar.replay import Plans
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.parsing.output import DependencyRows
from ccgpipe.parsing.search.batch import LEVEL, STEPS_PER_WORD, USUAL_EXCESS, best_derivations
from ccgpipe.parsing.search.builder import EDGES, NODES, PARTS, USES, ForestBuilder
from ccgpipe.parsing.search.chart import ITEMS, MISSES, SPANNED, WORD_ROOM, Chart, fill_chart
from ccgpipe.parsing.search.expansion import expand
from ccgpipe.parsing.search.levels import ForestLevel
from ccgpipe.parsing.search.scoring import Scoring
from ccgpipe.parsing.search.tokens import NO_COSTS, TOKEN, BatchArrays, Encoder, Labels, SentenceArrays
from ccgpipe.parsing.settings import MAX_WORDS, Level, Search
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import margin_of

_BARE_S = atom("S")
_NO_LABELS = np.zeros((0, 0), np.uint8)
_ABOUT_BRACKETING = ALL_STATES & ~(RAISED | CHANGED)  # the states by which a normal form picks one bracketing


@lru_cache
def _level_records(search: Search) -> np.ndarray:
    rows = [
        (margin_of(level.beta), margin_of(level.span_beta), level.cutoff, level.max_edges) for level in search.levels()
    ]
    return np.array(rows if search.schedule == "widen" else rows[:1], LEVEL)


class TwoPassSearch:
    """The chart and forest of the last sentence, and the passes that fill them.

    When a kernel misses an entry in the grammar's tables, this adds the entry and runs the kernel again.
    """

    def __init__(self, grammar: Grammar, seen: Sequence[Step], table_cache: TableCache = NO_CACHE) -> None:
        self.tables = Tables(grammar, seen, table_cache)
        self.plans = Plans(self.tables)
        self._encoder = Encoder(self.tables)
        self._seen_targets = {step.category.target for step in (*seen, *grammar.listed_steps)}
        self._misfits: dict[Category, np.ndarray] = {}  # by label: whether each category so far does not fit it
        self._usual_roots, self._room = self.tables.numbers(grammar.roots), 0
        self._steps = self._categories = np.zeros(0, object)  # by step number, to look up a batch at once
        self._trace_room = np.empty(8 * MAX_WORDS, np.int32)

    def load_replay(self) -> None:
        """Load or compile the kernel of `replay` now: on a first run, another process is still compiling the others."""
        self.plans.dependencies(np.zeros(0, np.int32), np.zeros(1, np.int64), np.zeros(0, TOKEN))

    def start(self, scored: ScoredBatch, search: Search, normal_form: bool) -> BatchArrays:
        """Get ready for a batch, and give it as the kernels read it."""
        if not all(0 < len(words) <= MAX_WORDS for words in scored.words):
            raise InputError(f"the parser takes sentences of 1 to {MAX_WORDS} words")
        if search.max_edges > self._room:
            self._room = search.max_edges
            self._chart, self._out = Chart.with_room(self._room), ForestBuilder.with_room(self._room)
        batch = self._encoder.batch(scored)
        named = search.roots
        self._roots = self.tables.numbers(self._instances(named, scored.tagset)) if named else self._usual_roots
        self._states = ALL_STATES if normal_form else ALL_STATES & ~EISNER
        return batch

    def _instances(self, roots: Sequence[str], tagset: Sequence[Category]) -> Iterator[Category]:
        """The roots that a user names, where a bare S stands for an S with any feature."""
        for root in map(Category.parse, roots):
            yield root
            if root.target is _BARE_S and not root.is_modifier:
                targets = sorted(self._seen_targets | {category.target for category in tagset})
                yield from (root.with_target(target) for target in targets if target.name == "S")

    def best_derivations(self, batch: BatchArrays, scoring: Scoring, search: Search) -> tuple[np.ndarray, np.ndarray]:
        """The sentences' step numbers, and where each one's start.

        A sentence has none if the levels with seen rules and the first forest do not settle it.
        """
        levels = _level_records(search)
        steps, ends = np.empty(STEPS_PER_WORD * len(batch.words), np.int32), np.zeros(len(batch.starts), np.int64)
        done = 0
        while done < len(ends) - 1:
            done = best_derivations(
                self.tables.arrays, self.plans.arrays, scoring, self._chart, self._out, batch, self._roots,
                self._states, levels, margin_of(search.beam), USUAL_EXCESS, done, steps, ends,
            )  # fmt: skip
        return steps[: ends[-1]], ends

    def replay(
        self, steps: np.ndarray, starts: np.ndarray, words: np.ndarray, word_starts: np.ndarray
    ) -> tuple[list[list[Step]], list[list[Category]], list[DependencyRows]]:
        """Each derivation's steps, its words' categories and its dependencies. `starts` indexes the step numbers."""
        leaves, rows, row_starts = self.plans.dependencies(steps, starts, words)
        if added := self.tables.steps[len(self._steps) :]:
            self._steps = np.append(self._steps, np.fromiter(added, object))
            self._categories = np.append(self._categories, np.fromiter((step.category for step in added), object))
        categories = runs_of(self._categories.take(leaves).tolist(), word_starts)
        dependencies = list(map(DependencyRows, runs_of(rows, row_starts), categories))  # type: ignore[arg-type]
        return runs_of(self._steps.take(steps).tolist(), starts), categories, dependencies

    def fill(self, sentence: SentenceArrays, level: Level, exempts: bool = False) -> int:
        """The first pass: SPANNED, UNSPANNED or TOO_BIG. With `exempts`, a bracket overrules the normal forms."""
        chart, spans = self._chart, sentence.spans if level.span_beta else NO_COSTS
        while True:
            outcome = fill_chart(
                self.tables.arrays, chart, sentence.words, sentence.supertags, self._roots,
                margin_of(level.beta), level.cutoff, level.seen_rules, self._states, level.max_edges,
                sentence.brackets, self._lacks(sentence.labels) if sentence.labels else _NO_LABELS,
                _ABOUT_BRACKETING * exempts, spans, margin_of(level.span_beta), np.inf,
            )  # fmt: skip
            # Even a chart that is too big gets its missing entries, or it would depend on earlier sentences.
            if level.seen_rules or not chart.counts[MISSES]:
                return outcome
            self.tables.add_pairs(chart.misses[: chart.counts[MISSES]])

    def is_root(self, category: Category) -> bool:
        return self.tables.numbers([category])[0] in self._roots

    def least_cost(self) -> float:
        """The least cost of the supertags of any spanning analysis in the last chart."""
        items = self._chart.items[: self._chart.counts[ITEMS]]
        return float(items["cost"][items["is_root"] != 0].min())

    def spanning_categories(self, length: int) -> list[Category]:
        """The categories that span the last chart, likeliest first. Changes of type are left out."""
        cell = self._chart.cells[0, length]
        items = np.sort(self._chart.items[cell["first"] : cell["end"]], order="cost")
        kept = items["category"][items["state"] & (CHANGED | UNFINISHED) == 0]
        return list(map(self.tables.categories.__getitem__, kept.tolist()))

    def _lacks(self, rows: Sequence[Labels]) -> np.ndarray:
        categories = self.tables.categories
        lacks = np.zeros((len(rows), len(categories)), np.uint8)
        for row, labels in zip(lacks, rows, strict=True):
            for bit, label in enumerate(labels):
                known = self._misfits.get(label, lacks[0, :0])
                if len(known) < len(categories):
                    more = np.array([not fits(category, label) for category in categories[len(known) :]], np.uint8)
                    known = self._misfits[label] = np.concatenate([known, more])
                row |= known << bit
        return lacks

    def expand(self, sentence: SentenceArrays, scoring: Scoring, is_spanned: bool, level: ForestLevel) -> bool:
        """The second pass, over the last chart: whether the forest fits."""
        chart, limit = self._chart, level.max_edges or self._room + WORD_ROOM
        while True:
            outcome = expand(
                self.tables.arrays, self.plans.arrays, scoring, chart, self._out,
                sentence.words, sentence.heads, sentence.spans, is_spanned, level.tracks, level.margin, limit,
            )  # fmt: skip
            if outcome == SPANNED or not chart.counts[MISSES]:
                return outcome == SPANNED
            self.plans.add(chart.misses[: chart.counts[MISSES]])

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
        """A derivation's step numbers in postorder, following each node's chosen edge: by default its best."""
        out = self._out
        chosen = out.chosen if chosen is None else chosen
        return trace(out.edges, out.labels, chosen, out.counts[NODES] - 1, self._trace_room)
