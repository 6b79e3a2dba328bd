"""The graph that the sequence notation spells out: concepts in boxes, joined by roles."""

from collections.abc import Iterator
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import NO_ANCHOR, Anchor, Referent

PROPOSITION, NEGATION, CONTINUATION, ANAPHOR = "Proposition", "NEGATION", "CONTINUATION", "ANA"
SEGMENTS = frozenset([CONTINUATION, "CONTRAST", "EXPLANATION", "RESULT"])  # they join the clauses of a discourse
ENTITY, PERSON, TIME, LOCATION = "entity.n.01", "person.n.01", "time.n.08", "location.n.01"


class Context:
    """A box, which its `relation` ties to its parent. A proposition is tied to the concept that holds it instead.

    `start` is the token from which the sentence's words are written inside it.
    """

    __slots__ = ("children", "parent", "relation", "start")

    def __init__(self, relation: str = CONTINUATION, parent: "Context | None" = None, start: int = 0) -> None:
        self.relation, self.parent, self.start = relation, parent, start
        self.children: list[Context] = []
        if parent:
            parent.children.append(self)

    def path(self) -> list["Context"]:
        """The boxes from the sentence's own down to this one."""
        path = [self]
        while parent := path[-1].parent:
            path.append(parent)
        return path[::-1]

    def preorder(self) -> Iterator["Context"]:
        waiting = [self]
        while waiting:
            yield (context := waiting.pop())
            waiting += reversed(context.children)


class Quoted(NamedTuple):
    """A constant in the text's own words."""

    text: str


class Node:
    """A concept such as `dog.n.01`, with its roles. `token` is where it stands in the sentence."""

    __slots__ = ("anchor", "concept", "context", "edges", "token")

    def __init__(self, concept: str, context: Context, token: float, anchor: Anchor = NO_ANCHOR) -> None:
        self.concept, self.context, self.token, self.anchor = concept, context, token, anchor
        self.edges: list[tuple[str, Target]] = []

    def link(self, role: str, target: "Target") -> "Node":
        if target is not self and (role, target) not in self.edges:
            self.edges.append((role, target))
        return self

    def unlink(self, role: str) -> "Node":
        self.edges = [edge for edge in self.edges if edge[0] != role]
        return self

    def target(self, role: str) -> "Target | None":
        return next((target for name, target in self.edges if name == role), None)

    def __repr__(self) -> str:
        return f"<{self.concept}>"


# A referent is one of an earlier sentence, and a string is one of the notation's own constants.
Target = Node | Context | Referent | Quoted | str


class Graph:
    """One sentence's concepts. `referents` has those that a later sentence may point to."""

    def __init__(self, top: Context) -> None:
        self.top = top
        self.nodes: list[Node] = []
        self.referents: dict[Referent, Node] = {}

    def add(self, concept: str, context: Context, token: float, anchor: Anchor = NO_ANCHOR) -> Node:
        self.nodes.append(node := Node(concept, context, token, anchor))
        return node

    def beside(self, host: Node, concept: str, anchor: Anchor = NO_ANCHOR) -> Node:
        """A new concept in the host's box, at its own word or else just after the host."""
        return self.add(concept, host.context, anchor.tokens[0] if anchor.tokens else host.token, anchor)

    def replace(self, old: Node, new: Node) -> None:
        """Take a concept out, and point its incoming roles at another."""
        self.nodes = [node for node in self.nodes if node is not old]
        for node in self.nodes:
            edges = ((role, new if target is old else target) for role, target in node.edges)
            node.edges = [(role, target) for role, target in edges if target is not node]


def first_token(word: Anchor) -> int:
    return word.tokens[0] if word.tokens else 0


def is_noun(node: Node) -> bool:
    return node.concept[-5:-2] == ".n."


def lemma_of(node: Node) -> str:
    return node.concept[:-5].replace("_", " ")


def synset(lemma: str, pos: str) -> str:
    """The word's first sense, named as in WordNet."""
    return f"{'_'.join(lemma.lower().split()) or 'entity'}.{pos}.01"
