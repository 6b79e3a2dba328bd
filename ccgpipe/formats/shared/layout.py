"""Where the words and bars of a proof-style drawing go, measured in the cells of a fixed-width font.

A derivation that is too wide is cut into panels. A constituent that has a panel of its own
stands in its parent's panel as one numbered word.
"""

import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.derivation import fold
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.errors import InputError
from ccgpipe.formats.shared.escaping import printable
from ccgpipe.result import OK, Parse
from ccgpipe.semantics.lexicon.templates import Templates
from ccgpipe.semantics.step_terms import step_terms

GAP = 2
_WIDTH_OFF_A_TERMINAL = 120
_NARROWEST = 40
_TERM_WIDTH = 26  # a longer term does not widen its step, and is wrapped
_LOGIC = {"exists ": "∃", "all ": "∀", "\\": "λ", "<->": "↔", "->": "→", "-": "¬", "&": "∧", "|": "∨", "True": "⊤"}
_ASCII_LOGIC = re.compile(r"\b(?:exists |all |True\b)|<->|->|[-\\&|]")
# A term may break before or after a binder, and at a space; failing that, after a comma or a bracket.
_TERM_PIECES = re.compile(r"[¬(]*[λ∃∀][^.]*\.|[^\sλ∃∀]+\s*|\s+")
_BINDER = re.compile(r"([¬(]*)([λ∃∀])(.*)\.")
_PERHAPS_NOT_ONE_CELL = re.compile("[^ -¬λ←-⋿─-◇]")  # all but the characters of formulas and boxes
_LONGEST_WORD = 30
_LONGEST_GIST = 20
_COMBINATORS = {
    Rule.FA: ">",
    Rule.BA: "<",
    Rule.FC: ">B",
    Rule.BC: "<B",
    Rule.FX: ">Bx",
    Rule.BX: "<Bx",
    Rule.GFC: ">B{}",
    Rule.GBC: "<B{}",
    Rule.GFX: ">Bx{}",
    Rule.GBX: "<Bx{}",
    Rule.FS: ">S",
    Rule.BS: "<S",
    Rule.FSX: ">Sx",
    Rule.BSX: "<Sx",
}


class Bar(NamedTuple):
    """A line under the columns from `first` to `last`, with its rule's label, above its category and term."""

    first: int
    last: int
    label: str
    category: str
    term: str = ""


class Panel(NamedTuple):
    """One drawing: a row of words, and rows of bars under it.

    `number` is 0 for the whole sentence. The first of `rows` holds the categories of the words.
    """

    number: int
    words: list[str]
    rows: list[list[Bar]]
    edges: list[int]  # where each column starts, and where one more would

    @property
    def width(self) -> int:
        return self.edges[-1] - GAP

    def extent(self, bar: Bar) -> tuple[int, int]:
        return self.edges[bar.first], self.edges[bar.last + 1] - GAP

    def texts(self, bar: Bar) -> list[str]:
        """The lines under a bar."""
        if not bar.term:
            return [bar.category]
        left, right = self.extent(bar)
        return [bar.category, *wrap_term(bar.term, right - left)]

    def depth(self, row: list[Bar]) -> int:
        """How many lines of text a row has."""
        return max(len(self.texts(bar)) for bar in row)


@dataclass
class _Subtree:
    """A subtree over the words from `start` to `end`: in postorder, its steps and the subtrees cut from it."""

    items: list["Step | _Subtree"]
    start: int
    end: int
    width: int
    category: Category
    terms: list[str]  # of the items


def cell_count(text: str) -> int:
    if text.isascii() or not _PERHAPS_NOT_ONE_CELL.search(text):
        return len(text)
    shown = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in shown)


def terminal_width() -> int:
    return max(_NARROWEST, shutil.get_terminal_size((_WIDTH_OFF_A_TERMINAL, 0)).columns)


