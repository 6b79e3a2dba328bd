"""A derivation as a tree. Nothing here recurses, so depth is no limit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.ccg.signature import Signature

Value = TypeVar("Value")


def fold_forest(
    steps: Iterable[Step], leaf: Callable[[Step, int], Value], branch: Callable[[Step, list[Value]], Value]
) -> list[Value]:
    """A value for each tree in steps that are in postorder, worked out from the words up.

    `leaf` gets a word's step and position. `branch` gets any other step and the values of its children.
    """
    values: list[Value] = []
    position = 0
    for step in steps:
        if step.children:
            first = -len(step.children)
            values[first:] = [branch(step, values[first:])]
        else:
            values.append(leaf(step, position))
            position += 1
    return values


def fold(
    steps: Iterable[Step], leaf: Callable[[Step, int], Value], branch: Callable[[Step, list[Value]], Value]
) -> Value:
    """The value of one derivation's root, worked out as in `fold_forest`."""
    (root,) = fold_forest(steps, leaf, branch)
    return root


class Derivation:
    """A node that covers the words from `start` up to `end`. `head` is the index of its head word.

    A leaf has the rule `word`, no children, and its word's `index`.
    """

    __slots__ = ("category", "children", "end", "head", "index", "rule", "start", "step")

    def __init__(
        self,
        category: Category,
        rule: Rule = Rule.WORD,
        children: Sequence["Derivation"] = (),
        index: int | None = None,
        coindexation: Signature | None = None,
    ) -> None:
        self.category = category
        self.rule = rule
        self.children = tuple(children)
        self.index = index
        self.step = Step(rule, category, tuple(child.category for child in children), coindexation)
        self.start: int = children[0].start if children else index or 0
        self.end: int = children[-1].end if children else self.start + 1
        self.head: int = children[self.step.head].head if children else self.start

    @staticmethod
    def from_steps(steps: Iterable[Step], positions: Sequence[int] | None = None) -> "Derivation":
        """The tree of steps that are in postorder.

        `positions` gives the index of each word, if they are not 0, 1, 2 and so on.
        """

        def leaf(step: Step, place: int) -> Derivation:
            return Derivation(step.category, step.rule, (), positions[place] if positions else place, step.coindexation)

        return fold(steps, leaf, lambda step, children: Derivation(step.category, step.rule, children))

    @property
    def is_leaf(self) -> bool:
        return not self.children

    def postorder(self) -> Iterator["Derivation"]:
        """Every node after its children, from left to right."""
        mirrored, waiting = [], [self]
        while waiting:
            mirrored.append(waiting.pop())
            waiting.extend(mirrored[-1].children)
        return reversed(mirrored)

    def leaves(self) -> list["Derivation"]:
        return [node for node in self.postorder() if not node.children]

    def steps(self) -> list[Step]:
        return [node.step for node in self.postorder()]

    def __repr__(self) -> str:
        return f"<Derivation {self.category} by {self.rule} over words {self.start}:{self.end}>"


def attachments(tree: Derivation) -> tuple[list[int], list[tuple[int, int]]]:
    """Each word's head, and the first and last word of each binary step. The sentence's head word is its own head."""
    heads, spans = list(range(tree.end)), []
    for node in tree.postorder():
        if len(node.children) == 2:
            heads[node.children[1 - node.step.head].head] = node.head
            spans.append((node.start, node.end - 1))
    return heads, spans


def glue(fragments: Sequence[Sequence[Step]]) -> list[Step]:
    """One balanced tree over the fragments. Each glue step has the category of its longest fragment."""

    def join(part: Sequence[Sequence[Step]]) -> tuple[list[Step], int]:
        if len(part) == 1:
            return list(part[0]), sum(not step.children for step in part[0])
        (left, left_longest), (right, right_longest) = (
            join(part[: len(part) // 2]),
            join(part[len(part) // 2 :]),
        )
        children = (left[-1].category, right[-1].category)
        step = Step(Rule.GLUE, children[right_longest > left_longest], children)
        return [*left, *right, step], max(left_longest, right_longest)

    return join(fragments)[0]
