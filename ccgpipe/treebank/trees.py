"""Penn-style trees, and reading them from bracketed files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import TYPE_CHECKING

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, PathName, read_lines

if TYPE_CHECKING:
    from ccgpipe.ccg.category import Category

MAX_DEPTH = 100
MAX_NODES = 20_000
MAX_WORD_LENGTH = 1_000
NULL_TAG = "-NONE-"
UNTAGGED = "-UNTAGGED-"
_TOKEN = re.compile(r"[()]|[^\s()]+(?:[^\S\0-\x7f]+[^\s()]+)*")  # CRAFT has thin spaces inside words
_EXPECTED = "expected Penn-style trees, such as (S (NP (NNS Dogs)) (VP (VBP bark)))"


class Role(Enum):
    """What a child is to its parent."""

    HEAD = auto()
    ARGUMENT = auto()
    ADJUNCT = auto()
    CONJUNCT = auto()
    CONJUNCTION = auto()
    TOPIC = auto()  # a fronted object
    FILLER = auto()  # the shared constituent of right node raising
    CLUSTERS = auto()  # coordinated argument clusters


@dataclass(slots=True, eq=False, repr=False)
class Tree:
    """A phrase or a word. `NP-SBJ-1=2` has the label NP, the function SBJ, the index 1 and the correlate 2."""

    label: str
    children: list[Tree] = field(default_factory=list)
    word: str = ""
    functions: frozenset[str] = frozenset()
    index: int | None = None
    correlate: int | None = None

    # The rest is filled in by conversion.
    role: Role | None = None
    category: Category | None = None  # where a construction fixes it
    null: str = ""  # the kind of null element, on a phrase with no words
    binds: int | None = None  # the index of the gap that goes no higher than this phrase
    filler: Tree | None = None  # what fills this gap in right node raising
    position: int = 0
    before: tuple[Tree, ...] = ()  # the punctuation marks on each side of a word
    after: tuple[Tree, ...] = ()

    def nodes(self) -> list[Tree]:
        """Every node, parents before children, from left to right."""
        visited, stack = [], [self]
        while stack:
            node = stack.pop()
            visited.append(node)
            if node.children:
                stack += node.children[::-1]
        return visited

    def leaves(self) -> list[Tree]:
        return [node for node in self.nodes() if node.word]

    def words(self) -> list[Tree]:
        """The leaves that are not null elements."""
        return [node for node in self.nodes() if node.word and node.label != NULL_TAG]

    def tagged(self) -> list[tuple[str, str]]:
        return [(leaf.word, leaf.label) for leaf in self.words()]

    def child(self, *labels: str) -> Tree | None:
        """The first child with one of these labels."""
        return next((child for child in self.children if child.label in labels), None)

    def with_function(self, function: str) -> Tree | None:
        return next((child for child in self.children if function in child.functions), None)

    def with_role(self, role: Role) -> Tree | None:
        return next((child for child in self.children if child.role is role), None)

    def add_function(self, function: str) -> None:
        self.functions |= {function}

    def replace(self, child: Tree, replacements: Iterable[Tree]) -> None:
        place = self.children.index(child)
        self.children[place : place + 1] = replacements

    def group(self, start: int, stop: int, label: str, role: Role | None = None) -> Tree:
        """Put children[start:stop] under a new child."""
        group = Tree(label, self.children[start:stop], role=role)
        self.children[start:stop] = [group]
        return group

    @property
    def lower(self) -> str:
        return self.word.lower()

    @property
    def is_coordination(self) -> bool:
        return bool(self.children) and self.children[0].role is Role.CONJUNCT

    def __repr__(self) -> str:
        label = "-".join([self.label, *sorted(self.functions), *([str(self.index)] if self.index else [])])
        label += f"={self.correlate}" if self.correlate else ""
        return f"({label} {self.word or self.null or ' '.join(map(repr, self.children))})"


@lru_cache(maxsize=1 << 14)
def _split_label(text: str) -> tuple[str, frozenset[str], int | None, int | None]:
    if text.startswith("-"):
        return text, frozenset(), None, None
    label, *parts = re.split(r"(?=[-=])(?!^)", text)
    numbers = {part[0]: int(part[1:]) for part in parts if part[1:].isdecimal() and len(part) < 10}
    functions = frozenset(part[1:] for part in parts if part[1:].isalpha())
    # A few Wall Street Journal labels hesitate, as in ADVP|PRT.
    return label.partition("|")[0] or label, functions, numbers.get("-"), numbers.get("=")


def _finish(node: Tree, is_root: bool) -> Tree:
    if not node.word and not node.children and not is_root:
        raise InputError(f"({node.label}) has neither a word nor children")
    if is_root and node.label in ("", "TOP", "ROOT") and len(node.children) == 1:
        return node.children[0]
    return node


def _parse(lines: Iterable[tuple[int, str]], path: PathName | None) -> Iterator[tuple[int, Tree]]:
    stack: list[Tree] = []
    start = size = number = 0
    wants_label = False
    try:
        for number, line in lines:
            if not stack and line.startswith(("*x*", "#")):  # the Penn Treebank's banner, or a comment
                continue
            for match in _TOKEN.finditer(line):
                token = match[0]
                if token == "(":
                    if not stack:
                        start, size = number, 0
                    size += 1
                    if len(stack) >= MAX_DEPTH or size > MAX_NODES:
                        limits = f"{MAX_DEPTH} levels or {MAX_NODES:,} nodes"
                        raise InputError(f"this tree has over {limits}; is a ) missing?", line=start)
                    stack.append(Tree(""))
                elif not stack:
                    raise InputError(f"{token[:40]!r} stands outside any tree; {_EXPECTED}")
                elif token == ")":
                    node = _finish(stack.pop(), not stack)
                    if not stack:
                        yield start, node
                    else:
                        stack[-1].children.append(node)
                elif len(token) > MAX_WORD_LENGTH:
                    raise InputError(f"a word has over {MAX_WORD_LENGTH:,} characters")
                elif wants_label:
                    node = stack[-1]
                    node.label, node.functions, node.index, node.correlate = _split_label(token)
                elif stack[-1].word or stack[-1].children:  # only this tree is lost
                    stack[-1].children.append(Tree(UNTAGGED, word=token))
                else:
                    stack[-1].word = "".join(token.split())
                wants_label = token == "("
    except InputError as error:
        raise error.at(path, number) from None
    if stack:
        raise InputError("the tree that starts here is never closed; is a ) missing?", path, start)


def read_trees(path: PathName, encoding: str = ENCODING) -> Iterator[tuple[int, Tree]]:
    """Each tree of a file as it stands, with the line that it starts on."""
    return _parse(read_lines(path, encoding), path)


def parse_tree(text: str) -> Tree:
    trees = [tree for _, tree in _parse(enumerate(text.splitlines(), 1), None)]
    if len(trees) != 1:
        raise InputError(f"expected one tree, not {len(trees)}")
    return trees[0]
