"""General conditional models: each context has its own candidate events, the rows of a sparse matrix."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ccgpipe.errors import InputError
from ccgpipe.maxent.objective import Expectations
from ccgpipe.support.locks import cached_property


class Events:
    """An objective over listed events.

    `features` has a row for each event and a column for each feature, dense or sparse. `frequencies` says how
    often each event was seen. `context_sizes` says how many consecutive events belong to each context.
    """

    def __init__(self, features: Any, frequencies: ArrayLike, context_sizes: ArrayLike) -> None:
        from scipy import sparse  # slow to load, and the taggers import this package

        self.features = sparse.csr_array(features, dtype=np.float64)
        self.frequencies = np.asarray(frequencies, dtype=np.float64)
        self.context_sizes = np.asarray(context_sizes, dtype=np.int64)
        self._check()
        self._starts = np.cumsum(self.context_sizes) - self.context_sizes
        self._context_totals = np.add.reduceat(self.frequencies, self._starts)
        self._latest: tuple[np.ndarray, np.ndarray] | None = None
        self.negative_value_error = InputError(
            "iterative scaling needs feature values of 0 or more; use a gradient method such as lbfgs"
        )

    @classmethod
    def from_contexts(cls, contexts: Iterable[Iterable[tuple[float, Mapping[int, float]]]]) -> "Events":
        """Build from contexts, each a list of events. An event is `(frequency, {feature number: value})`."""
        from scipy import sparse

        listed = [list(context) for context in contexts]
        rows = [values for context in listed for _, values in context]
        columns = np.array([feature for row in rows for feature in row], dtype=np.int64)
        if (columns < 0).any():
            raise InputError("features are numbered from 0")
        values = [value for row in rows for value in row.values()]
        starts = np.cumsum([0, *map(len, rows)])
        features = sparse.csr_array((values, columns, starts), (len(rows), columns.max(initial=-1) + 1))
        frequencies = [frequency for context in listed for frequency, _ in context]
        return cls(features, frequencies, [len(context) for context in listed])

    def _check(self) -> None:
        count = self.features.shape[0]
        if self.frequencies.shape != (count,) or self.context_sizes.sum() != count:
            raise InputError("the features, frequencies and context sizes disagree about the number of events")
        if (self.context_sizes < 1).any():
            raise InputError("every context needs at least one event")
        if not (np.isfinite(self.frequencies).all() and np.isfinite(self.features.data).all()):
            raise InputError("frequencies and feature values must be finite")
        if (self.frequencies < 0).any():
            raise InputError("frequencies must be 0 or more")
        if not self.frequencies.any():
            raise InputError("there is no event with a frequency above 0")

    @property
    def feature_count(self) -> int:
        return int(self.features.shape[1])

    @cached_property
    def _observed(self) -> np.ndarray:
        return self.frequencies @ self.features

    def expectations(self, weights: np.ndarray) -> Expectations:
        log_probabilities = self._log_probabilities(weights)
        log_likelihood = float(self.frequencies @ log_probabilities)
        self._latest = weights.copy(), self._spread(self._context_totals) * np.exp(log_probabilities)
        return Expectations(log_likelihood, self._observed, self._latest[1] @ self.features)

    def expected_frequencies(self, weights: np.ndarray) -> np.ndarray:
        """Each event's expected frequency under the model. This is free after `expectations` of the same weights."""
        if self._latest is not None and np.array_equal(self._latest[0], weights):
            return self._latest[1]
        return self._spread(self._context_totals) * self.probabilities(weights)

    def largest_feature_sum(self) -> float:
        if (self.features.data < 0).any():
            raise self.negative_value_error
        return float(self.features.sum(axis=1).max())

    def probabilities(self, weights: np.ndarray) -> np.ndarray:
        """Each event's probability in its context."""
        return np.exp(self._log_probabilities(weights))

    def divergence(self, log_likelihood: float) -> float:
        """The Kullback-Leibler divergence from the data, in nats, of a model with this log-likelihood."""
        return max(self._best_log_likelihood - log_likelihood, 0.0) / float(self.frequencies.sum())

    def accuracy(self, weights: np.ndarray) -> float:
        """The share of seen contexts whose likeliest event is a most frequent one. Ties split the credit."""
        chosen = self._is_largest(self._scores(weights))
        right = chosen & self._is_largest(self.frequencies)
        credit = np.add.reduceat(right, self._starts) / np.add.reduceat(chosen, self._starts)
        return float(credit[self._context_totals > 0].mean())

    def with_cutoff(self, cutoff: float) -> "Events":
        """The events without the features that fire fewer than `cutoff` times in the data. The numbering is kept."""
        counts = self.frequencies @ (self.features != 0)
        kept = self.features.copy()
        kept.data[counts[kept.indices] < cutoff] = 0.0
        kept.eliminate_zeros()
        events = Events(kept, self.frequencies, self.context_sizes)
        events.negative_value_error = self.negative_value_error
        return events

    @cached_property
    def _best_log_likelihood(self) -> float:
        seen = self.frequencies > 0
        totals = self._spread(self._context_totals)[seen]
        return float(self.frequencies[seen] @ np.log(self.frequencies[seen] / totals))

    def _spread(self, by_context: np.ndarray) -> np.ndarray:
        return np.repeat(by_context, self.context_sizes)

    def _is_largest(self, values: np.ndarray) -> np.ndarray:
        return values == self._spread(np.maximum.reduceat(values, self._starts))

    def _scores(self, weights: np.ndarray) -> np.ndarray:
        """Each event's score. Held-out events may have fewer features than the model, or new ones, which weigh 0."""
        known = np.asarray(weights, dtype=np.float64)[: self.feature_count]
        return self.features @ np.pad(known, (0, self.feature_count - len(known)))

    def _log_probabilities(self, weights: np.ndarray) -> np.ndarray:
        scores = self._scores(weights)
        scores -= self._spread(np.maximum.reduceat(scores, self._starts))
        scores -= self._spread(np.log(np.add.reduceat(np.exp(scores), self._starts)))
        return scores
