"""The parser: it tries each level of the schedule until a sentence has an analysis."""

import threading
from itertools import chain, islice

import numpy as np

from ccgpipe.ccg.derivation import fold_forest, glue
from ccgpipe.ccg.rules import Step
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.parsing.search.chart import SPANNED, TOO_BIG
from ccgpipe.parsing.search.decoding import readings
from ccgpipe.parsing.search.levels import OVERFULL, ChartLevel, chart_levels, forest_levels
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.search.scoring import Scoring
from ccgpipe.parsing.search.tokens import SentenceArrays
from ccgpipe.parsing.settings import Level, Search
from ccgpipe.scores.batch import ScoredBatch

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
        with self._lock:
            try:
                if self._passes.tables.size > _LARGEST_TABLES + len(self.model.seen):
                    self._passes = TwoPassSearch(self.model.grammar, self.model.seen)
                return self._parse(scored, search)
            except KeyboardInterrupt:  # the tables may be half updated
                self._passes = TwoPassSearch(self.model.grammar, self.model.seen)
                raise

    def _parse(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        passes, model = self._passes, self.model
        sentences = passes.start(
            scored, search, model.normal_form if search.normal_form is None else search.normal_form
        )
        needs_marginals = search.probabilities or search.decoder == "recall"
        charts, narrowest = chart_levels(search), max(search.levels())
        forests = forest_levels(search, tracks=needs_marginals or model.kind != "normal-form")
        outputs, derivations, spanned = [], [], []
        for sentence in sentences:
            is_spanned = self._fill(sentence, charts, narrowest)
            level = next(level for level in forests if passes.expand(sentence, self._scoring, is_spanned, level))
            if needs_marginals or search.nbest > 1:
                outputs.append(self._decode(sentence.words, is_spanned, search, level.tracks))
            else:
                derivations.append(passes.derivation())
                spanned.append(is_spanned)
        found = passes.plans.dependencies(derivations, [sentence.words["markup"] for sentence in sentences])
        for steps, dependencies, spans in zip(derivations, found, spanned, strict=True):
            outputs.append(ParserOutput([Candidate(self._steps(steps, spans), dependencies)], spans))
        return outputs

    def _fill(self, sentence: SentenceArrays, levels: list[ChartLevel], narrowest: Level) -> bool:
        """Whether a level gives a spanning analysis. If none does, the chart is the narrowest level's."""
        outcome = None
        for level, after in levels:
            if outcome in after:
                outcome = self._passes.fill(sentence, level)
                if outcome == SPANNED:
                    return True
                if outcome == TOO_BIG and level == narrowest:
                    outcome = OVERFULL
        self._passes.fill(sentence, narrowest)
        return False

    def _decode(self, words: np.ndarray, is_spanned: bool, search: Search, is_tracked: bool) -> ParserOutput:
        found = readings(self._passes, words, search, is_tracked)
        candidates = [
            Candidate(self._steps(steps, is_spanned), dependencies, probability)
            for steps, dependencies, probability in islice(found, search.nbest)
        ]
        return ParserOutput(candidates, is_spanned, self._passes.forest.count_derivations())

    def _steps(self, numbers: np.ndarray, is_spanned: bool) -> list[Step]:
        steps = list(map(self._passes.tables.steps.__getitem__, numbers.tolist()))
        if is_spanned:
            return steps
        return glue(fold_forest(steps, lambda step, _: [step], lambda step, below: [*chain(*below), step]))
