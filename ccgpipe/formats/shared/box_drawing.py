"""Boxes drawn in the cells of a fixed-width font.

The boxes of a condition stand side by side if they fit, and else one under another. One that is nested too deeply for
the width is cut out, named K1, K2 and so on, and drawn below.
"""

import textwrap
from collections import deque
from itertools import zip_longest

from ccgpipe.formats.shared.boxes import Frame, Line, Row
from ccgpipe.formats.shared.layout import cell_count

_BORDERS = 4  # cells, with their padding
_NARROWEST = 28  # the least room in which a box is drawn narrower than it would like
_REFERENTS_WIDTH = 36  # a longer list of referents does not widen its box, and is wrapped
_LONGEST_BESIDE = 5  # a longer operator stands above its box, when room is short
Block = list[str]  # lines


def draw_boxes(frame: Frame, width: int, operator: str = "") -> str:
    """A box after its operator, in lines of at most `width` cells, with the boxes that were cut from it."""
    drawing = _Drawing()
    blocks = [drawing.row([(operator, frame)], width)]
    while drawing.cut:
        name, frame = drawing.cut.popleft()
        blocks.append(drawing.row([(f"{name} =", frame)], width))
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks)


class _Drawing:
    def __init__(self) -> None:
        self.cut: deque[tuple[str, Frame]] = deque()
        self._count = 0
        self._widths: dict[int, int] = {}

    def row(self, row: Row, room: int) -> Block:
        if self._wanted(row) <= room:
            return _beside([block for operator, frame in row for block in ([operator], self._box(frame, room))])
        lines: Block = []
        for operator, frame in row:
            if cell_count(operator) > _LONGEST_BESIDE:
                lines += _wrapped(operator, room)
                operator = ""
            operator = operator or " " * (len(row) > 1)
            lines += _beside([[operator], self._box(frame, room - _before(operator))])
        return lines

    def _box(self, frame: Frame, room: int) -> Block:
        if room < min(_NARROWEST, self._width(frame)):
            self._count += 1
            self.cut.append((f"K{self._count}", frame))
            return [f"K{self._count}"]
        room -= _BORDERS
        body = [
            line
            for row in frame.rows
            for line in (_wrapped(_text(row), room) if isinstance(row, Line) else self.row(row, room))
        ]
        referents = " ".join(frame.referents or ())
        inner = max([min(len(referents), _REFERENTS_WIDTH, room), 1, *map(cell_count, body)])
        rule = "─" * (inner + 2)

        def walled(lines: Block) -> Block:
            return [f"│ {_padded(line, inner)} │" for line in lines]

        head = [] if frame.referents is None else [*walled(textwrap.wrap(referents, inner) or [""]), f"├{rule}┤"]
        return [f"┌{rule}┐", *head, *walled(body or [""]), f"└{rule}┘"]

    def _width(self, frame: Frame) -> int:
        """The cells that a box takes when nothing in it is stacked or wrapped."""
        if id(frame) not in self._widths:
            referents = min(len(" ".join(frame.referents or ())), _REFERENTS_WIDTH)
            self._widths[id(frame)] = _BORDERS + max([referents, 1, *map(self._wanted, frame.rows)])
        return self._widths[id(frame)]

    def _wanted(self, row: Line | Row) -> int:
        if isinstance(row, Line):
            return cell_count(_text(row))
        return sum(_before(operator) + self._width(frame) + 1 for operator, frame in row) - 1


def _text(line: Line) -> str:
    return f"{line.text}  [{line.note}]" if line.note else line.text


def _before(operator: str) -> int:
    return cell_count(operator) + 1 if operator else 0


def _padded(line: str, width: int) -> str:
    return line + " " * (width - cell_count(line))


def _wrapped(text: str, room: int) -> Block:
    if cell_count(text) <= room:
        return [text]
    return textwrap.wrap(text, room if cell_count(text) <= len(text) else room // 2, subsequent_indent="  ")


def _beside(blocks: list[Block]) -> Block:
    """Blocks from left to right. One of a single line, such as an operator, is level with a box's first line."""
    blocks = [block for block in blocks if block != [""]]
    if any(len(block) > 1 for block in blocks):
        blocks = [["", *block] if len(block) == 1 else block for block in blocks]
    widths = [cell_count(block[-1]) for block in blocks]
    return [" ".join(map(_padded, lines, widths)) for lines in zip_longest(*blocks, fillvalue="")]
