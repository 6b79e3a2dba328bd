"""The network that ranks a pronoun's antecedents, of which one is to have none."""

import json
import math
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain, cycle, repeat
from sys import intern
from typing import Any

import numpy as np

from ccgpipe.semantics.drs.agreement import Pronoun
from ccgpipe.semantics.drs.entities import Entity
from ccgpipe.semantics.drs.pronoun_features import Features
from ccgpipe.support.files import packaged
from ccgpipe.support.numpy_files import read_npz

RANKER_FILE = "pronouns.npz"
Values = list[list[Hashable]]  # for each place in a row of features, those that have a vector


class Vocabulary:
    """Numbers the values of features from 1. An unknown one is 0."""

    def __init__(self, values: Values) -> None:
        self.values, self.size = values, 1
        self._numbers: list[dict[Hashable, int]] = []
        for known in values:
            self._numbers.append({value: number for number, value in enumerate(known, self.size)})
            self.size += len(known)

    def numbers(self, rows: Sequence[Sequence[Hashable]]) -> np.ndarray:
        numbers = map(dict.get, cycle(self._numbers), chain.from_iterable(rows), repeat(0))
        return np.fromiter(numbers, np.intp, len(rows) * len(self._numbers)).reshape(len(rows), len(self._numbers))


class Ranker:
    """One hidden layer over the sum of the features' vectors.

    A candidate's layer sums its own vectors in `of_candidates` and the pronoun's in `of_pronouns[:, 0]`. That of having
    none sums `of_pronouns[:, 1]`. A unit is rectified at its `floor`, and its share of the score is in `output`.
    """

    def __init__(self, pronouns: Vocabulary, candidates: Vocabulary, weights: dict[str, np.ndarray]) -> None:
        self.pronouns, self.candidates = pronouns, candidates
        self.weights = {name: array.astype(np.float32, order="C") for name, array in weights.items()}

    def probabilities(self, pronoun: Pronoun, candidates: Sequence[Entity], features: Features) -> list[float]:
        """The probability of each candidate, and last of having no antecedent."""
        weights = self.weights
        shared = weights["of_pronouns"].take(self.pronouns.numbers([features.pronoun])[0], 0).sum(0)
        numbers = self.candidates.numbers(features.candidates)
        hidden = np.empty((len(numbers) + 1, shared.shape[1]), np.float32)
        np.add(weights["of_candidates"].take(numbers.T, 0).sum(0), shared[0], hidden[:-1])
        hidden[-1] = shared[1]
        scores = np.maximum(hidden, weights["floor"]).dot(weights["output"]).tolist()
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [odd / total for odd in odds]

    def arrays(self) -> dict[str, np.ndarray]:
        values = json.dumps([self.pronouns.values, self.candidates.values]).encode()
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        return {"values": np.frombuffer(values, np.uint8), **halved}

    @staticmethod
    def from_arrays(arrays: dict[str, np.ndarray]) -> "Ranker":
        def hashable(value: Any) -> Hashable:
            """A feature's value. Interned strings are quicker to compare."""
            if type(value) is list:
                return tuple(map(hashable, value))
            return intern(value) if type(value) is str else value

        both = json.loads(arrays.pop("values").tobytes())
        pronouns, candidates = (Vocabulary([list(map(hashable, known)) for known in values]) for values in both)
        return Ranker(pronouns, candidates, arrays)


@cache
def standard_ranker() -> Ranker:
    return Ranker.from_arrays(read_npz(packaged("grammar") / RANKER_FILE))
