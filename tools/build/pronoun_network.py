"""Fitting the network that ranks a pronoun's antecedents."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ccgpipe.semantics.drs.pronoun_features import Row
from ccgpipe.semantics.drs.ranking import Ranker, Vocabulary
from tools.build.pronoun_readings import Example

_LEAST_COUNT = 25  # of a feature's value
_UNITS, _EPOCHS, _BATCH = 32, 9, 128
_RATE, _DECAY, _DROPOUT = 0.006, 0.4, 0.18


class Batch:
    """Some examples, as a sparse matrix with a row for each alternative and a column for each vector."""

    def __init__(self, examples: Sequence[Example], pronouns: Vocabulary, candidates: Vocabulary) -> None:
        sizes = [len(example.is_right) for example in examples]
        self.owner = np.repeat(np.arange(len(examples)), sizes)
        is_none = np.diff(self.owner, append=-1) != 0
        shared = 2 * pronouns.numbers([example.features.pronoun for example in examples])[self.owner]
        own = np.zeros((len(self.owner), len(candidates.values)), np.intp)
        own[~is_none] = candidates.numbers([row for example in examples for row in example.features.candidates])
        columns = np.hstack([own, candidates.size + shared + is_none[:, None]])
        self.is_known = (np.hstack([own, shared]) > 0).ravel().astype(np.float32)
        bounds = np.arange(len(columns) + 1) * columns.shape[1]
        shape = len(columns), candidates.size + 2 * pronouns.size
        self.matrix = csr_array((self.is_known, columns.ravel(), bounds), shape)
        self.is_right = np.concatenate([example.is_right for example in examples])
        self.weights = np.array([example.weight for example in examples]) / len(examples)

    def drop(self, rng: np.random.Generator) -> None:
        """Leave out some features at random."""
        self.matrix.data = self.is_known * (rng.random(len(self.is_known), np.float32) > _DROPOUT) / (1 - _DROPOUT)

    def loss(self, weights: np.ndarray, floor: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log-likelihood of the right alternatives, and its gradient. The last row is the output's."""
        summed, output, owner = self.matrix @ weights[:-1], weights[-1], self.owner
        hidden = np.maximum(summed, floor)
        odds = np.exp((hidden @ output).astype(float))
        every, right = np.bincount(owner, odds), np.bincount(owner, odds * self.is_right)
        slopes = (self.weights[owner] * odds * (1 / every[owner] - self.is_right / right[owner])).astype(weights.dtype)
        gradient = np.vstack([self.matrix.T @ (slopes[:, None] * output * (summed > floor)), slopes @ hidden])
        return float(self.weights @ np.log(every / right)), gradient


def fit(examples: Sequence[Example], networks: int = 1) -> Ranker:
    """The mean of several networks' scores, which is one wider network."""
    pronouns = _vocabulary([example.features.pronoun for example in examples])
    candidates = _vocabulary([row for example in examples for row in example.features.candidates])
    rng = np.random.default_rng(0)
    order = np.array_split(rng.permutation(len(examples)), len(examples) // _BATCH + 1)
    batches = [Batch([examples[place] for place in places], pronouns, candidates) for places in order]
    floor = np.array([-np.inf] + [0] * (_UNITS - 1), np.float32)  # the first unit is linear
    weights = np.hstack([_descend(batches, floor, rng) for _ in range(networks)])
    weights[[0, candidates.size, candidates.size + 1]] = 0  # unknown values
    arrays = {
        "of_candidates": weights[: candidates.size],
        "of_pronouns": weights[candidates.size : -1].reshape(pronouns.size, 2, -1),
        "output": weights[-1] / networks,
        "floor": np.tile(floor, networks),
    }
    return Ranker(pronouns, candidates, arrays)


def _vocabulary(rows: Sequence[Row]) -> Vocabulary:
    counts = map(Counter, zip(*rows, strict=True))
    return Vocabulary([[value for value, count in seen.items() if count >= _LEAST_COUNT] for seen in counts])


def _descend(batches: Sequence[Batch], floor: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Adam with weight decay, at a rate that falls to nothing."""
    weights = rng.normal(0, 0.03, (batches[0].matrix.shape[1] + 1, _UNITS)).astype(np.float32)
    weights[-1] = [1, *np.resize([0.4, -0.4], _UNITS - 1)]
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    schedule = [batches[place] for _ in range(_EPOCHS) for place in rng.permutation(len(batches))]
    for step, batch in enumerate(schedule):
        batch.drop(rng)
        gradient, rate = batch.loss(weights, floor)[1], _RATE * (1 - step / len(schedule))
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient * gradient - square)
        weights[:-1] *= 1 - rate * _DECAY
        weights -= rate * mean / (np.sqrt(square) + 1e-3)
    return weights
