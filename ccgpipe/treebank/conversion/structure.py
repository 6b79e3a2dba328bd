"""Give every child of every phrase its role: head, argument, adjunct or conjunct."""

from collections.abc import Callable

from ccgpipe.treebank.conversion import clauses, fragments, noun_phrases, phrases, subordination, verb_phrases
from ccgpipe.treebank.conversion.coordination import coordinate_phrases, coordinate_stretches, coordinate_words
from ccgpipe.treebank.conversion.marks import closing_bracket
from ccgpipe.treebank.labels import CLAUSES, LOCAL_GAP, WH_PHRASES, ConversionError
from ccgpipe.treebank.trees import Role, Tree

_STEPS: dict[str, Callable[[Tree], None]] = {
    "S": clauses.clause,
    "SQ": clauses.clause,
    "SINV": clauses.clause,
    "VP": verb_phrases.verb_phrase,
    "SBAR": subordination.subordinate_clause,
    "SBARQ": subordination.subordinate_clause,
    "WHNP": subordination.wh_phrase,
    "WHADJP": subordination.wh_phrase,
    "WHADVP": subordination.wh_phrase,
    "WHPP": phrases.prepositional_phrase,
    "PP": phrases.prepositional_phrase,
    "ADJP": phrases.adjective_phrase,
    "ADVP": phrases.adverb_phrase,
    "NP": noun_phrases.noun_phrase,
    "QP": noun_phrases.quantifier,
    **dict.fromkeys(["N", "NML", "NAC"], noun_phrases.noun),
    **dict.fromkeys(["FRAG", "UCP", "RRC", "REF"], fragments.fragment),
}
_NOMINAL = ("NP", "N", "NML", "NAC", "QP")
_MOST_RELABELLINGS = 6


def find_roles(tree: Tree) -> None:
    _unwrap(tree)
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if node.children:
            _settle(node)
            waiting += node.children


def _unwrap(tree: Tree) -> None:
    """Replace a parenthetical or a fragment of one phrase with that phrase."""
    for node in reversed(tree.nodes()):
        if node.label == "PRN":
            node.label = "FRAG"
            node.add_function("PRN")
        if node.label == "FRAG" and len(node.children) == 1 and node.children[0].children:
            (only,) = node.children
            node.label, node.children, node.binds = only.label, only.children, only.binds
            node.functions |= only.functions


def _is_settled(node: Tree) -> bool:
    return node.is_coordination or node.with_role(Role.HEAD) is not None or node.label == "CLUSTER"


def _settle(node: Tree) -> None:
    """Find a phrase's head. A step either finds the head, or relabels the phrase for another step."""
    for _ in range(_MOST_RELABELLINGS):
        if _is_settled(node):
            break
        _step(node)
    else:
        raise ConversionError("no head", node.label)
    for child in node.children:
        if child.role is None:
            # A modifier cannot pass a gap up, except to a noun phrase that is raised to take it.
            is_argument = child.null or (node.label != "NP" and _holds_gap(child))
            child.role = Role.ARGUMENT if is_argument else Role.ADJUNCT


def _step(node: Tree) -> None:
    fragments.speaker_label(node)
    for child in node.children[1:-1] if node.label in _NOMINAL or node.label in CLAUSES else ():
        if child.label in ("NP", "NML", "REF") and "SBJ" not in child.functions and closing_bracket(child):
            child.label = "NP"
            child.add_function("PRN")
    if _is_settled(node) or (node.label == "VP" and verb_phrases.argument_clusters(node)):
        return
    if node.label not in _NOMINAL or (node.label == "NP" and not noun_phrases.is_flat(node)):
        if node.label != "CONJP" and coordinate_phrases(node):
            return
        if node.label != "NP":
            coordinate_words(node)
        if node.label in ("UCP", "ADJP") and coordinate_stretches(node):
            return
    _STEPS.get(node.label, phrases.headed_by_last)(node)


def _holds_gap(phrase: Tree) -> bool:
    nodes = phrase.nodes()
    gaps = [node for node in nodes if node.null and node.label not in WH_PHRASES]
    if not gaps:
        return False
    binders = [node for node in nodes if node.label in WH_PHRASES or node.role is Role.TOPIC]
    bound = {node.index for node in binders} | {node.binds for node in nodes if node.label in CLAUSES | {"PP"}}
    bound.add(LOCAL_GAP if phrase.binds else None)
    return any(gap.filler not in nodes if gap.filler else gap.index not in bound for gap in gaps)
