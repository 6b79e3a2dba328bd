"""Hashed features of words and of possible arcs, from templates over the derivation and a dependency tree.

A template joins atoms with `+`. An atom is an attribute after at most two links: `head.marker.word` is the word of the
preposition of this word's head. Position 0 is the root, and the position after the last word stands for no word.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from ccgpipe.kernels import inner_kernel, kernel
from ccgpipe.kernels.hashing import mix
from ccgpipe.ud.guide import (
    ADJUNCT,
    ATTRIBUTES,
    BOND,
    COMPOUND,
    CONJUNCT,
    GAP_ORDER,
    GAP_STEP,
    GUIDE,
    JOINED,
    KIND,
    Kind,
)

LINKS = (
    *("self", "prev", "next", "guide", "head", "first", "last", "inner_left", "inner_right", "elder", "younger"),
    *("start", "end", "marker", "auxiliary", "subject", "object", "conjunction", "determiner", "wh"),
)
(_SELF, _PREV, _NEXT, _GUIDE, _HEAD, _FIRST, _LAST, _INNER_LEFT, _INNER_RIGHT, _ELDER, _YOUNGER) = range(11)
(_START, _END, _MARKER, _AUXILIARY, _SUBJECT, _OBJECT, _CONJUNCTION, _DETERMINER, _WH) = range(11, len(LINKS))
COLUMNS = (*ATTRIBUTES, "distance", "side", "agrees", "size")  # the last four describe the tree
_DISTANCE, _SIDE, _AGREES, _SIZE = range(len(ATTRIBUTES), len(COLUMNS))
PAIR_ATTRIBUTES = ("side", "distance", "path", "step", "between", "heads")
_MOST_ATOMS = 4
_NEAR, _NEAR_IN_TREE = 4, 4  # an arc is possible between words this close, in the sentence or in the tree
_IS_MARKER, _IS_AUXILIARY, _IS_NOMINAL, _IS_CONJUNCTION, _IS_VERB, _IS_PUNCTUATION, _IS_DETERMINER, _IS_WH = map(
    int, list(Kind)[1:]
)


def compile_templates(templates: Sequence[str]) -> np.ndarray:
    """Templates as rows of a seed, a number of atoms, and each atom's two links and column. Raises ValueError."""
    rows = np.zeros((len(templates), 2 + 3 * _MOST_ATOMS), np.int64)
    for number, (row, template) in enumerate(zip(rows, templates, strict=True)):
        atoms = [atom.split(".") for atom in template.split("+") if atom]
        row[:2] = crc32(f"{number} {template}".encode()), len(atoms)
        for place, (*links, column) in enumerate(atoms):
            first, second = ["self"] * (2 - len(links)) + links
            row[2 + 3 * place : 5 + 3 * place] = LINKS.index(first), LINKS.index(second), COLUMNS.index(column)
    return rows


@inner_kernel
def _bucket(distance: int) -> int:
    size = abs(distance)
    bucket = size if size < 6 else 6 if size < 9 else 7 if size < 14 else 8 if size < 24 else 9
    return bucket if distance > 0 else -bucket


