"""The other scope readings of a sentence, by quantifier raising."""

from collections.abc import Iterator
from itertools import permutations

from ccgpipe.ccg.category import Category
from ccgpipe.semantics.compose.nodes import Node, Op, leaf
from ccgpipe.semantics.compose.quantifiers import raise_over
from ccgpipe.semantics.compose.syntax import determiner_of, modifiers_of, verb_chain
from ccgpipe.semantics.compose.tree import Tree

MOST_QUANTIFIERS = 4
_QUANTIFIERS = frozenset(
    ["UNIVERSAL", "NEGATIVE_QUANTIFIER", "INDEFINITE", "NUMERAL", "a", "some", "most", "many", "few", "several", "both"]
)
Order = tuple[int, ...]  # the first tokens of the noun phrases to raise, widest first; NEGATION stands for "not"
NEGATION = -1


def orders(tree: Tree) -> Iterator[Order]:
    """Each order in which the quantifiers and the negation of the main clause may take scope."""
    phrases = [phrase.start for phrase in _quantified(tree)][:MOST_QUANTIFIERS]
    yield from permutations([*phrases, *[NEGATION] * bool(_negation(tree))])


def impose(tree: Tree, order: Order) -> Tree:
    """Raise the tree's quantifiers, in place, into that order."""
    phrases, negation = {phrase.start: phrase for phrase in _quantified(tree)}, _negation(tree)
    for place in reversed(order):
        if place != NEGATION:
            raise_over(tree, phrases[place], tree.root)
        elif negation:
            tree.detach(negation)
            tree.modify(tree.root, leaf(Category.parse("S/S"), negation.anchor))
    return tree


def _quantified(tree: Tree) -> list[Node]:
    """The quantified noun phrases that no subordinate clause or coordination traps."""
    if tree.root.category.name != "S":
        return []
    phrases, waiting = [], [tree.root]
    while waiting:
        node = waiting.pop()
        is_whole = node.category.name == "NP" and not (
            node.parent and node.parent.category.name == "NP" and node.parent.head is node.head
        )
        if is_whole and determiner_of(node).anchor.keys & _QUANTIFIERS and "MEASURE" not in node.keys:
            phrases.append(node)
        is_island = node.category.target.feature in ("dcl", "em") and node.head is not tree.root.head
        if node.op in (Op.APPLY, Op.CHANGE) and not is_island:
            waiting += node.children
    return sorted(phrases, key=lambda phrase: phrase.start)


def _negation(tree: Tree) -> Node | None:
    modifiers = modifiers_of(verb_chain(tree.root))
    return next(
        (word for word in modifiers if word.op is Op.WORD and "not" in word.keys and tree.can_detach(word)), None
    )
