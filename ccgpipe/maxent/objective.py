"""The objective: a conditional log-linear model and its data, as an estimator sees them."""

from typing import NamedTuple, Protocol

import numpy as np

from ccgpipe.support import cluster


class Expectations(NamedTuple):
    """The log-likelihood and the features' totals at some weights. The gradient is `observed - expected`."""

    log_likelihood: float
    observed: np.ndarray  # feature totals in the data; they depend on the weights if structure is hidden
    expected: np.ndarray  # feature totals under the model


class Objective(Protocol):
    """A model with its training data, as an estimator sees it."""

    @property
    def feature_count(self) -> int: ...

    def expectations(self, weights: np.ndarray) -> Expectations: ...

    def largest_feature_sum(self) -> float:
        """GIS's constant C: the most that the feature values of any one event add up to."""
        ...


class Summed:
    """The objective over all MPI ranks' data, given this rank's. Features are numbered alike on every rank."""

    def __init__(self, own_share: Objective) -> None:
        self._own_share = own_share
        self.feature_count = own_share.feature_count
        if len(set(cluster.gather(self.feature_count))) > 1:
            raise ValueError("the ranks disagree about the number of features")

    def expectations(self, weights: np.ndarray) -> Expectations:
        log_likelihood, observed, expected = self._own_share.expectations(weights)
        return Expectations(sum(cluster.gather(log_likelihood)), cluster.total(observed), cluster.total(expected))

    def largest_feature_sum(self) -> float:
        return max(cluster.gather(self._own_share.largest_feature_sum()))
