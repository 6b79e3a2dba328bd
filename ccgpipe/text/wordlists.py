"""The word lists in grammar/, and what they say of a full stop."""

import re
from collections.abc import Collection, Mapping
from enum import StrEnum, auto
from functools import cache

from ccgpipe.support.files import packaged, read_lines
from ccgpipe.text.characters import APOSTROPHES

WordLists = Mapping[str, frozenset[str]]

LONGEST_ABBREVIATION = 7  # letters, of one that no list has
_DOTTED = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")


class Stop(StrEnum):
    """The kinds of full stop after a word. Stored splitters name these values."""

    FINAL = auto()
    LEADING = auto()  # Dr.
    ABBREVIATION = auto()  # Inc.
    DOTTED = auto()  # U.S.
    INITIAL = auto()  # J.
    AMBIGUOUS = auto()  # Mass.
    NUMBERING = auto()  # No.


@cache
def word_lists(name: str) -> WordLists:
    """The entries under each `[heading]` of grammar/`name`.txt."""
    lists: dict[str, list[str]] = {}
    for _, line in read_lines(packaged("grammar") / f"{name}.txt"):
        if line.startswith("["):
            entries = lists[line.strip().strip("[]")] = []
        elif line.strip() and not line.startswith("#"):
            entries += line.split()
    return {heading: frozenset(entries) for heading, entries in lists.items()}


def is_listed(word: str, entries: Collection[str]) -> bool:
    """Whether a word is listed. An entry in lower case matches in any case, and one with a capital only as written."""
    return word in entries or word.lower() in entries


def any_listed(entries: Collection[str]) -> str:
    """A pattern for the words that are listed, with any apostrophe. The longest is tried first."""
    patterns = []
    for entry in sorted(entries, key=lambda entry: (-len(entry), entry)):
        pattern = re.sub(f"[{APOSTROPHES}]", f"[{APOSTROPHES}]", re.escape(entry))
        patterns.append(f"(?i:{pattern})" if entry.islower() else pattern)
    return "|".join(patterns) or "(?!)"


def kind_of_stop(word: str, lists: WordLists) -> Stop:
    """The kind of the stop after `word`, which is given without it."""
    if is_listed(word, lists["leading"]) and word != "V":
        return Stop.LEADING
    if len(word) == 1 and word.isupper():
        return Stop.INITIAL
    if is_listed(word, lists["general"]):
        return Stop.ABBREVIATION
    if _DOTTED.fullmatch(word):
        return Stop.DOTTED
    if is_listed(word, lists["ambiguous"]):
        return Stop.AMBIGUOUS
    if is_listed(word, lists["numbering"]):
        return Stop.NUMBERING
    return kind_of_stop(word.rpartition("-")[2], lists) if "-" in word else Stop.FINAL
