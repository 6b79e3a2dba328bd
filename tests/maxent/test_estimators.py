import math

import numpy as np
import pytest

from ccgpipe.errors import InputError
from ccgpipe.maxent import METHODS, Settings, estimate
from ccgpipe.maxent.events import Events
from ccgpipe.maxent.objective import Summed
from ccgpipe.maxent.run import Run
from ccgpipe.maxent.settings import L1_METHODS, SCALING_METHODS
from tests.maxent.problems import random_events


def tight(method, **settings):
    return Settings(method, tolerance=1e-14, max_iterations=20_000, **settings)


def gradient_at(events, weights, sigma=None):
    _, observed, expected = events.expectations(weights)
    return observed - expected - (0 if sigma is None else weights / sigma**2)


@pytest.mark.parametrize("sigma", [None, 0.3, np.linspace(0.1, 2, 8)], ids=["no prior", "one", "each"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_reaches_the_same_optimum(method, sigma):
    events = random_events()
    fit = estimate(events, tight(method, sigma=sigma))
    assert fit.converged
    assert np.abs(gradient_at(events, fit.weights, sigma)).max() < 2e-3
    plain = estimate(events, tight("lbfgs", sigma=sigma, precondition=False))
    np.testing.assert_allclose(fit.weights, plain.weights, atol=2e-5)
    values = [step.value for step in fit.history]
    assert (np.diff(values) > -1e-9).all()


@pytest.mark.parametrize("method", METHODS)
def test_the_biased_die_spreads_the_rest_evenly(method):
    # The other faces are uneven in the data, but no feature says so.
    die = Events([[0], [0], [0], [0], [0], [1]], [1, 5, 0, 3, 1, 5], [6])
    fit = estimate(die, tight(method))
    np.testing.assert_allclose(die.probabilities(fit.weights), [2 / 15] * 5 + [1 / 3], atol=1e-7)
    assert fit.weights[0] == pytest.approx(math.log(2.5), abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_the_complex_die_meets_its_three_constraints(method):
    faces = [(3, {}), (2, {2: 1}), (2, {2: 1}), (6, {1: 1}), (3, {}), (8, {0: 1})]
    die = Events.from_contexts([faces])
    probabilities = die.probabilities(estimate(die, tight(method)).weights)
    np.testing.assert_allclose(probabilities, [1 / 8, 1 / 12, 1 / 12, 1 / 4, 1 / 8, 1 / 3], atol=1e-6)


def test_the_gradient_matches_finite_differences():
    weights = np.random.default_rng(1).normal(size=8)
    run = Run(random_events(lowest=-2.0), Settings(sigma=0.7), weights)
    differences = [
        (run.evaluate(weights + step).smooth_value - run.evaluate(weights - step).smooth_value) / 2e-5
        for step in np.eye(8) * 1e-5
    ]
    np.testing.assert_allclose(run.point.gradient, differences, rtol=1e-6)


@pytest.mark.parametrize("sigma", [None, 0.5])
@pytest.mark.parametrize("method", L1_METHODS)
def test_l1_gives_exact_zeros_at_the_optimum(method, sigma):
    events = random_events()
    weights = estimate(events, tight(method, l1=20.0, sigma=sigma), initial=np.full(8, 0.1)).weights
    gradient, zero = gradient_at(events, weights, sigma), weights == 0
    assert 0 < zero.sum() < 8
    assert (np.abs(gradient[zero]) <= 20).all()
    np.testing.assert_allclose(gradient[~zero], 20 * np.sign(weights[~zero]), atol=2e-3)


@pytest.mark.parametrize("method", METHODS)
def test_unseen_and_unused_features_stay_finite(method):
    events = Events([[1, 0, 0], [0, 1, 0], [0, 0, 0]], [2, 0, 1], [3])
    fit = estimate(events, Settings(method))
    assert np.isfinite(fit.weights).all()
    np.testing.assert_allclose(events.probabilities(fit.weights), [2 / 3, 0, 1 / 3], atol=2e-3)


@pytest.mark.parametrize("features", [[[1.0], [0.0]], [[0.0], [0.0]], [[], []]])
@pytest.mark.parametrize("method", METHODS)
def test_starting_at_the_optimum_counts_as_converged(method, features):
    fit = estimate(Events(features, [1, 1], [2]), Settings(method))
    assert fit.converged
    assert not fit.weights.any()


@pytest.mark.parametrize("method", SCALING_METHODS)
def test_iterative_scaling_refuses_negative_values(method):
    with pytest.raises(InputError, match="feature values of 0 or more"):
        estimate(random_events(lowest=-1.0), Settings(method))


def test_iis_needs_listed_events():
    with pytest.raises(InputError, match="iis needs every event listed"):
        estimate(Summed(random_events()), Settings("iis"))


def test_iis_takes_fewer_steps_than_gis():
    gis, iis = (estimate(random_events(), Settings(method)) for method in ("gis", "iis"))
    assert iis.iterations < gis.iterations


def test_preconditioning_saves_iterations_when_frequencies_differ():
    random = np.random.default_rng(0)
    features = random.random((4000, 60)) < 0.5 / np.arange(1, 61) ** 1.3
    events = Events(features, random.poisson(np.exp(features @ random.normal(size=60))), [4] * 1000)
    plain, scaled = (estimate(events, Settings(sigma=3.0, precondition=on)) for on in (False, True))
    assert scaled.iterations * 1.5 < plain.iterations


@pytest.mark.parametrize("method", METHODS)
def test_the_run_stops_at_the_first_small_relative_change(method):
    fit = estimate(random_events(), Settings(method, tolerance=1e-5))
    values = np.array([step.value for step in fit.history])
    changes = np.abs(np.diff(values) / values[1:])
    assert changes[-1] <= 1e-5 < changes[:-1].min()
    assert fit.evaluations > fit.iterations == len(changes)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("limit", "reason"), [({"max_iterations": 1}, "iterations"), ({"max_seconds": 1e-9}, "time")])
def test_a_run_that_does_not_converge_says_so(method, limit, reason, caplog):
    fit = estimate(random_events(), Settings(method, **limit), label="dice")
    assert (fit.converged, fit.stopped_by, fit.iterations) == (False, reason, 1)
    assert "dice did not converge" in caplog.text


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "newton"},
        {"sigma": 0.0},
        {"sigma": math.nan},
        {"l1": -1.0},
        {"l1": 1.0, "method": "cg-fr"},
        {"max_iterations": 0},
        {"tolerance": math.nan},
        {"max_seconds": 0},
        {"sigma": np.ones(3)},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        estimate(random_events(), Settings(**settings))
