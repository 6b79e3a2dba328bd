"""Iterative scaling: GIS, with and without the correction feature, and IIS.

Each iteration solves, for every feature apart, an equation in the change `d` of its weight `w`:

    observed = sum over terms of expected * exp(mass * d) + precision * (w + d) + l1 * sign(w + d)

In GIS a feature has one term, whose mass is the largest feature sum of any event. In IIS it has a term for
each feature sum among its events.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.kernels import inner_kernel, kernel
from ccgpipe.maxent.events import Events
from ccgpipe.maxent.run import Point, Run

_NEWTON_STEPS = 20  # also bounds how fast the weight of a feature that was never observed falls
_NEWTON_TOLERANCE = 1e-4  # the error left after a step is about the square of that step
_LARGEST_RISE = 2.0  # of an exponent in one Newton step; from below, Newton overshoots an exponential
_LARGEST_EXPONENT = 600.0

Update = Callable[[Point], np.ndarray]


class _Terms(NamedTuple):
    """The terms of every feature's equation."""

    starts: np.ndarray  # a feature's terms are starts[feature]:starts[feature + 1], by rising mass
    masses: np.ndarray  # (terms,)
    expected: np.ndarray  # (terms,)


def scale_iteratively(run: Run) -> None:
    largest_sum = run.objective.largest_feature_sum()
    if largest_sum == 0:
        largest_sum = 1.0  # no feature ever fires, so only the prior moves the weights
    update = {"gis": _gis, "gis-correction": _corrected_gis, "iis": _iis}[run.settings.method](run, largest_sum)
    while not run.stopped_by:
        run.accept(run.evaluate(update(run.point)))


def _gis(run: Run, largest_sum: float) -> Update:
    count = run.objective.feature_count
    starts, masses, precision = np.arange(count + 1), np.full(count, float(largest_sum)), run.precision.copy()

    def update(point: Point) -> np.ndarray:
        _, observed, expected = point.expectations
        return _solve(_Terms(starts, masses, expected), observed, point.weights, precision, float(run.settings.l1))

    return update


def _corrected_gis(run: Run, largest_sum: float) -> Update:
    """GIS with the correction feature, which tops every event up to the largest sum.

    Raising its weight is the same as lowering all the others, so it is folded into them at each iteration. The prior
    then ties the two changes, and (w + d - c)² <= 2(w/2 + d)² + 2(w/2 - c)² unties them.
    """
    grand_total = largest_sum * _events_of(run).frequencies.sum()
    count = run.objective.feature_count + 1
    starts, masses = np.arange(count + 1), np.full(count, float(largest_sum))
    precision = 2 * np.append(run.precision, run.precision.sum())

    def with_correction(totals: np.ndarray) -> np.ndarray:
        remainder = grand_total - totals.sum()
        return np.append(totals, remainder if remainder > 1e-12 * grand_total else 0.0)

    def update(point: Point) -> np.ndarray:
        _, observed, expected = point.expectations
        mean_weight = np.average(point.weights, weights=run.precision) if precision[-1] else 0.0
        halves = np.append(point.weights, -mean_weight) / 2
        terms = _Terms(starts, masses, with_correction(expected))
        changes = _solve(terms, with_correction(observed), halves, precision, 0.0) - halves
        return point.weights + changes[:-1] - changes[-1]

    return update


def _iis(run: Run, _: float) -> Update:
    events = _events_of(run)
    features = events.features
    distinct_sums, sum_of_event = np.unique(features.sum(axis=1), return_inverse=True)
    keys = features.indices.astype(np.int64) * len(distinct_sums)
    keys += np.repeat(sum_of_event, np.diff(features.indptr))
    term_keys, term_of_value = np.unique(keys, return_inverse=True)
    by_term = type(features)((features.data, term_of_value, features.indptr), (len(sum_of_event), len(term_keys)))
    starts = np.searchsorted(term_keys, np.arange(events.feature_count + 1) * len(distinct_sums))
    masses, precision = distinct_sums[term_keys % len(distinct_sums)], run.precision.copy()

    def update(point: Point) -> np.ndarray:
        terms = _Terms(starts, masses, events.expected_frequencies(point.weights) @ by_term)
        return _solve(terms, point.expectations.observed, point.weights, precision, float(run.settings.l1))

    return update


def _events_of(run: Run) -> Events:
    if not isinstance(run.objective, Events):
        raise InputError(f"{run.settings.method} needs every event listed; use gis or a gradient method here")
    return run.objective


@kernel
def _solve(terms: _Terms, observed: np.ndarray, weights: np.ndarray, precision: np.ndarray, l1: float) -> np.ndarray:
    """The weights after one iteration. The three arrays and the result are each (features,)."""
    updated = np.zeros_like(weights)
    for feature in range(len(weights)):
        target, weight = observed[feature], weights[feature]
        if l1 > 0:
            pull_at_zero = target - _scaled_total(terms, feature, -weight)[0]
            if abs(pull_at_zero) <= l1:
                continue
            target -= math.copysign(l1, pull_at_zero)
        updated[feature] = weight + _newton(terms, feature, target - precision[feature] * weight, precision[feature])
    return updated


@inner_kernel
def _newton(terms: _Terms, feature: int, target: float, precision: float) -> float:
    """The change at which the feature's scaled total, plus precision * change, meets the target."""
    end = terms.starts[feature + 1]
    largest_mass = terms.masses[end - 1] if end > terms.starts[feature] else 0.0
    change = 0.0
    for _ in range(_NEWTON_STEPS):
        total, slope = _scaled_total(terms, feature, change)
        if slope + precision < 1e-200:
            break
        step = (target - total - precision * change) / (slope + precision)
        if step * largest_mass > _LARGEST_RISE:
            step = _LARGEST_RISE / largest_mass
        change += step
        if abs(step) * largest_mass < _NEWTON_TOLERANCE:
            break
    return change


@inner_kernel
def _scaled_total(terms: _Terms, feature: int, change: float) -> tuple[float, float]:
    """The bound on a feature's expected total after a change of its weight, and the bound's derivative."""
    total = slope = 0.0
    for term in range(terms.starts[feature], terms.starts[feature + 1]):
        scaled = terms.expected[term]
        if change != 0.0:
            scaled *= math.exp(min(terms.masses[term] * change, _LARGEST_EXPONENT))
        total += scaled
        slope += scaled * terms.masses[term]
    return total, slope
