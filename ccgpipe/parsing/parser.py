"""The parser: it tries each level of the schedule until a sentence has an analysis."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from ccgpipe.ccg.constraints import unmet
from ccgpipe.kernels.cache import compile_ahead
from ccgpipe.kernels.ragged import runs_of, starts_of
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.output import BestDerivations, Candidate, ParserOutput, glued, led_by
from ccgpipe.parsing.search.chart import SPANNED
from ccgpipe.parsing.search.decoding import readings, with_probabilities
from ccgpipe.parsing.search.levels import ForestLevel, forest_levels
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.search.schedule import ChartSchedule
from ccgpipe.parsing.search.scoring import Scoring
from ccgpipe.parsing.search.tokens import SentenceArrays
from ccgpipe.parsing.settings import Calibration, Level, Search
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.supertagger import Alternatives
from ccgpipe.support.locks import cached_property

if TYPE_CHECKING:
    from ccgpipe.parsing.diagnosis import Diagnosis

_MOST_TIES = 20
_LARGEST_TABLES = 300_000  # steps and pairs; past this the tables start afresh, so that memory stays flat


class Parser:
    """The chart parser with a trained model. Threads parse side by side, each with its own chart and tables."""

    def __init__(self, model: ParsingModel, table_cache: TableCache = NO_CACHE) -> None:
        compile_ahead("ccgpipe.parsing.search.warm_up", unless_cached="ccgpipe.parsing.search.batch")
        self.model, self._table_cache = model, table_cache
        self._plain_scoring = Scoring.of(model.keys, model.weights, model.cost_weights, model.kind, table_cache)
        self._joint_scoring = self._plain_scoring.under(model.joint) if model.joint else self._plain_scoring
        self._idle = [TwoPassSearch(model.grammar, model.seen, table_cache)]
        self._idle[0].load_replay()

    def parse(
        self, scored: ScoredBatch, search: Search, alternatives: Alternatives | None = None
    ) -> Sequence[ParserOutput]:
        """Parse a batch, with one result a sentence. Only the runners-up of an n-best list draw on `alternatives`."""
        if search.decoder != "viterbi" or (search.lexicon_only and not search.is_best_only):
            return self.decode(scored, search)  # Viterbi's derivation has no claim to come first
        with self._borrowed() as passes:
            start = partial(_BatchSearch, passes, self.model, self._scoring(scored))
            if search.is_best_only:
                return start(search, scored).best()
            return _led_by_the_best(start, search, scored, alternatives or Alternatives(scored))

    def decode(self, scored: ScoredBatch, search: Search) -> list[ParserOutput]:
        """Each sentence's n-best list from the first forest that spans it, with no attempt to fill the list."""
        with self._borrowed() as passes:
            batch = _BatchSearch(passes, self.model, self._scoring(scored), search, scored)
            return [batch.ranked(number, search.nbest) for number in range(len(scored.words))]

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
        """Lend a chart with its tables, with no lock, so that a fork is safe. A failure may spoil them, so they go."""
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
        self._scored, self._batch = scored, passes.start(scored, search, normal_form)

    def best(self) -> BestDerivations:
        """Each sentence's Viterbi derivation. One call of a kernel finds all but the hard ones."""
        passes, batch, spanned = self._passes, self._batch, [True] * len(self._scored.words)
        if self._search.seen_rules and not (self._tracks or self._constraints):
            numbers, starts = passes.best_derivations(batch, self._scoring, self._search)
        else:
            numbers, starts = np.zeros(0, np.int32), np.zeros(len(spanned) + 1, np.int64)
        if hard := (starts[1:] == starts[:-1]).nonzero()[0].tolist():
            runs = [numbers[first:end] for first, end in pairwise(starts.tolist())]
            for number in hard:
                spanned[number] = self._forest(self._sentence(number))[0] is not None
                runs[number] = passes.derivation()
            numbers, starts = np.concatenate(runs), starts_of(runs)
        derivations = passes.replay(numbers, starts, batch.words, batch.starts)
        if not all(spanned):
            for number in (number for number in hard if not spanned[number]):
                runs[number] = passes.tables.step_numbers(glued(derivations.unpack(number)[0]))
            steps = derivations.steps._replace(codes=np.concatenate(runs))
            derivations = derivations._replace(step_starts=starts_of(runs), steps=steps)
        pos = self._scored.pos_under(runs_of(derivations.categories.part(0, len(batch.words)), batch.starts))
        return BestDerivations(derivations, pos, spanned, self._scored.pos)

    def ranked(self, number: int, length: int | None = None) -> ParserOutput:
        """One sentence's n-best list. With a `length`, it is the top of the first forest, however short."""
        sentence = self._sentence(number)
        spanning, level = self._forest(sentence)
        output = self._decode(sentence.words, spanning is not None, level.tracks, length or self._search.nbest)
        if spanning and not length:
            output = self._widened(sentence, output, spanning)
        candidates = [self.tagged(number, candidate) for candidate in output.candidates]
        return output._replace(candidates=candidates, likeliest_pos=self._scored.pos[number])

    def weighed(self, number: int, best: Candidate) -> ParserOutput | None:
        """The list of one derivation that is known already. None if it is not the best of a forest with marginals."""
        spanning, level = self._forest(self._sentence(number))
        first = with_probabilities(self._passes, best, self._calibration) if spanning and level.tracks else None
        return first and ParserOutput([first], True, self._scored.pos[number], self._passes.forest.count_derivations())

    def tagged(self, number: int, candidate: Candidate) -> Candidate:
        """The derivation with the POS tags that go with its categories."""
        return candidate._replace(pos=self._scored.pos_under([candidate.categories], number)[0])

    @cached_property
    def _schedule(self) -> ChartSchedule:
        return ChartSchedule(self._passes, self._search, is_steered=bool(self._constraints))

    @cached_property
    def _forest_levels(self) -> list[ForestLevel]:
        return forest_levels(self._search, self._tracks)

    def _sentence(self, number: int) -> SentenceArrays:
        plain = self._batch.sentence(number)
        return self._schedule.steered(plain, self._constraints[number]) if self._constraints else plain

    def _forest(self, sentence: SentenceArrays) -> tuple[Level | None, ForestLevel]:
        """Build the sentence's forest. Returns the level that spanned it, if any, and that at which the forest fits."""
        spanning = self._schedule.spanning_level(sentence)
        if spanning is None:
            self._passes.fill(sentence, self._schedule.narrowest)
        return spanning, self._expand(sentence, spanning is not None, self._forest_levels)

    def _expand(self, sentence: SentenceArrays, is_spanned: bool, levels: list[ForestLevel]) -> ForestLevel:
        return next(level for level in levels if self._passes.expand(sentence, self._scoring, is_spanned, level))

    def _widened(self, sentence: SentenceArrays, output: ParserOutput, first: Level) -> ParserOutput:
        """The n-best list from the first level that fills it, or else the longest. The beam widens with beta."""
        search = self._search
        for level in [level for level in sorted(search.levels(), reverse=True) if level.beta <= first.beta] or [first]:
            if len(output.candidates) == search.nbest:
                break
            level = level._replace(seen_rules=first.seen_rules, max_edges=first.max_edges)
            if self._schedule.attempt(sentence, level) == SPANNED:
                beam = search.beam if level.beta > search.lowest_beta else 0.0
                forests = forest_levels(replace(search, beam=min(beam, level.beta)), self._tracks)
                wider = self._decode(sentence.words, True, self._expand(sentence, True, forests).tracks, search.nbest)
                output = wider if len(wider.candidates) > len(output.candidates) else output
        return output

    def _decode(self, words: np.ndarray, is_spanned: bool, is_tracked: bool, length: int) -> ParserOutput:
        search = self._search
        ranked = readings(self._passes, words, search, length, is_tracked, self._calibration)
        if search.lexicon_only:  # nothing is likelier than anything else, and other fragments are no derivations
            ranked = (candidate._replace(probability=None) for candidate in islice(ranked, None if is_spanned else 1))
        candidates = [
            candidate if is_spanned else candidate._replace(steps=glued(candidate.steps))
            for candidate in islice(ranked, length)
        ]
        count = self._passes.forest.count_derivations() if is_spanned or not search.lexicon_only else 0.0
        return ParserOutput(candidates, is_spanned, (), count)


