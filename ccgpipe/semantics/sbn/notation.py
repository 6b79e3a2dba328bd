"""Writing graphs as a sequence of concepts, roles, indices and separators."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from operator import attrgetter

from ccgpipe.semantics.drs.structure import Referent
from ccgpipe.semantics.sbn.graph import (
    ANAPHOR,
    CONTINUATION,
    ENTITY,
    PROPOSITION,
    SEGMENTS,
    Context,
    Graph,
    Node,
    Quoted,
    Target,
)

_SEPARATORS = """ALTERNATION ATTRIBUTION COMMENTARY CONDITION CONJUNCTION CONSEQUENCE CONTINUATION CONTRAST ELABORATION
    EXPLANATION NECESSITY NEGATION POSSIBILITY PRECONDITION RESULT SOURCE"""
SEPARATORS = frozenset(_SEPARATORS.split())
_UNSAFE = r'["\\%\x00-\x1f\x7f-\x9f]|[^\S ]'
_UNSAFE_IN_LEMMA = re.compile(_UNSAFE)
# A reader also cuts a name at a word that looks like a synset or a separator.
_UNSAFE_IN_NAME = re.compile(rf"{_UNSAFE}|\.(?=[nvarx]\.\d)|(?<= )(?=(?:{'|'.join(sorted(SEPARATORS))}) ).")
_REMEMBERED = 50_000  # referents that a later anaphor can point to


def sequence(graphs: Iterable[Graph]) -> Iterator[str]:
    """One document's line, in a chunk for each sentence. One with no concept says only that something exists."""
    writer = _Writer()
    for graph in graphs:
        if graph.nodes:
            yield " " * bool(writer.concepts) + writer.write(graph)
    if not writer.concepts:
        yield ENTITY


class _Writer:
    """Writes one document's sentences in order. Indices run on from one to the next."""

    def __init__(self) -> None:
        self.concepts = self._boxes = 0
        self._segment = 0  # the box that the next sentence continues
        self._earlier: OrderedDict[Referent, int] = OrderedDict()

    def write(self, graph: Graph) -> str:
        """The sentence's part of the line."""
        _break_cycles(graph)
        members: dict[Context, list[Node]] = {context: [] for context in graph.top.preorder()}
        for node in sorted(graph.nodes, key=attrgetter("token")):
            members[node.context].append(node)
        boxes = {context: place for place, context in enumerate(members, self._boxes)}
        nodes = [node for own in members.values() for node in own]
        places = {node: place for place, node in enumerate(nodes, self.concepts)}
        words, segments = [], [graph.top]
        for context, own in members.items():
            if context.relation == PROPOSITION:
                words.append(f"{CONTINUATION} <0")
            elif boxes[context]:
                parent = boxes[context.parent] if context.parent else self._segment
                words.append(f"{context.relation} <{boxes[context] - parent}")
            if context.relation in SEGMENTS and context.parent in segments:
                segments.append(context)
            for node in own:
                words.append(_UNSAFE_IN_LEMMA.sub(_escape, node.concept))
                edges = sorted(node.edges, key=lambda edge: places.get(edge[1], -1) if type(edge[1]) is Node else -1)
                hooks = ((role, self._hook(node, target, places, boxes)) for role, target in edges)
                words += [f"{role} {hook}" for role, hook in hooks if hook]
        self.concepts += len(nodes)
        self._boxes += len(boxes)
        self._segment = boxes[segments[-1]]
        self._earlier.update((referent, places[node]) for referent, node in graph.referents.items() if node in places)
        while len(self._earlier) > _REMEMBERED:
            self._earlier.popitem(last=False)
        return " ".join(words)

    def _hook(self, node: Node, target: Target, places: dict[Node, int], boxes: dict[Context, int]) -> str:
        """An index or a constant. It is empty for a target that is not written."""
        if isinstance(target, Quoted):
            return f'"{_UNSAFE_IN_NAME.sub(_escape, target.text.strip(" ") or "_")}"'
        if isinstance(target, Context):
            distance = boxes[target] - boxes[node.context]
            return f">{distance}" if distance > 0 else f"<{-distance}"
        if isinstance(target, Node):
            return f"{places[target] - places[node]:+}" if target in places else ""
        if isinstance(target, Referent):
            if target not in self._earlier:
                return ""
            self._earlier.move_to_end(target)
            return f"{self._earlier[target] - places[node]:+}"
        return target


def _escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _break_cycles(graph: Graph) -> None:
    """Leave out a role of each cycle, since readers refuse one. An anaphor's link is the first to go."""
    while cycle := _cycle(graph):
        pairs = [(source, target) for source, target in pairwise(cycle) if isinstance(target, Node)]
        edges = [(node, edge) for node, to in pairs if isinstance(node, Node) for edge in node.edges if edge[1] is to]
        node, edge = max(edges, key=lambda pair: (pair[1][0] in (ANAPHOR, "EQU"), pair[0].token))
        node.edges.remove(edge)


def _cycle(graph: Graph) -> list[Node | Context]:
    """Some cycle, in the direction of its edges, or nothing."""
    sorter: TopologicalSorter[Node | Context] = TopologicalSorter()
    for context in graph.top.preorder():
        if context.parent and context.relation != PROPOSITION:
            sorter.add(context, context.parent)
    for node in graph.nodes:
        sorter.add(node, node.context)
        for _, target in node.edges:
            if isinstance(target, (Node, Context)):
                sorter.add(target, node)
    try:
        sorter.prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
