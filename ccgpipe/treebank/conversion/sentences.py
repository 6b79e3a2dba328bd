"""Cutting a tree of several sentences, as in tweets and captions, into one tree a sentence."""

from ccgpipe.treebank.labels import CLAUSES, MARKS
from ccgpipe.treebank.trees import Tree


def split_sentences(tree: Tree) -> list[Tree]:
    if not _is_sequence(tree):
        return [tree]
    parts: list[list[Tree]] = [[]]
    has_ended = False
    for child in tree.children:
        words = child.words()
        is_closing = child.label in MARKS and child.label not in ("``", "-LRB-")
        if has_ended and words and not is_closing:
            parts.append([])
            has_ended = False
        parts[-1].append(child)
        has_words = any(word.label not in MARKS for part in parts[-1] for word in part.words())
        if has_words and words and child.label not in ("''", "-RRB-"):
            has_ended = [w.label for w in words if w.label not in ("''", "-RRB-")][-1:] == ["."]
    if len(parts) > 1 and all(word.label in MARKS for part in parts[-1] for word in part.words()):
        parts[-2:] = [parts[-2] + parts[-1]]
    if len(parts) > 1:
        return [sentence for part in parts for sentence in split_sentences(Tree("FRAG", part))]
    inner = split_sentences(tree.children[0]) if len(tree.children) == 1 else []
    return inner if len(inner) > 1 else [tree]


def _is_sequence(tree: Tree) -> bool:
    """Whether a node's children stand side by side, with no subject or predicate among them."""
    if tree.label in CLAUSES:
        return tree.child(*CLAUSES) is not None and not tree.with_function("SBJ") and not tree.child("VP", "SQ")
    return tree.label in ("FRAG", "UCP")
