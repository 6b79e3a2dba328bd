"""Undoing what typesetting did to words: invisible characters, and hyphens at the ends of lines."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from ccgpipe.text.characters import INVISIBLE
from ccgpipe.text.lexicon import Lexicon, is_word
from ccgpipe.text.tokeniser import FUSED
from ccgpipe.text.wordlists import word_lists

Span = tuple[int, int]

_BREAK = r"[ \t]*+(?:\r*+\n|\r)[ \t]*+"
_FAULT = re.compile(rf"[-‐{INVISIBLE}](?:(?<=\w[-‐\xad]){_BREAK}(?=\w)|(?<![-‐])[{INVISIBLE}]*+)")
_LAST_WORD = re.compile(r"[\w-]*$")
_FIRST_WORD = re.compile(r"\w{0,30}")
_INFLECTION = re.compile(r"(?:e?s|ed|ing)$")
_SUSPENDED = ("and", "or", "to", "nor")  # pre- and post-war
_HYPHENED_PREFIXES = ("non", "anti", "self", "semi", "multi", "co", "mid", "post", "ex", "pre", "re", "pro")


class Mended(NamedTuple):
    """A mended text, and the way back to positions in the typed one."""

    text: str
    places: list[int]  # in `text`, where characters were taken out
    shifts: list[int]  # how many had been taken out by each place

    def typed_spans(self, spans: Iterable[Span]) -> list[Span]:
        def typed(place: int) -> int:
            return place + self.shifts[bisect_right(self.places, place) - 1]

        return [(typed(start), typed(end - 1) + 1) for start, end in spans]


def needs_mending(text: str) -> bool:
    return (not text.isascii() or "\n" in text or "\r" in text) and bool(_FAULT.search(text))


def mend(text: str, lexicon: Lexicon) -> Mended:
    pieces, places, shifts = [], [0], [0]
    start = 0
    for fault in _FAULT.finditer(text):
        before, after = text[max(fault.start() - 30, 0) : fault.start()], text[fault.end() : fault.end() + 30]
        kept = (
            _hyphen(before, fault[0], after, lexicon)
            if fault[0][0] in "-‐"
            else _invisible(before, fault[0], after, lexicon)
        )
        pieces += [text[start : fault.start()], kept]
        start = fault.end()
        shifts.append(shifts[-1] + len(fault[0]) - len(kept))
        places.append(start - shifts[-1])
    return Mended("".join([*pieces, text[start:]]), places, shifts)


def _words_around(before: str, after: str) -> tuple[str, str]:
    return _LAST_WORD.search(before)[0], _FIRST_WORD.match(after)[0]  # type: ignore[index]


def _hyphen(before: str, typed: str, after: str, lexicon: Lexicon) -> str:
    """The remains of a hyphen and its line break: nothing in pro-posal, and the hyphen in well-known."""
    compound, right = _words_around(before, after)
    left = compound.rpartition("-")[2]
    whole = left + right
    is_joined_word = is_word(lexicon, whole) or whole.lower() in FUSED
    if right in _SUSPENDED and not is_joined_word and not after.startswith("-", len(right)):
        return typed
    if not whole.isalpha() or len(left) < 2 or (right[0].isupper() and not whole.isupper()):
        return typed[0]
    if lexicon.get(f"{left}-{right}".lower()) and not lexicon.get(whole.lower()):
        return typed[0]
    if is_joined_word:
        return typed[0] if _means_otherwise(f"{left}-{right}".lower()) else ""
    is_prefix = left.lower() in _HYPHENED_PREFIXES and len(right) > 3
    return typed[0] if (is_prefix or _is_free(left, lexicon)) and _is_free(right, lexicon) else ""


def _means_otherwise(hyphenated: str) -> bool:
    """Whether a word, or its stem, is another word without its hyphen, as re-sign is."""
    stem = _INFLECTION.sub("", hyphenated)
    return not word_lists("abbreviations")["hyphenated"].isdisjoint([hyphenated, stem, f"{stem}e"])


def _is_free(part: str, lexicon: Lexicon) -> bool:
    """Whether a part is a word by itself. A corpus has most short syllables once or twice, as names and symbols."""
    entry = lexicon.get(part.lower(), "")
    return is_word(lexicon, part) if len(part) > 3 else bool(entry) and not entry.endswith(("name", "title"))


def _invisible(before: str, typed: str, after: str, lexicon: Lexicon) -> str:
    if typed in ("\u200c", "\u200d") and before[-1:] > "\u058f" and after[:1] > "\u058f":
        return typed  # part of the spelling in Persian, in the scripts of India and in emoji
    if "\u200b" in typed:  # a zero-width space may be the only one between two words
        left, right = _words_around(before, after)
        is_in_address = "/" in before.rpartition(" ")[2]
        if all(lexicon.get(part.lower()) for part in (left, right)) and not (
            is_in_address or is_word(lexicon, left + right)
        ):
            return " "
    return ""
