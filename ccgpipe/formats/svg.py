"""Derivations as one SVG picture."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from ccgpipe.formats.shared.escaping import markup, printable, sentence_id
from ccgpipe.formats.shared.layout import Panel, cell_count, lay_out, remarks
from ccgpipe.result import Parse
from ccgpipe.semantics.lexicon.templates import Templates

CELL = 8  # pixels; a character of the font is a little narrower
LINE = 18
FONT = 'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13"'
_WIDTH = 140  # cells
_ROW = 26
_MARGIN = 10
_TERM = ' fill="#1d6b45"'
_BLOCK = re.compile(r'<svg (?=width="(\d+)" height="(\d+)")')


def entry(parse: Parse, number: int, templates: Templates | None = None) -> str:
    blocks = [_caption(f"{sentence_id(parse.id, number)}. {printable(parse.text)}")]
    for ranked, remark in remarks(parse):
        blocks += [_caption(f"({remark})")] if remark else []
        blocks += map(draw_panel, lay_out(ranked, _WIDTH, templates))
    return "".join(blocks)


def frame(entries: Iterable[str]) -> Iterator[str]:
    """One SVG document, with the entries one under another."""
    width, height = 0, _MARGIN

    def place(block: re.Match[str]) -> str:
        nonlocal width, height
        width, top, height = max(width, int(block[1])), height, height + int(block[2]) + _MARGIN
        return f'<svg x="{_MARGIN}" y="{top}" '

    body = [_BLOCK.sub(place, text) for text in entries]
    size = f'width="{width + 2 * _MARGIN}" height="{height}" viewBox="0 0 {width + 2 * _MARGIN} {height}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} {FONT} color="#1b1b1b">\n'
    yield '<rect width="100%" height="100%" fill="white"/>\n'
    yield from body
    yield "</svg>\n"


def block(width: int, height: int, contents: Iterable[str]) -> str:
    opening = f'<svg width="{width}" height="{height}" overflow="visible" fill="currentColor" text-anchor="middle">'
    return f"{opening}{''.join(contents)}</svg>\n"


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{style}>{markup(content)}</text>'


def _caption(content: str) -> str:
    lines = textwrap.wrap(content, _WIDTH)
    texts = [text(0, LINE * row - 4, line, ' text-anchor="start"') for row, line in enumerate(lines, 1)]
    return block(CELL * max(map(cell_count, lines)), LINE * len(lines), texts)


def draw_panel(panel: Panel) -> str:
    top = LINE * (2 if panel.number else 1)
    contents = [text(0, LINE - 4, f"[{panel.number}]", ' text-anchor="start"')] if panel.number else []
    lines = []
    for bar, word in zip(panel.rows[0], panel.words, strict=True):
        contents.append(text(CELL * sum(panel.extent(bar)) / 2, top - 4, word, ' font-weight="bold"'))
    for bars in panel.rows:
        y = top + 3
        top += _ROW + LINE * (panel.depth(bars) - 1)
        for bar in bars:
            left, right = (CELL * edge for edge in panel.extent(bar))
            lines.append(f"M{left} {y}.5H{right - (6 * len(bar.label) + 2 if bar.label else 0)}")
            for place, line in enumerate(panel.texts(bar)):
                contents.append(text((left + right) / 2, y + 16 + LINE * place, line, _TERM if place else ""))
            if bar.label:
                contents.append(text(right, y + 4, bar.label, ' text-anchor="end" font-size="10" fill="#2a6fb0"'))
    contents.append(f'<path d="{"".join(lines)}" stroke="currentColor"/>')
    return block(CELL * panel.width, top, contents)
