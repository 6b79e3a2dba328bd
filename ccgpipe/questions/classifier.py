"""The question classifier. One model gives the fine classes (LOC:city) and their coarse ones (LOC)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.maxent import Settings, estimate
from ccgpipe.maxent.classifier import ClassFeatures, Classifier
from ccgpipe.questions.predicates import question_predicates
from ccgpipe.result import Parse

_PART = "questions"


def coarse_class(label: str) -> str:
    return label.partition(":")[0]


class QuestionClassifier:
    """A maximum-entropy classifier of parsed questions."""

    ESTIMATOR = Settings(sigma=10.0, tolerance=1e-4)

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    @classmethod
    def train(
        cls, parses: Iterable[Parse], labels: Sequence[str], estimator: Settings = ESTIMATOR
    ) -> "QuestionClassifier":
        """Train a classifier for these labels.

        The parses should come from the parser that will be used with the classifier.
        """
        if len(set(labels)) < 2:
            raise InputError("training needs questions of two classes or more")
        examples = [question_predicates(parse) for parse in parses]
        features = ClassFeatures(examples, labels, coarse_class)
        fit = estimate(features.events(examples, labels), estimator, label="questions")
        return cls(features.classifier(fit.weights))

    def probabilities(self, parse: Parse, coarse: bool = False) -> dict[str, float]:
        """The probability of each class, the likeliest first."""
        (row,) = self._classifier.probabilities([question_predicates(parse)]).tolist()
        totals: Counter[str] = Counter()
        for label, probability in zip(self._classifier.classes, row, strict=True):
            totals[coarse_class(label) if coarse else label] += probability
        return dict(totals.most_common())

    def classify(self, parse: Parse, coarse: bool = False) -> str:
        return next(iter(self.probabilities(parse, coarse)))

    def save(self, folder: Path) -> None:
        self._classifier.save(folder, _PART)

    @classmethod
    def load(cls, folder: Path) -> "QuestionClassifier":
        return cls(Classifier.load(folder, _PART))
