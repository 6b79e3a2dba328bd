"""The tree that is folded into a meaning: a derivation without its punctuation, which may be rebracketed."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category, functor
from ccgpipe.ccg.rules import COMBINATORS, SUBSTITUTION, Rule, Step
from ccgpipe.ccg.signature import Signature
from ccgpipe.result import Parse
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Anchor
from ccgpipe.semantics.lexicon.templates import START, Template, Templates
from ccgpipe.semantics.lexicon.types import is_verb_phrase

N, NP, S, CONJ = map(Category.parse, ("N", "NP", "S", "conj"))
NOUN_MODIFIER, DETERMINER, POSTMODIFIER = map(Category.parse, ("N/N", "NP/N", "NP\\NP"))
VERB_PHRASE, ADJECTIVE, ADVERB = map(Category.parse, ("S\\NP", "S[adj]\\NP", "(S\\NP)\\(S\\NP)"))
PREDETERMINER = functor(NP, FORWARD, NP)
RELATION = functor(POSTMODIFIER, FORWARD, NP)  # a noun's preposition
_start, _new = attrgetter("start"), tuple.__new__
_LONGEST_PHRASE = 6  # words that one template may match
_NO_KEYS = frozenset[str]()
_ABSORBING = (Rule.LP, Rule.RP, Rule.LTC, Rule.RTC)  # of punctuation; the last two also change the type
_CHILDLESS: list["Node"] = []  # shared by all words
_VERBAL = ("dcl", "b", "ng", "pt", "pss")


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
    node = Node(WORD, category, _CHILDLESS)
    node.anchor, node.start, node.end = anchor, anchor.tokens[0], anchor.tokens[-1] + 1
    return node


def silent(category: Category, beside: Anchor, *keys: str) -> Node:
    """A word that is not spoken, and has only these keys."""
    fields = beside.sentence, beside.tokens, "", "", "", _marked(_NO_KEYS, keys), beside.symbol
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


class Tree:
    """One sentence's nodes. `at` has the word that covers each token, or None for one that means nothing."""

    def __init__(self, parse: Parse, sentence: int, templates: Templates) -> None:
        self.parse, self.templates, self.reader = parse, templates, templates.reader
        self._leaves: list[Node] = []  # the tokens' own, though some have since left the tree
        self.at: list[Node | None] = []
        self.words = self.reader.read(parse, sentence)
        self.bare_nouns: list[Node] = []  # every N that becomes a noun phrase
        self.coordinations: list[Node] = []
        self.changes: list[Node] = []
        self.lender: Tree | None = None  # the sentence before, if an elided phrase is read from it
        self._top = Node(Op.FRAGMENTS, S, [self._built()])

    def __del__(self) -> None:
        """Take the nodes apart, so that no cycle waits for the garbage collector. They last only as long as this."""
        for node in chain(self._leaves, self.at):
            while node is not None:
                node.children, node.link, node.parent, node = _CHILDLESS, None, None, node.parent

    @property
    def root(self) -> Node:
        return self._top.children[0]

    def keys_at(self, place: int) -> frozenset[str]:
        """The keys of the token there, and none beyond the sentence."""
        return self.words[place].keys if 0 <= place < len(self.words) else _NO_KEYS

    def before(self, place: int) -> frozenset[str]:
        """What a template may ask of the words before this one."""
        if place == 0:
            return frozenset([START])
        for word, category in zip(self.words[place - 1 :: -1], self.parse.categories[place - 1 :: -1], strict=True):
            feature = category.target.feature
            if feature == "pss" or (feature == "adj" and word.tag == "VBN"):
                return self.words[place - 1].keys | {"PASSIVE"}
            if feature in _VERBAL:
                break
        return self.words[place - 1].keys

    def holds(self, node: Node) -> bool:
        """Whether the node is still in the tree."""
        while (parent := node.parent) and (node in parent.children or parent.link is node):
            node = parent
        return node is self._top

    def replace(self, old: Node, new: Node, parent: Node | None = None) -> Node:
        """Put a node in another's place. Give `parent` if the old node has since been built into the new."""
        parent = parent or old.parent
        assert parent
        if parent.link is old:
            parent.link = new
        else:
            parent.children[parent.children.index(old)] = new
        new.parent = parent
        return new

    def modify(self, host: Node, modifier: Node) -> Node:
        parent = host.parent
        return self.replace(host, applied(modifier, host), parent)

    def move(self, source: Node, host: Node, modifier: Node) -> None:
        """Give the host a modifier that has been detached from `source`."""
        self.modify(host, modifier)
        self.fit_spans(source)
        self.fit_spans(modifier)

    def fit_spans(self, node: Node) -> None:
        """Recount the tokens of the nodes above this one."""
        for outer in node.ancestors():
            outer.start = min(child.start for child in outer.children)
            outer.end = max(child.end for child in outer.children)

    def can_detach(self, node: Node) -> bool:
        """Whether the rest is well formed without it: it is a modifier, a conjunct or a fragment."""
        parent = node.parent
        if parent is None or parent is self._top or node not in parent.children:
            return False
        if parent.op is APPLY:
            return parent.children[0] is node and node.category.is_modifier
        return parent.op in (Op.COORDINATE, Op.FRAGMENTS)

    def detach(self, node: Node) -> Node:
        parent = node.parent
        assert parent
        parent.children.remove(node)
        parent.lead, node.parent = 0, None
        if len(parent.children) == 1:
            self.replace(parent, parent.children[0])
        return node

    def drop(self, start: int, end: int) -> None:
        """Take these tokens out, if the rest is well formed without them."""
        pieces = self.pieces(start, end) or []
        parents = [piece.parent for piece in pieces]
        if not all(map(self.can_detach, pieces)) or any(p and parents.count(p) == len(p.children) for p in parents):
            return
        for piece in pieces:
            parent = piece.parent
            self.detach(piece)
            if parent:
                self.fit_spans(parent.children[0])
        if pieces:
            self.at[start:end] = [None] * (end - start)

    def pieces(self, start: int, end: int) -> list[Node] | None:
        """The largest nodes within these tokens, or None if a word crosses their edge."""
        nodes: list[Node] = []
        for node in self.at[start:end]:
            if node is None or (nodes and node.start < nodes[-1].end):
                continue
            if node.start < start or node.end > end:
                return None
            while (parent := node.parent) and parent is not self._top and parent.start >= start and parent.end <= end:
                node = parent
            nodes.append(node)
        return nodes

    def collapse(self, start: int, end: int, anchor: Anchor) -> Node | None:
        """Make these tokens one word, if the tree allows. It has the category of the piece that cannot be spared."""
        if self.templates.path and any(word and "OWN" in word.anchor.keys for word in self.at[start:end]):
            return None
        if (word := self.at[start]) and (word.start, word.end) == (start, end):
            word.anchor = anchor
            return word
        pieces = self.pieces(start, end)
        fixed = [piece for piece in pieces or () if not self.can_detach(piece)]
        if not pieces or len(fixed) > 1:
            return None
        if len(pieces) > 1 and any(piece.parent and piece.parent.link is piece for piece in fixed):
            return None  # a conjunction without all of its list
        kept = fixed[0] if fixed else next((p for p in pieces if not p.category.is_modifier), pieces[-1])
        for piece in pieces:
            if piece is not kept:
                self.detach(piece)
        while kept.op is CHANGE and kept.children[0].category.name in ("N", "NP"):
            kept = kept.children[0]
        word = self.replace(kept, leaf(kept.category, anchor))
        self.at[start:end] = [word] * (end - start)
        for node in word.ancestors():
            node.start, node.end = min(node.start, start), max(node.end, end)
        return word

    def _built(self) -> Node:
        stack: list[Node] = []
        openers, words, at = self.templates.phrase_openers, self.words, self.at
        for step in self.parse.steps:
            _, category, children, signature = step
            if not children:
                node, place = Node(WORD, category, _CHILDLESS), len(at)
                node.anchor, node.start, node.end, node.signature = words[place], place, place + 1, signature
                at.append(node)
                self._leaves.append(node)
                stack.append(node)
                if self.templates.path and self._is_users(node):
                    node.mark("OWN")
                continue
            if len(children) == 1:
                node = self._changed(category, stack.pop())
            else:
                right = stack.pop()
                node = self._joined(step, stack.pop(), right)
            if (
                node.children
                and node.end - node.start <= _LONGEST_PHRASE
                and not openers.isdisjoint(words[node.start].keys)
            ):
                node = self._phrase(node)
            stack.append(node)
        return _without_conjunction(stack[0], at)

    def _is_users(self, word: Node) -> bool:
        """Whether the user's templates give the word a meaning, so that it must stay a word of its own."""
        raised = {N: [NP], NOUN_MODIFIER: [DETERMINER]}.get(word.category, [])
        return self.templates.is_users([word.category, *raised], word.anchor.keys)

    def _phrase(self, node: Node) -> Node:
        """The node as one word, if a template matches its words."""
        words = self.words[node.start : node.end]
        if len(words) < 2 or node.op is CONJUNCT:
            return node
        template = self.templates.for_phrase(node.category, words, self.before)
        if template is None:
            return node
        word = leaf(node.category, self.reader.phrase(words, node.head.anchor.tag, ["FIXED"]))
        word.term = template
        self.at[node.start : node.end] = [word] * len(words)
        return word

    def _changed(self, category: Category, child: Node) -> Node:
        node = changed(category.without_conj, _without_conjunction(child, self.at))
        (self.bare_nouns if child.category.name == "N" and category.name == "NP" else self.changes).append(node)
        return node

    def _joined(self, step: Step, left: Node, right: Node) -> Node:
        op, primary, lead, category = _shape(step)
        if op is not None:
            node = Node(op, category, [right, left] if primary else [left, right], lead)
            if op is APPLY and right.category.name == "N" and left.category.is_determiner:
                self.bare_nouns.append(node)
            return _noun_conjunction(node, self.coordinations) if right.op is CONJUNCT else node
        rule, (kept, other) = step.rule, (right, left) if lead else (left, right)
        if rule in _ABSORBING:
            self.at[other.start : other.end] = [None] * (other.end - other.start)
            return kept if rule in _ABSORBING[:2] else self._changed(category, kept)
        if rule in (Rule.CONJ, Rule.UCP, Rule.FUNNY):
            if right.op is CONJUNCT:
                self.at[left.start] = None
                return right
            return Node(CONJUNCT, category, [left, self._changed(category, right) if rule is Rule.UCP else right], 1)
        if rule in (Rule.COORD, Rule.APPO):
            return self._coordinated(category, left, right)
        left, right = (_without_conjunction(child, self.at) for child in (left, right))
        if rule is Rule.GLUE:
            pieces = [piece for child in (left, right) for piece in _fragments(child)]
            return Node(Op.FRAGMENTS, category, pieces)
        kept, other = (right, left) if lead else (left, right)
        return applied(changed(functor(category, BACKWARD, category), other), changed(category, kept))

    def _coordinated(self, category: Category, left: Node, right: Node) -> Node:
        """A flat coordination. A comma takes the conjunction that ends its list."""
        link, last = right.children if right.op is CONJUNCT else (None, right)
        if link and link.category is not CONJ:
            self.at[link.start], link = None, None
        rest, inner = [last], last.children[0] if last.op is CHANGE and last.category is NP else last
        if link is None and right.op is CONJUNCT and inner.op is Op.COORDINATE:
            link, rest = inner.link, inner.children
            if inner is not last:
                (self.bare_nouns if last in self.bare_nouns else self.changes).remove(last)
                rest = [self._changed(NP, conjunct) for conjunct in rest]
        node = Node(Op.COORDINATE, category, [_without_conjunction(left, self.at), *rest])
        if link:
            node.link, link.parent = link, node
        self.coordinations.append(node)
        return node


