"""A scored batch as the kernels see it."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from ccgpipe.kernels.ragged import running_total
from ccgpipe.parsing.grammar.tables import Tables, text_hash
from ccgpipe.scores.batch import ScoredBatch

TOKEN = np.dtype(
    [
        ("word", np.uint32),
        ("pos", np.uint32),
        ("verbs", np.int32),  # how many come before this word in the batch
        ("marks", np.int32),
        ("count", np.int32),  # in the supertagger's training data
        ("markup", np.int32),  # its number among the words with co-indexation of their own, or 0
        ("first", np.int32),  # its supertags
        ("end", np.int32),
        ("gold", np.int32),  # in training, a category that the word gets whatever its probability
    ]
)
SUPERTAG = np.dtype([("category", np.int32), ("cost", np.float32), ("dictionaries", np.int32)])
NO_GOLD = -1
OPEN, CROSSING = -1, -2  # a span that no bracket touches, and one that a bracket rules out
MOST_LABELS = 8  # of one span
Labels = tuple[Category, ...]  # the categories that a required constituent must have, one above the other
_NO_BRACKETS = np.zeros((0, 0), np.int32)
_MARKS = frozenset([",", ".", ":", ";"])
_REMEMBERED = 100_000
NO_COSTS = np.zeros((0, 0), np.float32)
_HIGHEST_COST = 30.0  # so that no head or span is impossible


class _Memo(dict[str, int]):
    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function

    def __missing__(self, text: str) -> int:
        if len(self) >= _REMEMBERED:
            self.clear()
        self[text] = value = self._function(text)
        return value

    def of(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        return np.fromiter(map(self.__getitem__, chain.from_iterable(sentences)), np.int64)


_WORDS = _Memo(lambda word: text_hash(word.lower()))
_TAGS = _Memo(lambda tag: text_hash(tag) << 2 | tag.startswith("V") << 1 | (tag in _MARKS))


class SentenceArrays(NamedTuple):
    """One sentence, as the kernels read it. A cost is a negative log-probability."""

    words: np.ndarray  # [words] TOKEN
    supertags: np.ndarray  # SUPERTAG: those of the whole batch, which its words index
    heads: np.ndarray  # [dependent, head]: costs; empty if the supertagger gives none
    spans: np.ndarray  # [first word, last word]: likewise
    brackets: np.ndarray = _NO_BRACKETS  # [start, end]: OPEN, CROSSING, or a required constituent's place in `labels`
    labels: Sequence[Labels] = ()


class BatchArrays(NamedTuple):
    """The same for a whole batch, with the sentences end to end."""

    words: np.ndarray
    supertags: np.ndarray
    starts: np.ndarray  # [sentences + 1]: indexes words
    heads: np.ndarray  # each sentence's matrix in turn, laid flat
    spans: np.ndarray
    square_starts: np.ndarray  # [sentences + 1]: indexes those

    def sentence(self, number: int) -> SentenceArrays:
        words = self.words[self.starts[number] : self.starts[number + 1]]
        own, shape = slice(*self.square_starts[number : number + 2]), (len(words), len(words))
        heads, spans = (flat[own].reshape(shape) if len(flat) else NO_COSTS for flat in (self.heads, self.spans))
        return SentenceArrays(words, self.supertags, heads, spans)

    def sentences(self) -> list[SentenceArrays]:
        return list(map(self.sentence, range(len(self.starts) - 1)))


class Encoder:
    """Turns scored batches into arrays, with the numbers that `tables` gives to categories."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._markup = _Memo(tables.grammar.markup.number)
        self._tagset: Sequence[Category] | None = None

    def batch(self, scored: ScoredBatch) -> BatchArrays:
        if scored.tagset is not self._tagset:
            self._tagset, self._numbers = scored.tagset, self._tables.numbers(scored.tagset)
        distribution = scored.distribution
        tags = _TAGS.of(scored.pos)
        words = np.empty(len(tags), TOKEN)
        words["word"], words["pos"], words["gold"] = _WORDS.of(scored.words), tags >> 2, NO_GOLD
        for name, flags in (("verbs", tags >> 1 & 1), ("marks", tags & 1)):
            words[name] = np.cumsum(flags) - flags
        words["markup"], words["count"] = self._markup.of(scored.words), distribution.word_counts
        words["first"], words["end"] = distribution.word_starts[:-1], distribution.word_starts[1:]
        supertags = np.empty(len(distribution.tags), SUPERTAG)
        supertags["category"], supertags["dictionaries"] = self._numbers[distribution.tags], distribution.dictionaries
        supertags["cost"] = np.maximum(-distribution.log_probabilities, 0)
        starts, lengths = distribution.sentence_starts.astype(np.int64), np.diff(distribution.sentence_starts)
        heads, spans = (_costs(matrices, lengths.tolist()) for matrices in (scored.heads, scored.spans))
        return BatchArrays(words, supertags, starts, heads, spans, running_total(lengths * lengths))


def _costs(matrices: Sequence[np.ndarray] | None, lengths: Sequence[int]) -> np.ndarray:
    if matrices is not None and [matrix.shape for matrix in matrices] != [(length, length) for length in lengths]:
        raise InputError("a sentence's head or span scores need a row and a column for each word")
    return np.clip(-np.concatenate([NO_COSTS, *(matrices or ())], None, dtype=np.float32), 0, _HIGHEST_COST)
