"""The probabilities of one derivation's dependencies, from the expected counts of its forest's parts."""

import math

import numpy as np

from ccgpipe.kernels import int64, kernel
from ccgpipe.parsing.grammar.entries import LINK_BITS
from ccgpipe.parsing.search.parts import DEPENDENCY, FIELD, FIRST_AT, KIND_AT, WORD, pack_part

_LEAST_KEPT = 1e-30


@kernel
def fill_trust(
    parts: np.ndarray, costs: np.ndarray, expected: np.ndarray, left_out: float, doubt: float, trust: np.ndarray
) -> None:
    """Set `trust`, [words], to the log-probability that the forest has what each word needs. The rest are [parts]."""
    for word in range(len(trust)):
        trust[word] = 0.0
    for number in range(len(parts)):
        if parts[number] >> KIND_AT == WORD and expected[number] > 0:
            trust[parts[number] >> FIRST_AT & FIELD] += math.exp(-costs[number])
    for word in range(len(trust)):
        trust[word] = left_out * math.log(min(max(trust[word], _LEAST_KEPT), 1.0)) - doubt


@kernel
def fill_probabilities(
    parts: np.ndarray,
    expected: np.ndarray,
    trust: np.ndarray,
    categories: np.ndarray,
    rows: np.ndarray,
    probabilities: np.ndarray,
) -> None:
    """Set `probabilities`, [rows], for dependencies as rows of head, slot and argument. categories: [words]."""
    for row in range(len(rows)):
        head, slot, argument = int64(rows[row, 0]), int64(rows[row, 1]), int64(rows[row, 2])
        # A dependency is the same whatever its link.
        key = pack_part(DEPENDENCY, int64(categories[head]), head, argument, slot << LINK_BITS) >> LINK_BITS
        share = 0.0
        for number in range(len(parts)):
            if parts[number] >> LINK_BITS == key:
                share += expected[number]
        probabilities[row] = min(share, 1.0) * math.exp(trust[head] + trust[argument])
