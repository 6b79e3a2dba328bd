"""The values of numerals, ordinals and clock times."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {name: value for value, name in enumerate(_SMALL.split())}
_VALUES |= {name: 10 * value for value, name in enumerate(_TENS.split(), 2)}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "bn": 10**9, "trillion": 10**12}
_GROUPS = {"dozen": 12, "hundred": 100}
_IRREGULAR_ORDINALS = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_DIGITS = re.compile(r"(?:[0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4})?(?:\.[0-9]{1,9})?")
_FRACTION = re.compile(r"([0-9]{1,9})\\?[/⁄]([1-9][0-9]{0,8})")
_VULGAR = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"}
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9]))?\s?([ap])\.?m\.?|([01]?[0-9]|2[0-4]):([0-5][0-9])")
NUMBER_WORDS = frozenset([*_VALUES, *_SCALES, *_GROUPS]) - {"bn"}
MULTIPLIERS = frozenset([*_SCALES, *_GROUPS])


def numeral(words: Sequence[str]) -> Fraction | None:
    """The value of `-200`, `2 1/2`, `1.5 million`, `two hundred and one` or `nineteen eighty-four`, in lower case."""
    return _numeral(" ".join(words))


@lru_cache(maxsize=1 << 14)
def _numeral(text: str) -> Fraction | None:
    for mark, fraction in _VULGAR.items() if not text.isascii() else ():
        text = text.replace(mark, f" {fraction}")
    sign = re.match(r"(?:[-−–]|minus )\s?|\+?", text)
    assert sign
    pieces = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text[sign.end() :]).split()
    if pieces[:2] == ["half", "a"] and len(pieces) > 2:
        pieces[:2] = ["1/2"]
    for place in range(1, len(pieces) - 2):
        if pieces[place : place + 3] == ["and", "a", "half"]:
            if pieces[place - 1] in MULTIPLIERS:  # a million and a half
                pieces[place - 1 : place + 3] = ["1/2", pieces[place - 1]]
            else:
                pieces[place : place + 3] = ["1/2"]
            break
    if pieces[:2] == ["a", "1/2"]:
        pieces[0] = "1"
    value = _year(pieces) or _sum(pieces)
    return -value if value is not None and sign[0] not in ("", "+") else value


def _sum(pieces: Sequence[str]) -> Fraction | None:
    total, group, room = Fraction(0), None, 10**15  # what may still be added: "twenty one", but not "one twenty"
    for place, piece in enumerate(pieces):
        if place == 0 and _DIGITS.fullmatch(piece):
            group, room = Fraction(piece.replace(",", "")), 1
        elif place == 0 and piece == "a" and len(pieces) > 1:
            group, room = Fraction(1), 0
        elif (parts := _FRACTION.fullmatch(piece)) and room:
            group, room = (group or 0) + Fraction(int(parts[1]), int(parts[2])), 0
        elif piece in _VALUES and _VALUES[piece] < room and room > 1:
            group, room = Fraction((group or 0) + _VALUES[piece]), 10 if _VALUES[piece] >= 20 else 1
        elif piece in _GROUPS:
            group, room = (Fraction(1) if group is None else group) * _GROUPS[piece], 100
        elif piece in _SCALES:
            total, group, room = total + (1 if group is None else group) * _SCALES[piece], Fraction(0), 1000
        elif piece != "and" or place in (0, len(pieces) - 1) or pieces[place - 1] not in MULTIPLIERS:
            return None
    return None if group is None else total + group


def is_spoken_year(words: Sequence[str]) -> bool:
    return _year("-".join(words).split("-")) is not None


def _year(pieces: Sequence[str]) -> Fraction | None:
    """The value of a year that is said as two numbers: `nineteen eighty four`, `twenty ten`."""
    if len(pieces) < 2 or not 11 <= _VALUES.get(pieces[0], 0) <= 20:
        return None
    rest = _sum(pieces[2:]) if pieces[1] == "oh" else _sum(pieces[1:]) if _VALUES.get(pieces[1], 0) >= 10 else None
    return 100 * _VALUES[pieces[0]] + rest if rest is not None and rest < 100 else None


@lru_cache(maxsize=1 << 14)
def ordinal(word: str) -> int | None:
    """The value of `3rd` or `twenty-first`."""
    if digits := re.fullmatch(r"([0-9]{1,4})(?:st|nd|rd|th)", word):
        return int(digits[1])
    tens, _, last = word.rpartition("-")
    regular = _VALUES.get(re.sub("ieth$", "yth", last)[:-2]) if last.endswith("th") else None
    value = _IRREGULAR_ORDINALS.get(last) or regular
    return value + _VALUES.get(tens, 0) if value and (not tens or tens in _TENS) else None


def clock(words: Sequence[str]) -> str | None:
    """A time of day such as `7 p.m.`, as `19:00`."""
    first = str(_VALUES.get(words[0], words[0]))
    time = _CLOCK.fullmatch(f"{first}:00" if words[1:] in (["o'clock"], ["o’clock"]) else " ".join([first, *words[1:]]))
    if not time:
        return None
    if time[4]:
        return f"{int(time[4]):02}:{time[5]}"
    return f"{int(time[1]) % 12 + 12 * (time[3] == 'p'):02}:{time[2] or '00'}"
