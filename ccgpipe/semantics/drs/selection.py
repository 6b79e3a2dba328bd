"""Selectional preferences: how well a noun suits a slot, such as the object of "drink". Counted from parsed text."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ccgpipe.support.files import packaged
from ccgpipe.support.numpy_files import read_npz

SELECTION_FILE = "selection.npz"


class Word(NamedTuple):
    """A noun or a slot: its row of vectors, two grades from 1 to 8, and its cluster. An unknown one has zeros."""

    row: int
    humanity: int  # how like the nouns for people it is, or how often people fill it
    prominence: int  # how often the noun is a subject or an owner, or how often "it" fills the slot
    cluster: int  # of those with like vectors


UNKNOWN = Word(0, 0, 0, 0)


class Selection:
    """Nouns and slots as vectors of one space. A slot is a role and a lemma: `subject melt`, `of price`, `is red`."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        names, grades = arrays["names"].tobytes().decode().split("\n"), arrays["grades"].tolist()
        self._words = {name: Word(row, *grades[row]) for row, name in enumerate(names) if row}
        self._vectors = arrays["vectors"].astype(np.float32, order="C") / 127

    def word(self, name: str) -> Word:
        return self._words.get(name, UNKNOWN)

    def fits(self, nouns: list[int], slot: int) -> list[float]:
        """The cosine of each noun's row with the slot's."""
        fits: list[float] = self._vectors.take(nouns, 0).dot(self._vectors[slot]).tolist()
        return fits


@cache
def standard_selection() -> Selection:
    return Selection(read_npz(packaged("grammar") / SELECTION_FILE))
