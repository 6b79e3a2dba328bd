"""The parser's result for one sentence. Positions index the words that it was given."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.derivation import fold_forest, glue
from ccgpipe.ccg.rules import Step
from ccgpipe.ccg.signature import LINK_NAMES

if TYPE_CHECKING:
    import numpy as np

    from ccgpipe.support.columns import Column

DependencyFields = tuple[int, Category, int, int, str, float | None]


class DependencyRows:
    """One derivation's dependencies as rows of head, slot, argument and link. They become objects when read."""

    __slots__ = ("_categories", "_probabilities", "rows")

    def __init__(self, rows: "np.ndarray", categories: Sequence[Category], probabilities: Sequence[float] = ()) -> None:
        self.rows, self._categories, self._probabilities = rows, categories, probabilities

    def __iter__(self) -> Iterator[Dependency]:
        return map(tuple.__new__, repeat(Dependency), self.fields())  # several times faster than calling the class

    def fields(self) -> Iterator[DependencyFields]:
        """The dependencies as plain tuples."""
        heads, slots, words, links = self.rows.T.tolist()
        categories, names = map(self._categories.__getitem__, heads), map(LINK_NAMES.__getitem__, links)
        return zip(heads, categories, slots, words, names, self._probabilities or repeat(None), strict=False)


class Candidate(NamedTuple):
    """One derivation of a sentence."""

    steps: Sequence[Step]  # in postorder
    categories: list[Category]  # the words'
    pos: Sequence[str]  # the tags that go with those categories
    dependencies: Iterable[Dependency]
    probability: float | None = None  # that it is the right one, when asked for

    def weighted(self, weight: float) -> "Candidate":
        """The same derivation, with its probability and its dependencies' multiplied by `weight`."""
        dependencies = [
            arc._replace(probability=arc.probability and arc.probability * weight) for arc in self.dependencies
        ]
        return self._replace(dependencies=dependencies, probability=self.probability and self.probability * weight)


class ParserOutput(NamedTuple):
    """A sentence's n-best list."""

    candidates: Sequence[Candidate]  # best first; at least one
    is_spanning: bool  # if not, each candidate is fragments under the rule `glue`
    likeliest_pos: Sequence[str]  # the tags before any category was chosen, which chunks and entities rest on
    derivation_count: float | None = None  # in the chart, when asked for
    doubtful_tags: Sequence[int] = ()  # the words whose given POS tags a candidate may break


class Derivations(NamedTuple):
    """Many derivations end to end. Each array of starts, [derivations + 1], indexes what follows it."""

    step_starts: "np.ndarray"
    steps: "Column[Step]"  # in postorder
    word_starts: "np.ndarray"
    categories: "Column[Category]"
    dependency_starts: "np.ndarray"
    dependencies: "np.ndarray"  # rows, as in DependencyRows
    head_categories: "Column[Category]"
    probabilities: Sequence[float | None] = ()  # of the dependencies, if any has one

    def unpack(self, number: int) -> tuple[list[Step], list[Category], DependencyRows]:
        """One derivation's steps, its words' categories and its dependencies."""
        categories = self.categories.part(self.word_starts[number], self.word_starts[number + 1])
        rows = self.dependencies[self.dependency_starts[number] : self.dependency_starts[number + 1]]
        steps = self.steps.part(self.step_starts[number], self.step_starts[number + 1])
        return steps, categories, DependencyRows(rows, categories)


@dataclass
class BestDerivations(Sequence[ParserOutput]):
    """The results for a batch, each of one derivation. They stay in arrays until they are read."""

    derivations: Derivations
    pos: Sequence[Sequence[str]]
    are_spanning: Sequence[bool]
    likeliest_pos: Sequence[Sequence[str]]

    def __len__(self) -> int:
        return len(self.pos)

    def __getitem__(self, number: Any) -> Any:
        steps, categories, dependencies = self.derivations.unpack(range(len(self))[number])
        best = Candidate(steps, categories, self.pos[number], dependencies)
        return ParserOutput([best], self.are_spanning[number], self.likeliest_pos[number])


def reading_of(dependencies: Iterable[Dependency]) -> frozenset[tuple[int, int, int]]:
    """A derivation's reading: which words fill which slots. Distinct derivations differ in this."""
    return frozenset((arc.head, arc.slot, arc.argument) for arc in dependencies)


def glued(fragments: Sequence[Step]) -> list[Step]:
    """One derivation from a run of fragments in postorder."""
    return glue(fold_forest(fragments, lambda step, _: [step], lambda step, below: [*chain(*below), step]))


def led_by(first: Candidate, others: Iterable[Candidate], length: int, distinct: bool) -> list[Candidate]:
    """An n-best list from the derivations of several charts, in which `first` keeps its place and its probability.

    The others' probabilities shrink together until none is above it, and all sum to at most 1.
    """
    unique: dict[Hashable, Candidate] = {}
    for candidate in [first, *sorted(others, key=lambda other: -(other.probability or 0))]:
        unique.setdefault(reading_of(candidate.dependencies) if distinct else tuple(candidate.steps), candidate)
    rest = list(unique.values())[1:length]
    best, shares = first.probability or 0, [other.probability or 0 for other in rest]
    scale = min(1, (1 - best) / sum(shares), best / shares[0]) if any(shares) else 1
    return [
        first,
        *(other._replace(probability=other.probability and min(other.probability * scale, best)) for other in rest),
    ]
