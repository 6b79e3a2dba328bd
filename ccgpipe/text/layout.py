"""The layout of running text: passages that no sentence crosses out of, and the marks that are not words."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ccgpipe.text.characters import INVISIBLE

# Word's bullets are private-use characters of its symbol fonts, or the letters in their places before a tab.
_BULLET = r"[•◦▪▫‣⁃∙●○■□◆◇❖►▶▸➢➤➔✓✔☐☑☒·\uf000-\uf0ff]|[o§Øüv](?=\t|[ ]{3})"
_QUOTING = r"(?:>(?![=<_.]|\s?\$?\d++(?![.)]\s))[ \t]*+)*"  # but not "more than", as in > 5
_MARKS = re.compile(
    rf"""[\s{INVISIBLE}]*+ (?P<quoting>{_QUOTING})
         (?: (?: (?P<bullet> {_BULLET} | [*+](?=\s) ) | (?P<heading> \#{{1,6}}(?=\s) )
               | (?P<item> [-–—] | \(?(?:\d{{1,2}}|[a-z]|[ivx]{{1,4}})\) | \d{{1,2}}\. | [a-h]\. ) (?=\s)
             ) \s*+ (?:\[[ xX]\]\s++)? (?=\S)
         )?""",
    re.VERBOSE,
)
_RULE = re.compile(r"\s*+([-=*_~#])(?: ?\1){2,}\s*$")
_NARROWEST_WRAP = 40
_LONGEST_BLOCK = 100_000  # characters; it keeps memory flat where no line ends a sentence for certain


class Line(NamedTuple):
    number: int
    offset: int
    typed: str


class Passage(NamedTuple):
    lines: list[Line]
    text: str  # the lines joined, with spaces in place of their layout marks


def passages(lines: Iterable[Line], is_final: Callable[[str], bool]) -> Iterator[Passage]:
    """Each is given as soon as its end is certain: at a blank line, or one that `is_final` says ends a sentence."""
    block: list[tuple[Line, re.Match[str]]] = []
    for line in lines:
        marks = _marks(line.typed)
        is_blank = marks.end() == len(line.typed) or line.typed[marks.end() :].isspace()
        if not is_blank:
            block.append((line, marks))
        if block and (is_blank or is_final(line.typed) or line.offset - block[0][0].offset > _LONGEST_BLOCK):
            yield from _divide(block)
            block = []
    if block:
        yield from _divide(block)


def without_marks(sentence: str) -> str:
    """A lone sentence with spaces in place of a bullet or a quoting `>`. Its number, dash or hash is kept."""
    marks = _marks(sentence)
    end = marks.end() if marks["bullet"] else marks.end("quoting")
    return _blanked(sentence, end) if end < len(sentence) else sentence


def _marks(typed: str) -> re.Match[str]:
    return _MARKS.match(typed)  # type: ignore[return-value]


def _blanked(typed: str, end: int) -> str:
    return " " * end + typed[end:] if end else typed


def _divide(block: list[tuple[Line, re.Match[str]]]) -> Iterator[Passage]:
    """Items, headings, rules and deeper quotations start passages. Other line breaks are left to the splitter."""
    if len(block) == 1:
        ((line, marks),) = block
        yield Passage([line], line.typed if _RULE.match(line.typed) else _blanked(line.typed, marks.end()))
        return
    is_list = sum(bool(marks["item"] or marks["bullet"]) for _, marks in block) > 1
    lines: list[Line] = []
    texts: list[str] = []
    above, depth, was_alone = "", 0, False
    for line, marks in block:
        is_rule = bool(_RULE.match(line.typed, marks.end("quoting")))
        # A dash or a number can also fall at the start of a wrapped line.
        is_wrapped = bool(marks["item"]) and not is_list and len(above) >= _NARROWEST_WRAP and above[-1] not in ":."
        end = marks.end("quoting") if is_rule or is_wrapped else marks.end()
        if lines and (was_alone or is_rule or end > marks.end("quoting") or marks["quoting"].count(">") > depth):
            yield Passage(lines, "".join(texts))
            lines, texts = [], []
        lines.append(line)
        texts.append(_blanked(line.typed, end))
        above, depth, was_alone = line.typed.strip(), marks["quoting"].count(">"), is_rule or bool(marks["heading"])
    yield Passage(lines, "".join(texts))
