"""The parser: it tries each level of the schedule until a sentence has an analysis."""

import math
import threading
from collections.abc import Sequence
from itertools import islice

import numpy as np

from ccgpipe.ccg.derivation import glue
from ccgpipe.ccg.rules import Step
from ccgpipe.parsing.chart import SPANNED, TOO_BIG
from ccgpipe.parsing.decoding import readings
from ccgpipe.parsing.expansion import Scoring
from ccgpipe.parsing.lattice import Lattice
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.settings import Level, Search
from ccgpipe.parsing.weights import feature_table
from ccgpipe.parsing.workspace import Workspace
from ccgpipe.result import FRAGMENTS, OK, Parse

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

    def parse(self, lattice: Lattice, search: Search) -> list[Parse]:
        """Exactly one result for each sentence."""
        with self._lock:
            try:
                if self._space.tables.size > _LARGEST_TABLES + len(self.model.seen):
                    self._space = Workspace(self.model.grammar, self.model.seen)
                return self._parse(lattice, search)
            except KeyboardInterrupt:  # the tables may be half updated
                self._space = Workspace(self.model.grammar, self.model.seen)
                raise

    def _parse(self, lattice: Lattice, search: Search) -> list[Parse]:
        space, model = self._space, self.model
        tokens = space.start(lattice, search, model.normal_form if search.normal_form is None else search.normal_form)
        levels, relaxed = search.levels(), search.relaxed_level()
        needs_marginals = search.probabilities or search.decoder == "recall"
        tracks = needs_marginals or model.kind != "normal-form"
        margin = -math.log(search.beam) if search.beam else math.inf
        parses, derivations = [], []
        for number, (forms, pos) in enumerate(zip(lattice.words, lattice.pos, strict=True)):
            words = tokens.sentence(number)
            is_spanned = self._fill(words, levels, relaxed, search.schedule == "widen")
            is_tracked = self._expand(words, is_spanned, tracks, margin, search.max_edges)
            status = OK if is_spanned else FRAGMENTS
            if needs_marginals or search.nbest > 1:
                parses.append(self._decode(forms, pos, status, search, is_tracked))
            else:
                derivations.append(space.derivation())
                parses.append(Parse(forms, pos, self._steps(derivations[-1], status), status, grammar=model.grammar))
        for parse, dependencies in zip(parses, space.plans.dependencies(derivations), strict=False):
            parse.dependencies = dependencies
        return parses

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

    def _decode(self, forms: Sequence[str], pos: Sequence[str], status: str, search: Search, is_tracked: bool) -> Parse:
        ranked = []
        for steps, dependencies, probability in islice(readings(self._space, search, is_tracked), search.nbest):
            steps_taken = self._steps(steps, status)
            ranked.append(Parse(forms, pos, steps_taken, status, probability=probability, grammar=self.model.grammar))
            ranked[-1].dependencies = dependencies
        ranked[0].alternatives = ranked[1:]
        ranked[0].derivation_count = self._space.forest.count_derivations()
        return ranked[0]

    def _steps(self, numbers: np.ndarray, status: str) -> list[Step]:
        steps = list(map(self._space.tables.steps.__getitem__, numbers.tolist()))
        if status == OK:
            return steps
        fragments: list[list[Step]] = []
        for step in steps:
            first = len(fragments) - len(step.children)
            fragments[first:] = [[*(each for child in fragments[first:] for each in child), step]]
        return glue(fragments)
