"""A run of any estimator: the penalised objective, Malouf's stopping rule, and the record of its iterations."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ccgpipe.errors import CcgpipeError
from ccgpipe.maxent.objective import Expectations, Objective, Summed
from ccgpipe.maxent.settings import Settings
from ccgpipe.support import cluster

_ROUNDING = 1e-13  # relative changes of the objective below this are noise


class Iteration(NamedTuple):
    """The state after an iteration. Iteration 0 is the starting point."""

    iteration: int
    evaluations: int
    seconds: float  # of CPU time
    value: float  # the log-likelihood less the priors' penalties
    log_likelihood: float


@dataclass(frozen=True)
class Fit:
    """The result of estimation: the weights, and the record of the run."""

    weights: np.ndarray
    stopped_by: str  # "tolerance", "iterations", "time" or "line search"
    history: list[Iteration]
    evaluations: int
    seconds: float

    @property
    def converged(self) -> bool:
        return self.stopped_by == "tolerance"

    @property
    def iterations(self) -> int:
        return self.history[-1].iteration

    @property
    def log_likelihood(self) -> float:
        return self.history[-1].log_likelihood


class Point(NamedTuple):
    """The objective at some weights. The expectations' arrays last only until the next evaluation."""

    weights: np.ndarray
    expectations: Expectations
    smooth_value: float  # without the L1 penalty
    gradient: np.ndarray  # of the smooth value


class Run:
    """The state of one estimation.

    An estimator calls `evaluate` as it likes, and `accept` once an iteration until `stopped_by` is set.
    """

    def __init__(self, objective: Objective, settings: Settings, weights: np.ndarray) -> None:
        self.objective = objective
        self.settings = settings
        self.precision = settings.precision(objective.feature_count)
        self.is_shared = isinstance(objective, Summed)
        self.after_step: Callable[[], None] = lambda: None
        self.stopped_by = ""
        self._began = time.process_time()
        self._evaluations = 0
        self.start_at(weights, 0)
        # A guess at the second derivatives. A feature's count bounds its own, but most of the events that
        # it fires on become nearly certain and add nothing: the count's square root halves the iterations.
        self.curvature = np.sqrt(np.abs(self.point.expectations.observed)) + self.precision
        self.curvature[self.curvature == 0] = 1.0

    def start_at(self, weights: np.ndarray, iteration: int) -> None:
        self.point = self.evaluate(weights)
        self.history = [self._step(iteration)]

    def evaluate(self, weights: np.ndarray) -> Point:
        self._evaluations += 1
        expectations = self.objective.expectations(weights)
        gradient = self.precision * weights
        value = expectations.log_likelihood - 0.5 * float(gradient @ weights)
        np.subtract(expectations.observed, gradient, out=gradient)
        gradient -= expectations.expected
        return Point(weights, expectations, value, gradient)

    def accept(self, point: Point) -> None:
        self.point = point
        previous = self.history[-1]
        step = self._step(previous.iteration + 1)
        self.history.append(step)
        if abs(step.value - previous.value) <= self.settings.tolerance * abs(step.value):
            self.stopped_by = "tolerance"
        elif step.iteration >= self.settings.max_iterations:
            self.stopped_by = "iterations"
        elif self._is_out_of_time(step.seconds):
            self.stopped_by = "time"
        self.after_step()

    def finish(self) -> Fit:
        # A line search also gives up when there is nothing left to gain.
        stopped_by = self.stopped_by or ("tolerance" if self._is_at_optimum() else "line search")
        seconds = time.process_time() - self._began
        return Fit(self.point.weights, stopped_by, self.history, self._evaluations, seconds)

    def _step(self, iteration: int) -> Iteration:
        value = self.point.smooth_value
        if self.settings.l1:
            value -= self.settings.l1 * float(np.abs(self.point.weights).sum())
        if not math.isfinite(value):
            raise CcgpipeError(f"the log-likelihood overflowed at iteration {iteration}; scale the features down")
        seconds = time.process_time() - self._began
        return Iteration(iteration, self._evaluations, seconds, value, self.point.expectations.log_likelihood)

    def _is_out_of_time(self, seconds: float) -> bool:
        if self.settings.max_seconds is None:
            return False
        return (max(cluster.gather(seconds)) if self.is_shared else seconds) >= self.settings.max_seconds

    def _is_at_optimum(self) -> bool:
        weights, gradient, l1 = self.point.weights, self.point.gradient, self.settings.l1
        slope = gradient - np.where(weights == 0, np.clip(gradient, -l1, l1), l1 * np.sign(weights))
        likely_gain = float(slope @ (slope / self.curvature))
        return likely_gain <= max(self.settings.tolerance, _ROUNDING) * max(abs(self.history[-1].value), 1.0)
