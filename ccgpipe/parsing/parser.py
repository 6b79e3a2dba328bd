"""The parser: it tries each level of the schedule until a sentence has an analysis."""

import math
import threading
from itertools import islice

import numpy as np

from ccgpipe.ccg.derivation import glue
from ccgpipe.ccg.rules import Step
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.parsing.search.chart import SPANNED, TOO_BIG
from ccgpipe.parsing.search.decoding import readings
from ccgpipe.parsing.search.expansion import Scoring
from ccgpipe.parsing.search.weights import feature_table
from ccgpipe.parsing.search.workspace import Workspace
from ccgpipe.parsing.settings import Level, Search
from ccgpipe.scores.batch import ScoredBatch

_LARGEST_TABLES = 300_000  # steps and pairs; past this the tables start afresh, so that memory stays flat
_NARROW_MARGIN = 3.0


class Parser:
    """Safe to call from several threads, which take turns."""

    def __init__(self, model: ParsingModel) -> None:
        self.model = model
        weights = feature_table(model.keys, model.weights)
        self._scoring = Scoring(weights, float(model.supertag_weight), model.kind == "normal-form", True)
        self._space = Workspace(model.grammar, model.seen)
        self._lock = threading.Lock()

    def parse(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        """Exactly one result for each sentence."""
        with self._lock:
            try:
                if self._space.tables.size > _LARGEST_TABLES + len(self.model.seen):
                    self._space = Workspace(self.model.grammar, self.model.seen)
                return self._parse(scored, search)
            except KeyboardInterrupt:  # the tables may be half updated
                self._space = Workspace(self.model.grammar, self.model.seen)
                raise

    def _parse(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        space, model = self._space, self.model
        tokens = space.start(scored, search, model.normal_form if search.normal_form is None else search.normal_form)
        levels, relaxed = search.levels(), search.relaxed_level()
        needs_marginals = search.probabilities or search.decoder == "recall"
        tracks = needs_marginals or model.kind != "normal-form"
        margin = -math.log(search.beam) if search.beam else math.inf
        outputs, derivations, markup, spanned = [], [], [], []
        for number in range(len(scored.words)):
            words = tokens.sentence(number)
            is_spanned = self._fill(words, levels, relaxed, search.schedule == "widen")
            is_tracked = self._expand(words, is_spanned, tracks, margin, search.max_edges)
            if needs_marginals or search.nbest > 1:
                outputs.append(self._decode(words, is_spanned, search, is_tracked))
            else:
                derivations.append(space.derivation())
                markup.append(words["markup"])
                spanned.append(is_spanned)
        found = space.plans.dependencies(derivations, markup)
        for steps, dependencies, spans in zip(derivations, found, spanned, strict=True):
            outputs.append(ParserOutput([Candidate(self._steps(steps, spans), dependencies)], spans))
        return outputs

    def _fill(self, words: np.ndarray, levels: list[Level], relaxed: Level | None, widens: bool) -> bool:
        """Whether a level gives a spanning analysis. If none does, the chart is the narrowest level's."""
        for level in levels:
            outcome = self._space.fill(words, level)
            if outcome == SPANNED:
                return True
            if (outcome == TOO_BIG) == widens:
                break
        narrowest = max(levels)
        if outcome == TOO_BIG and level == narrowest:
            relaxed = narrowest._replace(beta=1.0)
        if relaxed and self._space.fill(words, relaxed) == SPANNED:
            return True
        self._space.fill(words, narrowest)
        return False

    def _expand(self, words: np.ndarray, is_spanned: bool, tracks: bool, margin: float, max_edges: int) -> bool:
        """The beam narrows until the forest fits. Returns whether it still tracks dependencies."""
        if self._space.expand(words, self._scoring, is_spanned, tracks, margin, max_edges):
            return tracks
        for narrower in (_NARROW_MARGIN, 0.0):
            if narrower < margin and self._space.expand(words, self._scoring, is_spanned, tracks, narrower, max_edges):
                return tracks
        self._space.expand(words, self._scoring, is_spanned, False, 0.0, None)
        return False

    def _decode(self, words: np.ndarray, is_spanned: bool, search: Search, is_tracked: bool) -> ParserOutput:
        found = readings(self._space, words, search, is_tracked)
        candidates = [
            Candidate(self._steps(steps, is_spanned), dependencies, probability)
            for steps, dependencies, probability in islice(found, search.nbest)
        ]
        return ParserOutput(candidates, is_spanned, self._space.forest.count_derivations())

    def _steps(self, numbers: np.ndarray, is_spanned: bool) -> list[Step]:
        steps = list(map(self._space.tables.steps.__getitem__, numbers.tolist()))
        if is_spanned:
            return steps
        fragments: list[list[Step]] = []
        for step in steps:
            first = len(fragments) - len(step.children)
            fragments[first:] = [[*(each for child in fragments[first:] for each in child), step]]
        return glue(fragments)
