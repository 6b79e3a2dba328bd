"""Discovering useful conjunctions: those under which a tagger's errors on held-out text repeat themselves."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ccgpipe.tagging.features.contexts import ABSENT, ContextReader
from ccgpipe.tagging.features.predicates import MOST_ATOMS, Predicate
from ccgpipe.tagging.sentences import Batch, Example
from ccgpipe.tagging.tagger import Tagger

_BETA = 0.02
_SMALLEST_ERROR = 0.03
_PRIOR = 1.0
_MIXERS = (0x9E3779B97F4A7C1, 0xC2B2AE3D27D4EB4)


def discover_conjunctions(tagger: Tagger, held_out: Sequence[Example], count: int) -> list[Predicate]:
    """The pairs of predicates with the most gain beyond that of either alone."""
    singles = [p for p in tagger.predicates if not p.history and not p.is_real]
    reader, batch = ContextReader(singles, tagger.lexicon), Batch.of(held_out)
    words, tags, errors = _errors(tagger, batch, tagger.lexicon.number(example.tags for example in held_out))
    contexts = reader.read(batch)
    keys = reader.keys(contexts, np.ones(len(contexts.values), bool))[words].T.copy()
    alone = [_gain(column, column, tags, errors) for column in keys]
    known = {frozenset(predicate.atoms) for predicate in singles}
    gains = {}
    for first, second in combinations(range(len(singles)), 2):
        atoms = tuple(dict.fromkeys(singles[first].atoms + singles[second].atoms))
        if len(atoms) <= MOST_ATOMS and frozenset(atoms) not in known:
            known.add(frozenset(atoms))
            gain = _gain(keys[first], keys[second], tags, errors)
            gains[Predicate(atoms)] = gain - max(alone[first], alone[second], 0)
    return [predicate for predicate in sorted(gains, key=lambda p: -gains[p])[:count] if gains[predicate] > 0]


def _errors(tagger: Tagger, batch: Batch, gold: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Words, tags, and by how much the tag's probability falls short of the truth."""
    likely = tagger.distribution(*batch, beta=_BETA)
    owners = np.repeat(np.arange(len(gold)), np.diff(likely.word_starts))
    known, size = np.flatnonzero(gold >= 0), len(tagger.tags)
    pairs, places = np.unique(np.append(owners * size + likely.tags, known * size + gold[known]), return_inverse=True)
    errors = np.bincount(places, np.append(-np.exp(likely.log_probabilities), np.ones(len(known))))
    kept = np.abs(errors) >= _SMALLEST_ERROR
    return pairs[kept] // size, pairs[kept] % size, errors[kept]


def _gain(first: np.ndarray, second: np.ndarray, tags: np.ndarray, errors: np.ndarray) -> float:
    """A Newton step's gain for each feature, leaving out each error's product with itself, which is only noise."""
    holds = (first != ABSENT) & (second != ABSENT)
    features = np.unique((first * _MIXERS[0] + second * _MIXERS[1] + tags)[holds], return_inverse=True)[1]
    totals, squares = np.bincount(features, errors[holds]), np.bincount(features, errors[holds] ** 2)
    return float(((totals**2 - squares) / (squares + _PRIOR)).sum())
