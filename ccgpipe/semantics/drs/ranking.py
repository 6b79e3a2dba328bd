"""A maximum-entropy choice among a pronoun's antecedents, of which one is to have none."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat

from ccgpipe.semantics.drs.entities import Entity
from ccgpipe.semantics.drs.pronoun_features import Features, Pronoun
from ccgpipe.support.files import packaged, read_lines

WEIGHTS_FILE = "pronouns.tsv"
COLUMNS = ("any", "he", "it", "they", "owner")  # a feature's weight is the sum of those that apply; "he" serves "she"


class Ranker:
    """Gives each alternative its probability. `weights` has, for each feature, a weight for each of the COLUMNS."""

    def __init__(self, weights: Mapping[str, Sequence[float]]) -> None:
        self.weights = weights
        self._summed = cache(self._sum)

    def probabilities(self, pronoun: Pronoun, candidates: Sequence[Entity], features: list[Features]) -> list[float]:
        """`features` has those of each candidate, and last those of having no antecedent."""
        weight = self._summed(pronoun.columns).get
        odds = [math.exp(sum(map(weight, alternative, repeat(0.0)))) for alternative in features]
        total = sum(odds)
        return [odd / total for odd in odds]

    def _sum(self, columns: tuple[str, ...]) -> dict[str, float]:
        places = [COLUMNS.index(column) for column in columns]
        return {feature: sum(weights[place] for place in places) for feature, weights in self.weights.items()}


@cache
def standard_ranker() -> Ranker:
    lines = (line for _, line in read_lines(packaged("grammar") / WEIGHTS_FILE) if not line.startswith("#"))
    return Ranker({feature: list(map(float, weights)) for feature, *weights in (line.split("\t") for line in lines)})
