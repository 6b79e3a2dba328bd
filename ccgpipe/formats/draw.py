"""Proof-style derivations as text, as wide as the terminal."""

import textwrap
from collections.abc import Iterable
from itertools import zip_longest

from ccgpipe.formats.shared.escaping import printable, sentence_id
from ccgpipe.formats.shared.layout import Bar, Panel, cell_count, lay_out, remarks, terminal_width
from ccgpipe.result import Parse
from ccgpipe.semantics.lexicon.templates import Templates


def entry(parse: Parse, number: int, templates: Templates | None = None) -> str:
    width = terminal_width()
    blocks = [textwrap.fill(f"{sentence_id(parse.id, number)}. {printable(parse.text)}", width)]
    for ranked, remark in remarks(parse):
        if remark:
            blocks.append(f"({remark})")
        blocks.extend(map(_draw, lay_out(ranked, width, templates)))
    return "".join(f"{block}\n\n" for block in blocks)


def _draw(panel: Panel) -> str:
    lines = [f"[{panel.number}]"] if panel.number else []
    lines.append(_line(panel, zip(panel.rows[0], panel.words, strict=True)))
    for row in panel.rows:
        lines.append(_line(panel, ((bar, _rule(panel, bar)) for bar in row)))
        for texts in zip_longest(*map(panel.texts, row)):
            lines.append(_line(panel, ((bar, text) for bar, text in zip(row, texts, strict=True) if text)))
    return "\n".join(lines)


def _rule(panel: Panel, bar: Bar) -> str:
    left, right = panel.extent(bar)
    return bar.label.rjust(right - left, "─")


def _line(panel: Panel, texts: Iterable[tuple[Bar, str]]) -> str:
    """Each text in the middle of its bar's columns."""
    line, used = "", 0
    for bar, text in texts:
        left, right = panel.extent(bar)
        start = (left + right - cell_count(text)) // 2
        line += " " * (start - used) + text
        used = start + cell_count(text)
    return line
