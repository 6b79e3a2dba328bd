"""Where absorbed punctuation goes: each mark joins the largest constituent that it touches.

Absorption makes no dependency, so one place for each mark loses no reading. The treebank and the parser
both keep to it.
"""

from collections.abc import Mapping, Sequence

from ccgpipe.ccg.category import Category, atom
from ccgpipe.ccg.combinators import without_nb
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Rule

OPENING = frozenset([atom("LQU"), atom("LRB")])
CLOSING = frozenset([atom("RQU"), atom("RRB"), atom(".")])
_ABSORPTION = (Rule.LP, Rule.RP)


def absorb_marks(root: Derivation, marks: Mapping[int, Category], grammar: Grammar) -> Derivation:
    """The derivation with punctuation marks put in.

    `marks` gives the category of each position that the leaves of `root` skip.
    """
    nodes = list(root.postorder())
    before = {root: [place for place in sorted(marks) if place < root.start]}
    after = {root: [place for place in sorted(marks) if place >= root.end]}
    for node in reversed(nodes):
        if len(node.children) == 2:
            left, right = node.children
            places = range(left.end, right.start)
            split = _split([marks[place] for place in places], right.category, grammar)
            after[left], before[right] = list(places[:split]), list(places[split:])
            if node.rule is Rule.GLUE:
                before[left], after[right] = before.pop(node, []), after.pop(node, [])
    rebuilt: dict[Derivation, Derivation] = {}
    for node in nodes:
        new = Derivation(node.category, node.rule, [rebuilt[c] for c in node.children]) if node.children else node
        for place in reversed(before.get(node, ())):
            mark = Derivation(marks[place], index=place)
            if new.category in grammar.punctuation:  # of two marks, the left absorbs the right
                new = Derivation(mark.category, Rule.RP, (mark, new))
            else:
                new = Derivation(without_nb(new.category), Rule.LP, (mark, new))
        for place in after.get(node, ()):
            new = Derivation(without_nb(new.category), Rule.RP, (new, Derivation(marks[place], index=place)))
        rebuilt[node] = new
    return rebuilt[root]


def _split(marks: Sequence[Category], right: Category, grammar: Grammar) -> int:
    """How many of the marks between two constituents go to the left one."""
    if right not in grammar.punctuation:
        for place, mark in enumerate(marks):
            if mark in OPENING or (right.conj and mark not in CLOSING):
                return place
    return len(marks)


def reattach_marks(root: Derivation, grammar: Grammar) -> Derivation:
    """The same derivation, with the marks that it absorbs in their standard places."""
    marks: dict[int, Category] = {}
    bare: dict[Derivation, Derivation] = {}
    for node in root.postorder():
        if node.rule in _ABSORPTION:
            kept = node.step.head
            marks.update((leaf.start, leaf.category) for leaf in node.children[1 - kept].leaves())
            bare[node] = bare[node.children[kept]]
        else:
            children = [bare[child] for child in node.children]
            bare[node] = Derivation(node.category, node.rule, children) if children else node
    return absorb_marks(bare[root], marks, grammar)
