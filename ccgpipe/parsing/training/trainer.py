"""Training the parser: choose the features, build the charts once, and estimate the weights over them."""

import hashlib
import json
import math
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Step
from ccgpipe.errors import InputError
from ccgpipe.maxent import estimate
from ccgpipe.maxent.objective import Summed
from ccgpipe.parsing.forest.packed import Forest
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.search.chart import SPANNED, TOO_BIG
from ccgpipe.parsing.search.levels import ForestLevel
from ccgpipe.parsing.search.parts import COST_FEATURES, KIND_AT, features_of
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.search.scoring import Scoring, feature_table
from ccgpipe.parsing.search.tokens import SentenceArrays
from ccgpipe.parsing.settings import CostWeights, ParserTraining
from ccgpipe.parsing.training.gold import canonical_steps, gold_forest, seen_rules
from ccgpipe.parsing.training.shards import ForestObjective, Shard, TrainingChart
from ccgpipe.scores.batch import ScoredBatch, batch_from_probabilities
from ccgpipe.support import cluster
from ccgpipe.support.progress import log, progress_bar

SHARD_SENTENCES = 500
NO_RULE = "a step is no rule of the grammar"
NOT_IN_CHART = "the gold analysis is not in the chart"
OVER_LIMIT = "the chart is over the limit"
_COST_COUNT = len(CostWeights._fields)  # the real-valued features come first among the weights


@dataclass(frozen=True)
class Report:
    """The counts of a training run."""

    usable: int
    skipped: dict[str, int]  # by reason
    features: int
    edges: int
    chart_bytes: int
    iterations: int = 0
    converged: bool = False
    seconds: float = 0.0


