"""The tree that is folded into a meaning: a derivation without its punctuation, which may be rebracketed."""

from itertools import chain

from ccgpipe.result import Parse
from ccgpipe.semantics.compose.building import Builder
from ccgpipe.semantics.compose.nodes import APPLY, CHANGE, CHILDLESS, NO_KEYS, Node, Op, S, applied, leaf
from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.templates import START, Templates

_VERBAL = ("dcl", "b", "ng", "pt", "pss")


class Tree:
    """One sentence's nodes. `at` has the word that covers each token, or None for one that means nothing."""

    def __init__(self, parse: Parse, sentence: int, templates: Templates) -> None:
        self.parse, self.templates, self.reader = parse, templates, templates.reader
        self._leaves: list[Node] = []  # set first, since `__del__` runs even if reading fails
        self.at: list[Node | None] = []
        self.words = self.reader.read(parse, sentence)
        builder = Builder(self.words, templates, self.before)
        self._leaves, self.at = builder.leaves, builder.at
        self.bare_nouns, self.coordinations, self.changes = builder.bare_nouns, builder.coordinations, builder.changes
        self.lender: Tree | None = None  # the sentence before, if an elided phrase is read from it
        self._top = Node(Op.FRAGMENTS, S, [builder.built(parse.steps)])

    def __del__(self) -> None:
        """Take the nodes apart, so that no cycle waits for the garbage collector. They last only as long as this."""
        for node in chain(self._leaves, self.at):
            while node is not None:
                node.children, node.link, node.parent, node = CHILDLESS, None, None, node.parent

    @property
    def root(self) -> Node:
        return self._top.children[0]

    def keys_at(self, place: int) -> frozenset[str]:
        """The keys of the token there, and none beyond the sentence."""
        return self.words[place].keys if 0 <= place < len(self.words) else NO_KEYS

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
