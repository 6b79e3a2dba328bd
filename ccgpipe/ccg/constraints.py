"""What a user may demand of a derivation: a word's tag or category, or a constituent."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.combinators import unifies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.ccg.word_classes import agree

CATEGORY, FORBIDDEN, CONSTITUENT, POS = "category", "forbidden", "constituent", "pos"


class Constraint(NamedTuple):
    """A demand on the words from `start` up to `end`: on one word's tag or category, or on a constituent.

    A feature that `category` leaves out may be anything.
    """

    kind: str  # CATEGORY, FORBIDDEN, CONSTITUENT or POS
    start: int
    end: int
    category: Category | None  # None for a tag, and for a constituent of any category
    text: str  # the words, for messages
    tag: str | None = None  # for POS: the tag that the word has, and that its category must go with

    def __str__(self) -> str:
        if self.kind == POS:
            return f"{self.text!r} must have the POS tag {self.tag}"
        if self.kind == CONSTITUENT:
            return f"{self.text!r} must be a constituent" + (f" of category {self.category}" if self.category else "")
        return f"{self.text!r} must {'not ' * (self.kind == FORBIDDEN)}have the category {self.category}"

    def admits(self, category: Category) -> bool:
        """Whether the word or the constituent may have this category."""
        if self.tag:
            return agree(self.tag, category)
        return self.category is None or fits(category, self.category) != (self.kind == FORBIDDEN)


def fits(category: Category, pattern: Category) -> bool:
    """Whether the category is the pattern, perhaps with more features."""
    return unifies(category, pattern) and _has_features(category, pattern)


def _has_features(category: Category, pattern: Category) -> bool:
    if pattern.is_atom:
        return pattern.feature in (None, category.feature)
    return _has_features(category.result, pattern.result) and _has_features(category.argument, pattern.argument)


def unmet(constraints: Iterable[Constraint], steps: Sequence[Step]) -> list[Constraint]:
    """The constraints that a derivation breaks. Glue makes no constituent."""
    chains: dict[tuple[int, int], list[Category]] = {}  # of each span, from the word or binary step upwards
    for node in Derivation.from_steps(steps).postorder():
        if node.rule is not Rule.GLUE:
            chains.setdefault((node.start, node.end), []).append(node.category)

    def is_met(constraint: Constraint) -> bool:
        chain = chains.get((constraint.start, constraint.end), [])
        return any(map(constraint.admits, chain if constraint.kind == CONSTITUENT else chain[:1]))

    return [constraint for constraint in constraints if not is_met(constraint)]
