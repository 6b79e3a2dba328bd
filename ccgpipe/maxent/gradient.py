"""The estimators that follow the gradient: steepest ascent, conjugate gradient and L-BFGS."""

import warnings

import numpy as np
from scipy import optimize

from ccgpipe.maxent.run import Point, Run

_LBFGS_MEMORY = 5  # pairs of vectors; SciPy's own work in an iteration grows with it
_UNLIMITED = 2**31 - 1  # the run decides when to stop, not SciPy
# Fletcher-Reeves gives descent directions only if the line search brings the slope below half.
_SLOPE_REDUCTION = 0.4


def follow_gradient(run: Run) -> None:
    loss = _SplitLoss(run) if run.settings.l1 else _Loss(run)
    if run.settings.method == "lbfgs":
        options = {"maxcor": _LBFGS_MEMORY, "ftol": 0.0, "maxfun": _UNLIMITED}
        _minimise(loss, "L-BFGS-B", options)
    elif run.settings.method == "cg-prp":
        _minimise(loss, "CG", {"c2": _SLOPE_REDUCTION})
    else:
        _search_lines(loss, conjugate=run.settings.method == "cg-fr")


class _Loss:
    """The objective as SciPy wants it: negated, and over variables that are the weights rescaled."""

    bounds: optimize.Bounds | None = None

    def __init__(self, run: Run) -> None:
        self.run = run
        self._scale = run.curvature**-0.5 if run.settings.precondition else 1.0
        self._point = run.point
        self.start = self._latest = self._variables(run.point.weights)

    def _variables(self, weights: np.ndarray) -> np.ndarray:
        return weights / self._scale

    def _weights(self, variables: np.ndarray) -> np.ndarray:
        return variables * self._scale

    def point(self, variables: np.ndarray) -> Point:
        """The objective at these variables. SciPy asks for the value and the gradient apart, so the latest is kept."""
        if not np.array_equal(variables, self._latest):
            self._latest = variables.copy()
            self._point = self.run.evaluate(self._weights(variables))
        return self._point

    def value(self, variables: np.ndarray) -> float:
        return -self.point(variables).smooth_value

    def gradient(self, variables: np.ndarray) -> np.ndarray:
        scaled = self.point(variables).gradient * self._scale
        return np.negative(scaled, out=scaled)


class _SplitLoss(_Loss):
    """The loss with each weight as the difference of two variables that stop at 0, so that the L1 penalty is linear."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.bounds = optimize.Bounds(0.0, np.inf)

    def _variables(self, weights: np.ndarray) -> np.ndarray:
        scaled = weights / self._scale
        return np.maximum(np.concatenate([scaled, -scaled]), 0.0)

    def _weights(self, variables: np.ndarray) -> np.ndarray:
        positive, negative = variables.reshape(2, -1)
        return (positive - negative) * self._scale

    def value(self, variables: np.ndarray) -> float:
        penalty = self.run.settings.l1 * float((variables.reshape(2, -1) * self._scale).sum())
        return super().value(variables) + penalty

    def gradient(self, variables: np.ndarray) -> np.ndarray:
        smooth, penalty = super().gradient(variables), self.run.settings.l1 * self._scale
        return np.concatenate([penalty + smooth, penalty - smooth])


def _minimise(loss: _Loss, method: str, options: dict[str, float]) -> None:
    def after_iteration(intermediate_result: optimize.OptimizeResult) -> None:
        loss.run.accept(loss.point(intermediate_result.x))
        if loss.run.stopped_by:
            raise StopIteration

    optimize.minimize(
        loss.value,
        loss.start,
        jac=loss.gradient,
        method=method,
        bounds=loss.bounds,
        callback=after_iteration,
        options={"maxiter": _UNLIMITED, "gtol": 0.0, **options},
    )


def _search_lines(loss: _Loss, conjugate: bool) -> None:
    """Steepest descent or Fletcher-Reeves, neither of which SciPy has, on SciPy's line search."""
    variables = loss.start
    value, gradient = loss.value(variables), loss.gradient(variables)
    previous_value = value + float(np.linalg.norm(gradient)) / 2  # makes the first trial step about 1 long
    direction, is_steepest = -gradient, True
    while not loss.run.stopped_by and gradient.any():
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # failure is handled below
            length, *_ = optimize.line_search(
                loss.value,
                loss.gradient,
                variables,
                direction,
                gradient,
                value,
                previous_value,
                c2=_SLOPE_REDUCTION,
                maxiter=30,
            )
        if length is None:
            if is_steepest:
                return
            direction, is_steepest = -gradient, True
            continue
        variables = variables + length * direction
        previous_value, previous_gradient = value, gradient
        value, gradient = loss.value(variables), loss.gradient(variables)
        loss.run.accept(loss.point(variables))
        carried = (gradient @ gradient) / (previous_gradient @ previous_gradient) if conjugate else 0.0
        direction, is_steepest = carried * direction - gradient, not conjugate
