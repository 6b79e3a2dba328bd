"""A scored batch as the kernels see it."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.kernels import float32, kernel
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
_NO_BRACKETS = np.zeros((0, 0), np.int32)
_MARKS = frozenset([",", ".", ":", ";"])
NO_COSTS = np.zeros((0, 0), np.float32)
_HIGHEST_COST = 30.0  # so that no head or span is impossible


_TAGS = Memo[str, int](lambda tag: text_hash(tag) << 2 | tag.startswith("V") << 1 | (tag in _MARKS))


class SentenceArrays(NamedTuple):
    """One sentence, as the kernels read it. A cost is a negative log-probability."""

    words: np.ndarray  # [words] TOKEN
    supertags: np.ndarray  # SUPERTAG: those of the whole batch, which its words index
    heads: np.ndarray  # [dependent, head]: costs; empty if the supertagger gives none
    spans: np.ndarray  # [first word, last word]: likewise
    brackets: np.ndarray = _NO_BRACKETS  # [start, end]: OPEN, CROSSING, or a required constituent's place in `labels`
    labels: Sequence[Labels] = ()


class BatchArrays(NamedTuple):
    """A batch as the kernels read it, with the sentences end to end."""

    starts: np.ndarray  # [sentences + 1]: indexes words
    words: np.ndarray
    supertags: np.ndarray
    heads: np.ndarray  # each sentence's matrix in turn, laid flat
    spans: np.ndarray
    square_starts: np.ndarray  # [sentences + 1]: indexes those

    def sentence(self, number: int) -> SentenceArrays:
        words = self.words[self.starts[number] : self.starts[number + 1]]
        cells, shape = slice(*self.square_starts[number : number + 2]), (len(words), len(words))
        heads, spans = (flat[cells].reshape(shape) if len(flat) else NO_COSTS for flat in (self.heads, self.spans))
        return SentenceArrays(words, self.supertags, heads, spans)

    def sentences(self) -> list[SentenceArrays]:
        return list(map(self.sentence, range(len(self.starts) - 1)))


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
        heads, spans = (_flat(matrices, starts) for matrices in (scored.heads, scored.spans))
        return BatchArrays(starts, *_encode(words, pos, self._numbers, starts, *entries, heads, spans))


def _flat(matrices: Sequence[np.ndarray] | None, starts: np.ndarray) -> np.ndarray:
    return NO_COSTS.ravel() if matrices is None else Squares.of(matrices, starts).flat


@kernel
def _encode(
    words: np.ndarray,
    pos: np.ndarray,
    numbers: np.ndarray,
    starts: np.ndarray,
    word_starts: np.ndarray,
    counts: np.ndarray,
    tags: np.ndarray,
    log_probabilities: np.ndarray,
    dictionaries: np.ndarray,
    heads: np.ndarray,
    spans: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """The rest of BatchArrays. The arguments from `starts` to `dictionaries` are a TagDistribution."""
    tokens, supertags, verbs, marks = np.empty(len(words), TOKEN), np.empty(len(tags), SUPERTAG), 0, 0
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
    square_starts = np.zeros(len(starts), np.int64)
    for sentence in range(len(starts) - 1):
        square_starts[sentence + 1] = square_starts[sentence] + (starts[sentence + 1] - starts[sentence]) ** 2
    return tokens, supertags, _costs(heads), _costs(spans), square_starts


@kernel
def _costs(log_probabilities: np.ndarray) -> np.ndarray:
    costs = np.empty(len(log_probabilities), np.float32)
    for place in range(len(costs)):
        costs[place] = min(max(-log_probabilities[place], float32(0)), float32(_HIGHEST_COST))
    return costs
