"""What an estimator needs to know about a conditional log-linear model and its data."""

from typing import NamedTuple, Protocol

import numpy as np


class Expectations(NamedTuple):
    """The log-likelihood's gradient is `observed - expected`."""

    log_likelihood: float
    observed: np.ndarray  # feature totals in the data; they depend on the weights if structure is hidden
    expected: np.ndarray  # feature totals under the model


class Objective(Protocol):
    @property
    def feature_count(self) -> int: ...

    def expectations(self, weights: np.ndarray) -> Expectations: ...

    def largest_feature_sum(self) -> float:
        """GIS's constant C: the most that the feature values of any one event add up to."""
        ...
