"""A scored batch as the kernels see it."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.kernels import float32, inner_kernel, kernel, uint64
from ccgpipe.kernels.ragged import running_total
from ccgpipe.parsing.grammar.tables import Tables, text_hash
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.squares import Squares
from ccgpipe.support.memo import Memo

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
NO_BRACKETS = np.zeros((0, 0), np.int32)
_MARKS = frozenset([",", ".", ":", ";"])
NO_SCORES = np.zeros(0, np.float32)
_HIGHEST_COST = 30.0  # so that no head or span is impossible


_TAGS = Memo[str, int](lambda tag: text_hash(tag) << 2 | tag.startswith("V") << 1 | (tag in _MARKS))


class SentenceArrays(NamedTuple):
    """One sentence, with the fields of BatchArrays and the user's brackets."""

    words: np.ndarray
    supertags: np.ndarray  # those of the whole batch
    heads: np.ndarray
    spans: np.ndarray
    brackets: np.ndarray = NO_BRACKETS  # [start, end]: OPEN, CROSSING, or a required constituent's place in `labels`
    labels: Sequence[Labels] = ()

    def as_batch(self) -> "BatchArrays":
        starts = np.array([0, len(self.words)], np.int64)
        return BatchArrays(starts, self.words, self.supertags, self.heads, self.spans, starts * starts)


class BatchArrays(NamedTuple):
    """A batch as the kernels read it, with the sentences end to end. A cost is a negative log-probability."""

    starts: np.ndarray  # [sentences + 1]: indexes words
    words: np.ndarray  # [words] TOKEN
    supertags: np.ndarray  # SUPERTAG, which the words index
    heads: np.ndarray  # each sentence's matrix of a ScoredBatch in turn, laid flat; empty if it has none
    spans: np.ndarray  # likewise
    square_starts: np.ndarray  # [sentences + 1]: indexes those

    def sentence(self, number: int) -> SentenceArrays:
        words, cells = (slice(*starts[number : number + 2]) for starts in (self.starts, self.square_starts))
        return SentenceArrays(self.words[words], self.supertags, self.heads[cells], self.spans[cells])

    def sentences(self) -> list[SentenceArrays]:
        return list(map(self.sentence, range(len(self.starts) - 1)))


@inner_kernel
def cost_at(scores: np.ndarray, length: int, row: int, column: int) -> float:
    """The cost of a head or span, in a sentence of this length whose matrix is the first in `scores`."""
    return min(max(-scores[uint64(row * length + column)], float32(0)), float32(_HIGHEST_COST))


class Encoder:
    """An encoder of scored batches as arrays, with the numbers that `tables` gives to categories."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        markup = tables.grammar.markup.number
        self._words = Memo[str, int](lambda word: markup(word) << 32 | text_hash(word.lower()))
        self._tagset: Sequence[Category] | None = None

    def batch(self, scored: ScoredBatch) -> BatchArrays:
        if scored.tagset is not self._tagset:
            self._tagset, self._numbers = scored.tagset, self._tables.numbers(scored.tagset)
        starts, entries = np.ascontiguousarray(scored.distribution.sentence_starts, np.int64), scored.distribution[1:]
        words, pos = (
            np.fromiter(map(memo.__getitem__, chain.from_iterable(sentences)), np.int64, starts[-1])
            for memo, sentences in ((self._words, scored.words), (_TAGS, scored.pos))
        )
        tokens, supertags = np.empty(len(words), TOKEN), np.empty(len(scored.distribution.tags), SUPERTAG)
        _encode(words, pos, self._numbers, *entries, tokens, supertags)
        heads, spans = (_flat(matrices, starts) for matrices in (scored.heads, scored.spans))
        return BatchArrays(starts, tokens, supertags, heads, spans, running_total((starts[1:] - starts[:-1]) ** 2))


def _flat(matrices: Sequence[np.ndarray] | None, starts: np.ndarray) -> np.ndarray:
    return NO_SCORES if matrices is None else np.ascontiguousarray(Squares.of(matrices, starts).flat, np.float32)


@kernel
def _encode(
    words: np.ndarray,
    pos: np.ndarray,
    numbers: np.ndarray,
    word_starts: np.ndarray,
    counts: np.ndarray,
    tags: np.ndarray,
    log_probabilities: np.ndarray,
    dictionaries: np.ndarray,
    tokens: np.ndarray,
    supertags: np.ndarray,
) -> None:
    """Fill `tokens` and `supertags`. The arguments from `word_starts` to `dictionaries` are a TagDistribution's."""
    verbs = marks = 0
    for place in range(len(words)):
        token = tokens[place]
        token.word, token.markup, token.pos = words[place], words[place] >> 32, pos[place] >> 2
        token.verbs, token.marks, token.count, token.gold = verbs, marks, counts[place], NO_GOLD
        token.first, token.end = word_starts[place], word_starts[place + 1]
        verbs, marks = verbs + (pos[place] >> 1 & 1), marks + (pos[place] & 1)
    for entry in range(len(tags)):
        supertag = supertags[entry]
        supertag.category, supertag.dictionaries = numbers[tags[entry]], dictionaries[entry]
        supertag.cost = max(-log_probabilities[entry], float32(0))