class Charts:
    """The training charts of this rank's sentences. Shards that an earlier run left in `folder` are used again."""

    def __init__(
        self,
        gold: Sequence[Sequence[Step]],
        scored: ScoredBatch,
        grammar: Grammar,
        settings: ParserTraining,
        folder: Path,
        others: Iterable[Sequence[Step]] = (),
    ) -> None:
        self._settings, self._search = settings, settings.search()
        self._by_dependencies = settings.model != "normal-form"
        self._gold = [canonical_steps(steps, grammar) for steps in gold]
        self.seen = seen_rules(filter(None, [*self._gold, *(canonical_steps(s, grammar) for s in others)]), grammar)
        self._passes = TwoPassSearch(grammar, self.seen)
        self._scoring = Scoring.of(np.zeros(0), np.zeros(0), CostWeights(), settings.model)
        self.folder = folder / self._fingerprint(scored, grammar)
        share = cluster.share(range(len(gold)))
        self.keys = self._choose_features(scored, share)
        self._numbers = feature_table(self.keys, np.arange(len(self.keys)) + _COST_COUNT)
        self.feature_count = _COST_COUNT + len(self.keys)
        sentences = self._start(scored)
        batches = [share[first : first + SHARD_SENTENCES] for first in range(0, len(share), SHARD_SENTENCES)]
        self._skipped: Counter[str] = Counter()
        self.shards = [self._shard(sentences, batch) for batch in progress_bar(batches, label="charts", unit="shard")]

    def report(self) -> Report:
        usable = sum(len(shard.bounds) - 1 for shard in self.shards)
        edges = sum(len(shard.edges) for shard in self.shards)
        size = sum(array.nbytes for shard in self.shards for array in shard)
        usable, edges, size = cluster.total(np.array([usable, edges, size])).tolist()
        skipped: Counter[str] = sum(cluster.gather(self._skipped), Counter())
        return Report(usable, dict(skipped), self.feature_count, edges, size)

    def _fingerprint(self, scored: ScoredBatch, grammar: Grammar) -> str:
        shaping = replace(self._settings, estimation=ParserTraining().estimation)
        digest = hashlib.sha256(repr((shaping, grammar.texts, self.seen, scored[:3], cluster.size())).encode())
        digest.update(" ".join(step.category.text for steps in self._gold for step in steps or ()).encode())
        for array in (*scored.distribution, *(scored.heads or ()), *(scored.spans or ())):
            digest.update(array.tobytes())
        for path in sorted(Path(__file__).parents[1].rglob("*.py")):  # another release may build other charts
            digest.update(path.read_bytes())
        return f"charts-{digest.hexdigest()[:16]}"

    def _start(self, scored: ScoredBatch) -> list[SentenceArrays]:
        sentences = self._passes.start(scored, self._search, bool(self._search.normal_form)).sentences()
        for sentence, steps in zip(sentences, self._gold, strict=True):
            if steps:
                sentence.words["gold"] = self._passes.tables.numbers(s.category for s in steps if not s.children)
        return sentences

    def _choose_features(self, scored: ScoredBatch, share: Sequence[int]) -> np.ndarray:
        """The features of the gold analyses, which are found in charts of the gold categories alone."""
        usable = [(number, steps) for number in share if (steps := self._gold[number])]
        words, pos = ([column[number] for number, _ in usable] for column in scored[:2])
        certain = [[{step.category: 1.0} for step in steps if not step.children] for _, steps in usable]
        batch = batch_from_probabilities(words, pos, certain)
        sentences = self._passes.start(batch, self._search, bool(self._search.normal_form)).sentences()
        gold_keys = [np.zeros(0, np.uint32)]
        for place, (_, steps) in enumerate(progress_bar(usable, label="features", unit=" sentences")):
            gold = self._forest(sentences[place], steps, tries=1)
            if isinstance(gold, Forest):
                parts = np.unique(self._passes.parts[gold.uses])
                keys = features_of(self._passes.tables.arrays, sentences[place].words, parts)
                gold_keys.append(keys[keys > 0])
        shares = cluster.gather(np.unique(np.concatenate(gold_keys), return_counts=True))
        keys, places = np.unique(np.concatenate([keys for keys, _ in shares]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([counts for _, counts in shares]))
        kept = counts >= self._settings.feature_cutoff
        return keys[kept][np.argsort(-counts[kept], kind="stable")]  # common ones share cache lines

    def _forest(self, sentence: SentenceArrays, steps: Sequence[Step], tries: int | None = None) -> Forest | str:
        """The gold forest within the widest chart that fits, or why there is none."""
        for level in self._search.levels()[:tries]:
            outcome = self._passes.fill(sentence, level)
            if outcome == SPANNED:
                unpruned = ForestLevel(self._by_dependencies, math.inf, level.max_edges)
                if self._passes.expand(sentence, self._scoring, True, unpruned):
                    return gold_forest(self._passes, sentence.words, steps, self._by_dependencies) or NOT_IN_CHART
            elif outcome != TOO_BIG:
                return NOT_IN_CHART
        return OVER_LIMIT

    def _shard(self, sentences: Sequence[SentenceArrays], share: Sequence[int]) -> Shard:
        folder = self.folder / f"shard-{share[0]}"
        reasons = self.folder / f"shard-{share[0]}.json"
        if not folder.is_dir():
            results = [self._chart(sentences[number], self._gold[number]) for number in share]
            self.folder.mkdir(parents=True, exist_ok=True)
            reasons.write_text(json.dumps(Counter(chart for chart in results if isinstance(chart, str))))
            Shard.write(folder, [chart for chart in results if not isinstance(chart, str)])
        self._skipped.update(json.loads(reasons.read_text()))
        return Shard.open(folder)

    def _chart(self, sentence: SentenceArrays, steps: Sequence[Step] | None) -> TrainingChart | str:
        passes = self._passes
        gold = self._forest(sentence, steps) if steps else NO_RULE
        if isinstance(gold, str):
            return gold
        parts, firsts, places = np.unique(passes.parts, return_index=True, return_inverse=True)
        keys = features_of(passes.tables.arrays, sentence.words, parts)
        numbers = self._numbers.values(keys, np.uint32)
        whole, places = passes.forest, places.astype(np.int32)
        return TrainingChart(
            Forest(whole.edges.copy(), places[whole.uses], whole.node_count),
            gold._replace(uses=places[gold.uses]),
            np.count_nonzero(numbers, axis=1).astype(np.uint8),
            numbers[numbers > 0],
            passes.costs[firsts] * np.float32(self._settings.supertag_feature),
            COST_FEATURES[parts >> KIND_AT],
        )


def train_parser(
    gold: Sequence[Sequence[Step]],
    scored: ScoredBatch,
    grammar: Grammar,
    settings: ParserTraining,
    folder: Path,
    others: Iterable[Sequence[Step]] = (),
) -> tuple[ParsingModel, Report]:
    """Estimate a model from gold derivations and the supertagger's scores for their sentences.

    `others` are derivations that only add seen rules. `folder` holds the charts and the checkpoint, so that a run
    that was killed carries on.
    """
    started = time.monotonic()
    charts = Charts(gold, scored, grammar, settings, folder, others)
    report = charts.report()
    log.info("parser: %s of %s sentences are usable", f"{report.usable:,}", f"{len(gold):,}")
    for reason, count in report.skipped.items():
        log.info("%7d  %s", count, reason)
    if not report.usable:
        raise InputError("no sentence is usable for training the parser")
    objective = Summed(ForestObjective(charts.shards, report.features))
    fit = estimate(objective, settings.estimation, label="parser", checkpoint=charts.folder / "weights.npz")
    charts.shards.clear()  # closes their memory maps: SciPy keeps the objective, and Windows deletes no mapped file
    costs, hashed = (settings.supertag_scale * fit.weights[:_COST_COUNT]).tolist(), fit.weights[_COST_COUNT:]
    order, normal_form = np.argsort(charts.keys), bool(settings.search().normal_form)
    model = ParsingModel(
        grammar, settings.model, normal_form, charts.seen, charts.keys[order], hashed[order], CostWeights(*costs)
    )
    seconds = round(time.monotonic() - started, 1)
    return model, replace(report, iterations=fit.iterations, converged=fit.converged, seconds=seconds)
