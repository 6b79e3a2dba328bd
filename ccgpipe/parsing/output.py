"""What the parser finds for one sentence. Positions index the words that it was given."""

from collections.abc import Sequence
from typing import NamedTuple

from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.rules import Step


class Candidate(NamedTuple):
    """One derivation of a sentence."""

    steps: Sequence[Step]  # in postorder
    dependencies: list[Dependency]
    probability: float | None = None  # that it is the right one, when asked for


def reading_of(dependencies: Sequence[Dependency]) -> frozenset[tuple[int, int, int]]:
    """Which words fill which slots. Two derivations are distinct when they differ in this."""
    return frozenset((each.head, each.slot, each.argument) for each in dependencies)


class ParserOutput(NamedTuple):
    """A sentence's n-best list."""

    candidates: Sequence[Candidate]  # best first; at least one
    is_spanning: bool  # if not, each candidate is fragments under the rule `glue`
    derivation_count: float | None = None  # in the chart, when asked for