@kernel
def survey(attributes: np.ndarray, heads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The COLUMNS and LINKS of each position, for words with these attributes and heads (from 1, or 0 for the root)."""
    none = len(attributes) + 1
    table, links = np.zeros((none + 1, _SIZE + 1), np.int64), np.full((none + 1, _WH + 1), none, np.int64)
    for column in range(_SIZE + 1):
        table[none, column] = -1
    links[0, _SELF] = 0
    for word in range(1, none):
        for column in range(_DISTANCE):
            table[word, column] = attributes[word - 1, column]
        head = heads[word - 1]
        links[word, _SELF] = links[word, _START] = links[word, _END] = word
        links[word, _PREV], links[word, _NEXT] = word - 1, word + 1
        links[word, _GUIDE], links[word, _HEAD] = table[word, GUIDE], head
        table[word, _DISTANCE] = _bucket(head - word) if head else 0
        table[word, _SIDE] = 0 if not head else 1 if head < word else 2
        table[word, _AGREES] = head == table[word, GUIDE]
    for word in range(1, none):
        above = head = heads[word - 1]
        kind = table[word, KIND]
        while above:
            links[above, _START], links[above, _END] = min(links[above, _START], word), max(links[above, _END], word)
            above = heads[above - 1]
        if not head or kind == _IS_PUNCTUATION:
            continue
        if links[head, _FIRST] == none:
            links[head, _FIRST] = word
        else:
            links[word, _ELDER], links[links[head, _LAST], _YOUNGER] = links[head, _LAST], word
        links[head, _LAST] = word
        if word < head:
            links[head, _INNER_LEFT] = word
        elif links[head, _INNER_RIGHT] == none:
            links[head, _INNER_RIGHT] = word
        if kind == _IS_MARKER and links[head, _MARKER] == none:
            links[head, _MARKER] = word
        elif kind == _IS_AUXILIARY:
            links[head, _AUXILIARY] = word
        elif kind == _IS_CONJUNCTION:
            links[head, _CONJUNCTION] = word
        elif kind == _IS_DETERMINER:
            links[head, _DETERMINER] = word
        elif kind == _IS_WH:
            links[head, _WH] = word
    for word in range(1, none):
        head, kind = heads[word - 1], table[word, KIND]
        table[word, _SIZE] = _bucket(links[word, _END] - links[word, _START])
        if head and links[word, _MARKER] == none and kind in (_IS_NOMINAL, _IS_DETERMINER, _IS_WH):
            if word < head and (links[head, _SUBJECT] == none or word < links[head, _AUXILIARY] < none):
                links[head, _SUBJECT] = word
            elif word > head:
                links[head, _OBJECT] = word
    return table, links


@kernel
def word_keys(table: np.ndarray, links: np.ndarray, templates: np.ndarray) -> np.ndarray:
    """The features of the root and of each word, [positions, templates]."""
    keys = np.empty((len(table) - 1, len(templates)), np.int64)
    for word in range(len(keys)):
        for number in range(len(templates)):
            key = templates[number, 0]
            for at in range(2, 2 + 3 * templates[number, 1], 3):
                other = links[links[word, templates[number, at]], templates[number, at + 1]]
                key = mix(key, table[other, templates[number, at + 2]])
            keys[word, number] = key
    return keys


@inner_kernel
def _find_paths(links: np.ndarray, word: int, paths: np.ndarray) -> None:
    """Write the path from `word` to each position in the tree, as 8 times the steps up plus the steps down."""
    for other in range(len(paths)):
        paths[other] = -1
    steps = 0
    while word:
        paths[word] = 8 * min(steps, 7)
        word, steps = links[word, _HEAD], steps + 1
    paths[0] = 8 * min(steps, 7)
    for other in range(len(paths)):
        above, steps = other, 0
        while paths[above] < 0:
            above, steps = links[above, _HEAD], steps + 1
        paths[other] = paths[above] // 8 * 8 + min(paths[above] % 8 + steps, 7)


@inner_kernel
def _compound_head(table: np.ndarray, word: int) -> int:
    while table[word, BOND] == COMPOUND and table[word, GUIDE]:
        word = table[word, GUIDE]
    return word


@inner_kernel
def _keeps_bond(table: np.ndarray, links: np.ndarray, word: int, head: int) -> bool:
    """Whether an arc leaves an adjunct where the derivation has it, and a conjunct in its own list."""
    phrase, target = _compound_head(table, word), _compound_head(table, head)
    bond, above = table[phrase, BOND], _compound_head(table, table[phrase, GUIDE])
    is_bare = links[phrase, _MARKER] == links[phrase, _WH] == len(table) - 1
    is_nominal = table[phrase, KIND] in (_IS_NOMINAL, _IS_PUNCTUATION, _IS_DETERMINER, _IS_CONJUNCTION)
    if bond == ADJUNCT and is_bare and is_nominal and table[phrase, GUIDE] < phrase:
        return True  # parts of dates, numbers and names, on which UD has its own view
    if bond < ADJUNCT or links[phrase, _START] <= head <= links[phrase, _END]:
        return True
    while bond == CONJUNCT and above != target and table[above, BOND] == CONJUNCT:
        above = _compound_head(table, table[above, GUIDE])
    return above == target


@kernel
def arc_keys(
    table: np.ndarray, links: np.ndarray, of_dependents: np.ndarray, of_heads: np.ndarray, of_pairs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The possible arcs as rows of dependent and head, in order of dependent, and their features, [arcs, templates].

    A feature joins a column of `of_dependents`, the same column of `of_heads`, and one of PAIR_ATTRIBUTES.
    """
    size, count = len(table) - 1, 0
    arcs, keys = np.empty((size * size, 2), np.int64), np.empty((size * size, len(of_pairs)), np.int64)
    paths, pair = np.empty(size, np.int64), np.empty(6, np.int64)
    for word in range(1, size):
        _find_paths(links, word, paths)
        for side in range(-1, 2, 2):
            order = step = marks = verbs = 0
            for head in range(word + side, size if side > 0 else -1, side):
                gap = head if side > 0 else head + 1
                if table[gap, GAP_ORDER] > order:  # the last step between two words is the one that joins them
                    order, step = table[gap, GAP_ORDER], table[gap, GAP_STEP]
                path = paths[head]
                is_near = abs(head - word) <= _NEAR or path // 8 + path % 8 <= _NEAR_IN_TREE or not path % 8
                if (is_near or not head) and _keeps_bond(table, links, word, head):
                    way = side if head else 0
                    heading = 2 * (table[word, JOINED] >= order) + (table[head, JOINED] >= order)
                    pair[0], pair[1] = way, _bucket(head - word) if head else 0
                    pair[2], pair[3] = 4 * path + way, (16 * step + 4 * heading + way) if head else 0
                    pair[4], pair[5] = 16 * min(marks, 3) + 4 * min(verbs, 2) + way, 4 * heading + way
                    arcs[count, 0], arcs[count, 1] = word, head
                    for number in range(len(of_pairs)):
                        both = of_dependents[word, number] + 3 * of_heads[head, number]
                        keys[count, number] = mix(both, pair[of_pairs[number]])
                    count += 1
                marks += table[head, KIND] == _IS_PUNCTUATION
                verbs += table[head, KIND] == _IS_VERB or table[head, KIND] == _IS_AUXILIARY
    return arcs[:count], keys[:count]
