"""Lists that are run together on one line: `1) Wash the rice 2) Boil the water`."""

import re
from itertools import pairwise

_LABEL = r"(?P<opening>\(?)(?P<label>\d{1,2}|[A-Za-z]|[ivx]{2,4})(?P<closing>[.)])"
_FIRST = re.compile(rf"(?:^\s*+|[:.?!]\s++)(?P<mark>{_LABEL})\s++(?=\S)")
_ANY_LATER = re.compile(r" \(?(?:\d\d?[.)]|[B-Hb-z]\)|b\.|ii[.)])\s")
_BULLETED = re.compile(r"\s*+([•◦▪‣●■►➢✓✔])")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_JOINING = re.compile(r"(?:,|\band|\bor)$")
_REFERRING = re.compile(r"\b(?:to|of|in|at|by|see|under|than|the|step|item|page|section|clause)$", re.IGNORECASE)
_LONGEST_ITEM = 1000  # characters
_STOPPED = re.compile(r"""[.?!]["”')]?\s*$""")


def item_starts(line: str) -> list[int]:
    """The positions in a line of the items that follow other text. A list inside a sentence has none."""
    if bulleted := not line.isascii() and _BULLETED.match(line):
        return [bullet.end() for bullet in re.finditer(rf"\S\s++(?={bulleted[1]}\s*\w)", line)]
    if not _ANY_LATER.search(line):
        return []
    starts: list[int] = []
    position = 0
    while first := _FIRST.search(line, position):
        is_at_start = not line[: first.start("mark")].strip()
        later = _later_starts(line, first, is_at_start) if is_at_start or first["label"] in ("1", "a", "A", "i") else []
        if later:
            starts += later if is_at_start else [first.start("mark"), *later]
        position = later[-1] if later else first.end()
    return starts


def _later_starts(line: str, first: re.Match[str], is_at_start: bool) -> list[int]:
    """The positions of the marks that count on from `first`, if each opens an item that stands alone."""
    is_capitalised = not line[first.end()].islower()
    is_initial = first["label"].isupper() and first["closing"] == "."
    if is_initial or not (is_capitalised or is_at_start):
        return []
    starts, label, position = [], first["label"], first.end()
    while label := _next_label(label, first["label"] in _ROMAN):
        mark = re.escape(first["opening"] + label + first["closing"])
        following = re.compile(rf"(?<=\s){mark}\s++(?=\S)").search(line, position, position + _LONGEST_ITEM)
        if not following:
            break
        item = line[position : following.start()].rstrip()
        is_alike = is_capitalised != line[following.end()].islower()
        # A capital after a bracket outweighs a preposition before it.
        runs_on = _JOINING.search(item) or (
            _REFERRING.search(item) and not (is_capitalised and first["closing"] == ")")
        )
        if not item or not is_alike or runs_on or item.count("(") > item.count(")"):
            break
        starts.append(following.start())
        position = following.end()
    if first["closing"] == "." and len(starts) == 1:
        # The number may end a sentence, unless both items have stops or neither has: 1. Heat to mark 2. Add the fish.
        items = (line[start:end] for start, end in pairwise([first.end(), *starts, len(line)]))
        is_stopped, is_last_stopped = (bool(_STOPPED.search(item)) for item in items)
        return starts if is_stopped or not is_last_stopped else []
    return starts


def _next_label(label: str, is_roman: bool) -> str:
    if label.isdigit():
        return str(int(label) + 1) if int(label) < 99 else ""
    labels = _ROMAN if is_roman else list("ABCDEFGH" if label.isupper() else "abcdefgh")
    return labels[labels.index(label) + 1] if label in labels[:-1] else ""
