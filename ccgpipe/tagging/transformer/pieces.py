"""Words as the encoder's word pieces, and sentences as batches of windows that the encoder can take."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import torch

MOST_PIECES = 12  # of one word; a longer one, such as an address, keeps its two ends
# The encoder learnt from text as it is typed, so treebank tokens get their usual spelling and spacing back.
_TYPED = {"``": '"', "''": '"', "`": "'"}
_CLITICS = ["n't", "'s", "'m", "'re", "'ve", "'ll", "'d"]
_NO_SPACE_BEFORE = frozenset([*_CLITICS, *",.;:?!%)]}'", "''", "..."])
_NO_SPACE_AFTER = frozenset([*"([{$#`", "``"])

Pieces = list[tuple[int, ...]]  # for each word of a sentence


class PieceBatch(NamedTuple):
    """The network's input."""

    ids: torch.Tensor  # [windows, pieces], padded
    is_piece: torch.Tensor  # [windows, pieces]: not padding
    places: torch.Tensor  # every word's pieces in turn, as places in `ids` laid flat
    firsts: torch.Tensor  # [words]: where each word starts in `places`
    is_word: torch.Tensor  # [sentences, words of the longest]: not padding

    def to(self, device: torch.device) -> "PieceBatch":
        return PieceBatch(*(tensor.to(device) for tensor in self))


class WordPieces:
    """The encoder's tokenizer, for words. `window` is the most pieces that the encoder takes at once."""

    def __init__(self, tokenizer: Any, window: int) -> None:
        self._tokenizer = tokenizer
        self._capacity = window - 2
        self._most = min(MOST_PIECES, max(self._capacity // 4, 2))
        self._of_text = lru_cache(1 << 16)(self._cut)

    def of(self, words: Sequence[str]) -> Pieces:
        pieces = []
        for place, word in enumerate(words):
            is_joined = place > 0 and (word.lower() in _NO_SPACE_BEFORE or words[place - 1] in _NO_SPACE_AFTER)
            pieces.append(self._of_text(("" if is_joined else " ") + _TYPED.get(word, word)))
        return pieces

    def _cut(self, text: str) -> tuple[int, ...]:
        text = text.encode(errors="replace").decode()  # the tokenizer refuses a lone surrogate
        # A typed `<s>` or `[MASK]` is text, and not one of the encoder's own marks.
        ids = self._tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
        if len(ids) > self._most:
            ids = ids[: self._most // 2] + ids[-(self._most // 2) :]
        return tuple(ids) or (self._tokenizer.unk_token_id,)

    def batch(self, sentences: Sequence[Pieces]) -> PieceBatch:
        tokenizer = self._tokenizer
        windows: list[list[int]] = []
        words = []  # each word's window, and the range of its pieces there
        for pieces in sentences:
            starts = [0, *accumulate(map(len, pieces))]
            ids = list(chain.from_iterable(pieces))
            for first, owned in _windows(starts, self._capacity):
                words += [(len(windows), starts[word] - first + 1, starts[word + 1] - first + 1) for word in owned]
                windows.append([tokenizer.cls_token_id, *ids[first : first + self._capacity], tokenizer.sep_token_id])
        width = max(map(len, windows))
        return PieceBatch(
            torch.tensor([window + [tokenizer.pad_token_id] * (width - len(window)) for window in windows]),
            _unpadded(windows),
            torch.tensor([window * width + place for window, first, end in words for place in range(first, end)]),
            torch.tensor([0, *accumulate(end - first for _, first, end in words[:-1])]),
            _unpadded(sentences),
        )


def _unpadded(rows: Sequence[Sequence[Any]]) -> torch.Tensor:
    lengths = torch.tensor(list(map(len, rows)))
    return torch.arange(int(lengths.max())) < lengths[:, None]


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
