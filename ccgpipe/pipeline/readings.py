"""More readings for an n-best list, from a network that reads given POS tags.

It scores each word alone, so a reading that changes three words pays for one surprise three times. Told one word's
other tag, it changes all three. That reading's probability is then the tag's, times its own given the tag.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.parsing.output import Candidate, ParserOutput, reading_of
from ccgpipe.scores.batch import ScoredBatch

_LEAST_CHANCE = 1e-3


class Supposition(NamedTuple):
    """A sentence of the batch, with one more POS tag than the user gave."""

    sentence: int
    pos: list[str]
    chance: float


def suppositions(scored: ScoredBatch, most: int) -> Iterator[Supposition]:
    """For each sentence, the likeliest tags that its words were not given."""
    scores, starts = scored.pos_scores, scored.distribution.sentence_starts
    assert scores
    marginals = scores.marginals(scored.distribution)
    marginals[np.arange(len(marginals)), marginals.argmax(1)] = -np.inf
    for number, given in enumerate(scores.given):
        known = list(given or [""] * len(scored.words[number]))
        own = np.where([[not tag] for tag in known], marginals[starts[number] : starts[number + 1]], -np.inf)
        for word, tag in zip(*np.unravel_index(np.argsort(-own, None, "stable")[:most], own.shape), strict=True):
            if (chance := math.exp(own[word, tag])) >= _LEAST_CHANCE:
                yield Supposition(number, [*known[:word], scores.names[tag], *known[word + 1 :]], chance)


def merged(output: ParserOutput, supposed: Sequence[tuple[float, ParserOutput]], length: int) -> ParserOutput:
    """The list with the best reading under each supposition, which comes with its chance. The first keeps its place."""
    first, *others = output.candidates
    others += (_scaled(each.candidates[0], chance) for chance, each in supposed if each.is_spanning)
    readings: dict[frozenset[tuple[int, int, int]], Candidate] = {}
    for each in [first, *sorted(others, key=lambda each: -(each.probability or 0))]:
        readings.setdefault(reading_of(each.dependencies), each)
    _, *others = list(readings.values())[:length]
    best, chances = first.probability or 0, [each.probability or 0 for each in others]
    share = min(1, (1 - best) / sum(chances), best / chances[0]) if any(chances) else 1
    return output._replace(candidates=[first, *(_scaled(each, share, marginals=False) for each in others)])


def _scaled(candidate: Candidate, share: float, marginals: bool = True) -> Candidate:
    steps, dependencies, probability = candidate
    if marginals:
        dependencies = [
            each._replace(probability=each.probability and each.probability * share) for each in dependencies
        ]
    return Candidate(steps, dependencies, probability and probability * share)
