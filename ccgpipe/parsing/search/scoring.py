"""The log-linear model's score for a part: its hashed features' weights, plus its weighted cost."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import inner_kernel, int64
from ccgpipe.kernels.hashing import mix
from ccgpipe.kernels.table import HashTable, expect, find
from ccgpipe.kernels.table_cache import NO_CACHE, TableCache
from ccgpipe.parsing.grammar.tables import GrammarArrays
from ccgpipe.parsing.search import parts
from ccgpipe.parsing.search.builder import FULL, MASK, PARTS, STAMP, ForestBuilder
from ccgpipe.parsing.search.parts import COST_FEATURES, feature_keys, short_key
from ccgpipe.parsing.settings import CostWeights, JointWeights

FRAGMENT_COST = 6.0


def feature_table(keys: np.ndarray, values: np.ndarray, table_cache: TableCache = NO_CACHE) -> HashTable:
    """A number for each feature's key, and 0 for any other key."""
    return HashTable(np.uint32, np.float32, default=0).add_cached(keys, values, table_cache)


class Scoring(NamedTuple):
    """A model's weights, as kernels read them."""

    weights: np.ndarray  # the slots of a `feature_table`
    cost_weights: np.ndarray  # [kinds of part]
    pairs_heads: bool  # the normal-form model's features, and not the dependency model's
    feature_share: float  # of the features' weights; 0 while training charts are built
    has_features: bool = True  # if not, the parts that have no cost either are left out

    @staticmethod
    def of(
        keys: np.ndarray, weights: np.ndarray, cost_weights: CostWeights, kind: str, table_cache: TableCache = NO_CACHE
    ) -> "Scoring":
        slots = feature_table(keys, weights, table_cache).slots
        return Scoring(slots, _by_kind(cost_weights), kind == "normal-form", float(len(keys) > 0))

    def under(self, joint: JointWeights) -> "Scoring":
        share = self.feature_share * joint.features
        return self._replace(cost_weights=_by_kind(joint.costs), feature_share=share, has_features=share != 0)


def _by_kind(weights: CostWeights) -> np.ndarray:
    return np.array(weights, float)[COST_FEATURES]


UNSCORED = Scoring(HashTable(np.uint32, np.float32, default=0).slots, _by_kind(CostWeights()), True, 0.0)


class Context(NamedTuple):
    """The arrays that the second pass reads and writes for one sentence."""

    grammar: GrammarArrays
    scoring: Scoring
    words: np.ndarray  # [words] TOKEN
    heads: np.ndarray  # as in BatchArrays, from this sentence on
    spans: np.ndarray
    out: ForestBuilder


@inner_kernel
def new_part(context: Context, part: int, cost: float) -> int:
    """Score a part, and return its number in the forest."""
    out, scoring = context.out, context.scoring
    number, kind = out.counts[PARTS], part >> parts.KIND_AT
    if number + 1 == len(out.parts):
        out.counts[FULL] = 1
        return number - 1
    score = scoring.cost_weights[kind] * cost
    if kind == parts.FRAGMENT:
        score = -FRAGMENT_COST
    elif scoring.feature_share != 0 and not (kind == parts.DEPENDENCY and scoring.pairs_heads):
        count = feature_keys(context.grammar, context.words, part, out.scratch)
        for place in range(count):  # all the cache misses at once
            expect(scoring.weights, short_key(out.scratch[place]))
        for place in range(count):
            score += scoring.feature_share * find(scoring.weights, short_key(out.scratch[place]))
    out.parts[number], out.scores[number], out.costs[number] = part, score, cost
    out.counts[PARTS] += 1
    return number


@inner_kernel
def shared_part(context: Context, part: int, cost: float) -> int:
    """The number of a part that other edges may have. One that has been pushed out of the memo is scored again."""
    out = context.out
    memo = out.memo[mix(0, part) & out.counts[MASK]]
    if memo.part != part or memo.stamp != np.int32(out.counts[STAMP]):
        memo.part, memo.stamp, memo.number = part, out.counts[STAMP], new_part(context, part, cost)
    return int64(memo.number)
