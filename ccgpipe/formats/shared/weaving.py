"""Writing many sentences at once from columns of strings, with no Python code for each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.support.columns import Column, listed

_NOTHING = -(2**30)  # a code that stays below 0 in any pool


class Section(NamedTuple):
    """A part of every sentence's text. It has a row of strings for each of its items, such as words."""

    starts: np.ndarray  # [sentences + 1]: indexes the rows
    columns: Sequence[Column[str]]


def once_each(texts: Sequence[str]) -> Section:
    """The section that has one string for each sentence."""
    return Section(np.arange(len(texts) + 1), [listed(texts)])


def are_last(starts: np.ndarray) -> np.ndarray:
    """Whether each row is its sentence's last, as 0 or 1."""
    flags = np.zeros(starts[-1] + 1, np.intp)
    flags[starts] = 1
    return flags[1:]


def only_at(rows: np.ndarray, size: int, column: Column[str]) -> Column[str]:
    """A column of this size that has the given one's strings in these rows, and nothing in the others."""
    codes = np.full(size, _NOTHING)
    codes[rows] = column.codes
    return Column(column.values, codes)


def woven(*sections: Section) -> str:
    """The first sentence's rows of every section, then the second's, and so on."""
    pool: list[str] = []
    offsets: dict[int, int] = {}  # in the pool, by the identity of a column's values
    bounds = np.array([starts * len(columns) for starts, columns in sections])  # [sections, sentences + 1]
    bounds[1:] += bounds[:-1, -1:].cumsum(0)
    cells = np.empty(bounds[-1, -1], np.intp)
    for (_, columns), first, end in zip(sections, bounds[:, 0].tolist(), bounds[:, -1].tolist(), strict=True):
        for place, (texts, codes) in enumerate(columns):
            if id(texts) not in offsets:
                offsets[id(texts)] = len(pool)
                pool += texts
            np.add(codes, offsets[id(texts)], out=cells[first + place : end : len(columns)], dtype=np.intp)
    sizes = (bounds[:, 1:] - bounds[:, :-1]).T.ravel()
    order = cells.take((bounds[:, 1:].T.ravel() - sizes.cumsum()).repeat(sizes) + np.arange(len(cells)))
    return "".join(np.fromiter(pool, object, len(pool)).take(order[order >= 0]).tolist())
