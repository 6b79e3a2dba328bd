"""Finding conjuncts. The Treebank leaves them side by side with shared modifiers and arguments."""

from ccgpipe.treebank.conversion.marks import introducer, mark_before
from ccgpipe.treebank.labels import (
    ADJECTIVES,
    ADVERBS,
    ASIDES,
    CLAUSES,
    CONJUNCTIONS,
    DETACHED,
    PREPOSITIONS,
    VERBS,
    WH_PHRASES,
    is_plain,
    is_sentence,
)
from ccgpipe.treebank.trees import Role, Tree

_SENTENCES = CLAUSES | {"FRAG", "UCP"}
# The labels that a conjunct of each kind of phrase may have, beside the phrase's own.
_LIKE = {
    **dict.fromkeys(CLAUSES, _SENTENCES),
    "NP": frozenset(["NP", "UCP"]),
    "PP": frozenset(["PP"]),
    "ADJP": ADJECTIVES | {"VBN", "VBG"},
    "ADVP": ADVERBS,
    "SBAR": frozenset(["SBARQ"]),
    **dict.fromkeys(WH_PHRASES, WH_PHRASES),
}
_WORD_CLASSES = (
    VERBS,
    PREPOSITIONS | {"RP"},
    ADJECTIVES | {"ADJP", "VBN", "VBG"},
    ADVERBS | {"ADVP"},
    {"CD"},
)
_ASIDES = ASIDES | {"DT"}


def inner_conjunctions(node: Tree) -> list[int]:
    """The places of the conjunctions that have something other than a conjunction on each side."""
    others = [
        place
        for place, child in enumerate(node.children)
        if child.label not in CONJUNCTIONS | {"INTJ", "LST", "REF"} and child.role is not Role.FILLER
    ]
    inner = range(others[0], others[-1]) if others else ()
    return [place for place in inner if node.children[place].label in CONJUNCTIONS]


def coordinate(node: Tree, start: int, stop: int, conjuncts: list[Tree], label: str | None = None) -> Tree:
    """Make one coordination of children[start:stop]. A child between conjuncts modifies its neighbour."""
    parts: list[Tree] = []
    waiting: list[Tree] = []
    for child in node.children[start:stop]:
        if child in conjuncts:
            parts.append(_with_adjuncts(waiting, child, []))
            waiting = []
        elif child.label in CONJUNCTIONS and parts[-1].role is Role.CONJUNCT:
            parts[-1] = _with_adjuncts([], parts[-1], waiting)
            child.role, waiting = Role.CONJUNCTION, []
            parts.append(child)
        else:
            waiting.append(child)
    if label is None and stop - start == len(node.children):
        node.children = parts
        return node
    whole = Tree(label or node.label, parts)
    node.children[start:stop] = [whole]
    return whole


def _with_adjuncts(before: list[Tree], conjunct: Tree, after: list[Tree]) -> Tree:
    if before or after:
        for adjunct in before + after:
            adjunct.role = Role.ADJUNCT
        conjunct.role = Role.HEAD
        conjunct = Tree(conjunct.label, [*before, conjunct, *after])
    conjunct.role = Role.CONJUNCT
    return conjunct


def coordinate_phrases(node: Tree) -> bool:
    """Coordinate, or list, phrases like the node itself. True if that settles the node's head."""
    conjunctions = inner_conjunctions(node)
    like = [child for child in node.children if _can_be_conjunct(child, node, bool(conjunctions))]
    conjuncts = like[:1]
    for child in like[1:]:
        between = node.children[node.children.index(conjuncts[-1]) + 1 : node.children.index(child)]
        is_conjoined = any(other.label in CONJUNCTIONS for other in between)
        if between and introducer(between[0]) and node.label == "FRAG":  # `Update : And so it begins`
            break
        is_listed = not introducer(child) and (mark_before(child, ",", ";") or node.label in ("NP", "VP", "S"))
        if is_conjoined or (is_listed and (conjunctions or node.label not in ("PP", "ADJP", "ADVP"))):
            conjuncts.append(child)
    if len(conjuncts) < 2:
        return False
    start, stop = node.children.index(conjuncts[0]), node.children.index(conjuncts[-1]) + 1
    whole = coordinate(node, start, stop, conjuncts)
    if whole is not node:
        whole.role = Role.HEAD
    return True


def _can_be_conjunct(child: Tree, node: Tree, is_conjoined: bool) -> bool:
    if child.role or child.null or not child.functions.isdisjoint(DETACHED) or "SBJ" in child.functions:
        return False
    if node.label in ("UCP", "FRAG"):
        is_aside = child.label in _ASIDES and (node.label == "FRAG" or not _stands_by_conjunction(child, node))
        return is_conjoined and not is_aside and child.label not in CONJUNCTIONS
    if node.label in CLAUSES and (node.child("VP", *VERBS, *WH_PHRASES) or node.with_function("SBJ")):
        return False
    if node.label == "VP" and node.child(*VERBS, "TO"):
        return False
    if node.label in CLAUSES and not is_conjoined and not is_sentence(child):
        return not any(map(is_sentence, node.children)) and child.label == node.label and is_plain(child)
    is_like = child.label == node.label or child.label in _LIKE.get(node.label, ())
    if node.label == "NP" and is_conjoined and "NOM" in child.functions:
        return True
    if node.label == child.label == "NP" and "LOC" in child.functions and mark_before(child, ","):
        return True  # `Harrisburg , Pa.` is an apposition in CCGbank
    return is_like and (is_plain(child) or (is_conjoined and node.label not in CLAUSES))


def _stands_by_conjunction(child: Tree, node: Tree) -> bool:
    """Whether a child is all that there is on its side of a conjunction."""
    place = node.children.index(child)
    sides = node.children[max(place - 1, 0) : place] + node.children[place + 1 : place + 2]
    return all(other.label in CONJUNCTIONS for other in sides)


def coordinate_words(node: Tree) -> None:
    """Coordinate words, as in `meet or exceed the target`, into one head labelled with the tag of the first."""
    for conjunction in [node.children[place] for place in inner_conjunctions(node)]:
        if conjunction not in node.children:
            continue
        children = node.children
        place = children.index(conjunction)
        kind = next((kind for kind in _WORD_CLASSES if children[place - 1].label in kind), ())
        last = place + 1
        while last + 1 < len(children) and children[last].label in _ASIDES and children[last].label not in kind:
            last += 1
        if children[last].label not in kind:
            continue
        first = place - 1
        while first and children[first - 1].label in kind and mark_before(children[first], ","):
            first -= 1
        coordinate(node, first, last + 1, [*children[first:place], children[last]], children[first].label)


def coordinate_stretches(node: Tree) -> bool:
    """Coordinate whatever lies between conjunctions as conjuncts of the node's own kind: the last resort."""
    places = inner_conjunctions(node)
    if not places:
        return False
    for stop, start in zip([len(node.children), *places[::-1]], [*places[::-1], -1], strict=True):
        if stop - start > 1:
            node.group(start + 1, stop, "FRAG" if node.label == "UCP" else node.label)
    coordinate(node, 0, len(node.children), [c for c in node.children if c.label not in CONJUNCTIONS])
    return True