def wrap_term(term: str, width: int) -> list[str]:
    """A term's lines. None ends inside a binder: one that is too long for a line becomes several."""
    lines = [""]
    for piece in (part for whole in _TERM_PIECES.findall(term) for part in _fitted(whole, width)):
        if lines[-1] and cell_count(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def _fitted(piece: str, width: int) -> list[str]:
    if cell_count(piece.rstrip()) <= width:
        return [piece]
    if binder := _BINDER.fullmatch(piece):
        groups = textwrap.wrap(binder[3], width - 2, break_long_words=False)
        return [*binder[1], *(f"{binder[2]}{variables}." for variables in groups)]
    parts = re.findall(r"[^,(]*[,(]|[^,(]+", piece)
    return [bit for part in parts for bit in ([part] if cell_count(part.rstrip()) <= width else part)]


def shorten(text: str, cells: int = _LONGEST_WORD) -> str:
    text = printable(text)
    if cell_count(text) <= cells:
        return text
    text = text[: cells - 1]
    while cell_count(text) >= cells:
        text = text[:-1]
    return text.rstrip() + "…"


def rule_label(step: Step) -> str:
    if step.rule in _COMBINATORS:
        return _COMBINATORS[step.rule].format(step.degree)
    if step.rule is Rule.TR:
        return ">T" if step.category.slash == "/" else "<T"
    return "" if step.rule is Rule.WORD else step.rule.value


def remarks(parse: Parse) -> Iterator[tuple[Parse, str]]:
    """Each derivation of an n-best list, with what a caption should say about it, if anything."""
    ranked = parse.ranked
    for rank, candidate in enumerate(ranked, 1):
        notes = (
            f"rank {rank} of {len(ranked)}" if parse.alternatives else "",
            f"probability {candidate.probability:.3g}" if candidate.probability is not None else "",
            "fragments: no spanning analysis" if candidate.status != OK else "",
            *(f"not met: {printable(str(constraint))}" for constraint in candidate.unmet),
        )
        yield candidate, ", ".join(filter(None, notes))


def lay_out(parse: Parse, width: int, templates: Templates | None = None) -> list[Panel]:
    """A panel for the sentence, then one for each subtree cut from it. Only very long categories exceed `width`.

    With `templates`, each step has its lambda term, and the sentence's panel comes last, to end in its formula.
    """
    words = [shorten(word) for word in parse.words]
    subtrees, waiting = [], [_cut(parse, words, _terms(parse, templates), width)]
    while waiting:
        subtrees.append(waiting.pop())
        waiting.extend(item for item in reversed(subtrees[-1].items) if isinstance(item, _Subtree))
    numbers = {id(subtree): number for number, subtree in enumerate(subtrees)}
    in_order = subtrees if templates is None else [*subtrees[1:], subtrees[0]]
    return [_panel(subtree, words, numbers) for subtree in in_order]


def _terms(parse: Parse, templates: Templates | None) -> Iterator[str]:
    if templates is None:
        return repeat("")
    try:
        terms = step_terms(parse, templates)
    except InputError as error:
        raise InputError(f"sentence {parse.id or repr(shorten(parse.text))}: {error}") from None
    return (_ASCII_LOGIC.sub(lambda match: _LOGIC[match[0]], term) for term in terms)


def _needed(step: Step, term: str) -> int:
    label = len(rule_label(step)) + 2 if step.children else 0
    return max(len(step.category.text), label, min(len(term), _TERM_WIDTH))


def _stand_in(subtree: _Subtree, number: int, words: list[str]) -> str:
    opening = words[subtree.start : min(subtree.end, subtree.start + _LONGEST_GIST)]
    return f"[{number}] {shorten(' '.join(opening), _LONGEST_GIST)}"


def _cut(parse: Parse, words: list[str], terms: Iterator[str], limit: int) -> _Subtree:
    """The whole derivation, with the widest children cut out wherever they would pass the limit."""

    def leaf(step: Step, index: int) -> _Subtree:
        term = next(terms)
        width = max(_needed(step, term), cell_count(words[index]))
        return _Subtree([step], index, index + 1, width, step.category, [term])

    def branch(step: Step, children: list[_Subtree]) -> _Subtree:
        for place, child in sorted(enumerate(children), key=lambda pair: -pair[1].width):
            if sum(subtree.width + GAP for subtree in children) - GAP > limit:
                width = max(len(child.category.text), cell_count(_stand_in(child, len(words), words)))
                if width < child.width and child.end - child.start > 1:
                    children[place] = _Subtree([child], child.start, child.end, width, child.category, [""])
        subtree_terms = [*(term for child in children for term in child.terms), next(terms)]
        width = max(_needed(step, subtree_terms[-1]), sum(subtree.width + GAP for subtree in children) - GAP)
        items = [item for child in children for item in child.items] + [step]
        return _Subtree(items, children[0].start, children[-1].end, width, step.category, subtree_terms)

    return fold(parse.steps, leaf, branch)


def _panel(subtree: _Subtree, words: list[str], numbers: dict[int, int]) -> Panel:
    shown, index = [], subtree.start
    for item in subtree.items:
        if isinstance(item, _Subtree):
            shown.append(_stand_in(item, numbers[id(item)], words))
            index = item.end
        elif not item.children:
            shown.append(words[index])
            index += 1
    widths: list[int] = []
    rows: list[list[Bar]] = [[]]
    terms = iter(subtree.terms)

    # Each places a step's bar, and gives its first column and its row.
    def leaf(step: Step, column: int) -> tuple[int, int]:
        rows[0].append(Bar(column, column, "", step.category.text, term := next(terms)))
        widths.append(max(cell_count(shown[column]), _needed(step, term)) + GAP)
        return column, 0

    def branch(step: Step, children: list[tuple[int, int]]) -> tuple[int, int]:
        first, row = children[0][0], 1 + max(row for _, row in children)
        lacking = max(0, _needed(step, term := next(terms)) + GAP - sum(widths[first:]))
        widths[first] += lacking // 2
        widths[-1] += lacking - lacking // 2
        if row == len(rows):
            rows.append([])
        rows[row].append(Bar(first, len(widths) - 1, rule_label(step), step.category.text, term))
        return first, row

    fold(
        [Step(Rule.WORD, item.category) if isinstance(item, _Subtree) else item for item in subtree.items], leaf, branch
    )
    return Panel(numbers[id(subtree)], shown, rows, [0, *accumulate(widths)])
