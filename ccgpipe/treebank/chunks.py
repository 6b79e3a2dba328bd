"""Chunks read off Penn-style trees, in the manner of the CoNLL-2000 shared task."""

from ccgpipe.treebank.labels import CONJUNCTIONS, MARKS, PREPOSITIONS
from ccgpipe.treebank.trees import NULL_TAG, Tree

OUTSIDE = "O"
_KINDS = frozenset(["NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "INTJ", "CONJP", "LST"])
_INSIDE_NOUN_PHRASES = frozenset(["NML", "QP", "ADJP", "ADVP", "UCP", "NAC", "WHADJP"])


def chunk_tags(tree: Tree) -> list[str]:
    """A BIO tag for each word of a cleaned tree."""
    owners: list[tuple[Tree, Tree]] = []
    _assign(tree, tree, owners)
    tags = []
    for place, (word, owner) in enumerate(owners):
        kind = owner.label.removeprefix("WH")
        follows, precedes = (0 <= at < len(owners) and owners[at][1] is owner for at in (place - 1, place + 1))
        is_loose = (word.label in MARKS or word.label in CONJUNCTIONS) and not (follows and precedes)
        if kind not in _KINDS or (is_loose and kind != "CONJP") or (kind == "SBAR" and word.label not in PREPOSITIONS):
            tags.append(OUTSIDE)
        else:
            continues = follows and tags[-1] != OUTSIDE and word.label != "POS"
            tags.append(f"{'I' if continues else 'B'}-{kind}")
    return tags


def _assign(node: Tree, owner: Tree, owners: list[tuple[Tree, Tree]], outer: Tree | None = None) -> None:
    """Put the words under a node into chunks. `outer` is the noun phrase that a possessive ending goes with."""
    for place, child in enumerate(node.children):
        if child.word:
            if child.label != NULL_TAG:
                owners.append((child, outer if child.label == "POS" and outer else owner))
        else:
            joins = _joins(child, node, owner, node.children[place + 1 :])
            _assign(child, owner if joins else child, owners, owner if owner.label == "NP" else None)


def _joins(child: Tree, parent: Tree, owner: Tree, later: list[Tree]) -> bool:
    """Whether the child's words are in its parent's chunk."""
    if owner.label in ("NP", "WHNP"):
        is_premodifier = parent is not owner or any(other.word and other.label not in MARKS for other in later)
        return child.label in ("NML", "QP") or (child.label in _INSIDE_NOUN_PHRASES and is_premodifier)
    if owner.label == "VP":
        if child.label == "ADVP":
            return any(other.label == "VP" for other in later)
        is_bare = (
            child.label == "S" and not child.functions and all(c.label == "VP" or not c.words() for c in child.children)
        )
        return child.label == "VP" or is_bare
    return owner.label in ("ADJP", "ADVP") and child.label in ("ADJP", "ADVP", "QP")
