"""The weights of a log-linear tagger: for each predicate, a row of tags and their weights."""

from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, inner_kernel, prefetch, uint64


class WeightRows(NamedTuple):
    """A sparse matrix of weights, by predicate and tag.

    A row that is as long as the tag set holds every tag in order, so that it can be indexed by tag.
    """

    starts: np.ndarray  # uint32, one more than there are predicates
    tags: np.ndarray  # uint16 for each feature
    weights: np.ndarray  # for each feature


class Features(NamedTuple):
    """The predicates that hold at some words."""

    numbers: np.ndarray  # int32 (words, templates); below 0 where there is none
    amounts: np.ndarray  # float32 (words, real-valued templates): the last columns' values; others are 1


@inner_kernel
def amount_of(features: Features, row: int, column: int) -> float:
    """The value of one of a word's predicates: 1, unless it is real-valued."""
    real_column = column - features.numbers.shape[1] + features.amounts.shape[1]
    return float32(1) if real_column < 0 else features.amounts[row, real_column]


@inner_kernel
def add_row(rows: WeightRows, predicate: int, amount: float, candidates: np.ndarray, scores: np.ndarray) -> None:
    """Add a predicate's weights to the scores, which are indexed by tag. Only the candidates' are sure."""
    start, end = uint64(rows.starts[predicate]), uint64(rows.starts[predicate + 1])
    if end - start < uint64(len(scores)):
        for feature in range(start, end):
            scores[rows.tags[feature]] += amount * rows.weights[feature]
    elif 16 * len(candidates) > len(scores):
        for tag in range(uint64(len(scores))):
            scores[tag] += amount * rows.weights[start + tag]
    else:
        for place in range(len(candidates)):
            tag = uint64(candidates[place])
            scores[tag] += amount * rows.weights[start + tag]


@inner_kernel
def look_ahead(rows: WeightRows, features: Features, row: int) -> None:
    """Prefetch the weights of the next two words, which are far apart in memory."""
    for column in range(features.numbers.shape[1] if row + 2 < len(features.numbers) else 0):
        prefetch(rows.starts, features.numbers[row + 2, column])
        start = rows.starts[max(features.numbers[row + 1, column], 0)]
        prefetch(rows.tags, start)
        prefetch(rows.weights, start)


@inner_kernel
def score_word(rows: WeightRows, features: Features, row: int, candidates: np.ndarray, scores: np.ndarray) -> None:
    """Set `scores` (tags,) to the sum of a word's weights. Only those of the `candidates` are sure."""
    look_ahead(rows, features, row)
    for tag in range(len(scores)):
        scores[tag] = 0
    for column in range(features.numbers.shape[1]):
        predicate = features.numbers[row, column]
        if predicate >= 0:
            add_row(rows, predicate, amount_of(features, row, column), candidates, scores)


@inner_kernel
def count_word(rows: WeightRows, features: Features, row: int, candidates: np.ndarray, shares: np.ndarray) -> None:
    """The reverse of scoring: add each tag's share to its features. `shares` (tags,) is 0 but for the candidates."""
    look_ahead(rows, features, row)
    for column in range(features.numbers.shape[1]):
        predicate = features.numbers[row, column]
        if predicate < 0:
            continue
        amount = amount_of(features, row, column)
        start, end = uint64(rows.starts[predicate]), uint64(rows.starts[predicate + 1])
        if end - start < uint64(len(shares)):
            for feature in range(start, end):
                rows.weights[feature] += amount * shares[rows.tags[feature]]
        elif 4 * len(candidates) > len(shares):
            for tag in range(uint64(len(shares))):
                rows.weights[start + tag] += amount * shares[tag]
        else:
            for place in range(len(candidates)):
                tag = uint64(candidates[place])
                rows.weights[start + tag] += amount * shares[tag]
