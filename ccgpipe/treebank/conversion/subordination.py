"""Complementisers, relative clauses and questions."""

from ccgpipe.ccg.category import Category
from ccgpipe.treebank.conversion.verb_phrases import split_small_clauses
from ccgpipe.treebank.labels import (
    ADVERBS,
    CLAUSES,
    CONJUNCTIONS,
    DETACHED,
    LOCAL_GAP,
    PREPOSITIONS,
    WH_PHRASES,
    WH_WORDS,
    first_word,
    last_word,
)
from ccgpipe.treebank.trees import Role, Tree

_BODIES = CLAUSES | {"FRAG", "UCP", "VP", "SBAR"}
_ADJECTIVE = Category("S[adj]\\NP")


def subordinate_clause(node: Tree) -> None:
    """Give roles to an SBAR or an SBARQ."""
    wh = node.child(*WH_PHRASES)
    later = node.children[node.children.index(wh) + 1 :] if wh else node.children
    later = [child for child in later if child.functions.isdisjoint(DETACHED) and child.role is not Role.FILLER]
    body = next((child for child in later if child.label in _BODIES), None)
    if wh and wh.null:
        node.children.remove(wh)
    words = node.children[: node.children.index(body)] if body else node.children
    words = [child for child in words if child.label in PREPOSITIONS | {"DT", "WDT"}]
    head = wh if wh and not wh.null else next(iter(words), None)
    if head is None:
        node.binds = wh.index if wh else node.binds
        if body is None:
            node.label = "FRAG"
        else:
            body.role = Role.HEAD
        return
    head.role = Role.HEAD
    body = body or next((c for c in later if c is not head and c.label not in ADVERBS | CONJUNCTIONS), None)
    if body is None:
        return
    body.role = Role.ARGUMENT
    body.binds = wh.index if wh else None
    if body.label == "SINV":
        body.add_function("INV")
    if head is wh:
        _pied_piping(wh, node)
    else:
        _complex_complementiser(node, head, body)
    if body in node.children:
        _lower_adverbials(node, head, body)
        split_small_clauses(node)


def _lower_adverbials(node: Tree, head: Tree, body: Tree) -> None:
    """Move into a clause the modifiers that stand between it and its head."""
    start, stop = node.children.index(head) + 1, node.children.index(body)
    between = node.children[start:stop]
    if body.label in CLAUSES and body.children and all(first_word(c).label not in CONJUNCTIONS for c in between):
        body.children[:0] = between
        del node.children[start:stop]


def _complex_complementiser(node: Tree, head: Tree, body: Tree) -> None:
    start, stop = node.children.index(head) + 1, node.children.index(body) + 1
    between = node.children[start : stop - 1]
    if not between:
        return
    if between[0].label in CONJUNCTIONS:  # whether or not
        node.group(start, stop - 1, "ADVP")
    elif between[0].label in PREPOSITIONS:  # so that, as if
        body.role = None
        inner = node.group(start, stop, "SBAR", Role.ARGUMENT)
        if between[0].lower in ("if", "though"):
            inner.category = Category("S[poss]")
    elif between[0].label == "NN":  # in order to, in case
        between[0].role = Role.HEAD
        inner = node.group(start, stop, "N", Role.HEAD)
        inner = node.group(start, start + 1, "NP", Role.ARGUMENT)
        split_small_clauses(inner.children[0])


def _pied_piping(wh: Tree, clause: Tree) -> None:
    """Give roles to pied piping.

    `in which`, `details of which`: the pronoun is the head, and takes what it has brought along.
    """
    pronoun = last_word(wh)
    if pronoun is first_word(wh) or pronoun.lower not in ("which", "whom") or clause.label != "SBAR":
        return
    parent = wh
    while len(parent.children[-1].words()) > 1:
        parent = parent.children[-1]
    if parent.label not in ("WHPP", "PP"):
        return
    gap = Tree("NP", null="*T*", index=LOCAL_GAP, role=Role.ARGUMENT)
    parent.children[-1] = gap
    carried = Tree(wh.label, wh.children, role=Role.ARGUMENT, binds=LOCAL_GAP)
    for node in carried.nodes():
        node.label = node.label.removeprefix("WH")
    if carried.label == "PP":
        carried.category = Category("NP\\NP")
    pronoun.role = Role.HEAD
    wh.children = [carried, pronoun]


def wh_phrase(node: Tree) -> None:
    """Make the wh-word the head of its phrase: `which book`, `how big`, `how many books`."""
    children = node.children
    head = next((c for c in children if c.label in WH_WORDS | WH_PHRASES), None)
    head = head or next((c for c in children if any(word.label in WH_WORDS for word in c.words())), children[0])
    head.role = Role.HEAD
    start = stop = children.index(head) + 1
    while stop < len(children) and children[stop].label not in ("PP", "WHPP", "SBAR", "S", "VP", "ADVP"):
        stop += 1
    if start == stop or children[start].lower in ("else", "exactly", "ever", "not"):
        return
    if node.label != "WHNP" or (head.label == "WRB" and stop - start == 1):
        complement = node.group(start, stop, "ADJP", Role.ARGUMENT)
        complement.category = Category("NP/N") if "DETERMINER" in node.functions else _ADJECTIVE
    elif children[start].label == "NP" or children[start].label == "DT":
        node.group(start, stop, "NP", Role.ARGUMENT)
    else:
        node.group(start, stop, "N", Role.ARGUMENT)
        head.add_function("DETERMINER")
