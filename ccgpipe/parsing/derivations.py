"""The best derivation of each sentence of a batch, as the kernels leave it."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.derivation import fold_forest, glue
from ccgpipe.ccg.rules import Step
from ccgpipe.ccg.signature import LINK_NAMES


class DependencyRows:
    """One derivation's dependencies, which become objects when they are read."""

    __slots__ = ("_rows", "_steps")

    def __init__(self, rows: np.ndarray, steps: Sequence[Step]) -> None:
        self._rows, self._steps = rows, steps

    def __iter__(self) -> Iterator[Dependency]:
        categories = [step.category for step in self._steps if not step.children]
        heads, slots, arguments, links = self._rows.T.tolist()
        names = map(LINK_NAMES.__getitem__, links)
        fields = zip(heads, map(categories.__getitem__, heads), slots, arguments, names, repeat(None))
        return map(tuple.__new__, repeat(Dependency), fields)  # several times faster than calling the class


class Derivations(NamedTuple):
    """Each array has the sentences end to end, and the one after it says where each of them starts."""

    table: Sequence[Step]  # what the step numbers index
    steps: np.ndarray  # in postorder; a run of fragments, if the sentence has no spanning analysis
    step_starts: np.ndarray
    leaves: np.ndarray  # each word's step
    word_starts: np.ndarray
    dependencies: np.ndarray  # rows of head, slot, argument and link, in that order
    dependency_starts: np.ndarray
    tags: np.ndarray  # each word's category, as its place in the supertagger's tag set, or -1
    is_spanning: Sequence[bool]

    def each(self) -> Iterator[tuple[list[Step], DependencyRows]]:
        steps = list(map(self.table.__getitem__, self.steps.tolist()))
        starts, rows = self.step_starts.tolist(), self.dependency_starts.tolist()
        for number, is_spanning in enumerate(self.is_spanning):
            own = steps[starts[number] : starts[number + 1]]
            yield (
                own if is_spanning else glued(own),
                DependencyRows(self.dependencies[rows[number] : rows[number + 1]], own),
            )


def glued(fragments: Sequence[Step]) -> list[Step]:
    return glue(fold_forest(fragments, lambda step, _: [step], lambda step, below: [*chain(*below), step]))
