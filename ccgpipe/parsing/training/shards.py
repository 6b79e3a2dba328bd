"""Training charts on disk, memory-mapped, and the likelihood of their gold derivations."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ccgpipe.kernels import kernel
from ccgpipe.maxent.objective import Expectations
from ccgpipe.parsing.forest.packed import EDGE, Forest, InsideOutside, add_expectations, best_score
from ccgpipe.support.files import output_folder
from ccgpipe.support.numpy_files import map_npy

# Where a sentence ends in each array of its shard. Its gold forest follows its whole forest.
BOUNDS = np.dtype(
    [
        (name, np.int64)
        for name in ("edges", "gold_edges", "uses", "gold_uses", "parts", "features", "nodes", "gold_nodes")
    ]
)


class TrainingChart(NamedTuple):
    """One sentence's forests, and the features of their parts."""

    whole: Forest
    gold: Forest
    sizes: np.ndarray  # by part: how many features it has
    features: np.ndarray
    costs: np.ndarray  # by part: the value of its one real-valued feature
    cost_features: np.ndarray  # by part: that feature's number


class Shard(NamedTuple):
    """Many training charts, with each of their arrays laid end to end."""

    bounds: np.ndarray  # the first row is all zeros
    edges: np.ndarray
    uses: np.ndarray
    sizes: np.ndarray
    features: np.ndarray
    costs: np.ndarray
    cost_features: np.ndarray

    @staticmethod
    def write(folder: Path, charts: Sequence[TrainingChart]) -> None:
        bounds = np.zeros(len(charts) + 1, BOUNDS)
        for number, (whole, gold, sizes, features, *_) in enumerate(charts):
            last = bounds[number]
            edges, uses = last["gold_edges"] + len(whole.edges), last["gold_uses"] + len(whole.uses)
            ends = (edges, edges + len(gold.edges), uses, uses + len(gold.uses))
            parts = (last["parts"] + len(sizes), last["features"] + len(features))
            bounds[number + 1] = (*ends, *parts, whole.node_count, gold.node_count)
        forests = [forest for chart in charts for forest in chart[:2]]
        columns: list[tuple[Any, list[np.ndarray]]] = [
            (EDGE, [forest.edges for forest in forests]),
            (np.int32, [forest.uses for forest in forests]),
            (np.uint8, [chart.sizes for chart in charts]),
            (np.uint32, [chart.features for chart in charts]),
            (np.float32, [chart.costs for chart in charts]),
            (np.uint8, [chart.cost_features for chart in charts]),
        ]
        arrays = [bounds, *(np.concatenate([np.zeros(0, kind), *parts]) for kind, parts in columns)]
        with output_folder(folder) as draft:
            for name, array in zip(Shard._fields, arrays, strict=True):
                np.save(draft / f"{name}.npy", array)

    @staticmethod
    def open(folder: Path) -> "Shard":
        # Copy-on-write, so that kernels see the same type as in parsing. Nothing writes to them.
        return Shard(*(map_npy(folder / f"{name}.npy") for name in Shard._fields))


class ForestObjective:
    """The log-likelihood of the gold analyses in their charts, for the estimators."""

    def __init__(self, shards: Sequence[Shard], feature_count: int) -> None:
        self.feature_count = feature_count
        self._shards = shards
        bounds = [np.zeros(2, BOUNDS), *(shard.bounds for shard in shards)]
        self._most_parts = max(np.diff(bound["parts"]).max(initial=0) for bound in bounds)
        most_edges = max(np.diff(bound["gold_edges"]).max(initial=0) for bound in bounds)
        self._buffers = InsideOutside.of(most_edges, most_edges + 1)

    def expectations(self, weights: np.ndarray) -> Expectations:
        # Weights and totals lie side by side, so that a feature costs one cache miss and not three.
        table = np.zeros((self.feature_count, 3))
        table[:, 0] = weights
        scratch = np.empty((3, self._most_parts))
        log_likelihood = sum(_expect_shard(shard, table, self._buffers, scratch) for shard in self._shards)
        return Expectations(float(log_likelihood), table[:, 1].copy(), table[:, 2].copy())

    def largest_feature_sum(self) -> float:
        sums = (_largest_sum(shard, self._buffers) for shard in self._shards)
        return max(sums, default=0.0)


@kernel
def _expect_shard(shard: Shard, table: np.ndarray, buffers: InsideOutside, scratch: np.ndarray) -> float:
    """The shard's log-likelihood. table: [features, 3], of weights and the observed and expected totals to add to."""
    scores, observed, expected = scratch[0], scratch[1], scratch[2]
    log_likelihood = 0.0
    for sentence in range(len(shard.bounds) - 1):
        last, bound = shard.bounds[sentence], shard.bounds[sentence + 1]
        feature = last.features
        for part in range(bound.parts - last.parts):
            score = table[shard.cost_features[last.parts + part], 0] * shard.costs[last.parts + part]
            for _ in range(shard.sizes[last.parts + part]):
                score += table[shard.features[feature], 0]
                feature += 1
            scores[part], observed[part], expected[part] = score, 0.0, 0.0
        edges, uses = shard.edges[bound.edges : bound.gold_edges], shard.uses[bound.uses : bound.gold_uses]
        log_likelihood += add_expectations(edges, uses, bound.gold_nodes, scores, buffers, observed)
        edges, uses = shard.edges[last.gold_edges : bound.edges], shard.uses[last.gold_uses : bound.uses]
        log_likelihood -= add_expectations(edges, uses, bound.nodes, scores, buffers, expected)
        feature = last.features
        for part in range(bound.parts - last.parts):
            cost, cost_feature = shard.costs[last.parts + part], shard.cost_features[last.parts + part]
            table[cost_feature, 1] += observed[part] * cost
            table[cost_feature, 2] += expected[part] * cost
            for _ in range(shard.sizes[last.parts + part]):
                table[shard.features[feature], 1] += observed[part]
                table[shard.features[feature], 2] += expected[part]
                feature += 1
    return log_likelihood


@kernel
def _largest_sum(shard: Shard, buffers: InsideOutside) -> float:
    largest = 0.0
    for sentence in range(len(shard.bounds) - 1):
        last, bound = shard.bounds[sentence], shard.bounds[sentence + 1]
        sums = shard.costs[last.parts : bound.parts].astype(np.float64) + shard.sizes[last.parts : bound.parts]
        edges, uses = shard.edges[last.gold_edges : bound.edges], shard.uses[last.gold_uses : bound.uses]
        largest = max(largest, best_score(edges, uses, bound.nodes, sums, buffers))
    return largest
