"""Small problems that several tests share."""

import numpy as np

from ccgpipe.maxent.events import Events


def random_events(seed=0, contexts=60, features=8, lowest=0.0):
    """Well conditioned: every event is seen, so the optimum is finite even with no prior."""
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 6, contexts)
    shape = (sizes.sum(), features)
    values = random.uniform(lowest, 2.0, shape) * (random.random(shape) < 0.35)
    frequencies = 1 + random.poisson(np.exp(values @ random.normal(0, 0.6, features)))
    return Events(values, frequencies, sizes)


class Failing:
    """An objective that breaks at one of its evaluations."""

    def __init__(self, events, at):
        self.feature_count, self.largest_feature_sum = events.feature_count, events.largest_feature_sum
        self._events, self._at, self._evaluations = events, at, 0

    def expectations(self, weights):
        self._evaluations += 1
        if self._evaluations == self._at:
            raise OSError(f"the disk went away at evaluation {self._at}")
        return self._events.expectations(weights)