def _led_by_the_best(
    start: Callable[[Search, ScoredBatch], _BatchSearch],
    search: Search,
    scored: ScoredBatch,
    alternatives: Alternatives,
) -> list[ParserOutput]:
    """Lists with probabilities, whose first derivations are those that the search gives when it is asked for no more.

    The runners-up come from wider charts, which now and then have a derivation that would have beaten it.
    """
    bests = start(replace(search, nbest=1, probabilities=False), scored).best()
    narrow, all_spans = start(replace(search, distinct=False), scored), replace(search, span_beta=0.0)
    wide = start(all_spans, alternatives.scored) if search.nbest > 1 else narrow
    supposed: list[list[Candidate]] = [[] for _ in bests]
    if alternatives.retagged:
        copies, constraints = start(all_spans, alternatives.retagged), scored.constraints
        for copy, (number, probability) in enumerate(alternatives.sources):
            if bests[number].is_spanning and (output := copies.ranked(copy, 1)).is_spanning:
                [candidate] = output.candidates
                if not (constraints and unmet(constraints[number], candidate.steps)):
                    supposed[number].append(wide.tagged(number, candidate.weighted(probability)))
    outputs = []
    for number, ([best], is_spanning, *_) in enumerate(bests):
        if is_spanning and search.nbest == 1 and (weighed := narrow.weighed(number, best)):
            outputs.append(weighed)
            continue
        output = (wide if is_spanning else narrow).ranked(number)
        if is_spanning and not output.is_spanning:
            output = narrow.ranked(number)
        first = output.candidates[0]
        if first.steps != best.steps:  # its probability is then the one in its own chart, where only a tie can beat it
            top = narrow.ranked(number, _MOST_TIES).candidates
            first = next(
                (tied for tied in top if tied.steps == best.steps), best._replace(probability=top[0].probability)
            )
        ranked = led_by(
            first._replace(pos=best.pos), [*output.candidates, *supposed[number]], search.nbest, search.distinct
        )
        outputs.append(output._replace(candidates=ranked))
    return outputs
