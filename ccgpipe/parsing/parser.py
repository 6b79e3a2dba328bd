"""The parser: it tries each level of the schedule until a sentence has an analysis."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from ccgpipe.ccg.derivation import fold_forest, glue
from ccgpipe.ccg.rules import Step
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

if TYPE_CHECKING:
    from ccgpipe.parsing.diagnosis import Diagnosis

_LARGEST_TABLES = 300_000  # steps and pairs; past this the tables start afresh, so that memory stays flat
_NO_STEPS = np.zeros(0, np.int32)


class Parser:
    """The chart parser with a trained model. Threads parse side by side, each with its own chart and tables."""

    def __init__(self, model: ParsingModel) -> None:
        self.model = model
        self._plain_scoring = Scoring.of(model.keys, model.weights, model.cost_weights, model.kind)
        self._joint_scoring = self._plain_scoring.under(model.joint) if model.joint else self._plain_scoring
        self._idle = [TwoPassSearch(model.grammar, model.seen)]

    def parse(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        """Exactly one result for each sentence."""
        with self._borrowed() as passes:
            return _BatchSearch(passes, self.model, self._scoring(scored), search).outputs(scored)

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
            passes = TwoPassSearch(self.model.grammar, self.model.seen)
        yield passes
        if passes.tables.size <= _LARGEST_TABLES + len(self.model.seen):
            self._idle.append(passes)


class _BatchSearch:
    """One search through one batch."""

    def __init__(self, passes: TwoPassSearch, model: ParsingModel, scoring: Scoring, search: Search) -> None:
        self._passes, self._model, self._scoring, self._search = passes, model, scoring, search
        self._needs_marginals = search.probabilities or search.decoder == "recall"
        self._tracks = self._needs_marginals or model.kind != "normal-form"
        self._forests = forest_levels(search, self._tracks)

    def outputs(self, scored: ScoredBatch) -> list[ParserOutput]:
        passes, search, count = self._passes, self._search, len(scored.words)
        is_as_fitted = scored.heads or not self._model.joint  # and not beside a supertagger that came later
        self._calibration = self._model.calibration if is_as_fitted else Calibration()
        normal_form = self._model.normal_form if search.normal_form is None else search.normal_form
        batch = passes.start(scored, search, normal_form)
        schedule = ChartSchedule(passes, search, is_steered=bool(scored.constraints))

        def sentence(number: int) -> SentenceArrays:
            plain = batch.sentence(number)
            return schedule.steered(plain, scored.constraints[number]) if scored.constraints else plain

        if self._needs_marginals or search.nbest > 1:
            return [self._ranked(schedule, sentence(number)) for number in range(count)]
        is_usual = search.seen_rules and not (self._tracks or scored.constraints)
        derivations = passes.best_derivations(batch, self._scoring, search) if is_usual else [_NO_STEPS] * count
        spanned = [True] * count
        for number, steps in enumerate(derivations):
            if not len(steps):
                spanned[number] = self._forest(schedule, sentence(number))[0] is not None
                derivations[number] = passes.derivation()
        found = passes.plans.dependencies(derivations, batch.words["markup"], batch.starts.tolist())
        return [
            ParserOutput([Candidate(self._steps(steps, spans), dependencies)], spans)
            for steps, dependencies, spans in zip(derivations, found, spanned, strict=True)
        ]

    def _forest(self, schedule: ChartSchedule, sentence: SentenceArrays) -> tuple[Level | None, ForestLevel]:
        """Build the sentence's forest. Returns the level that spanned it, if any, and that at which the forest fits."""
        spanning = schedule.spanning_level(sentence)
        if spanning is None:
            self._passes.fill(sentence, schedule.narrowest)
        return spanning, self._expand(sentence, spanning is not None, self._forests)

    def _ranked(self, schedule: ChartSchedule, sentence: SentenceArrays) -> ParserOutput:
        spanning, level = self._forest(schedule, sentence)
        output = self._decode(sentence.words, spanning is not None, level.tracks)
        if spanning and self._search.seeks_readings:
            return self._widened(schedule, sentence, output, spanning)
        return output

    def _expand(self, sentence: SentenceArrays, is_spanned: bool, levels: list[ForestLevel]) -> ForestLevel:
        return next(level for level in levels if self._passes.expand(sentence, self._scoring, is_spanned, level))

    def _widened(
        self, schedule: ChartSchedule, sentence: SentenceArrays, output: ParserOutput, first: Level
    ) -> ParserOutput:
        """The n-best list from the first level that fills it, or else the longest. The beam widens with beta."""
        search = self._search
        for level in sorted((each for each in search.levels() if each.beta <= first.beta), reverse=True):
            if len(output.candidates) == search.nbest:
                break
            level = level._replace(seen_rules=first.seen_rules, max_edges=first.max_edges)
            if schedule.attempt(sentence, level) == SPANNED:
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
            Candidate(self._steps(steps, is_spanned), dependencies, probability)
            for steps, dependencies, probability in islice(found, search.nbest)
        ]
        count = self._passes.forest.count_derivations() if is_spanned or not search.lexicon_only else 0.0
        return ParserOutput(candidates, is_spanned, count)

    def _steps(self, numbers: np.ndarray, is_spanned: bool) -> list[Step]:
        steps = list(map(self._passes.tables.steps.__getitem__, numbers.tolist()))
        if is_spanned:
            return steps
        return glue(fold_forest(steps, lambda step, _: [step], lambda step, below: [*chain(*below), step]))
