"""The parser: it tries each level of the schedule until a sentence has an analysis."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ccgpipe.kernels.ragged import starts_of
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.parsing.derivations import Derivations, glued
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.parsing.search.chart import SPANNED
from ccgpipe.parsing.search.decoding import readings
from ccgpipe.parsing.search.levels import ForestLevel, forest_levels
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.search.schedule import ChartSchedule
from ccgpipe.parsing.search.scoring import Scoring
from ccgpipe.parsing.search.tokens import SentenceArrays
from ccgpipe.parsing.settings import Calibration, Level, Search
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.support.locks import cached_property

if TYPE_CHECKING:
    from ccgpipe.parsing.diagnosis import Diagnosis

_LARGEST_TABLES = 300_000  # steps and pairs; past this the tables start afresh, so that memory stays flat


class Parser:
    """The chart parser with a trained model. Threads parse side by side, each with its own chart and tables."""

    def __init__(self, model: ParsingModel, table_cache: TableCache = NO_CACHE) -> None:
        self.model, self._table_cache = model, table_cache
        self._plain_scoring = Scoring.of(model.keys, model.weights, model.cost_weights, model.kind, table_cache)
        self._joint_scoring = self._plain_scoring.under(model.joint) if model.joint else self._plain_scoring
        self._idle = [TwoPassSearch(model.grammar, model.seen, table_cache)]

    def parse(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        """Exactly one result for each sentence."""
        with self._borrowed() as passes:
            return _BatchSearch(passes, self.model, self._scoring(scored), search, scored).outputs()

    def best(self, scored: ScoredBatch, search: Search) -> Derivations:
        """The same as arrays, for a search that `is_best_only`."""
        with self._borrowed() as passes:
            return _BatchSearch(passes, self.model, self._scoring(scored), search, scored).best()

    @contextmanager
    def diagnosis(self, scored: ScoredBatch, search: Search) -> Iterator["Diagnosis"]:
        """The search for a batch of one sentence, to be asked why."""
        from ccgpipe.parsing.diagnosis import Diagnosis

        with self._borrowed() as passes:
            yield Diagnosis(passes, self.model, self._scoring(scored), scored, search)

    def _scoring(self, scored: ScoredBatch) -> Scoring:
        return self._joint_scoring if scored.heads else self._plain_scoring

    @contextmanager
    def _borrowed(self) -> Iterator[TwoPassSearch]:
        """It takes no lock, so a fork can come at any time. After a failure the tables may be half updated, and go."""
        try:
            passes = self._idle.pop()
        except IndexError:
            passes = TwoPassSearch(self.model.grammar, self.model.seen, self._table_cache)
        yield passes
        if passes.tables.size <= _LARGEST_TABLES + len(self.model.seen):
            self._idle.append(passes)


class _BatchSearch:
    """One search through one batch."""

    def __init__(
        self, passes: TwoPassSearch, model: ParsingModel, scoring: Scoring, search: Search, scored: ScoredBatch
    ) -> None:
        self._passes, self._scoring, self._search, self._constraints = passes, scoring, search, scored.constraints
        self._tracks = search.needs_marginals or model.kind != "normal-form"
        is_as_fitted = scored.heads or not model.joint  # and not beside a supertagger that came later
        self._calibration = model.calibration if is_as_fitted else Calibration()
        normal_form = model.normal_form if search.normal_form is None else search.normal_form
        self._batch, self._count = passes.start(scored, search, normal_form), len(scored.words)

    def outputs(self) -> list[ParserOutput]:
        if not self._search.is_best_only:
            return [self._ranked(self._sentence(number)) for number in range(self._count)]
        best = self.best()
        return [
            ParserOutput([Candidate(steps, list(dependencies))], is_spanning)
            for (steps, dependencies), is_spanning in zip(best.each(), best.is_spanning, strict=True)
        ]

    def best(self) -> Derivations:
        passes, spanned = self._passes, [True] * self._count
        if self._search.seen_rules and not (self._tracks or self._constraints):
            steps, starts = passes.best_derivations(self._batch, self._scoring, self._search)
        else:
            steps, starts = np.zeros(0, np.int32), np.zeros(self._count + 1, np.int64)
        if hard := (starts[1:] == starts[:-1]).nonzero()[0].tolist():
            runs = np.split(steps, starts[1:-1])
            for number in hard:
                spanned[number] = self._forest(self._sentence(number))[0] is not None
                runs[number] = passes.derivation()
            steps, starts = np.concatenate(runs), starts_of(runs)
        return passes.derivations(self._batch, steps, starts, spanned)

    @cached_property
    def _schedule(self) -> ChartSchedule:
        return ChartSchedule(self._passes, self._search, is_steered=bool(self._constraints))

    def _sentence(self, number: int) -> SentenceArrays:
        plain = self._batch.sentence(number)
        return self._schedule.steered(plain, self._constraints[number]) if self._constraints else plain

    def _forest(self, sentence: SentenceArrays) -> tuple[Level | None, ForestLevel]:
        """Build the sentence's forest. Returns the level that spanned it, if any, and that at which the forest fits."""
        spanning = self._schedule.spanning_level(sentence)
        if spanning is None:
            self._passes.fill(sentence, self._schedule.narrowest)
        return spanning, self._expand(sentence, spanning is not None, forest_levels(self._search, self._tracks))

    def _ranked(self, sentence: SentenceArrays) -> ParserOutput:
        spanning, level = self._forest(sentence)
        output = self._decode(sentence.words, spanning is not None, level.tracks)
        if spanning and self._search.seeks_readings:
            return self._widened(sentence, output, spanning)
        return output

    def _expand(self, sentence: SentenceArrays, is_spanned: bool, levels: list[ForestLevel]) -> ForestLevel:
        return next(level for level in levels if self._passes.expand(sentence, self._scoring, is_spanned, level))

    def _widened(self, sentence: SentenceArrays, output: ParserOutput, first: Level) -> ParserOutput:
        """The n-best list from the first level that fills it, or else the longest. The beam widens with beta."""
        search = self._search
        for level in sorted((each for each in search.levels() if each.beta <= first.beta), reverse=True):
            if len(output.candidates) == search.nbest:
                break
            level = level._replace(seen_rules=first.seen_rules, max_edges=first.max_edges)
            if self._schedule.attempt(sentence, level) == SPANNED:
                beam = search.beam if level.beta > search.lowest_beta else 0.0
                forests = forest_levels(replace(search, beam=min(beam, level.beta)), self._tracks)
                wider = self._decode(sentence.words, True, self._expand(sentence, True, forests).tracks)
                output = wider if len(wider.candidates) > len(output.candidates) else output
        return output

    def _decode(self, words: np.ndarray, is_spanned: bool, is_tracked: bool) -> ParserOutput:
        search = self._search
        found = readings(self._passes, words, search, is_tracked, self._calibration)
        if search.lexicon_only:  # nothing is likelier than anything else, and other fragments are no derivations
            found = (each._replace(probability=None) for each in islice(found, None if is_spanned else 1))
        candidates = [
            Candidate(steps if is_spanned else glued(steps), dependencies, probability)
            for steps, dependencies, probability in islice(found, search.nbest)
        ]
        count = self._passes.forest.count_derivations() if is_spanned or not search.lexicon_only else 0.0
        return ParserOutput(candidates, is_spanned, count)
