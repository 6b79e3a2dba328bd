"""Classification as a listed-event model: an example is a context, and each class is one of its events."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse, special

from ccgpipe.errors import ModelError
from ccgpipe.maxent.events import Events
from ccgpipe.storage.arrays import load_stage, require, require_indices, save_stage

Example = Collection[str]  # the predicates that hold


class ClassFeatures:
    """A feature for each predicate and class seen together, and likewise for each group of classes."""

    def __init__(self, examples: Sequence[Example], labels: Sequence[str], group: Callable[[str], str] = str) -> None:
        self.classes = sorted(set(labels))
        self._predicates = _numbered(sorted({predicate for example in examples for predicate in example}))
        targets = _numbered(sorted({*self.classes, *map(group, self.classes)}))
        self._class_targets = _indicators(({name, group(name)} for name in self.classes), targets)
        example_targets = _indicators(({label, group(label)} for label in labels), targets)
        self._pairs = (_indicators(examples, self._predicates).T @ example_targets).tocoo()

    def events(self, examples: Sequence[Example], labels: Sequence[str]) -> Events:
        """The examples as events. An example whose label is no known class has no right event."""
        holds = _indicators(examples, self._predicates)
        predicates, targets = self._pairs.coords
        by_class = []
        for is_target in self._class_targets.toarray() > 0:
            features = np.flatnonzero(is_target[targets])
            selection = (np.ones(len(features)), (predicates[features], features))
            by_class.append(holds @ sparse.csr_array(selection, (len(self._predicates), len(targets))))
        by_example = np.arange(len(examples) * len(self.classes)).reshape(len(self.classes), -1).T.ravel()
        frequencies = _indicators(([label] for label in labels), _numbered(self.classes)).toarray().ravel()
        sizes = np.full(len(examples), len(self.classes))
        return Events(sparse.vstack(by_class, format="csr")[by_example], frequencies, sizes)

    def classifier(self, weights: np.ndarray) -> "Classifier":
        by_target = sparse.csr_array((weights, self._pairs.coords), self._pairs.shape)
        return Classifier(self.classes, list(self._predicates), by_target @ self._class_targets.T)


class Classifier:
    """A maximum-entropy classifier over named predicates."""

    def __init__(self, classes: list[str], predicates: list[str], weights: Any) -> None:
        self.classes = classes
        self._predicates = _numbered(predicates)
        self._weights = sparse.csr_array(weights, dtype=np.float32)

    def probabilities(self, examples: Iterable[Example]) -> np.ndarray:
        """The probabilities, with a row for each example and a column for each class."""
        return special.softmax((_indicators(examples, self._predicates) @ self._weights).toarray(), axis=1)

    def save(self, folder: Path, name: str) -> None:
        names = {"classes": self.classes, "predicates": list(self._predicates)}
        weights = self._weights
        save_stage(
            folder,
            name,
            names,
            {"weights": weights.data, "classes": weights.indices, "starts": weights.indptr},
        )

    @classmethod
    def load(cls, folder: Path, name: str) -> "Classifier":
        names, arrays = load_stage(folder, name)
        try:
            classes, predicates = names["classes"], names["predicates"]
            require(classes and all(isinstance(text, str) for text in classes + predicates), f"{name} names")
            require(len(set(predicates)) == len(predicates), f"{name} predicates repeat")
            require(np.isfinite(arrays["weights"]).all(), f"{name} weights are not finite")
            require_indices(arrays["classes"], len(classes), f"{name} classes")
            contents = arrays["weights"], arrays["classes"], arrays["starts"]
            weights = sparse.csr_array(contents, (len(predicates), len(classes)))
            weights.check_format()
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(f"the model is damaged: {name} ({error})") from None
        return cls(classes, predicates, weights)


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _indicators(rows: Iterable[Collection[str]], columns: Mapping[str, int]) -> sparse.csr_array:
    """An indicator matrix, with a 1 for each of a row's names that has a column."""
    starts, indices = [0], []
    for row in rows:
        indices += sorted({columns[name] for name in row if name in columns})
        starts.append(len(indices))
    contents = np.ones(len(indices)), np.array(indices, np.int32), np.array(starts, np.int32)
    return sparse.csr_array(contents, (len(starts) - 1, len(columns)))
