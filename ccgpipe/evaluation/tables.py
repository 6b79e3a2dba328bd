"""Figures as plain-text tables."""

from collections.abc import Mapping, Sequence
from itertools import islice

from ccgpipe.evaluation.matches import Matches

Cell = str | float | None
_SPELLINGS = {"f1": "F1", "pos": "POS", "long_range": "long-range", "_": " "}


def table(columns: Mapping[str, Mapping[str, float | None]]) -> str:
    """A table of figures, with a row for each that some column has."""
    names = dict.fromkeys(name for figures in columns.values() for name in figures)
    rows = [(name, [figures.get(name) for figures in columns.values()]) for name in names]
    known = [[_title(name), *cells] for name, cells in rows if any(cell is not None for cell in cells)]
    return aligned([["", *columns], *known])


def matches_table(heading: str, labels: Mapping[str, Matches], limit: int) -> str:
    """A table of the first `limit` labels, and the sum of the rest."""
    shown = dict(islice(labels.items(), limit))
    if len(labels) > limit:
        shown[f"({len(labels) - limit:,} more)"] = Matches.total(islice(labels.values(), limit, None))
    rows: list[Sequence[Cell]] = [
        (label, counts.gold, counts.predicted, counts.precision, counts.recall, counts.f1)
        for label, counts in shown.items()
    ]
    return aligned([(heading, "gold", "predicted", "precision", "recall", "F1"), *rows])


def aligned(rows: Sequence[Sequence[Cell]]) -> str:
    """Rows as text, with the first column to the left and the others to the right."""
    texts = [[_text(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]).rstrip() + "\n"
        for first, *others in texts
    )


def _text(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return "-" if cell is None else cell
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"


def _title(name: str) -> str:
    for written, shown in _SPELLINGS.items():
        name = name.replace(written, shown)
    return name
