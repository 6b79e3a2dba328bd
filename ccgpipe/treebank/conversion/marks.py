"""Punctuation marks, kept off the tree and beside the words so that no other step has to work around them."""

from ccgpipe.treebank.labels import MARKS, first_word, last_word
from ccgpipe.treebank.trees import Tree

OPENING = ("``", "-LRB-")
_CATEGORIES = {"``": "LQU", "''": "RQU", "-LRB-": "LRB", "-RRB-": "RRB"}


def lift_marks(tree: Tree) -> list[Tree]:
    """Number the tokens and return them all. Only the words stay in the tree."""
    tokens = tree.words()
    previous = None
    run: list[Tree] = []
    for position, token in enumerate(tokens):
        token.position = position
        if token.label in MARKS:
            run.append(token)
            continue
        if run:
            token.before = tuple(run)
            if previous:
                previous.after = token.before
        previous, run = token, []
    if previous:
        previous.after = tuple(run)
    for node in reversed(tree.nodes()):
        if node.children:
            node.children = [c for c in node.children if c.children or (c.word and c.label not in MARKS)]
    return tokens


def category_name(mark: Tree) -> str:
    return ";" if mark.word == ";" else _CATEGORIES.get(mark.label, mark.label)


def mark_before(node: Tree, *names: str) -> Tree | None:
    """The nearest mark with one of these categories between the phrase and the word before it."""
    marks = first_word(node).before
    if not marks or marks[0].position == 0:
        return None
    return next((mark for mark in reversed(marks) if category_name(mark) in names), None)


def mark_after(node: Tree, *names: str) -> Tree | None:
    return next((mark for mark in last_word(node).after if category_name(mark) in names), None)


def closing_bracket(node: Tree) -> Tree | None:
    """The bracket after the phrase that closes one just before it."""
    if not any(mark.label == "-LRB-" for mark in first_word(node).before):
        return None
    words = node.words()
    depth = 1
    for word in words:
        for mark in word.after:
            depth += (mark.label == "-LRB-") - (mark.label == "-RRB-")
            if depth == 0:
                return mark if word is words[-1] else None
    return None


def introducer(node: Tree) -> Tree | None:
    """The bracket, colon or dash that sets the phrase off from what comes before."""
    if (bracket := mark_before(node, "LRB")) and closing_bracket(node):
        return bracket
    return mark_before(node, ":")
