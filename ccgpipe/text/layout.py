"""Which line breaks end a sentence: those after titles, items and unpunctuated lines, not hard wraps."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ccgpipe.text.sentence import MAX_SENTENCE_CHARACTERS
from ccgpipe.text.splitter import Stop, kind_of_stop, word_before
from ccgpipe.text.wordlists import word_lists

_BULLET = re.compile(r"[•◦▪▫‣⁃●○■□·]|(?:[-*+–—]|#{1,6}|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|\d{1,2}\.|[a-h]\.)\s")
_RULE = re.compile(r"[-=*_~#]{3,}+$")
_STOP = re.compile(r"""[.?!…]["'”’)\]]{0,3}+(?!\S)""")
_FIRST_WORD = re.compile(r"""["'“‘(\[]{0,3}+(\w{0,30})""")
_CLOSERS = "\"'”’»)]"
_NARROWEST_WRAP = 40
_FULL_SHARE = 0.8  # wraps in a proportional font, or by hand, are ragged


class Line(NamedTuple):
    number: int
    offset: int
    typed: str


def passages(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Runs of lines that no sentence crosses out of. Each is given as soon as its end is certain."""
    block: list[Line] = []
    for line in lines:
        content = line.typed.rstrip()
        if content:
            block.append(line)
        if block and (
            not content or _ends_in_final_stop(content) or line.offset - block[0].offset > MAX_SENTENCE_CHARACTERS
        ):
            yield from _divide(block)
            block = []
    if block:
        yield from _divide(block)


def _ends_in_final_stop(content: str) -> bool:
    bare = content.rstrip(_CLOSERS)
    if not bare.endswith("."):
        return content[-1] in "?!"
    return not bare.endswith(("..", ". .")) and kind_of_stop(word_before(bare, len(bare) - 1)) is Stop.FINAL


def _divide(block: list[Line]) -> Iterator[list[Line]]:
    start = 0
    if len(block) > 1:
        shape = _Shape([line.typed.strip() for line in block])
        for index in range(1, len(block)):
            if not shape.continues(shape.lines[start], index):
                yield block[start:index]
                start = index
    yield block[start:]


class _Shape:
    """The evidence, in a block of lines, that it was wrapped to a width."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.width = max(map(len, lines))
        self.has_stop = any(map(_STOP.search, lines))
        self.bullets = sum(bool(_BULLET.match(line)) for line in lines)
        full = sum(self._is_full(above, below) for above, below in pairwise(lines))
        self.is_filled = self.width >= _NARROWEST_WRAP and 2 * full >= len(lines) - 1
        capitals = [_first_word(line)[:1].isupper() and not line.isupper() for line in lines]
        lower_case = [_first_word(line)[:1].islower() for line in lines]
        runs_on = any(capital and lower for capital, lower in zip(capitals, lower_case[1:], strict=False))
        # Many lines that all start with a capital are a sentence each, unless all their letters are capitals.
        is_list = len(lines) > 4 and not any(lower_case) and not lines[-1].isupper()
        self.is_wrapped = runs_on or (self.has_stop and self.is_filled and not is_list)

    def _is_full(self, above: str, below: str) -> bool:
        """Whether the first word below would not have fitted above."""
        return len(above) + 1 + len(below.split(maxsplit=1)[0]) > _FULL_SHARE * self.width

    def continues(self, opening: str, index: int) -> bool:
        """Whether line `index` goes on with the passage whose first line is `opening`."""
        above, below = self.lines[index - 1], self.lines[index]
        wrapped = self.is_wrapped and self._is_full(above, below)
        if _RULE.match(above) or _RULE.match(below) or above.startswith("#"):
            return False
        if _BULLET.match(below):  # a dash or a number can also fall at the start of a wrapped line
            return wrapped and self.bullets == 1 and below[0] in "-–—0123456789" and above[-1] not in ":."
        words = word_lists("abbreviations")
        first, last = _first_word(below), above.rsplit(maxsplit=1)[-1]
        if last in words["unfinished"] or (last.endswith(".") and _leads_on(last[:-1], first)):
            return True
        if first[:1].islower():
            if above is opening and above.isupper() and " " in above:
                return False
            in_prose = self.is_wrapped or (self.has_stop and self._is_full(above, below))
            return in_prose or last.endswith(",") or not _first_word(opening)[:1].islower()
        if _STOP.search(last):  # the splitter decides
            return wrapped or last[-1] in _CLOSERS
        if last.endswith(","):
            return self._is_full(above, below) and len(above.split()) > 3
        return wrapped and first not in words["opening"] and not (above is opening and _is_title(above, below))


def _first_word(line: str) -> str:
    return _FIRST_WORD.match(line)[1]  # type: ignore[index]


def _leads_on(word: str, following: str) -> bool:
    kind = kind_of_stop(word.lstrip('("“'))
    return kind is Stop.LEADING or (kind is not Stop.FINAL and following[:1].isdigit())


def _is_title(line: str, below: str) -> bool:
    return not below.isupper() and all(not word[0].islower() for word in line.split() if len(word) > 4)
