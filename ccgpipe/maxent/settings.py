"""The choice of estimator, prior and stopping rule."""

import math
from dataclasses import dataclass

import numpy as np

from ccgpipe.errors import InputError

METHODS = {
    "gis": "generalised iterative scaling, with no correction feature",
    "gis-correction": "generalised iterative scaling, with the correction feature",
    "iis": "improved iterative scaling",
    "steepest": "steepest ascent",
    "cg-fr": "conjugate gradient, Fletcher-Reeves",
    "cg-prp": "conjugate gradient, Polak-Ribière-positive",
    "lbfgs": "limited-memory BFGS",
}
SCALING_METHODS = ("gis", "gis-correction", "iis")
L1_METHODS = ("gis", "iis", "lbfgs")


@dataclass(frozen=True)
class Settings:
    """The estimator, its priors and its stopping rule.

    The estimator maximises `log-likelihood - sum(w² / 2 sigma²) - l1 * sum(|w|)`.
    """

    method: str = "lbfgs"
    sigma: float | np.ndarray | None = None  # of the Gaussian prior: one for all features, or one for each
    l1: float = 0.0
    max_iterations: int = 1000
    tolerance: float = 1e-7  # stop when an iteration changes the objective by less than this share of it
    max_seconds: float | None = None  # of CPU time
    precondition: bool = True  # gradient methods rescale each weight by its feature's frequency

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"unknown method {self.method!r}; choose from {', '.join(METHODS)}")
        if self.sigma is not None and not np.all(np.asarray(self.sigma) > 0):
            raise InputError("sigma must be above 0")
        if not 0 <= self.l1 < math.inf:
            raise InputError("the L1 penalty must be a finite number, 0 or more")
        if self.l1 and self.method not in L1_METHODS:
            raise InputError(f"{self.method} cannot take an L1 prior; choose from {', '.join(L1_METHODS)}")
        if self.max_iterations < 1:
            raise InputError("the limit on iterations must be 1 or more")
        if not 0 <= self.tolerance < 1:
            raise InputError("the tolerance must be at least 0 and below 1")
        if self.max_seconds is not None and not self.max_seconds > 0:
            raise InputError("the time limit must be above 0")

    def precision(self, feature_count: int) -> np.ndarray:
        """1 / sigma² for each feature, as a read-only view; 0 stands for no Gaussian prior."""
        sigma = np.asarray(math.inf if self.sigma is None else self.sigma, dtype=np.float64)
        if sigma.shape not in ((), (feature_count,)):
            raise InputError(f"sigma has {sigma.size} values for {feature_count} features")
        return np.broadcast_to(sigma**-2.0, feature_count)
