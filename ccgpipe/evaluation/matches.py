"""Precision, recall and F1, in per cent."""

from collections import Counter
from collections.abc import Hashable, Iterable, Set
from typing import Any, Generic, NamedTuple, TypeVar

_Label = TypeVar("_Label", bound=Hashable)


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def known_percent(part: int, whole: int) -> float | None:
    """A percentage, or None when the files give nothing to count."""
    return percent(part, whole) if whole else None


def rounded(figures: dict[str, float | None]) -> dict[str, float | None]:
    return {name: figure and round(figure, 2) for name, figure in figures.items()}


class Matches(NamedTuple):
    """The counts behind precision and recall."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @staticmethod
    def of(gold: Set[Any], predicted: Set[Any]) -> "Matches":
        return Matches(len(gold & predicted), len(predicted), len(gold))

    @staticmethod
    def total(parts: Iterable["Matches"]) -> "Matches":
        return Matches(*map(sum, zip(*parts, strict=True)))

    @property
    def precision(self) -> float:
        return percent(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, self.predicted + self.gold)

    @property
    def errors(self) -> int:
        """Wrong items and missed ones."""
        return self.predicted + self.gold - 2 * self.correct

    def as_dict(self) -> dict[str, Any]:
        return rounded({"precision": self.precision, "recall": self.recall, "f1": self.f1}) | self._asdict()


class Breakdown(Generic[_Label]):
    """Matches for each label, gathered from items whose first field is their label."""

    def __init__(self) -> None:
        self._correct: Counter[_Label] = Counter()
        self._predicted: Counter[_Label] = Counter()
        self._gold: Counter[_Label] = Counter()

    def add(self, gold: Set[Any], predicted: Set[Any]) -> Matches:
        correct = gold & predicted
        for counter, items in ((self._correct, correct), (self._predicted, predicted), (self._gold, gold)):
            counter.update([item[0] for item in items])
        return Matches(len(correct), len(predicted), len(gold))

    def by_frequency(self) -> dict[_Label, Matches]:
        labels = sorted(
            {*self._gold, *self._predicted},
            key=lambda label: (-self._gold[label], -self._predicted[label], str(label)),
        )
        return {label: Matches(self._correct[label], self._predicted[label], self._gold[label]) for label in labels}
