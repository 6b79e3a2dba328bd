import math

import numpy as np
import pytest

from ccgpipe.errors import InputError
from ccgpipe.maxent import Events, Settings, estimate
from tests.maxent.problems import random_events


def test_expectations_equal_a_sum_over_contexts():
    events, weights = random_events(lowest=-2.0), np.random.default_rng(2).normal(size=8)
    ends = np.cumsum(events.context_sizes)[:-1]
    log_likelihood, divergence, expected = 0.0, 0.0, np.zeros(8)
    for rows, counts in zip(np.split(events.features.toarray(), ends), np.split(events.frequencies, ends), strict=True):
        model = np.exp(rows @ weights) / np.exp(rows @ weights).sum()
        log_likelihood += counts @ np.log(model)
        divergence += counts @ np.log(counts / counts.sum() / model) / events.frequencies.sum()
        expected += counts.sum() * model @ rows
    found = events.expectations(weights)
    assert found.log_likelihood == pytest.approx(log_likelihood)
    assert events.divergence(found.log_likelihood) == pytest.approx(divergence)
    np.testing.assert_allclose(found.expected, expected)


def test_large_scores_do_not_overflow():
    assert Events([[1], [0]], [1, 1], [2]).expectations(np.array([5000.0])).log_likelihood == -5000


def test_accuracy_splits_ties_and_ignores_unseen_contexts():
    right, tied, wrong = [(2, {0: 1}), (1, {})], [(1, {}), (0, {})], [(0, {0: 1}), (1, {1: 1})]
    unseen = [(0, {0: 1}), (0, {})]
    assert Events.from_contexts([right, tied, wrong, unseen]).accuracy(np.array([1.0])) == 0.5


def test_the_cutoff_counts_occurrences_in_the_data_and_keeps_the_numbering():
    events = Events([[9, 0, 0], [0, 0.5, 0], [0, 0, 1], [0, 0, 0]], [1, 3, 0, 1], [4]).with_cutoff(2)
    weights = estimate(events, Settings(tolerance=1e-14)).weights
    assert weights.tolist() == [0, pytest.approx(2 * math.log(4.5)), 0]


@pytest.mark.parametrize(
    ("features", "frequencies", "sizes", "cause"),
    [
        ([[1], [0]], [1], [2], "disagree"),
        ([[1], [0]], [1, 1], [2, 0], "at least one event"),
        ([[math.nan], [0]], [1, 1], [2], "finite"),
        ([[1], [0]], [1, -1], [2], "0 or more"),
        ([[1], [0]], [0, 0], [2], "no event"),
    ],
)
def test_unsound_events_are_refused(features, frequencies, sizes, cause):
    with pytest.raises(InputError, match=cause):
        Events(features, frequencies, sizes)