@lru_cache(maxsize=1 << 14)
def _shape(step: Step) -> tuple[Op | None, int, int, Category]:
    """A combinator's operation, whether its functor is on the right, its lead and its category."""
    category = step.category.without_conj
    if step.rule in COMBINATORS or step.rule in SUBSTITUTION:
        op = APPLY if step.rule in COMBINATORS else Op.SUBSTITUTE
        return op, step.primary, int(step.head != step.primary), category
    return None, 0, step.head, category


def _noun_conjunction(node: Node, coordinations: list[Node]) -> Node:
    """Read CCGbank's flat `research and development`, where the first noun is N/N, as a coordination."""
    first, second = node.children
    if second.op is not CONJUNCT:
        return node
    link, last = second.children
    if first.op is not WORD or first.category is not NOUN_MODIFIER or not first.anchor.tag.startswith("NN"):
        return Node(node.op, node.category, [first, last], node.lead)
    joined = Node(Op.COORDINATE, node.category, [first.retype(N), last])
    joined.link, link.parent = link, joined
    coordinations.append(joined)
    return joined


def _without_conjunction(node: Node, at: list[Node | None]) -> Node:
    """A conjunct that found no other."""
    if node.op is not CONJUNCT:
        return node
    link, conjunct = node.children
    at[link.start : link.end] = [None] * (link.end - link.start)
    return conjunct


def _fragments(node: Node) -> Sequence[Node]:
    return node.children if node.op is Op.FRAGMENTS else [node]
