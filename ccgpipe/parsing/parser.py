"""The parser: it tries each level of the schedule until a sentence has an analysis."""

import threading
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
from ccgpipe.parsing.settings import Level, Search
from ccgpipe.scores.batch import ScoredBatch

if TYPE_CHECKING:
    from ccgpipe.parsing.diagnosis import Diagnosis

_LARGEST_TABLES = 300_000  # steps and pairs; past this the tables start afresh, so that memory stays flat


class Parser:
    """The chart parser with a trained model. It is safe to call from several threads, which take turns."""

    def __init__(self, model: ParsingModel) -> None:
        self.model = model
        self._scoring = Scoring.of(model.keys, model.weights, model.cost_weights, model.kind)
        self._passes = TwoPassSearch(model.grammar, model.seen)
        self._lock = threading.Lock()

    def parse(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        """Exactly one result for each sentence."""
        with self._turn():
            return self._parse(scored, search)

    @contextmanager
    def diagnosis(self, scored: ScoredBatch, search: Search) -> Iterator["Diagnosis"]:
        """The search for a batch of one sentence, to be asked why."""
        from ccgpipe.parsing.diagnosis import Diagnosis

        with self._turn():
            yield Diagnosis(self._passes, self.model, self._scoring, scored, search)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            try:
                if self._passes.tables.size > _LARGEST_TABLES + len(self.model.seen):
                    self._passes = TwoPassSearch(self.model.grammar, self.model.seen)
                yield
            except KeyboardInterrupt:  # the tables may be half updated
                self._passes = TwoPassSearch(self.model.grammar, self.model.seen)
                raise

    def _parse(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        passes, model = self._passes, self.model
        sentences = passes.start(
            scored, search, model.normal_form if search.normal_form is None else search.normal_form
        )
        needs_marginals = search.probabilities or search.decoder == "recall"
        tracks = needs_marginals or model.kind != "normal-form"
        schedule = ChartSchedule(passes, search, is_steered=bool(scored.constraints))
        forests = forest_levels(search, tracks)
        for number, constraints in enumerate(scored.constraints or ()):
            sentences[number] = schedule.steered(sentences[number], constraints)
        outputs, derivations, spanned = [], [], []
        for sentence in sentences:
            spanning = schedule.spanning_level(sentence)
            is_spanned = spanning is not None
            if not is_spanned:
                passes.fill(sentence, schedule.narrowest)
            level = self._expand(sentence, is_spanned, forests)
            if needs_marginals or search.nbest > 1:
                output = self._decode(sentence.words, is_spanned, search, level.tracks)
                if spanning and search.seeks_readings:
                    output = self._widened(schedule, sentence, output, spanning, search, tracks)
                outputs.append(output)
            else:
                derivations.append(passes.derivation())
                spanned.append(is_spanned)
        found = passes.plans.dependencies(derivations, [sentence.words["markup"] for sentence in sentences])
        for steps, dependencies, spans in zip(derivations, found, spanned, strict=True):
            outputs.append(ParserOutput([Candidate(self._steps(steps, spans), dependencies)], spans))
        return outputs

    def _expand(self, sentence: SentenceArrays, is_spanned: bool, levels: list[ForestLevel]) -> ForestLevel:
        return next(level for level in levels if self._passes.expand(sentence, self._scoring, is_spanned, level))

    def _widened(
        self,
        schedule: ChartSchedule,
        sentence: SentenceArrays,
        output: ParserOutput,
        first: Level,
        search: Search,
        tracks: bool,
    ) -> ParserOutput:
        """The n-best list from the first level that fills it, or else the longest. The beam widens with beta."""
        for level in sorted((each for each in search.levels() if each.beta <= first.beta), reverse=True):
            if len(output.candidates) == search.nbest:
                break
            level = level._replace(seen_rules=first.seen_rules, max_edges=first.max_edges)
            if schedule.attempt(sentence, level) == SPANNED:
                beam = search.beam if level.beta > search.lowest_beta else 0.0
                forest = self._expand(
                    sentence, True, forest_levels(replace(search, beam=min(beam, level.beta)), tracks)
                )
                wider = self._decode(sentence.words, True, search, forest.tracks)
                output = wider if len(wider.candidates) > len(output.candidates) else output
        return output

    def _decode(self, words: np.ndarray, is_spanned: bool, search: Search, is_tracked: bool) -> ParserOutput:
        found = readings(self._passes, words, search, is_tracked)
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
