"""The bit layouts of the integers in which kernels keep heads and dependencies.

An entry is, from its high bits down: a word's category, the word, its slot, a link, and a variable. With HEAD_SLOT
it says that the word heads the variable; otherwise that the slot waits for the variable's head. A filled dependency
is its entry with the argument word in place of the variable.
"""

import numpy as np

from ccgpipe.kernels import inner_kernel

WORD_BITS, SLOT_BITS, LINK_BITS, CATEGORY_BITS = 8, 7, 2, 24  # a variable has as many as a word
_WORD, _SLOT, _LINK, _CATEGORY = ((1 << bits) - 1 for bits in (WORD_BITS, SLOT_BITS, LINK_BITS, CATEGORY_BITS))
_LINK_AT = WORD_BITS
_SLOT_AT = _LINK_AT + LINK_BITS
_WORD_AT = _SLOT_AT + SLOT_BITS
_CATEGORY_AT = _WORD_AT + WORD_BITS


def entry(category: int, word: int, slot: int, link: int, variable: int) -> int:
    return category << _CATEGORY_AT | word << _WORD_AT | slot << _SLOT_AT | link << _LINK_AT | variable


pack = inner_kernel(entry)


@inner_kernel
def unpack(packed: int) -> tuple[int, int, int, int, int]:
    """The fields, in the order that `entry` takes them."""
    word, slot, link = packed >> _WORD_AT & _WORD, packed >> _SLOT_AT & _SLOT, packed >> _LINK_AT & _LINK
    return packed >> _CATEGORY_AT, word, slot, link, packed & _WORD


@inner_kernel
def add_rows(filled: np.ndarray, rows: np.ndarray, used: int) -> int:
    """Write dependencies from row `used` on, as head, slot, argument and link, in that order. Returns the new end.

    Of one that is made twice, that with the longer link stays. `filled` is overwritten.
    """
    for end in range(len(filled)):
        _, head, slot, link, argument = unpack(filled[end])
        key, place = ((head << SLOT_BITS | slot) << WORD_BITS | argument) << LINK_BITS | link, end
        while place and filled[place - 1] > key:
            filled[place] = filled[place - 1]
            place -= 1
        filled[place] = key
    for place in range(len(filled)):
        key = filled[place] >> LINK_BITS
        if place + 1 == len(filled) or filled[place + 1] >> LINK_BITS != key:
            rows[used, 0], rows[used, 1] = key >> WORD_BITS + SLOT_BITS, key >> WORD_BITS & _SLOT
            rows[used, 2], rows[used, 3] = key & _WORD, filled[place] & _LINK
            used += 1
    return used
