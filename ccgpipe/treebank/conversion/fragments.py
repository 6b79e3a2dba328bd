"""Heads for fragments, and for speech with a speaker's label."""

from ccgpipe.treebank.conversion.categories import verb_form
from ccgpipe.treebank.conversion.clauses import subject_of
from ccgpipe.treebank.conversion.coordination import coordinate, coordinate_stretches
from ccgpipe.treebank.conversion.marks import introducer, mark_before
from ccgpipe.treebank.labels import (
    ASIDES,
    CONJUNCTIONS,
    DETACHED,
    NOUNS,
    WH_PHRASES,
    is_plain,
    is_sentence,
)
from ccgpipe.treebank.trees import Role, Tree

_BARE_WORDS = NOUNS | {"DT", "JJ", "CD", "FW", "PRP$", "NML"}


def fragment(node: Tree) -> None:
    """Find a fragment's head: the first clause, or else the first phrase that is not an aside."""
    children = node.children
    if sum(child.label in _BARE_WORDS for child in children) > len(children) / 2:
        node.label = "NP"
        return
    predicate = node.child("VP")
    if predicate and verb_form(predicate) in ("dcl", "b") and subject_of(node, predicate):
        node.label = "S"
        return
    if children[0].label in WH_PHRASES and len(children) > 1:
        node.label = "SBARQ"
        return
    weighty = [c for c in children if c.label not in ASIDES and c.functions.isdisjoint(DETACHED) and not c.null]
    if not weighty and coordinate_stretches(node):
        return
    weighty = weighty or [c for c in children if c.label not in CONJUNCTIONS and not c.null] or children
    stop = next((place for place, child in enumerate(weighty) if place and introducer(child)), len(weighty))
    clauses = [child for child in weighty[:stop] if is_sentence(child) and is_plain(child)]
    phrases = [child for child in weighty[:stop] if child.label == "NP" and is_plain(child)]
    is_led_by_verb = weighty[0].label in ("S", "VP") and is_plain(weighty[0]) and not clauses
    phrases = [] if is_led_by_verb else phrases
    head = (clauses or phrases or weighty)[0]
    like = clauses or phrases
    if len(like) > 1:
        head = coordinate(node, children.index(like[0]), children.index(like[-1]) + 1, like)
    if head is not node:
        head.role = Role.HEAD
    _group_after_colon(node, head)


def _group_after_colon(node: Tree, head: Tree) -> None:
    """Group all that follows a colon or a dash as one phrase."""
    if head is node:
        return
    for place in range(node.children.index(head) + 1, len(node.children) - 1):
        if mark_before(node.children[place], ":"):
            node.group(place, len(node.children), "FRAG").add_function("PRN")
            return


def speaker_label(node: Tree) -> None:
    """Give roles to speech with a speaker's label.

    `Ann : I agree` is a noun phrase, a colon and a clause, as it would be in CCGbank.
    """
    label = node.children[0]
    if label.label == "REF" and len(node.children) > 1 and not mark_before(node.children[1], ":"):
        label.label = "NP"
        label.add_function("VOC")
    elif label.label == "REF" and len(node.children) > 1:
        speech = node.group(1, len(node.children), node.label)
        speech.add_function("PRN")
        node.label, label.role = "FRAG", Role.HEAD
