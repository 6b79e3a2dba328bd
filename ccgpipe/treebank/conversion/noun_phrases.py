"""The structure of noun phrases that the Treebank leaves out: a determiner, a noun level and a head."""

import re

from ccgpipe.ccg.category import Category
from ccgpipe.treebank.conversion.coordination import coordinate, coordinate_stretches, inner_conjunctions
from ccgpipe.treebank.conversion.marks import mark_before
from ccgpipe.treebank.labels import (
    ADJECTIVES,
    ADVERBIAL,
    ADVERBS,
    CLAUSES,
    CONJUNCTIONS,
    DETERMINERS,
    NOUNS,
    SUPERLATIVES,
    first_word,
    is_plain,
    last_word,
    subordinator,
)
from ccgpipe.treebank.trees import Role, Tree

_NUMBER = Category("N[num]")
_PRONOUNS = DETERMINERS | {"PRP", "EX", "WP", "PDT"}
_HEADS = NOUNS | {"NML", "N", "CD", "QP", "FW", "SYM", "$", "#", "PRP", "EX", "WP", "LS", "NP"}
_POSTMODIFIERS = CLAUSES | {"PP", "SBAR", "VP", "RRC", "FRAG", "WHPP"}
_MODIFIERS = ADJECTIVES | {"ADJP", "VBN", "VBG", "CD", "QP"}
_MONTH = re.compile(
    r"(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?"
    "|january|february|march|april|may|june|july|august|september|october|november|december"
)
_DAY = re.compile(r"[0-3]?\d(st|nd|rd|th)?")


def noun_phrase(node: Tree) -> None:
    _adverbial_with_clause(node)
    if _possessive(node) or _partitive(node) or _modified_phrase(node):
        return
    _flatten_compounds(node)
    if not _conjoined_determiners(node):
        _base_noun_phrase(node)


def is_possessive(node: Tree) -> bool:
    return bool(node.children) and last_word(node).label == "POS"


def _possessive(node: Tree) -> bool:
    """Give roles to a possessive. `Ann 's`: the clitic is the head, and takes the rest as a noun phrase."""
    if len(node.children) < 2 or node.children[-1].label != "POS":
        return False
    node.children[-1].role = Role.HEAD
    node.group(0, len(node.children) - 1, "NP", Role.ARGUMENT)
    return True


def _partitive(node: Tree) -> bool:
    """Rebracket a partitive.

    Some of MASC brackets `a lot of` as a quantifier. It is a noun phrase and a preposition.
    """
    quantifier = node.children[0]
    words = quantifier.children
    if quantifier.label != "QP" or len(node.children) < 2 or len(words) < 2 or words[-1].lower != "of":
        return False
    rest = Tree("NP", node.children[1:])
    node.children = [Tree("NP", words[:-1], role=Role.HEAD), Tree("PP", [words[-1], rest])]
    return True


def _adverbial_with_clause(node: Tree) -> None:
    """Give roles to an adverbial noun with a clause.

    In `the way we did` as an adverbial, there is no noun phrase to modify, so the noun takes the clause.
    """
    if is_plain(node) or len(node.children) != 2:
        return
    head, clause = node.children
    is_bare = clause.label == "SBAR" and bool(clause.children) and bool(clause.children[0].null)
    if is_bare and head.label == "NP" and head.child(*NOUNS) and not node.functions.isdisjoint(ADVERBIAL):
        clause.binds = clause.children.pop(0).index
        node.children = [*head.children, clause]


def _modified_phrase(node: Tree) -> bool:
    """Give roles to a noun phrase with modifiers around it."""
    if node.child(*NOUNS, "NML"):
        return False
    phrases = [child for child in node.children if child.label in ("NP", "UCP") and child.role is None]
    head = next((child for child in phrases if is_plain(child)), None) or next(iter(phrases), None)
    if head is None:
        return False
    later = node.children[node.children.index(head) + 1 :]
    if is_possessive(head) and later and later[0].label not in _POSTMODIFIERS:
        return False
    if any(child.label in ("DT", "PRP$") and child.lower not in ("all", "both", "either", "neither", "half")
           for child in node.children[: node.children.index(head)]):  # fmt: skip
        return False
    head.role = Role.HEAD
    return True


