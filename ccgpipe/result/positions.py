"""The map between a sentence's positions and those of the words that were picked out of it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ccgpipe.ccg.category import atom
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.support.locks import cached_property

Item = TypeVar("Item")
OPENING_QUOTE, CLOSING_QUOTE = atom("LQU"), atom("RQU")
QUOTE_TAGS = {OPENING_QUOTE: "``", CLOSING_QUOTE: "''"}  # the POS tag of each


class Selection:
    """A selection of a sentence's words, in order. The way in leads to their numbering, and the way back from it."""

    def __init__(self, positions: Sequence[int]) -> None:
        self.positions = positions  # the way back: where each selected word is in the sentence

    @cached_property
    def indices(self) -> dict[int, int]:
        """The way in: the index among the selected words of each position that has one."""
        return {position: index for index, position in enumerate(self.positions)}

    def take(self, column: Sequence[Item]) -> Sequence[Item]:
        """The selected words' items, from an item for each word of the sentence."""
        return column if len(column) == len(self.positions) else [column[position] for position in self.positions]

    def dependencies_in(self, dependencies: Iterable[Dependency]) -> list[Dependency]:
        """The dependencies between selected words, renumbered."""
        inside = (arc for arc in dependencies if arc.head in self.indices and arc.argument in self.indices)
        return _renumbered(inside, self.indices)

    def constraints_in(self, constraints: Iterable[Constraint]) -> list[Constraint]:
        """The constraints, each over those of its words that are selected, which may be none."""
        return [
            mark._replace(start=bisect_left(self.positions, mark.start), end=bisect_left(self.positions, mark.end))
            for mark in constraints
        ]

    def dependencies_back(self, dependencies: Iterable[Dependency]) -> list[Dependency]:
        return _renumbered(dependencies, self.positions)


def _renumbered(dependencies: Iterable[Dependency], numbers: Sequence[int] | dict[int, int]) -> list[Dependency]:
    return [arc._replace(head=numbers[arc.head], argument=numbers[arc.argument]) for arc in dependencies]
