"""Brackets that add nothing to the meaning: the labels of items, and asides that the parser did not keep together."""

import re
from collections.abc import Sequence

from ccgpipe.semantics.compose.tree import Tree

_LABEL = re.compile(r"[0-9]{1,2}|[a-zA-Z]|[ivx]{2,4}")
_SECTION = re.compile(r"""[0-9]+(?:(?:\.[0-9]+)* ?\.|(?:\.[0-9]+){2,}) [A-Z"“]""")  # "2. Altered" or "6.8.3 Apply"
_LABELLED = frozenset(["NOUN", "PROPER", "CD", "-RRB-"])  # a label after one of these is part of it: "section 4 (b)"


def drop_brackets(tree: Tree) -> None:
    forms, openings = tree.parse.words, []
    if len(forms) > 3 and forms[0][0].isdigit() and _SECTION.match(" ".join(forms[:3])):
        tree.drop(0, 1 + (forms[1] == "."))
    if ")" not in forms:
        return
    for end, form in enumerate(forms, 1):
        if form == "(":
            openings.append(end - 1)
        elif form == ")" and (openings or end == 2):  # an item may begin "5)"
            start = openings.pop() if openings else 0
            inside = forms[start + (forms[start] == "(") : end - 1]
            if _is_label(tree, start, inside) or _is_scattered(tree, start, end):
                tree.drop(start, end)


def _is_label(tree: Tree, start: int, inside: Sequence[str]) -> bool:
    if len(inside) != 1 or not _LABEL.fullmatch(inside[0]):
        return False
    return inside[0] == "s" or tree.keys_at(start - 1).isdisjoint(_LABELLED)


def _is_scattered(tree: Tree, start: int, end: int) -> bool:
    """Whether the words in the brackets belong to different phrases outside them, or are a list of years."""
    words = tree.words[start + 1 : end - 1]
    are_figures = len(words) > 2 and all(word.keys & {"CD", "DATE", ",", "and"} for word in words)
    pieces = tree.pieces(start, end) or ()
    return (are_figures and any("," in word.keys for word in words)) or len({piece.parent for piece in pieces}) > 1
