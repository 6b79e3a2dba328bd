"""The two passes over one sentence at a time, with the tables and buffers that they reuse."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.constraints import fits
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Step
from ccgpipe.errors import InputError
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.parsing.forest.packed import Forest, trace
from ccgpipe.parsing.grammar.normal_form import ALL_STATES, CHANGED, EISNER, RAISED, UNFINISHED
from ccgpipe.parsing.grammar.replay import Plans
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.parsing.output import Derivations
from ccgpipe.parsing.search.batch import LEVEL, STEPS_PER_WORD, USUAL_EXCESS, FirstPass, SecondPass, run_passes
from ccgpipe.parsing.search.builder import EDGES, NODES, PARTS, USES, ForestBuilder
from ccgpipe.parsing.search.chart import ITEMS, MISSES, OUTCOME, SPANNED, WORD_ROOM, Chart
from ccgpipe.parsing.search.levels import ForestLevel
from ccgpipe.parsing.search.scoring import UNSCORED, Scoring
from ccgpipe.parsing.search.tokens import NO_BRACKETS, TOKEN, BatchArrays, Encoder, Labels, SentenceArrays
from ccgpipe.parsing.settings import MAX_WORDS, Level, Search
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import margin_of
from ccgpipe.support.columns import Column

_BARE_S = atom("S")
_NO_LABELS, _NO_STEPS = np.zeros((0, 0), np.uint8), np.zeros(0, np.int32)
_NO_SECOND_PASS = SecondPass(0.0, 0)
_ABOUT_BRACKETING = ALL_STATES & ~(RAISED | CHANGED)  # the states by which a normal form picks one bracketing


@lru_cache
def _level_records(*levels: Level) -> np.ndarray:
    rows = [
        (margin_of(level.beta), margin_of(level.span_beta), level.cutoff, level.seen_rules, level.max_edges)
        for level in levels
    ]
    return np.array(rows, LEVEL)


@lru_cache
def _usual_levels(search: Search) -> np.ndarray:
    return _level_records(*search.levels()[: None if search.schedule == "widen" else 1])


class TwoPassSearch:
    """The chart and forest of the last sentence, and the passes that fill them.

    When a kernel misses an entry in the grammar's tables, this adds the entry and runs the kernel again.
    """

    def __init__(self, grammar: Grammar, seen: Sequence[Step], table_cache: TableCache = NO_CACHE) -> None:
        self.tables = Tables(grammar, seen, table_cache)
        self.plans = Plans(self.tables, table_cache)
        self._encoder = Encoder(self.tables)
        self._seen_targets = {step.category.target for step in (*seen, *grammar.listed_steps)}
        self._misfits: dict[Category, np.ndarray] = {}  # by label: whether each category so far does not fit it
        self._usual_roots, self._room = self.tables.numbers(grammar.roots), 0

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
        first = FirstPass(_usual_levels(search), self._roots, self._states, NO_BRACKETS, _NO_LABELS, 0, USUAL_EXCESS)
        second = SecondPass(margin_of(search.beam), int(search.max_edges))
        steps = np.empty(STEPS_PER_WORD * len(batch.words), np.int32)
        ends = self._run(batch, scoring, first, second, steps)
        return steps[: ends[-1]], ends

    def _run(
        self, batch: BatchArrays, scoring: Scoring, first: FirstPass, second: SecondPass, steps: np.ndarray = _NO_STEPS
    ) -> np.ndarray:
        """Call `run_passes` until the batch is done, and return its `ends`."""
        tables, done, ends = (self.tables.arrays, self.plans.arrays), 0, np.zeros(len(batch.starts), np.int64)
        while done < len(ends) - 1:
            done = run_passes(*tables, scoring, self._chart, self._out, batch, first, second, done, steps, ends)
        return ends

    def replay(self, steps: np.ndarray, starts: np.ndarray, words: np.ndarray, word_starts: np.ndarray) -> Derivations:
        """The derivations with their dependencies. `starts` indexes the step numbers."""
        leaves, rows, row_starts = self.plans.dependencies(steps, starts, words)
        heads = word_starts[:-1].repeat(row_starts[1:] - row_starts[:-1]) + rows[:, 0]
        categories, of_heads = (Column(self.tables.categories, codes) for codes in (leaves, leaves.take(heads)))
        return Derivations(
            starts, Column(self.tables.steps, steps), word_starts, categories, row_starts, rows, of_heads
        )

    def fill(self, sentence: SentenceArrays, level: Level, exempts: bool = False) -> int:
        """The first pass: SPANNED, UNSPANNED or TOO_BIG. With `exempts`, a bracket overrules the normal forms."""
        chart, batch = self._chart, sentence.as_batch()
        while True:
            lacks = self._lacks(sentence.labels) if sentence.labels else _NO_LABELS
            marks = (sentence.brackets, lacks, _ABOUT_BRACKETING * exempts)
            first = FirstPass(_level_records(level), self._roots, self._states, *marks, np.inf)
            self._run(batch, UNSCORED, first, _NO_SECOND_PASS)
            # Even a chart that is too big gets its missing entries, or it would depend on earlier sentences.
            if level.seen_rules or not chart.counts[MISSES]:
                return int(chart.counts[OUTCOME])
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
        chart, limit = self._chart, int(level.max_edges or self._room + WORD_ROOM)
        first = FirstPass(_level_records(), self._roots, self._states, NO_BRACKETS, _NO_LABELS, 0, np.inf)
        second = SecondPass(float(level.margin), limit, bool(is_spanned), bool(level.tracks))
        while True:
            self._run(sentence.as_batch(), scoring, first, second)
            if chart.counts[OUTCOME] == SPANNED or not chart.counts[MISSES]:
                return bool(chart.counts[OUTCOME] == SPANNED)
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

    def derivation(self) -> np.ndarray:
        """The best derivation's step numbers in postorder."""
        out, steps = self._out, np.empty(STEPS_PER_WORD * MAX_WORDS, np.int32)
        return steps[: trace(out.edges, out.labels, out.chosen, out.counts[NODES] - 1, out.kept, steps, 0)]
