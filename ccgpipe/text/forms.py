"""The one spelling that the taggers and the parser see for each way of typing a token."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_CHARACTERS = str.maketrans(
    dict.fromkeys("’´ʼ′›", "'")
    | dict.fromkeys("‘‚‹", "`")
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
}
_NEEDS_WORK = frozenset([*_TOKENS, '"', "'"])
_TREEBANK_ESCAPE = re.compile(r"(?<!\\)\\++(?=[/*])")
_STOPS = frozenset([".", "?", "!", "..."])
_TRAILING = _STOPS | {",", ";", ":", ")", "]"}


def model_forms(words: Sequence[str]) -> list[str]:
    """Composed accents, and the Penn Treebank's quotes, dashes and ellipses. Brackets are as typed.

    A form is its own form, so training and parsing can both apply this to whatever they are given.
    """
    joined = "".join(words)
    if joined.isascii() and "\\" not in joined and _NEEDS_WORK.isdisjoint(words):
        return list(words)
    forms = list(map(_form, words))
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
    word = _TREEBANK_ESCAPE.sub("", word)
    return _TOKENS.get(word, word)


def _direct_double_quotes(forms: list[str]) -> None:
    """Quotes alternate, but a sentence can begin in the middle of a quotation."""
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
    """A straight quote opens if another follows, unless it can be the possessive of a plural."""
    last = len(forms) - 1 - forms[::-1].index("'")
    is_open = False
    for index, form in enumerate(forms[:last]):
        if form == "'" and not is_open and not (index and forms[index - 1].endswith("s")):
            form = forms[index] = "`"
        if form in ("`", "'"):
            is_open = form == "`"
