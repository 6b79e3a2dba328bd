"""The one spelling that the taggers and the parser see for each way of typing a token."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ccgpipe.text.characters import APOSTROPHES, SUPERSCRIPTS

_CHARACTERS = str.maketrans(
    dict.fromkeys("’´ʼ′›＇\x92", "'")
    | dict.fromkeys("‘‚‹‛", "`")
    | dict.fromkeys("“„«", "``")
    | dict.fromkeys("”»", "''")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
    | dict.fromkeys("•◦▪▫‣⁃●○■□", "*")
    | {"…": "...", "″": '"', "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_TOKENS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LCB-": "{",
    "-RCB-": "}",
    "-LSB-": "[",
    "-RSB-": "]",
    "..": "...",
    "....": "...",
    "---": "--",
    "----": "--",
    "iff": "if",  # no corpus has it, and its syntax is the same
    "Iff": "If",
}
_NEEDS_WORK = frozenset([*_TOKENS, '"', "'", "'t", "'T"])
# What can spell a word in another way: an escape, a footnote, or an apostrophe that is odd or ends a word.
_ODD_ASCII = re.compile(r"\\|\[\d|`[^` ]|[nN]'(?!\S)")
_APOSTROPHE = re.compile(
    rf"(?<=\w)['`ʻ](?=(?i:s|t|re|ve|ll|d|m)?$)|(?<=\w)`(?=\w)|^[{APOSTROPHES}](?=(?i:s|re|ve|ll|d|m|t|em)$)"
)
_DROPPED_G = re.compile(r"(?<=[a-z]{2}in)'$")
_FOOTNOTE = re.compile(rf"[{SUPERSCRIPTS}†‡][{SUPERSCRIPTS},˒]*|\[\d[\d,–-]*\]")
_TREEBANK_ESCAPE = re.compile(r"(?<!\\)\\++(?=[/*])")
_STOPS = frozenset([".", "?", "!", "..."])
_TRAILING = _STOPS | {",", ";", ":", ")", "]"}


def model_forms(words: Sequence[str]) -> list[str]:
    """The words' forms: composed accents, and the Penn Treebank's quotes, dashes and ellipses. Brackets are as typed.

    A form is its own form, so training and parsing can both apply this to whatever they are given.
    """
    joined = " ".join(words)
    has_sign = "'" in joined or "\\" in joined or "[" in joined or "`" in joined  # far quicker than the pattern
    if joined.isascii() and not (has_sign and _ODD_ASCII.search(joined)) and _NEEDS_WORK.isdisjoint(words):
        return list(words)
    forms = list(map(_form, words))
    if "'t" in forms or "'T" in forms:
        _move_negation(forms)
    if _FOOTNOTE.search(joined):
        _hide_footnotes(forms)
    if '"' in forms:
        _direct_double_quotes(forms)
    if "'" in forms:
        _direct_single_quotes(forms)
    return forms


@lru_cache(maxsize=1 << 14)
def _form(word: str) -> str:
    if word == "–":  # between words it is a hyphen
        return "--"
    if not word.isascii():
        visible = "".join(character for character in word if unicodedata.category(character) != "Cf")
        # Composing turns a few rare characters into ones in the table, and the table can free an accent.
        word = unicodedata.normalize("NFC", visible or word).translate(_CHARACTERS)
        word = unicodedata.normalize("NFC", word)
    word = _DROPPED_G.sub("g", _APOSTROPHE.sub("'", _TREEBANK_ESCAPE.sub("", word)))
    return _TOKENS.get(word, word)


def _move_negation(forms: list[str]) -> None:
    """Turn didn 't, which other tokenisers write, into did n't."""
    for index in range(1, len(forms)):
        host = forms[index - 1]
        if forms[index] in ("'t", "'T") and len(host) > 2 and host[-1] in "nN":
            forms[index - 1 : index + 1] = host[:-1], host[-1] + forms[index]


def _hide_footnotes(forms: list[str]) -> None:
    """Turn footnote marks into punctuation, which any constituent absorbs."""
    for index in range(1, len(forms)):
        if _FOOTNOTE.fullmatch(forms[index]):
            forms[index] = (
                "." if index + 1 == len(forms) or not _STOPS.isdisjoint(forms[index - 1 : index + 2]) else ","
            )


def _direct_double_quotes(forms: list[str]) -> None:
    """Mark straight double quotes as opening or closing. They alternate, but a sentence can begin inside a pair."""
    is_open = False
    for index, form in enumerate(forms):
        if form == '"':
            closes = index > 0 and (is_open or _ends_quotation(forms, index))
            form = forms[index] = "''" if closes else "``"
        if form in ("``", "''"):
            is_open = form == "``"


def _ends_quotation(forms: list[str], index: int) -> bool:
    if index + 1 == len(forms):
        return True
    before, after = forms[index - 1], forms[index + 1]
    if before == ",":
        return after[:1].islower()
    return before in _STOPS or after in _TRAILING


def _direct_single_quotes(forms: list[str]) -> None:
    """Mark a straight single quote as opening if another follows, unless it can be the possessive of a plural."""
    last = len(forms) - 1 - forms[::-1].index("'")
    is_open = False
    for index, form in enumerate(forms[:last]):
        if form == "'" and not is_open and not (index and forms[index - 1].endswith("s")):
            form = forms[index] = "`"
        if form in ("`", "'"):
            is_open = form == "`"
