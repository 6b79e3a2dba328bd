"""Heads and arguments of prepositional, adjectival and adverbial phrases."""

from ccgpipe.ccg.category import Category
from ccgpipe.treebank.conversion.marks import introducer, mark_before
from ccgpipe.treebank.conversion.verb_phrases import split_small_clauses
from ccgpipe.treebank.labels import (
    ADJECTIVES,
    ADVERBS,
    CLAUSES,
    CONJUNCTIONS,
    DETACHED,
    NOUNS,
    PREPOSITIONS,
    SUPERLATIVES,
    VERBS,
    first_word,
    is_plain,
    subordinator,
)
from ccgpipe.treebank.trees import Role, Tree

_COMPARING = ("than", "as", "like")
_COMPLEMENTS = CLAUSES | {"PP", "SBAR", "NP"}


def prepositional_phrase(node: Tree) -> None:
    children = node.children
    head = node.child(*PREPOSITIONS, *VERBS, "RP") or node.child("PP", "WHPP")
    head = head or next((child for child in children if child.word), None)
    if head is None:
        node.label = "FRAG"
        return
    head.role = Role.HEAD
    place = children.index(head)
    if head.label in ("PP", "WHPP"):
        return
    later = [c for c in children[place + 1 :] if c.functions.isdisjoint(DETACHED) and c.role is not Role.FILLER]
    if not later or _superlative(node, head, later[0]):
        return
    start = children.index(later[0])
    if later[0].label in PREPOSITIONS and len(later) > 1:  # because of, out of
        node.group(start, children.index(later[-1]) + 1, "PP", Role.ARGUMENT)
    elif later[0].label in NOUNS | {"DT", "CD", "PRP", "NML", "QP"}:
        stop = start + 1
        while stop < len(children) and children[stop].word:
            stop += 1
        node.group(start, stop, "NP", Role.ARGUMENT)
    else:
        phrases = [child for child in later if child.label not in ADVERBS | CONJUNCTIONS | {"ADVP", "INTJ"}]
        (phrases or later)[0].role = Role.ARGUMENT
        split_small_clauses(node)


def _superlative(node: Tree, head: Tree, following: Tree) -> bool:
    """Give roles to a preposition with a superlative: `at least`, `at best`."""
    if head.lower != "at" or len(following.words()) != 1 or first_word(following).lower not in SUPERLATIVES:
        return False
    head.role, following.role, following.category = Role.HEAD, Role.ARGUMENT, Category("S[asup]\\NP")
    return True


def adjective_phrase(node: Tree) -> None:
    if not _result_clause(node):
        _modifier_phrase(node, ADJECTIVES | VERBS | {"ADJP"})


def _result_clause(node: Tree) -> bool:
    """Give roles to a result clause.

    `too tired to go`, `so tired that she left`: the degree word takes the adjective and then the clause.
    """
    *before, clause = node.children
    is_nested = len(before) == 1 and before[0].label == "ADJP"
    words = before[0].children if is_nested else before
    if len(words) != 2 or words[1].label != "JJ" or clause.label not in ("S", "SBAR") or clause.null:
        return False
    degree, adjective = words
    openers = {"too": ("", "for"), "so": ("", "that") if is_nested else ()}  # flat, it is `so [glad that …]`
    if subordinator(clause) not in openers.get(degree.lower, ()):
        return False
    degree.role, adjective.role, clause.role = Role.HEAD, Role.ARGUMENT, Role.ARGUMENT
    node.children = [degree, adjective, clause]
    return True


def adverb_phrase(node: Tree) -> None:
    if len(node.children) != 2 or not _superlative(node, *node.children):
        _modifier_phrase(node, ADVERBS | PREPOSITIONS | ADJECTIVES | {"RP", "ADVP"})


def _modifier_phrase(node: Tree, heads: frozenset[str]) -> None:
    children = node.children
    candidates = [child for child in children if child.label in heads and "PRN" not in child.functions]
    if any(child.label in ("S", "PP") for child in children) and children[0].label == node.label:
        inner = children[0]
        if len(inner.children) == 1 and inner.children[0].word:  # `[[forward] to …]`
            children[0] = inner.children[0]
            candidates = [children[0] if child is inner else child for child in candidates]
    first_complement = next((c for c in children[1:] if c.label in _COMPLEMENTS), None)
    before = children[: children.index(first_complement)] if first_complement else children
    candidates = [child for child in candidates if child in before] or candidates
    candidates = candidates or [c for c in before if "PRN" not in c.functions and not c.null] or children
    if len(candidates) > 1 and candidates[-1].lower == "enough":
        candidates.pop()
    phrases = [child for child in candidates if child.label == node.label]
    head = phrases[0] if len(phrases) == len(candidates) else candidates[-1]
    head.role = Role.HEAD
    place = children.index(head)
    if place and children[place - 1].label == "NP" and head.word:  # two years ago, five feet tall
        children[place - 1].role = Role.ARGUMENT
    for child in children[place + 1 :]:
        if child.role is None and (child.null or _is_complement(child, head)):
            child.role = Role.ARGUMENT
            break
    split_small_clauses(node)


def _is_complement(child: Tree, head: Tree) -> bool:
    if child.label not in _COMPLEMENTS or not is_plain(child) or introducer(child):
        return False
    if child.label == "PP":
        is_compared = first_word(child).lower in _COMPARING
        return not is_compared and not mark_before(child, ",") and head.label not in ("ADJP", "ADVP")
    return child.label != "SBAR" or subordinator(child) in ("", "that", "for", "whether", "if")


def headed_by_last(node: Tree) -> None:
    """Make the last child the head, in conjunctions of several words, interjections, particles and list markers."""
    words = [child for child in node.children if child.word] or node.children[:1]
    words[-1].role = Role.HEAD
