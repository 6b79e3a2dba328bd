"""The values of numerals."""

import re
from collections.abc import Sequence
from decimal import Decimal

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {name: value for value, name in enumerate(_SMALL.split())}
_VALUES |= {name: 10 * value for value, name in enumerate(_TENS.split(), 2)}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_GROUPS = {"dozen": 12, "hundred": 100}
_DIGITS = re.compile(r"(?:[0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4})(?:\.[0-9]{1,9})?")


def numeral(words: Sequence[str]) -> str:
    """In digits, for `two hundred`, `twenty-one` or `1.5 million`. Words that make no number stay as they are."""
    total, group = Decimal(0), Decimal(0)
    for place, word in enumerate("-".join(words).split("-")):
        if place == 0 and _DIGITS.fullmatch(word):
            group = Decimal(word.replace(",", ""))
        elif word in _VALUES:
            group += _VALUES[word]
        elif word in _GROUPS:
            group = (group or 1) * Decimal(_GROUPS[word])
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], Decimal(0)
        else:
            return " ".join(words)
    return f"{(total + group).normalize():f}"
