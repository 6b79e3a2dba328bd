"""A sentence's dependencies as arcs over its words, in SVG."""

from itertools import accumulate

from ccgpipe.formats.shared.layout import GAP, cell_count, shorten
from ccgpipe.formats.svg import CELL, LINE, block, text
from ccgpipe.result import Parse

_RISE = 16
_LONG_RANGE = ' stroke="#c2410c" stroke-dasharray="5 3"'


def draw_arcs(parse: Parse) -> str:
    """The dependencies as a drawing.

    An arrow runs from a head to its argument, and bears the slot's number. Long-range ones are dashed.
    """
    words = [shorten(word) for word in parse.words]
    widths = [CELL * (max(cell_count(word), len(pos)) + GAP) for word, pos in zip(words, parse.pos, strict=True)]
    centres = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    heights, arcs = [0] * len(words), []  # of the highest arc over the space after each word
    for dependency in sorted(parse.dependencies, key=lambda dependency: abs(dependency.head - dependency.argument)):
        low, high = sorted((dependency.head, dependency.argument))
        level = max(heights[low:high]) + 1
        heights[low:high] = [level] * (high - low)
        arcs.append((dependency, level))
    floor = _RISE * max(heights) + 10
    contents = []
    for dependency, level in arcs:
        start, end, top = centres[dependency.head], centres[dependency.argument], floor - _RISE * level
        turn = 6 if end > start else -6
        path = f"M{start + turn:g} {floor}V{top + 6}q0 -6 {turn} -6H{end - turn:g}q{turn} 0 {turn} 6V{floor}"
        path += "m-3 -6l3 6l3 -6"  # the arrow's head
        stroke = _LONG_RANGE if dependency.long_range else ' stroke="currentColor"'
        contents.append(f'<path d="{path}" fill="none"{stroke}/>')
        contents.append(text((start + turn + end) / 2, top - 2, str(dependency.slot), ' font-size="10"'))
    for centre, word, pos in zip(centres, words, parse.pos, strict=True):
        contents.append(text(centre, floor + LINE, word, ' font-weight="bold"'))
        contents.append(text(centre, floor + 2 * LINE - 2, pos, ' font-size="10"'))
    return block(sum(widths), floor + 2 * LINE + 4, contents)
