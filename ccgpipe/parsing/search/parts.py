"""The parts that a derivation is scored by, and their features. Stored models depend on the features' keys.

A part is one integer: its kind, a step or category, and three small fields. Many edges of a forest share a
part, so its features are worked out once.
"""

import numpy as np

from ccgpipe.kernels import inner_kernel, int64, kernel
from ccgpipe.kernels.hashing import mix
from ccgpipe.parsing.grammar.tables import GrammarArrays
from ccgpipe.parsing.settings import CostWeights

# The kinds, each with its label and fields:
WORD = 0  # a category; the word
SPAN = 1  # a step; its start, split and end
HEADS = 2  # a step; its head word, and the other child's or NO_WORD
DEPENDENCY = 3  # a category; the head, the argument, and the slot and link
ROOT = 4  # a category; its head word
FRAGMENT = 5  # a category
ARC = 6  # no label; the head words of a binary step's head child and its other child
# Besides its hashed features, a part may have a cost: its negative log-probability to the supertagger. That is the
# value of a real-valued feature, and these are the features' places in CostWeights, by kind.
COST_FEATURES = np.zeros(ARC + 1, np.uint8)
COST_FEATURES[[WORD, ROOT, ARC, SPAN]] = list(map(CostWeights._fields.index, ("supertag", "head", "head", "span")))
KIND_AT, LABEL_AT, FIRST_AT, SECOND_AT = 52, 27, 18, 9
FIELD, LABEL = (1 << SECOND_AT) - 1, (1 << KIND_AT - LABEL_AT) - 1
NO_WORD = FIELD
MOST_FEATURES = 20


def pack(kind: int, label: int, first: int = 0, second: int = 0, third: int = 0) -> int:
    return kind << KIND_AT | label << LABEL_AT | first << FIRST_AT | second << SECOND_AT | third


pack_part = inner_kernel(pack)


@inner_kernel
def _key(template: int, name: int, one: int, other: int) -> int:
    return mix(int64(name) << 8 | template, int64(one) << 32 | int64(other))


@inner_kernel
def _pos(words: np.ndarray, place: int) -> int:
    return int64(words[place].pos) if 0 <= place < len(words) else 0


@inner_kernel
def _word(words: np.ndarray, place: int) -> int:
    return int64(words[place].word) if 0 <= place < len(words) else 0


@inner_kernel
def _length_class(length: int) -> int:
    return length if length < 5 else 5 + (length > 6) + (length > 10) + (length > 20)


@inner_kernel
def feature_keys(grammar: GrammarArrays, words: np.ndarray, part: int, keys: np.ndarray) -> int:
    """Write the part's features to `keys`, [MOST_FEATURES], and return how many there are. words: [words] TOKEN."""
    kind, label = part >> KIND_AT, part >> LABEL_AT & LABEL
    first, second, third = part >> FIRST_AT & FIELD, part >> SECOND_AT & FIELD, part & FIELD
    zero, count = int64(0), 0
    if kind == FRAGMENT or kind == ARC:  # noqa: SIM109
        return 0
    if kind == SPAN or kind == HEADS:  # noqa: SIM109
        name, plain = int64(grammar.steps[label].name), int64(grammar.steps[label].plain_name)
    else:
        name = plain = int64(grammar.categories[label].name) + (third << 32)
    if kind == SPAN:
        start, split, end = first, second, third
        values = (
            (name, zero, zero),
            (plain, _pos(words, split - 1), _pos(words, split)),
            (plain, _pos(words, start - 1), _pos(words, start)),
            (plain, _pos(words, end - 1), _pos(words, end)),
            (plain, _length_class(split - start), _length_class(end - split)),
            (name, _word(words, start - 1), zero),
            (name, _word(words, end), zero),
            (plain, _word(words, split - 1), zero),
            (plain, _pos(words, start), _pos(words, split)),
        )
        count = len(values)
        for place in range(count):
            keys[place] = _key(kind * 32 + place, values[place][0], values[place][1], values[place][2])
        return count
    word, pos = _word(words, first), _pos(words, first)
    keys[0], keys[1] = _key(kind * 32, name, word, zero), _key(kind * 32 + 1, name, pos, zero)
    if kind == WORD or kind == ROOT:  # noqa: SIM109
        keys[2] = _key(kind * 32 + 2, name, zero, zero)
        keys[3] = _key(kind * 32 + 3, name, _pos(words, zero), _word(words, len(words) - 1))
        return 3 + (kind == ROOT)
    if second == NO_WORD:
        return 2
    other_word, other_pos = _word(words, second), _pos(words, second)
    low, high = min(first, second), max(first, second)
    distance = _length_class(high - low) * 2 + (second > first)
    marks = int64(min(words[high].marks - words[low + 1].marks, 3))
    verbs = int64(min(words[high].verbs - words[low + 1].verbs, 2))
    pairs = (
        (plain, word, other_word),
        (plain, word, other_pos),
        (plain, pos, other_word),
        (name, pos, other_pos),
        (name, other_word, zero),
        (plain, word, min(distance, 9)),
        (plain, word, marks * 4 + verbs),
        (name, pos, distance),
        (name, pos, marks),
        (name, pos, verbs),
        (plain, other_word, distance),
        (plain, other_pos, (distance * 4 + marks) * 4 + verbs),
    )
    for place in range(len(pairs)):
        keys[2 + place] = _key(kind * 32 + 2 + place, pairs[place][0], pairs[place][1], pairs[place][2])
    return 2 + len(pairs)


@kernel
def features_of(grammar: GrammarArrays, words: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """The 32-bit keys of the parts' features, [parts, MOST_FEATURES], padded with 0."""
    rows, keys = np.zeros((len(parts), MOST_FEATURES), np.uint32), np.empty(MOST_FEATURES, np.int64)
    for row in range(len(parts)):
        for place in range(feature_keys(grammar, words, parts[row], keys)):
            rows[row, place] = short_key(keys[place])
    return rows


@inner_kernel
def short_key(key: int) -> int:
    """A feature's key in 32 bits, which tell a million features apart and halve the model. 0 is no key."""
    return max(key & 0xFFFFFFFF, 1)
