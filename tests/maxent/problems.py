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
