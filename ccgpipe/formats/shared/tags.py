"""The output of `ccgpipe tag`, from a batch's arrays."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from ccgpipe.tagging.sentences import Sentences, Tagging


def piped(words: Sentences, *taggings: Tagging) -> str:
    """A sentence a line, as word|TAG."""
    pieces = np.empty((len(taggings[0].ids), len(taggings) + 2), object)
    pieces[:, 0], pieces[:, -1] = _column(chain.from_iterable(words)), _column([" "])
    pieces[taggings[0].sentence_starts[1:] - 1, -1] = "\n"
    for place, tagging in enumerate(taggings, 1):
        pieces[:, place] = _marked("|", tagging.names)[tagging.ids]
    return "".join(pieces.ravel().tolist())


def multitags(words: Sentences, pos: Tagging, tags: Tagging) -> str:
    """A line for each word: the word, its POS, a count, and pairs of tag and probability. Then a blank line."""
    likely = tags.distribution
    assert likely
    rows = 2 * likely.word_starts + 4 * np.arange(len(likely.word_starts))  # where each word's pieces start
    pieces, firsts = np.empty(rows[-1], object), rows[:-1]
    pieces[firsts], pieces[firsts + 1] = _column(chain.from_iterable(words)), _marked("\t", pos.names)[pos.ids]
    pieces[firsts + 2], pieces[rows[1:] - 1] = (
        _column(map("\t%d".__mod__, np.diff(likely.word_starts).tolist())),
        _column(["\n"]),
    )
    pieces[rows[likely.sentence_starts[1:]] - 1] = "\n\n"
    entries = 2 * np.arange(len(likely.tags)) + 4 * likely.owners + 3
    pieces[entries] = _marked("\t", tags.names)[likely.tags]
    pieces[entries + 1] = _column(map("\t%.6g".__mod__, np.exp(likely.log_probabilities).tolist()))
    return "".join(pieces.tolist())


def _marked(mark: str, names: tuple[str, ...]) -> np.ndarray:
    return _column(map(mark.__add__, names))


def _column(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(texts, object)
