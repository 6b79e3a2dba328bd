"""The bit layouts of the integers in which kernels keep heads and dependencies.

An entry is, from its high bits down: a word's category, the word, its slot, a link, and a variable. With HEAD_SLOT
it says that the word heads the variable; otherwise that the slot waits for the variable's head. A filled dependency
is its entry with the argument word in place of the variable.
"""

import numpy as np

from ccgpipe.kernels import inner_kernel, int64

WORD_BITS, SLOT_BITS, LINK_BITS, CATEGORY_BITS = 8, 7, 2, 24  # a variable has as many as a word
_WORD, _SLOT, _LINK, _CATEGORY = ((1 << bits) - 1 for bits in (WORD_BITS, SLOT_BITS, LINK_BITS, CATEGORY_BITS))
_LINK_AT = WORD_BITS
_SLOT_AT = _LINK_AT + LINK_BITS
_WORD_AT = _SLOT_AT + SLOT_BITS
_CATEGORY_AT = _WORD_AT + WORD_BITS
# A sort key is, from its high bits down: a sentence, the head, the slot, the argument, the link, the category.
_KEY_ARGUMENT_AT = CATEGORY_BITS + LINK_BITS
_KEY_SLOT_AT = _KEY_ARGUMENT_AT + WORD_BITS
_KEY_HEAD_AT = _KEY_SLOT_AT + SLOT_BITS
_KEY_SENTENCE_AT = _KEY_HEAD_AT + WORD_BITS
MOST_SENTENCES = 1 << 62 - _KEY_SENTENCE_AT


def entry(category: int, word: int, slot: int, link: int, variable: int) -> int:
    return category << _CATEGORY_AT | word << _WORD_AT | slot << _SLOT_AT | link << _LINK_AT | variable


pack = inner_kernel(entry)


@inner_kernel
def unpack(packed: int) -> tuple[int, int, int, int, int]:
    """The fields, in the order that `entry` takes them."""
    word, slot, link = packed >> _WORD_AT & _WORD, packed >> _SLOT_AT & _SLOT, packed >> _LINK_AT & _LINK
    return packed >> _CATEGORY_AT, word, slot, link, packed & _WORD


@inner_kernel
def sort_key(sentence: int, dependency: int) -> int:
    category, head, slot, link, argument = unpack(dependency)
    place = int64(sentence) << _KEY_SENTENCE_AT | head << _KEY_HEAD_AT | slot << _KEY_SLOT_AT
    return place | argument << _KEY_ARGUMENT_AT | link << CATEGORY_BITS | category


def sorted_fields(keys: np.ndarray) -> tuple[np.ndarray, ...]:
    """From sort keys, in their order: the sentences, heads, categories, slots, arguments and links.

    Of a dependency that is made twice, the one with the longer link stays.
    """
    keys = np.sort(keys)
    keys = keys[np.diff(keys >> _KEY_ARGUMENT_AT, append=-1) != 0]
    heads, slots, arguments = keys >> _KEY_HEAD_AT, keys >> _KEY_SLOT_AT, keys >> _KEY_ARGUMENT_AT
    links = keys >> CATEGORY_BITS
    return keys >> _KEY_SENTENCE_AT, heads & _WORD, keys & _CATEGORY, slots & _SLOT, arguments & _WORD, links & _LINK
