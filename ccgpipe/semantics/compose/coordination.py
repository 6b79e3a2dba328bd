"""Coordination: lists, groups, "neither … nor", "not … but" and "respectively"."""

from ccgpipe.ccg.category import FORWARD, functor
from ccgpipe.semantics.compose.apposition import join_neighbours
from ccgpipe.semantics.compose.lists import close_list, drop_share, share_label, share_quantifier
from ccgpipe.semantics.compose.nodes import CONJ, NP, RELATION, Node, Op, applied, is_clause, partner
from ccgpipe.semantics.compose.plurals import is_collective
from ccgpipe.semantics.compose.syntax import (
    determiner_of,
    has_subject,
    prepositional_phrase,
)
from ccgpipe.semantics.compose.tree import Tree


def pair_conjunctions(tree: Tree) -> None:
    """Give "nor" the force of its "neither", and "but" that of a "not" just before the first conjunct."""
    for node in tree.coordinations:
        if node.link is None or node.link.anchor.keys.isdisjoint(("nor", "but", "or")) or not tree.holds(node):
            continue
        if "but" in node.link.anchor.keys:
            is_additive = "not" in tree.keys_at(node.start - 2) and bool(
                tree.keys_at(node.start - 1) & {"only", "just"}
            )
            for opener in tree.at[max(node.start - 1 - is_additive, 0) : node.start]:
                if opener and (is_additive or ("not" in opener.anchor.keys and node.category.target.feature != "dcl")):
                    opener.mark("SILENT")
                    node.link.mark(*([] if is_additive else ["INSTEAD"]))
            continue
        openers = (word for word in reversed(tree.at[: node.link.start]) if word and word.keys & {"neither", "nor"})
        opener = next(openers, None)
        if opener and "or" in node.link.keys and opener.end + 1 < node.start:
            continue  # "neither party is liable for loss or damage"
        if opener and "neither" in opener.anchor.keys and "SILENT" not in opener.anchor.keys:
            opener.mark("SILENT")
            node.link.mark("NEITHER")
        elif "nor" in node.link.anchor.keys and node.category.name == "S":
            node.link.mark("DENIES")


def read_lists(tree: Tree) -> None:
    """Turn two noun phrases with no conjunction into an apposition, and collective conjuncts into a group."""
    for node in tree.coordinations:
        if node.op is not Op.COORDINATE or not tree.holds(node):
            continue
        if node.category.name != "NP":
            if node.link is None and is_clause(node.category) and not has_subject(node):
                close_list(tree, node)
            continue
        share_label(tree, node)
        drop_share(tree, node)
        if len(node.children) > 1:
            join_neighbours(tree, node)
        if len(node.children) < 2 or not tree.holds(node):
            continue
        if node.link is None or node.link.anchor.keys & {"and", "&"}:
            node.op = Op.GROUP if is_collective(node) else node.op
        elif "but" in node.link.anchor.keys and _is_quantified(tree, node.children[0]):
            node.link.mark("EXCEPT")
            exception = applied(node.link.retype(RELATION), tree.detach(node.children[-1]))
            tree.modify(node.children[0] if len(node.children) == 1 else node, exception)
    for node in tree.coordinations:
        if node.category.name == "NP" and node.op is Op.COORDINATE and len(node.children) > 1 and tree.holds(node):
            share_quantifier(tree, node)


def _is_quantified(tree: Tree, phrase: Node) -> bool:
    return bool((determiner_of(phrase).keys | tree.keys_at(phrase.start)) & {"UNIVERSAL", "NEGATIVE", "any"})


def read_instead(tree: Tree, preposition: Node) -> None:
    """Read "tea instead of coffee" as "tea and not coffee"."""
    parts = prepositional_phrase(preposition)
    before = tree.at[preposition.start - 1] if preposition.start else None
    if not parts or not before or parts[1].category.name != "NP" or not tree.can_detach(parts[0]):
        return
    rival = before
    while (parent := rival.parent) and parent.category.name in ("N", "NP") and parts[0] not in parent.children:
        rival = parent
    if rival.category.name == "NP" and rival not in parts[0].ancestors() and tree.holds(rival):
        tree.detach(parts[0])
        parent, joined = rival.parent, Node(Op.COORDINATE, NP, [rival, parts[1]])
        joined.link, preposition.parent = preposition.retype(CONJ), joined
        preposition.mark("DENIES")
        tree.replace(rival, joined, parent)


def share_object(tree: Tree, particle: Node) -> None:
    """Read "in and out of the depot" as two prepositions with one object, where the first was taken for an adverb."""
    node = particle.parent
    if node is None or node.op is not Op.COORDINATE or len(node.children) != 2 or node.children[0] is not particle:
        return
    last, rest = node.children[1], partner(node)
    is_shared = rest and rest.category.name == "PP" and rest.start == node.end and last.op is Op.WORD
    if rest and is_shared and "of" in rest.keys and (parts := prepositional_phrase(rest.head)):
        # In "into and out of the hall", only the second has the "of".
        last.anchor = tree.reader.phrase([last.anchor, rest.head.anchor], "IN")
        tree.at[rest.start], node.category = last, functor(node.category.result, FORWARD, NP)
        for preposition in node.children:
            preposition.retype(node.category)
        tree.replace(rest, parts[1])
        return
    parts = prepositional_phrase(last.head)
    if parts and parts[0] is last and parts[1].category.name == "NP" and last.head.anchor.tag in ("IN", "TO"):
        parent, preposition = node.parent, last.head
        particle.anchor = tree.reader.retagged(particle.anchor, "IN")
        tree.replace(last, preposition)
        node.category = particle.retype(preposition.category).category
        tree.replace(node, applied(node, parts[1]), parent)


def pair_up(tree: Tree, adverb: Node) -> None:
    """Read "respectively": the n-th conjunct of each list goes with the n-th of the others."""
    lists = [node for node in tree.coordinations if node.op in (Op.COORDINATE, Op.GROUP) and tree.holds(node)]
    lists = [node for node in lists if not is_clause(node.category) or node.category.slash]
    lists.sort(key=lambda node: abs(node.end - adverb.start))
    paired = [node for node in lists if len(node.children) == len(lists[0].children)][:2]
    adverb.mark("SILENT")
    shared = [node for node in paired[0].ancestors() if node in paired[-1].ancestors()] if paired else []
    clause = next((node for node in shared if is_clause(node.category) and node.parent), None)
    if len(paired) < 2 or clause is None or paired[0] in paired[1].ancestors() or paired[1] in paired[0].ancestors():
        for node in lists[:1]:
            node.op = Op.GROUP if node.category.name == "NP" else node.op
        return
    parent = clause.parent
    pair = tree.replace(clause, Node(Op.PAIR, clause.category, [clause]), parent)
    pair.link = paired[0]
    for node in paired:
        node.op = Op.SELECT
