"""Moving concepts to the boxes in which their words stand.

The notation keeps the order of the text. So what is presupposed is written where it is mentioned, and each clause of a
compound sentence has a box of its own.
"""

from collections.abc import Iterator
from operator import attrgetter

from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import Rule
from ccgpipe.result import Parse
from ccgpipe.semantics.sbn.graph import (
    ANAPHOR,
    CONTINUATION,
    NEGATION,
    PROPOSITION,
    SEGMENTS,
    TIME,
    Context,
    Graph,
    Node,
)
from ccgpipe.semantics.sbn.lexicon import lexicon

_CLAUSES = ("dcl", "q", "wq")


def lay_out(graph: Graph, universals: list[tuple[Context, Context]], parse: Parse) -> None:
    for adverb in [node for node in graph.nodes if node.concept == "always.r.01"]:
        _quantify_times(graph, adverb)
    _lower(graph)
    for restriction, scope in dict.fromkeys(universals):
        if restriction.start > scope.start:  # "saw everyone": the restriction comes after its scope
            later = Context("CONJUNCTION", restriction, restriction.start)
            for node in graph.nodes:
                node.context = later if node.context is restriction else node.context
    _split_clauses(graph, parse)
    _prune(graph)


def _quantify_times(graph: Graph, adverb: Node) -> None:
    """Write "always" as "at every time", over an event that has no other box after it."""
    outer = adverb.context
    events = [node for node in graph.nodes if ("Manner", adverb) in node.edges]
    if not events or any(box.start > adverb.token for box in outer.children):
        return
    adverb.concept, adverb.context = TIME, Context(NEGATION, outer, int(adverb.token))
    scope = Context(NEGATION, adverb.context, int(adverb.token))
    for event in events:
        event.edges = [("Time" if target is adverb else role, target) for role, target in event.edges]
        targets = [target for _, target in event.edges if isinstance(target, Node) and target.context is outer]
        for node in [event, *(target for target in targets if target.concept == TIME or target.token > event.token)]:
            node.context = scope


def _lower(graph: Graph) -> None:
    """Move each phrase of the outermost box into the box that mentions it."""
    if not graph.top.children:
        return
    neighbours: dict[Node, list[Node]] = {node: [] for node in graph.nodes}
    for node in graph.nodes:
        for role, target in node.edges:
            if isinstance(target, Node) and role != ANAPHOR and target in neighbours:
                neighbours[node].append(target)
                neighbours[target].append(node)
    moves, seen = {}, set()
    for first in graph.nodes:
        if first.context is not graph.top or first in seen:
            continue
        phrase, users = [first], dict[Context, None]()
        seen.add(first)
        for node in phrase:
            for other in neighbours[node]:
                if other.context is not graph.top:
                    users[other.context] = None
                elif other not in seen:
                    seen.add(other)
                    phrase.append(other)
        path = _shared_path(list(users))
        for node in phrase:
            held = [target for _, target in node.edges if isinstance(target, Context)]
            open_boxes = [box for box in path if box.start <= node.token]
            if open_boxes and not any(box in path for box in held):
                moves[node] = open_boxes[-1]
    for node, context in moves.items():
        node.context = context


def _shared_path(contexts: list[Context]) -> list[Context]:
    """The way down to the deepest of the boxes, as far as no other branches off."""
    paths = [context.path() for context in contexts]
    longest = max(paths, key=len, default=[])
    forks = (depth for path in paths for depth, box in enumerate(path) if box is not longest[depth])
    return longest[: min(forks, default=len(longest))]


def _split_clauses(graph: Graph, parse: Parse) -> None:
    """Give each later clause a box, which its conjunction relates to the clause before."""
    top = graph.top
    top.relation = lexicon().find("opener", parse.words[0].lower()) or CONTINUATION
    cuts = dict(sorted(_cuts(parse)))
    if not cuts:
        return
    inner, top.children = top.children, []
    at, parents = [top], dict[Context, Context]()
    for token in range(len(parse.words)):
        at.append(Context(cuts[token], None, token) if token in cuts else at[-1])
        parents.setdefault(at[-1], at[-2])
    for node in graph.nodes:
        node.context = at[min(int(node.token) + 1, len(at) - 1)] if node.context is top else node.context
    for context in inner:
        context.parent = at[min(context.start + 1, len(at) - 1)]
        context.parent.children.append(context)
    for segment, parent in parents.items():
        if segment is not top:
            segment.parent = parent
            parent.children.append(segment)


def _cuts(parse: Parse) -> Iterator[tuple[int, str]]:
    """The tokens at which clauses begin, with their relations."""
    words = [word.lower() for word in parse.words]
    for node in parse.tree.postorder():
        if len(node.children) != 2:
            continue
        left, right = node.children
        if not _is_clause(right):
            continue
        word = words[left.head]
        if node.rule is Rule.CONJ and right.rule is Rule.CONJ:  # the comma of ", but"
            continue
        if left.is_leaf and node.rule is Rule.CONJ:
            yield left.start, lexicon().find("relation", word) or CONTINUATION
        elif left.category.is_atom and _is_clause(left):
            yield right.start, CONTINUATION
        elif left.is_leaf and node.category.slash == "\\" and (relation := lexicon().find("relation", word)):
            yield left.start, relation
        elif (
            left.category.is_modifier
            and left.end - left.start > 2
            and (relation := lexicon().find("fronted", words[left.start]))
        ):
            yield right.start, relation


def _is_clause(node: Derivation) -> bool:
    return node.category.name == "S" and node.category.feature in _CLAUSES


def _is_bare_pronoun(node: Node) -> bool:
    is_pronoun = node.anchor.tag == "PRP" or node.target("EQU") == "hearer"
    return is_pronoun and all(role == ANAPHOR or isinstance(target, str) for role, target in node.edges)


def _absorb_next_clause(graph: Graph, empty: Context, filled: set[Context]) -> None:
    """Two conjunctions in a row, as in "and so", open one box."""
    clause, *others = empty.children
    if not others and clause.relation in SEGMENTS:
        for node in graph.nodes:
            node.context = empty if node.context is clause else node.context
        empty.children = clause.children
        for box in empty.children:
            box.parent = empty
        filled.add(empty)


def _prune(graph: Graph) -> None:
    """Leave out the pronouns that fill no role, and the boxes that say nothing."""
    held = {target for node in graph.nodes for _, target in node.edges}
    graph.nodes = [node for node in graph.nodes if node in held or not _is_bare_pronoun(node)] or graph.nodes
    filled = {node.context for node in graph.nodes}
    for context in reversed(list(graph.top.preorder())):
        context.children = sorted((box for box in context.children if box in filled), key=attrgetter("start"))
        if context.relation in SEGMENTS and context not in filled and context.children:
            _absorb_next_clause(graph, context, filled)
        if context.children:
            filled.add(context)
        if context.relation == PROPOSITION and context not in held:  # its holder was left out
            context.relation = "POSSIBILITY"
    for node in graph.nodes:
        node.edges = [edge for edge in node.edges if not isinstance(edge[1], Context) or edge[1] in filled]