def _flatten_compounds(node: Tree) -> None:
    """Flatten compounds.

    CCGbank's compounds branch to the right, because the Wall Street Journal's have no inner brackets.
    """
    if inner_conjunctions(node):
        return
    for child in list(node.children):
        if child.label == "NML" and child.children and not child.is_coordination and is_plain(child):
            _flatten_compounds(child)
            inner = child.children
            is_simple = all(c.word or c.label in ("ADJP", "QP") for c in inner) and not inner_conjunctions(child)
            if is_simple and not child.child("POS", "DT", "IN"):
                node.replace(child, inner)


def _is_determiner(child: Tree) -> bool:
    return child.label in DETERMINERS or is_possessive(child)


def _conjoined_determiners(node: Tree) -> bool:
    """Coordinate noun phrases that are written flat, as in `the cat and the dog`."""
    for place in inner_conjunctions(node):
        left, right = node.children[place - 1], node.children[place + 1]
        if _is_determiner(left) and _is_determiner(right) and place + 2 < len(node.children):
            coordinate(node, place - 1, place + 2, [left, right], "DT")
            return False
        if right.label in _PRONOUNS | {"NP"} or left.label in ("PRP", "NP") or is_possessive(right):
            return coordinate_stretches(node)
    return False


def _base_noun_phrase(node: Tree) -> None:
    children = node.children
    head = _head_place(children)
    if children[head].label in _PRONOUNS or children[head].label in _POSTMODIFIERS:
        children[head].role = Role.HEAD
        return
    stop = head + 1
    while stop < len(children) and _stays_with_noun(children[stop]):
        stop += 1
    determiner = next((place for place in range(head - 1, -1, -1) if _is_determiner(children[place])), None)
    if determiner is not None and any(child.label in NOUNS for child in children[:determiner]):
        determiner = 0 if _is_determiner(children[0]) else None
    if determiner is None:
        start = 0
        while start < head and children[start].label in CONJUNCTIONS | {"LST", "INTJ"}:
            start += 1
        node.group(start, stop, "N", Role.HEAD)
    else:
        children[determiner].role = Role.HEAD
        node.group(determiner + 1, stop, "N", Role.ARGUMENT)


def _head_place(children: list[Tree]) -> int:
    """The head's place: the last noun before any postmodifier; failing that, the last word."""
    stop = len(children)
    for place, child in enumerate(children):
        follows_head = any(other.label in _HEADS | {"DT"} for other in children[:place])
        if child.label in _POSTMODIFIERS and follows_head and not any(c.label in NOUNS for c in children[place:]):
            stop = place
            break
    places = [place for place in range(stop) if "PRN" not in children[place].functions] or [0]
    nouns = [place for place in places if children[place].label in _HEADS and not is_possessive(children[place])]
    if nouns and (children[places[-1]].label not in ("VBG", "VB", "VBZ", "VBP", "RP", "UH", "UCP")):
        return nouns[-1]
    words = [place for place in places if children[place].label not in ADVERBS | _POSTMODIFIERS | {"ADVP"}]
    return (words or places)[-1]


def _stays_with_noun(child: Tree) -> bool:
    return is_plain(child) and (child.label == "S" or _is_complement_clause(child))


def _is_complement_clause(child: Tree) -> bool:
    return (
        child.label == "SBAR"
        and subordinator(child) in ("that", "whether", "")
        and not any(inner.label.startswith("WH") for inner in child.children)
    )


def noun(node: Tree) -> None:
    """Give roles at the level N, and in the Treebank's NML and NAC."""
    if _possessive(node):
        return
    _flatten_compounds(node)
    if _conjoined_nouns(node):
        return
    children = node.children
    if _money(node, _head_place(children)):
        return
    place = _head_place(children)
    if place and mark_before(children[place], ",") and children[place - 1].label in NOUNS | {"CD"}:
        place -= 1  # `May 5 , 1990`, `Acme , Inc.`
    if place and _MONTH.fullmatch(children[place - 1].lower) and _DAY.fullmatch(children[place].word):
        children[place].role, children[place].category = Role.ARGUMENT, _NUMBER
        place -= 1
    children[place].role = Role.HEAD
    for child in children[place + 1 :]:
        if is_plain(child) and _is_complement_clause(child):
            child.role = Role.ARGUMENT


