"""Whether one system's lead over another could be chance: the paired randomisation test."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.evaluation.matches import Matches

_TRIALS_AT_ONCE = 200
_ROUNDING = 1e-9


class Significance(NamedTuple):
    """The result of a paired test."""

    difference: float  # the first system's F1 less the second's
    p_value: float  # two-sided; never below 1 / (trials + 1)
    trials: int


def paired_test(first: Sequence[Matches], second: Sequence[Matches], trials: int = 10_000) -> Significance:
    """The randomisation test of the difference in F1.

    Each trial swaps the systems' results on a random half of the sentences. The seed is fixed.
    """
    if len(first) != len(second) or not first:
        raise InputError(f"a paired test needs the same sentences, not {len(first):,} and {len(second):,}")
    ours, theirs = np.array(first, dtype=float), np.array(second, dtype=float)
    gaps = (theirs - ours)[(theirs != ours).any(axis=1)]
    our_total, their_total = ours.sum(axis=0), theirs.sum(axis=0)
    observed = float(_f1(our_total) - _f1(their_total))
    random = np.random.default_rng(0)
    as_large = 0
    for done in range(0, trials, _TRIALS_AT_ONCE):
        moved = random.integers(0, 2, (min(_TRIALS_AT_ONCE, trials - done), len(gaps))) @ gaps
        differences = _f1(our_total + moved) - _f1(their_total - moved)
        as_large += int(np.sum(np.abs(differences) >= abs(observed) - _ROUNDING))
    return Significance(observed, (as_large + 1) / (trials + 1), trials)


def _f1(totals: np.ndarray) -> np.ndarray:
    correct, predicted, gold = totals.T
    return 200 * correct / np.maximum(predicted + gold, 1)
