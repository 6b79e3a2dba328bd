"""The nodes of the tree that is folded into a meaning, and the ways to make and read them."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from ccgpipe.ccg.category import FORWARD, Category, functor
from ccgpipe.ccg.signature import Signature
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Anchor
from ccgpipe.semantics.lexicon.templates import Template
from ccgpipe.semantics.lexicon.types import is_verb_phrase

N, NP, S, CONJ = map(Category.parse, ("N", "NP", "S", "conj"))
NOUN_MODIFIER, DETERMINER, POSTMODIFIER = map(Category.parse, ("N/N", "NP/N", "NP\\NP"))
VERB_PHRASE, ADJECTIVE, ADVERB = map(Category.parse, ("S\\NP", "S[adj]\\NP", "(S\\NP)\\(S\\NP)"))
PREDETERMINER = functor(NP, FORWARD, NP)
RELATION = functor(POSTMODIFIER, FORWARD, NP)  # a noun's preposition
_start, _new = attrgetter("start"), tuple.__new__
NO_KEYS = frozenset[str]()
CHILDLESS: list["Node"] = []  # shared by all words


class Op(Enum):
    """How a node's meaning comes from its children's."""

    WORD = auto()
    APPLY = auto()  # a functor and its argument, by application or composition
    SUBSTITUTE = auto()
    CHANGE = auto()  # of type
    CONJUNCT = auto()  # a conjunction and what follows it, until they find their left conjunct
    COORDINATE = auto()
    GROUP = auto()  # conjuncts that act as one
    SELECT = auto()  # conjuncts of which each is taken in turn, under a PAIR
    PAIR = auto()  # the clause of "respectively"
    UNDER = auto()  # a verb phrase's modifier, and the whole clause that it takes scope over
    RAISE = auto()  # a noun phrase, and the clause that has its TRACE
    TRACE = auto()
    FRAGMENTS = auto()


# The commonest, since a member of an enum is slow to look up.
WORD, APPLY, CHANGE, CONJUNCT = Op.WORD, Op.APPLY, Op.CHANGE, Op.CONJUNCT
_PROJECTING = (Op.APPLY, Op.COORDINATE, Op.UNDER)


class Node:
    """A constituent. `lead` is the child with its head word, and `start` and `end` bound the tokens it first had."""

    __slots__ = ("anchor", "category", "children", "end", "lead", "link", "op", "parent", "signature", "start", "term")

    def __init__(self, op: Op, category: Category, children: list["Node"], lead: int = 0) -> None:
        self.op, self.category, self.children, self.lead = op, category, children, lead
        self.parent: Node | None = None
        self.anchor = NO_ANCHOR
        self.link: Node | None = None  # a coordination's conjunction, a trace's noun phrase, or an elided verb phrase
        self.signature: Signature | None = None
        self.term: Template | None = None  # the entry that a phrase matched
        self.start, self.end = 1 << 30, 0
        for child in children:
            child.parent = self
            if child.start < self.start:
                self.start = child.start
            if child.end > self.end:
                self.end = child.end

    @property
    def head(self) -> "Node":
        node = self
        while node.children:
            node = node.children[node.lead]
        return node

    @property
    def keys(self) -> frozenset[str]:
        """Its head word's keys."""
        node = self
        while node.children:
            node = node.children[node.lead]
        return node.anchor.keys

    def leaves(self) -> list["Node"]:
        """Its words, in the order of the text."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return sorted([node for node in reversed(nodes) if node.op is WORD], key=_start)

    def descendants(self) -> Iterator["Node"]:
        """The node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def mark(self, *marks: str) -> None:
        """Give a word more keys, by which templates may choose it."""
        anchor = self.anchor
        self.anchor = _new(Anchor, (*anchor[:5], _marked(anchor.keys, marks), *anchor[6:]))

    def retype(self, category: Category) -> "Node":
        """Give a word another category."""
        self.category, self.signature, self.term = category, None, None
        return self


@lru_cache(maxsize=1 << 14)
def _marked(keys: frozenset[str], marks: tuple[str, ...]) -> frozenset[str]:
    return keys.union(marks)


def leaf(category: Category, anchor: Anchor) -> Node:
    node = Node(WORD, category, CHILDLESS)
    node.anchor, node.start, node.end = anchor, anchor.tokens[0], anchor.tokens[-1] + 1
    return node


def silent(category: Category, beside: Anchor, *keys: str) -> Node:
    """A word that is not spoken, and has only these keys."""
    fields = beside.sentence, beside.tokens, "", "", "", _marked(NO_KEYS, keys), beside.symbol
    return leaf(category, Anchor(*fields))


def applied(function: Node, argument: Node) -> Node:
    """A new application."""
    category = function.category
    if category.is_modifier:
        return Node(APPLY, argument.category, [function, argument], 1)
    return Node(APPLY, category.result, [function, argument], int(category.is_determiner))


def changed(category: Category, child: Node) -> Node:
    return Node(CHANGE, category, [child])


def is_clause(category: Category) -> bool:
    """Whether it is a sentence or a verb phrase."""
    return category.name == "S" or (is_verb_phrase(category) and not category.is_modifier)


class Frame(NamedTuple):
    """What a word combines with: its arguments and its modifiers, innermost first, and the highest node it heads."""

    arguments: list[Node]
    modifiers: list[Node]
    top: Node


def frame_of(word: Node) -> Frame:
    arguments, modifiers, node = [], [], word
    while (parent := node.parent) and parent.op in _PROJECTING:
        if parent.op is not Op.COORDINATE:
            function, argument = parent.children
            if node is function and (function.category.is_modifier or parent.op is Op.UNDER):
                break
            if node is function:
                arguments.append(argument)
            elif function.category.is_modifier or parent.op is Op.UNDER:
                modifiers.append(function)
            elif function.category.is_raised and function.op is CHANGE:
                arguments.append(function.children[0])
            else:
                break
        node = parent
    return _new(Frame, (arguments, modifiers, node))


def partner(node: Node) -> Node | None:
    """The other child of an application: a modifier's host, or an argument's functor."""
    parent = node.parent
    return parent.children[parent.children[0] is node] if parent and parent.op is APPLY else None
