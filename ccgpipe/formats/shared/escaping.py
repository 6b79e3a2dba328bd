"""Keeping words as text in formats that give some characters a meaning."""

import re
from collections.abc import Sequence

ESCAPED_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LSB-", "]": "-RSB-"}
# XML cannot hold most of these even as references, and a terminal would obey them.
_CONTROLS = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_SPACE = re.compile(r"[^\S ]")
_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def treebank_words(words: Sequence[str]) -> Sequence[str]:
    """The words, with each bracket under its Penn Treebank name, such as -LRB-."""
    return words if ESCAPED_BRACKETS.keys().isdisjoint(words) else list(map(ESCAPED_BRACKETS.get, words, words))


def printable(text: str) -> str:
    """The text on one line, with U+FFFD for each control character."""
    return text if text.isprintable() else _SPACE.sub(" ", _CONTROLS.sub("\ufffd", text))


def markup(text: str) -> str:
    """Text for an XML or HTML element, or for an attribute in double quotes."""
    return printable(text).translate(_MARKUP)


def sentence_id(name: str | None, number: int) -> str:
    """A parse's own id, which may come from a file name with spaces, or else its number."""
    return printable(name).replace(" ", "_") if name else str(number)


def document_id(name: object, number: int) -> str:
    """A record's id or a file's name, or else the document's number."""
    return sentence_id(None if name in (None, "-") else str(name), number)


def attributes(**values: object) -> str:
    """The attributes of an XML tag, with a space before each."""
    return "".join(f' {name}="{markup(str(value))}"' for name, value in values.items() if value is not None)
