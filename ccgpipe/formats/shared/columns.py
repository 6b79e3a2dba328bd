"""Printing a batch from its arrays. A column is an array of strings, so no line of Python runs for each word."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ccgpipe.ccg.rules import Step
from ccgpipe.formats.shared.escaping import ESCAPED_BRACKETS
from ccgpipe.formats.shared.nesting import Brackets
from ccgpipe.parsing.derivations import Derivations
from ccgpipe.result.batch import PlainParses

_LISTED_NUMBERS = 1024


def column(items: Iterable[Any]) -> np.ndarray:
    return np.fromiter(items, object)


def words_of(batch: PlainParses) -> list[str]:
    return list(chain.from_iterable([sentence.words for sentence in batch.sentences]))


def treebank_column(batch: PlainParses) -> np.ndarray:
    """As `treebank_words` spells them."""
    words = words_of(batch)
    return column(map(ESCAPED_BRACKETS.get, words, words))


def numerals(template: str, numbers: np.ndarray) -> np.ndarray:
    """Each number in the template's `%d`."""
    if numbers.max(initial=0) < _LISTED_NUMBERS:
        return _numerals(template)[numbers]
    return column(map(template.__mod__, numbers.tolist()))


@cache
def _numerals(template: str) -> np.ndarray:
    return column(map(template.__mod__, range(_LISTED_NUMBERS)))


def of_steps(derivations: Derivations, numbers: np.ndarray, describe: Callable[[Step], Any]) -> np.ndarray:
    """Each distinct step is described once."""
    used = np.flatnonzero(np.bincount(numbers))
    described = np.empty(len(derivations.table), object)
    described[used] = column(map(describe, map(derivations.table.__getitem__, used.tolist())))
    return described[numbers]


def places_in(starts: np.ndarray) -> np.ndarray:
    """Each item's place in its own run."""
    return np.arange(starts[-1]) - starts[:-1].repeat(np.diff(starts))


def dependency_words(derivations: Derivations) -> np.ndarray:
    """The heads and the arguments, as places among all the batch's words."""
    firsts = derivations.word_starts[:-1].repeat(np.diff(derivations.dependency_starts))
    return derivations.dependencies.T[::2] + firsts


def by_sentence(starts: np.ndarray, *columns: np.ndarray | str, between: str = "") -> list[str]:
    """The text of each sentence's rows. A string stands for a column of itself."""
    table = np.empty((starts[-1], len(columns) + bool(between)), object)
    for place, own in enumerate([*columns, between][: table.shape[1]]):
        table[:, place] = own if isinstance(own, np.ndarray) else column([own])
    pieces, cut = table.ravel().tolist(), bool(between)
    return [
        "".join(pieces[first : max(end - cut, first)]) for first, end in pairwise((starts * table.shape[1]).tolist())
    ]


def nested(derivations: Derivations, leaves: np.ndarray, brackets: Callable[[Step], Brackets]) -> list[str]:
    """As `nest` writes each derivation. Only the opening bracket may depend on the step."""
    steps, starts = derivations.steps, derivations.step_starts
    sizes = of_steps(derivations, steps, lambda step: len(step.children)).astype(np.int64)
    is_leaf, places = sizes == 0, np.arange(len(steps))
    # A step lands on the stack where its first word did, so that word is the last one to have had the same depth.
    by_depth = np.cumsum(1 - sizes).argsort(kind="stable")
    first_words = np.empty_like(places)
    first_words[by_depth] = by_depth[np.maximum.accumulate(places * is_leaf[by_depth])]
    inner, later = places[~is_leaf][::-1], places[is_leaf][places_in(derivations.word_starts) > 0]
    _, between, closing = brackets(derivations.table[steps[inner[0]]]) if len(inner) else ("", "", "")
    own = column([closing]).repeat(len(steps))
    own[is_leaf] = leaves
    openings = of_steps(derivations, steps[inner], lambda step: brackets(step)[0])
    owners = np.concatenate([later, first_words[inner], places])
    order = owners.argsort(kind="stable")
    pieces = np.concatenate([column([between]).repeat(len(later)), openings, own])[order]
    return by_sentence(owners[order].searchsorted(starts), pieces)
