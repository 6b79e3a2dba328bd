"""A scored batch as the kernels see it."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.markup import Markup
from ccgpipe.parsing.grammar.tables import text_hash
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
_MARKS = frozenset([",", ".", ":", ";"])
_REMEMBERED = 100_000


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


class Tokens(NamedTuple):
    starts: list[int]  # of the sentences
    words: np.ndarray
    supertags: np.ndarray

    def sentence(self, number: int) -> np.ndarray:
        return self.words[self.starts[number] : self.starts[number + 1]]


def read_tokens(scored: ScoredBatch, numbers: np.ndarray, markup: Markup) -> Tokens:
    """`numbers` has the grammar tables' number for each category of the tag set."""
    distribution = scored.distribution
    tags = _TAGS.of(scored.pos)
    words = np.empty(len(tags), TOKEN)
    words["word"], words["pos"], words["gold"] = _WORDS.of(scored.words), tags >> 2, NO_GOLD
    for name, flags in (("verbs", tags >> 1 & 1), ("marks", tags & 1)):
        words[name] = np.cumsum(flags) - flags
    words["markup"] = list(map(markup.number, chain.from_iterable(scored.words)))
    words["count"] = distribution.word_counts
    words["first"], words["end"] = distribution.word_starts[:-1], distribution.word_starts[1:]
    supertags = np.empty(len(distribution.tags), SUPERTAG)
    supertags["category"], supertags["dictionaries"] = numbers[distribution.tags], distribution.dictionaries
    supertags["cost"] = np.maximum(-distribution.log_probabilities, 0)
    return Tokens(distribution.sentence_starts.tolist(), words, supertags)
