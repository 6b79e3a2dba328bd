"""Words that bear on the phrase beside them: a bound on a second numeral, "but not both", "every day in May"."""

from ccgpipe.semantics.compose.nodes import ADVERB, NP, Node, Op
from ccgpipe.semantics.compose.syntax import determiner_of, prepositional_phrase, take_first, whole_phrase
from ccgpipe.semantics.compose.tree import Tree

_UPPER_BOUNDS = frozenset(["AT_MOST", "LESS_THAN", "EXACTLY"])
_ALL_BOUNDS = _UPPER_BOUNDS | {"AT_LEAST", "MORE_THAN", "ABOUT"}


def share_bound(_: Tree, numeral: Node) -> None:
    """Read "at most two cats and three dogs" as "at most three dogs" too."""
    phrase = whole_phrase(numeral)
    conjunction = phrase.parent
    if conjunction and conjunction.op is Op.COORDINATE and conjunction.children[0] is phrase:
        for other in map(determiner_of, conjunction.children[1:]):
            if "WHOLE" in other.keys and other.keys.isdisjoint(_ALL_BOUNDS):
                other.mark(*numeral.keys & _UPPER_BOUNDS)


def read_not_both(tree: Tree, both: Node) -> None:
    """Make the "or" before "but not both" exclusive."""
    is_last = both.end == len(tree.words) or "MARK" in tree.keys_at(both.end)
    if not is_last or "not" not in tree.keys_at(both.start - 1) or "but" not in tree.keys_at(both.start - 2):
        return
    pairs = [node for node in tree.coordinations if len(node.children) == 2 and node.end <= both.start]
    links = [node.link for node in pairs if node.link and "or" in node.link.keys and tree.holds(node)]
    denial = next((node for node in both.ancestors() if node.parent and node.parent.op is Op.COORDINATE), None)
    if len(links) == 1 and denial and denial.start == both.start - 1:
        tree.detach(denial)
        links[0].mark("EXCLUSIVE")


def restrict_times(tree: Tree, times: Node) -> None:
    """Let the "in summer" of "every morning in summer" say which mornings. "At eight" says when in each."""
    preposition = tree.at[times.end] if times.end < len(tree.at) else None
    parts = preposition and preposition.keys & {"in", "during"} and prepositional_phrase(preposition)
    if not parts or times.category is not ADVERB or parts[1].category is not NP or not tree.can_detach(parts[0]):
        return
    is_longer = "SEASON" in parts[1].keys or any(part in ("Month", "Year") for part, _ in parts[1].head.anchor.parts)
    if is_longer and parts[0].category.is_modifier:
        tree.detach(parts[0])
        take_first(tree, times, parts[1])
