"""The POS tags that a word takes with its other categories.

A supertagger that follows a POS tagger all but rules out the readings that need another tag, so those are sought.
A joint one has no such blind spot, and says itself which tag goes with a category.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.parsing.output import ParserOutput
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import IN_ANY_DICTIONARY
from ccgpipe.scores.supertagger import Supertagger

RivalTags = dict[tuple[int, Category], str]  # by a word and a category: the POS tag under which that is likeliest
Odds = Mapping[int, Mapping[str, float]]  # by word: the probabilities of its POS tags, best first
POS_BETA = 1e-4
_MOST_RIVALS = 2  # of one word's tag
_CATEGORY_BETA = 1e-2  # under a rival tag
_APART = 5  # words this far apart try their rival tags in the same copy of the sentence


class _Rival(NamedTuple):
    """Another POS tag for a word, with its odds against the best."""

    word: int
    tag: str
    log_odds: float


def agreeing_tags(scored: ScoredBatch, outputs: Sequence[ParserOutput]) -> list[RivalTags]:
    """From a joint supertagger's scores: the tags that suit the categories which the parser chose."""
    scores, likely = scored.pos_scores, scored.distribution
    assert scores
    # Each word's present tag is the best under this category.
    usual = list(map(scores.tagset.__getitem__, scores.likeliest.tolist()))
    found = []
    for first, given, output in zip(likely.sentence_starts.tolist(), scores.given, outputs, strict=False):
        tags = RivalTags()
        for candidate in output.candidates:
            for word, category in enumerate([step.category for step in candidate.steps if not step.children], first):
                is_free = category is not usual[word] and not (given and given[word - first])
                if is_free and (tag := scores.with_category(word, category)):
                    tags[word - first, category] = tag
        found.append(tags)
    return found


def with_rivals(
    scored: ScoredBatch, odds: Sequence[Odds], supertagger: Supertagger
) -> tuple[ScoredBatch, list[RivalTags]]:
    """The batch with the categories of the other tags in `odds`, each weighted by its own tag's odds."""
    found = [RivalTags() for _ in odds]
    copies = [(number, rivals) for number, own in enumerate(odds) for rivals in _copies(own, scored.pos[number])]
    if not copies:
        return scored, found
    given = [[""] * len(scored.words[number]) for number, _ in copies]
    for tags, (_, rivals) in zip(given, copies, strict=True):
        for word, tag, _ in rivals:
            tags[word] = tag
    retagged = supertagger.score([scored.words[number] for number, _ in copies], given, _CATEGORY_BETA)
    old, numbers = scored.distribution, {category: number for number, category in enumerate(scored.tagset)}
    places = {key: place for place, key in enumerate(zip(old.owners.tolist(), old.tags.tolist(), strict=True))}
    logs = dict(enumerate(old.log_probabilities.tolist()))
    for copy, (number, rivals) in enumerate(copies):
        for word, tag, log_odds in rivals:
            for category, value in retagged.likely(copy, word).items():
                place = places.setdefault((old.sentence_starts.item(number) + word, numbers[category]), len(places))
                if value + log_odds > logs.get(place, -inf):
                    logs[place], found[number][word, category] = value + log_odds, tag
    owners, categories = np.array(list(places)).T
    flags = np.concatenate([old.dictionaries, np.full(len(logs) - len(old.tags), IN_ANY_DICTIONARY)])
    return scored._replace(distribution=old.with_entries(owners, categories, np.array([*logs.values()]), flags)), found


def _copies(odds: Odds, chosen: Sequence[str]) -> Iterator[list[_Rival]]:
    copies = defaultdict(list)
    for word, likely in odds.items():
        for rank, tag in enumerate([tag for tag in likely if tag != chosen[word]][:_MOST_RIVALS]):
            copies[rank, word % _APART].append(_Rival(word, tag, log(likely[tag] / max(likely.values()))))
    return iter(copies.values())
