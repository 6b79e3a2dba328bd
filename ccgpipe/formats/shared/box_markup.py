"""Boxes as HTML, for the page and for Jupyter."""

from ccgpipe.formats.shared.boxes import Frame, Line, Row
from ccgpipe.formats.shared.escaping import markup

STYLE = """\
.drs { font: 13px/1.45 "DejaVu Sans Mono", Menlo, Consolas, monospace; overflow-x: auto; margin: 0 0 1rem }
.drs .row { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; margin: 4px 0 }
.drs .side { display: flex; align-items: center; gap: 8px }
.drs .operator { white-space: nowrap }
.drs .box { border: 1px solid; padding: 2px 8px }
.drs .referents { border-bottom: 1px solid; margin: 0 -8px 2px; padding: 0 8px 2px; min-height: 1.45em }
.drs .note { opacity: .7; font-style: italic }
.drs .open { color: #c2410c; font-weight: bold }
"""


def mark_up_boxes(frame: Frame, operator: str = "") -> str:
    """A box after its operator, as an element that needs STYLE."""
    return f'<div class="drs">{_row([(operator, frame)])}</div>\n'


def _row(row: Line | Row) -> str:
    if isinstance(row, Line):
        note = row.note and f' <span class="note">{markup(row.note)}</span>'
        return f"""<div{' class="open"' * row.is_open}>{markup(row.text)}{note}</div>"""
    return f'<div class="row">{"".join(_side(*side) for side in row)}</div>'


def _side(operator: str, frame: Frame) -> str:
    before = operator and f'<span class="operator">{markup(operator)}</span>'
    head = "" if frame.referents is None else f'<div class="referents">{" ".join(frame.referents)}</div>'
    return f'<div class="side">{before}<div class="box">{head}{"".join(map(_row, frame.rows))}</div></div>'
