"""The layout of running text: passages that no sentence crosses out of, and the marks that are not words."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ccgpipe.text.characters import INVISIBLE
from ccgpipe.text.inline_lists import item_starts

# Word's bullets are private-use characters of its symbol fonts, or the letters in their places before a tab.
_BULLET = r"[•◦▪▫‣⁃∙●○■□◆◇❖►▶▸➢➤➔✓✔☐☑☒·\uf000-\uf0ff]|[o§Øüv](?=\t|[ ]{3})"
_QUOTING = r"(?:>(?![=<_.]|\s?\$?\d++(?![.)]\s))[ \t]*+)*"  # but not "more than", as in > 5
_MARKS = re.compile(
    rf"""[\s{INVISIBLE}]*+ (?P<quoting>{_QUOTING})
         (?: (?: (?P<bullet> {_BULLET} | [*+](?=\s) ) | (?P<heading> \#{{1,6}}(?=\s) )
               | (?P<item> [-–—] | \(?(?:\d{{1,2}}|[A-Za-z]|[ivx]{{1,4}})\) | \d{{1,2}}\. | [a-h]\. ) (?=\s)
             ) \s*+ (?:\[[ xX]\]\s++)? (?=\S)
         )?""",
    re.VERBOSE,
)
_RULE = re.compile(r"\s*+([-=*_~#])(?: ?\1){2,}\s*$")
_SIGNED = re.compile(r"[-–+]\s++[$£€]?\.?\d")
_NARROWEST_WRAP = 40
_LONGEST_BLOCK = 100_000  # characters; it keeps memory flat where no line ends a sentence for certain


class Line(NamedTuple):
    """A line of the input, or one item of a list that is run together on it."""

    number: int
    offset: int
    typed: str


class Passage(NamedTuple):
    """Lines that no sentence crosses out of."""

    lines: list[Line]
    text: str  # the lines joined, with spaces in place of their layout marks


def passages(lines: Iterable[Line], is_final: Callable[[str], bool]) -> Iterator[Passage]:
    """Yield each passage once its end is certain: at a blank line, or one that `is_final` says ends a sentence."""
    block: list[tuple[Line, re.Match[str]]] = []
    for line, marks in _marked_lines(lines):
        is_blank = marks.end() == len(line.typed) or line.typed[marks.end() :].isspace()
        if not is_blank:
            block.append((line, marks))
        if block and (is_blank or is_final(line.typed) or line.offset - block[0][0].offset > _LONGEST_BLOCK):
            yield from _divide(block)
            block = []
    if block:
        yield from _divide(block)


def _marked_lines(lines: Iterable[Line]) -> Iterator[tuple[Line, re.Match[str]]]:
    """Yield lines with their layout marks. Each item of a list that is run together counts as a line.

    A dash or a plus before a number is its sign, unless the item above or the line below has the same mark.
    """
    above, signed = "", None
    for line in lines:
        marks = _marks(line.typed)
        mark = marks["item"] or marks["bullet"] or ""
        if signed:
            yield signed, (_marks if mark == above else _quoting)(signed.typed)
            above, signed = above if mark else "", None
        if mark and mark != above and _SIGNED.match(line.typed, marks.start(marks.lastgroup or 0)):
            signed = line
        elif starts := item_starts(line.typed):
            for start, end in pairwise([0, *starts, len(line.typed)]):
                item = Line(line.number, line.offset + start, line.typed[start:end])
                yield item, _marks(item.typed)
        else:
            yield line, marks
        above = mark if line.typed.strip() else above
    if signed:
        yield signed, _quoting(signed.typed)


def without_marks(sentence: str) -> str:
    """A lone sentence with spaces in place of a bullet or a quoting `>`. Its number, dash or hash is kept."""
    marks = _marks(sentence)
    end = marks.end() if marks["bullet"] else marks.end("quoting")
    return _blanked(sentence, end) if end < len(sentence) else sentence


def _marks(typed: str) -> re.Match[str]:
    return _MARKS.match(typed)  # type: ignore[return-value]


def _quoting(typed: str) -> re.Match[str]:
    """The marks of a line as far as its quoting, and no further."""
    return _MARKS.match(typed, 0, _marks(typed).end("quoting"))  # type: ignore[return-value]


def _blanked(typed: str, end: int) -> str:
    return " " * end + typed[end:] if end else typed


def _style(marks: re.Match[str]) -> str:
    """The last character of an item's mark, which the items of one list share."""
    return (marks["item"] or "")[-1:]


def _divide(block: list[tuple[Line, re.Match[str]]]) -> Iterator[Passage]:
    """Divide a block at items, headings, rules and deeper quotations. Other line breaks are left to the splitter."""
    if len(block) == 1:
        ((line, marks),) = block
        yield Passage([line], line.typed if _RULE.match(line.typed) else _blanked(line.typed, marks.end()))
        return
    styles = Counter(_style(marks) for _, marks in block)
    lines: list[Line] = []
    texts: list[str] = []
    above, depth, was_alone = "", 0, False
    for line, marks in block:
        is_rule = bool(_RULE.match(line.typed, marks.end("quoting")))
        # A dash or a number can also fall at the start of a wrapped line.
        is_lone = bool(marks["item"]) and styles[_style(marks)] == 1
        is_wrapped = is_lone and len(above) >= _NARROWEST_WRAP and above[-1] not in ":."
        end = marks.end("quoting") if is_rule or is_wrapped else marks.end()
        if lines and (was_alone or is_rule or end > marks.end("quoting") or marks["quoting"].count(">") > depth):
            yield Passage(lines, "".join(texts))
            lines, texts = [], []
        lines.append(line)
        texts.append(_blanked(line.typed, end))
        above, depth, was_alone = line.typed.strip(), marks["quoting"].count(">"), is_rule or bool(marks["heading"])
    yield Passage(lines, "".join(texts))
