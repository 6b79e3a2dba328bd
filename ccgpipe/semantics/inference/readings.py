"""Choosing among the n-best parses of a problem's sentences, so that like phrases are parsed alike."""

import math
from collections.abc import Sequence

from ccgpipe.result import Parse

READINGS = 8  # the length of the n-best lists
AGREEMENT = 3.0  # what a dependency shared with another sentence is worth, in log-probability
_Link = tuple[str, str, str]


def agreeing(parses: Sequence[Parse]) -> list[Parse]:
    """One reading of each sentence, for the best sum of log-probability and agreement with the last sentence."""
    *others, last = [[(each, _log_probability(each), _links(each)) for each in parse.ranked] for parse in parses]
    choices = []
    for reading, total, links in last:
        chosen = []
        for readings in others:
            scores = [score + AGREEMENT * len(links & own) for _, score, own in readings]
            chosen.append(readings[scores.index(max(scores))][0])
            total += max(scores)
        choices.append((total, [*chosen, reading]))
    return max(choices, key=lambda choice: choice[0])[1]


def _log_probability(parse: Parse) -> float:
    if parse.probability is None:
        return 0.0
    return math.log(parse.probability) if parse.probability else -math.inf


def _links(parse: Parse) -> set[_Link]:
    words = [word.lower() for word in parse.words]
    return {
        (words[each.head], f"{each.category.without_features} {each.slot}", words[each.argument])
        for each in parse.dependencies
    }
