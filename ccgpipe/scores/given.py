"""The POS tags that a user gives to a tagger: the check on them, and how they count as evidence for categories."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, repeat

import numpy as np

from ccgpipe.scores.distribution import TagDistribution, margin_of
from ccgpipe.support.progress import log

GivenTags = Sequence[Sequence[str] | None]  # for each sentence; a word that has no tag has ""
RESCUED_BETA = 1e-5  # a given tag may lift a category from this far down
_MOST_WARNINGS = 5
_MOST_NAMED = 10


def padded(words: Sequence[Sequence[str]], pos: GivenTags) -> list[list[str]]:
    """A tag or "" for every word of every sentence."""
    return [list(tags) if tags else [""] * len(sentence) for sentence, tags in zip(words, pos, strict=True)]


def tag_numbers(words: Sequence[Sequence[str]], pos: GivenTags, names: Iterable[str]) -> np.ndarray:
    """The place in `names` of each word's given tag, or -1."""
    numbers = {name: number for number, name in enumerate(names)}
    return np.fromiter(map(numbers.get, chain.from_iterable(padded(words, pos)), repeat(-1)), np.int64)


def given_pos(
    prior: TagDistribution,
    words: Sequence[Sequence[str]],
    pos: GivenTags,
    names: Iterable[str],
    likelihoods: np.ndarray,
    beta: float,
) -> TagDistribution:
    """The posterior under a table of log-likelihoods: [POS tags, as in `names`, categories]."""
    rows = tag_numbers(words, pos, names)[prior.owners]
    return posterior(prior, np.where(rows >= 0, likelihoods[rows, prior.tags], 0), beta)


def posterior(prior: TagDistribution, evidence: np.ndarray, beta: float) -> TagDistribution:
    """Bayes's rule, with a log-likelihood for each entry. Those within `beta` of their word's best stay."""
    owners, firsts = prior.owners, prior.word_starts[:-1]
    logs = prior.log_probabilities + evidence
    logs -= np.logaddexp.reduceat(logs, firsts)[owners]
    kept = logs >= np.maximum.reduceat(logs, firsts)[owners] - margin_of(beta)
    return prior.with_entries(owners[kept], prior.tags[kept], logs[kept], prior.dictionaries[kept])


class PosCheck:
    """A check that warns, once each, of given POS tags that a tagger has never seen. One that knows none reads none."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self._passed = {"", *known}
        self._warnings = 0

    def __call__(self, given: Iterable[Sequence[str] | None]) -> None:
        unknown = set(chain.from_iterable(filter(None, given))) - self._passed
        if unknown and self._known and self._warnings < _MOST_WARNINGS:
            self._passed |= unknown
            self._warnings += 1
            log.warning(
                "these POS tags are unknown to the model, and will mislead it: %.200s. It knows tags such as %s",
                " ".join(sorted(unknown)),
                " ".join(islice(self._known, _MOST_NAMED)),
            )
