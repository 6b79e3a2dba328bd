"""Words as the encoder's word pieces, and sentences as batches of windows that the encoder can take."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

_RESERVED_POSITIONS = 2  # RoBERTa's family numbers its pieces from 2
MOST_PIECES = 12  # of one word; a longer one, such as an address, keeps its two ends
# The encoder learnt from text as it is typed, so treebank tokens get their usual spelling and spacing back.
_TYPED = {"``": '"', "''": '"', "`": "'"}
_CLITICS = ["n't", "'s", "'m", "'re", "'ve", "'ll", "'d"]
_NO_SPACE_BEFORE = frozenset([*_CLITICS, *",.;:?!%)]}'", "''", "..."])
_NO_SPACE_AFTER = frozenset([*"([{$#`", "``"])

Pieces = list[tuple[int, ...]]  # for each word of a sentence


class PieceBatch(NamedTuple):
    """The network's input."""

    ids: np.ndarray  # [windows, pieces], padded
    is_piece: np.ndarray  # [windows, pieces]: not padding
    places: np.ndarray  # every word's pieces in turn, as places in `ids` laid flat
    firsts: np.ndarray  # [words]: where each word starts in `places`
    is_word: np.ndarray  # [sentences, words of the longest]: not padding

    def owners(self) -> np.ndarray:
        """The number of the sentence that each piece is in, padding apart."""
        of_windows = np.empty(len(self.ids), int)
        of_windows[self.places[self.firsts] // self.ids.shape[1]] = self.is_word.nonzero()[0]
        return of_windows.repeat(self.is_piece.sum(1))


class Marks(NamedTuple):
    """The numbers of the encoder's special pieces."""

    start: int
    end: int
    padding: int
    unknown: int


class WordPieces:
    """The encoder's tokenizer, for words.

    `cut` gives a text's pieces; to it a typed `<s>` or `[MASK]` is text, and not one of the encoder's own marks.
    `positions` is the size of the encoder's window.
    """

    def __init__(self, cut: Callable[[str], list[int]], marks: Marks, positions: int) -> None:
        self._pieces_of, self._marks = cut, marks
        self._capacity = positions - _RESERVED_POSITIONS - 2
        self._most = min(MOST_PIECES, max(self._capacity // 4, 2))
        self._of_text = lru_cache(1 << 16)(self._cut)

    def of(self, words: Sequence[str]) -> Pieces:
        pieces = []
        for place, word in enumerate(words):
            is_joined = place > 0 and (word.lower() in _NO_SPACE_BEFORE or words[place - 1] in _NO_SPACE_AFTER)
            pieces.append(self._of_text(("" if is_joined else " ") + _TYPED.get(word, word)))
        return pieces

    def _cut(self, text: str) -> tuple[int, ...]:
        ids = self._pieces_of(text.encode(errors="replace").decode())  # the tokenizer refuses a lone surrogate
        if len(ids) > self._most:
            ids = ids[: self._most // 2] + ids[-(self._most // 2) :]
        return tuple(ids) or (self._marks.unknown,)

    def batch(self, sentences: Sequence[Pieces]) -> PieceBatch:
        marks = self._marks
        windows: list[list[int]] = []
        words = []  # each word's window, and the range of its pieces there
        for pieces in sentences:
            starts = [0, *accumulate(map(len, pieces))]
            ids = list(chain.from_iterable(pieces))
            for first, owned in _windows(starts, self._capacity):
                words += [(len(windows), starts[word] - first + 1, starts[word + 1] - first + 1) for word in owned]
                windows.append([marks.start, *ids[first : first + self._capacity], marks.end])
        width = max(map(len, windows))
        return PieceBatch(
            np.array([window + [marks.padding] * (width - len(window)) for window in windows]),
            _unpadded(windows),
            np.array([window * width + place for window, first, end in words for place in range(first, end)]),
            np.array([0, *accumulate(end - first for _, first, end in words[:-1])]),
            _unpadded(sentences),
        )


def _unpadded(rows: Sequence[Sequence[Any]]) -> np.ndarray:
    lengths = np.array(list(map(len, rows)))
    return np.arange(lengths.max()) < lengths[:, None]


def _windows(starts: Sequence[int], capacity: int) -> Iterator[tuple[int, range]]:
    """Each window's first piece, and the words that are read from it: those away from its cut ends."""
    word, count, total, context = 0, len(starts) - 1, starts[-1], capacity // 4
    while word < count:
        first = max(min(starts[word] - context, total - capacity), 0)
        limit = total if first + capacity >= total else first + capacity - context
        end = word + 1
        while end < count and starts[end + 1] <= limit:
            end += 1
        yield first, range(word, end)
        word = end


def by_length(sentences: Sequence[Pieces], batch_pieces: int) -> list[list[int]]:
    """The sentences' numbers in batches of like length, so that little is padding. Ties keep their order."""
    sizes = [sum(map(len, pieces)) + 2 for pieces in sentences]
    batches: list[list[int]] = []
    for number in sorted(range(len(sizes)), key=sizes.__getitem__):
        if not batches or (len(batches[-1]) + 1) * sizes[number] > batch_pieces:
            batches.append([])
        batches[-1].append(number)
    return batches
