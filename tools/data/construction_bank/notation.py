"""The notation that the bank's files share: comments, continued lines and abbreviated categories."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ccgpipe.ccg.category import Category
from ccgpipe.support.files import read_lines

_ABBREVIATIONS = {"ADV": r"(VP\\VP)", "ADJ": "VP[adj]", r"VP(\[\w+\])?": r"(S\1\\NP)"}


def entries(path: Path) -> Iterator[tuple[int, str]]:
    """Each entry with the number of its first line. An indented line continues the entry above it."""
    first, entry = 0, ""
    for number, line in read_lines(path):
        text = line.partition("#")[0].rstrip()
        if text[:1].isspace() and entry:
            entry += " " + text.strip()
        elif text:
            if entry:
                yield first, entry
            first, entry = number, text.strip()
    if entry:
        yield first, entry


@cache
def category(text: str) -> Category:
    for short, full in _ABBREVIATIONS.items():
        text = re.sub(short, full, text)
    return Category.parse(text)
