import numpy as np
import pytest

from ccgpipe.kernels import kernel
from ccgpipe.kernels.quantisation import code_columns, multiply, quantise, round_rows
from ccgpipe.kernels.vectors import LANES, at_least, exp, highest, load, log_sigmoid, log_total, smaller, store


@kernel
def product(out, inputs, matrix, adds):
    codes = np.empty((len(inputs), code_columns(inputs.shape[1])), np.float32)
    round_rows(codes, inputs)
    multiply(out, codes, matrix, adds)
    return out


def times(inputs, weights, biases=0.0, out=None):
    start = np.empty((len(inputs), weights.shape[1]), np.float32) if out is None else out
    return product(start, np.ascontiguousarray(inputs, np.float32), quantise(weights, biases), out is not None)


def problem(depth=96):
    rng = np.random.default_rng(0)
    return rng.normal(size=(7, depth)), rng.normal(size=(depth, 64)), rng.normal(size=64)


@pytest.mark.parametrize("depth", [32, 96, 256])
def test_a_product_is_within_a_few_hundredths_of_the_true_one(depth):
    inputs, weights, biases = problem(depth)
    exact = inputs @ weights
    assert np.std(times(inputs, weights, biases) - biases - exact) < 0.035 * np.std(exact)
    np.testing.assert_allclose(
        times(inputs, weights, biases, np.ones((7, 64), np.float32)) - 1, times(inputs, weights), atol=1e-4
    )


def test_the_largest_products_do_not_overflow():
    _, weights, _ = problem()
    weights[:, 0], weights[:, 1], weights[:, 2] = 1, np.arange(96) < 2, np.arange(96) % 4 < 2
    inputs = np.vstack([weights.T, -weights.T, np.zeros((1, 96))])
    found, exact = times(inputs, weights), inputs @ weights
    bound = np.outer(np.linalg.norm(inputs, axis=1), np.linalg.norm(weights, axis=0))
    assert np.all(np.abs(found - exact) <= 0.05 * bound + 1e-9)


def test_a_row_gets_the_same_result_among_any_others():
    inputs, weights, _ = problem()
    assert np.array_equal(times(inputs, weights), np.vstack([times(row[None], weights) for row in inputs]))


@kernel
def scanned(values):
    for place in range(0, values.shape[1], LANES):
        given = load(values, (0, place))
        store(values, (1, place), exp(smaller(given, 0.0 - given)))
        store(values, (2, place), log_sigmoid(given))
    top = highest(values[0])
    return top, log_total(values[0], top), at_least(load(values, (0, 32)), 0.0)


def test_the_functions_on_vectors():
    values = np.random.default_rng(0).normal(0, 8, (3, 320)).astype(np.float32)
    values[0, :2] = -np.inf, 0
    top, total, bits = scanned(values)
    assert total == pytest.approx(np.logaddexp.reduce(values[0]))
    assert top == values[0].max()
    assert bits == sum(1 << place for place in np.flatnonzero(values[0, 32 : 32 + LANES] >= 0))
    np.testing.assert_allclose(values[1], np.exp(-np.abs(values[0])), rtol=1e-5, atol=1e-30)
    np.testing.assert_allclose(values[2], -np.logaddexp(0, -values[0]), atol=1e-5)
