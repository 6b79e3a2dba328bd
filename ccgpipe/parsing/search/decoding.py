"""The decoders that need probabilities: n-best lists, marginals, and maximum expected recall."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.parsing.forest.nbest import ranked_derivations
from ccgpipe.parsing.forest.packed import NO_LABEL, InsideOutside, add_expectations
from ccgpipe.parsing.grammar.entries import LINK_BITS
from ccgpipe.parsing.output import Candidate, DependencyRows, reading_of
from ccgpipe.parsing.search import parts
from ccgpipe.parsing.search.marginals import fill_probabilities, fill_trust
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.settings import Calibration, Search

SEARCHED_PER_DISTINCT = 50  # derivations looked at for each distinct one that is wanted
_TIE_BREAK = 1e-7


def readings(
    passes: TwoPassSearch, words: np.ndarray, search: Search, length: int, is_tracked: bool, calibration: Calibration
) -> Iterator[Candidate]:
    """The derivations of the last forest, best first, with no POS tags yet. Fragments are not glued.

    Marginals need a forest that tracks dependencies.
    """
    forest, part_scores = passes.forest, passes.scores * calibration.sharpness
    log_total, expected = forest.marginals(part_scores)
    scores, trust = forest.edge_scores(part_scores), _trust(passes, expected, len(words), calibration)
    log_total -= trust.sum()
    is_dependency = passes.parts >> parts.KIND_AT == parts.DEPENDENCY
    # A dependency is the same whatever its link.
    keys, places = np.unique(passes.parts[is_dependency] >> LINK_BITS, return_inverse=True)
    totals = np.bincount(places, expected[is_dependency])
    ranking = scores
    if search.decoder == "recall" and is_tracked:
        gains = np.zeros(len(expected))
        gains[is_dependency] = totals[places]
        ranking = forest.edge_scores(gains) + _TIE_BREAK * scores
    marginals = Counter(dict(zip(keys.tolist(), totals.tolist(), strict=True)))
    seen = set()
    limit = length * (SEARCHED_PER_DISTINCT if search.distinct else 1)
    for _, edges in islice(ranked_derivations(forest, ranking), limit):
        labels = passes.labels[edges]
        numbers = labels[labels != NO_LABEL]
        starts, word_starts = np.array([[0, len(numbers)], [0, len(words)]], np.int64)
        steps, categories, rows = passes.replay(numbers, starts, words, word_starts).unpack(0)
        dependencies = list(rows)
        identity = reading_of(dependencies)
        if search.distinct and identity in seen:
            continue
        seen.add(identity)
        if search.probabilities and is_tracked:
            heads = passes.tables.numbers(arc.category for arc in dependencies).tolist()
            shares = [marginals[dependency_part(*pair) >> LINK_BITS] for pair in zip(dependencies, heads, strict=True)]
            dependencies = [
                arc._replace(probability=min(share, 1.0) * math.exp(trust[arc.head] + trust[arc.argument]))
                for arc, share in zip(dependencies, shares, strict=True)
            ]
        yield Candidate(steps, categories, (), dependencies, min(math.exp(scores[edges].sum() - log_total), 1.0))


def with_probabilities(passes: TwoPassSearch, best: Candidate, calibration: Calibration) -> Candidate | None:
    """A derivation with the probabilities that `readings` gives it, and sooner. None unless it is the forest's best."""
    tables, numbers, dependencies = passes.tables, passes.derivation(), best.dependencies
    if type(dependencies) is not DependencyRows or list(map(tables.steps.__getitem__, numbers.tolist())) != best.steps:
        return None
    (edges, uses, nodes), scores = passes.forest, (passes.scores * calibration.sharpness).astype(np.float64)
    expected, buffers = np.zeros(len(scores)), InsideOutside.of(len(edges), nodes)
    log_total = add_expectations(edges, uses, nodes, scores, buffers, expected)
    trust, steps = _trust(passes, expected, len(best.categories), calibration), tables.arrays.steps[numbers]
    leaves, probabilities = steps["category"][steps["size"] == 0], np.empty(len(dependencies.rows))
    fill_probabilities(passes.parts, expected, trust, leaves, dependencies.rows, probabilities)
    probability = min(math.exp(buffers.best[-1] - log_total + trust.sum()), 1.0)
    return Candidate(*best[:3], DependencyRows(dependencies.rows, best.categories, probabilities.tolist()), probability)


def _trust(passes: TwoPassSearch, expected: np.ndarray, length: int, calibration: Calibration) -> np.ndarray:
    """The log-probability, for each word, that the forest has what it needs."""
    trust = np.empty(length)
    fill_trust(passes.parts, passes.costs, expected, float(calibration.left_out), float(calibration.doubt), trust)
    return trust


def dependency_part(dependency: Dependency, category: int) -> int:
    """The part that stands for a dependency, with no link."""
    return parts.pack(parts.DEPENDENCY, category, dependency.head, dependency.argument, dependency.slot << LINK_BITS)