def _money(node: Tree, last: int) -> bool:
    """Give roles to a sum of money. `$` is the head of `$ 5 million`, and takes the number."""
    sign = node.child("$", "#")
    place = node.children.index(sign) if sign else last
    if place >= last or node.children[place + 1].label not in ("CD", "QP"):
        return False
    stop = place + 1
    while stop <= last and node.children[stop].label in ("CD", "QP"):
        stop += 1
    if stop <= last:  # `a $ 5 bill`
        node.group(place, stop, "QP")
        return False
    node.children[place].role = Role.HEAD
    node.group(place + 1, stop, "N", Role.ARGUMENT).category = _NUMBER
    return True


def _conjoined_nouns(node: Tree) -> bool:
    """Coordinate inside a flat noun phrase.

    Modifiers coordinate where they can; otherwise the nouns do, each with the modifiers on its side.
    """
    for conjunction in [node.children[place] for place in inner_conjunctions(node)]:
        children = node.children
        place = children.index(conjunction) if conjunction in children else 0
        if place and children[place - 1].label in _MODIFIERS and place + 2 < len(children):
            first = place - 1
            while first and children[first - 1].label in _MODIFIERS and mark_before(children[first], ","):
                first -= 1
            if children[place + 1].label not in CONJUNCTIONS:
                coordinate(node, first, place + 2, [*children[first:place], children[place + 1]], "ADJP")
    is_list = len(node.children) > 1 and all(child.label == "NML" for child in node.children)
    if not inner_conjunctions(node) and not (is_list and mark_before(node.children[-1], ",", ";")):
        return False
    parts: list[Tree] = []
    for child in node.children:
        previous = parts[-1] if parts else None
        ends_in_noun = previous and previous.children and previous.children[-1].label not in _MODIFIERS - {"CD"}
        is_inner = previous and previous.label == "N" and child is not node.children[-1]
        if child.label in CONJUNCTIONS and is_inner:
            parts.append(child)
        elif previous and previous.label == "N" and not (ends_in_noun and _is_listed(child)):
            previous.children.append(child)
        else:
            parts.append(Tree("N", [child]))
    node.children = parts
    if len(parts) == 1:
        node.children = parts[0].children
        return False
    coordinate(node, 0, len(parts), [part for part in parts if part.label == "N"])
    return True


def _is_listed(child: Tree) -> bool:
    return bool(mark_before(child, ",", ";")) and "PRN" not in child.functions


def quantifier(node: Tree) -> None:
    """Give roles to a quantifier phrase: `more than 5`, `at least 5`, `5 to 10`, `between 3 and 5`."""
    children = node.children
    if len(children) > 2 and children[1].lower == "than":
        children[0].role, children[1].role = Role.ARGUMENT, Role.HEAD
        children[0].category = Category("S[adj]\\NP")
        node.group(0, 2, "ADVP")
    elif (len(children) > 2 and first_word(node).lower == "at" and children[1].lower in SUPERLATIVES) or (
        len(children) > 2 and children[0].lower == "up" and children[1].lower == "to"
    ):
        node.group(0, 2, "ADVP")
    if inner_conjunctions(node) and first_word(node).lower == "between":
        node.group(1, len(children), "QP", Role.HEAD)
    elif len(children) == 3 and children[1].lower == "to" and children[0].label == "CD":
        children[0].role, children[2].role, children[1].role = Role.HEAD, Role.ARGUMENT, Role.HEAD
        children[2].category = Category("N/N")
        node.group(1, 3, "PP")
    else:
        noun(node)


def is_flat(node: Tree) -> bool:
    """Whether a noun phrase holds its own nouns, and not just other noun phrases."""
    return node.child(*NOUNS, "NML") is not None or (is_possessive(node.children[0]) and not node.child("CC"))
