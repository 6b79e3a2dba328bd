"""A word's alternative POS tags, and the readings that a supertagger finds only when it is told them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import IN_ANY_DICTIONARY
from ccgpipe.scores.given import GivenTags, padded
from ccgpipe.scores.supertagger import Alternatives, Supertagger
from ccgpipe.tagging.tagger import Tagger

_POS_BETA = 1e-4
_MOST_PER_WORD = 2
_CATEGORY_BETA = 1e-2  # under an alternative tag
_APART = 5  # words this far apart try their alternative tags in the same copy of the sentence
_LEAST_PROBABILITY = 1e-3  # of a tag that gets a copy to itself


class _AlternativeTag(NamedTuple):
    """Another POS tag for a word, with its odds against the best."""

    word: int
    tag: str
    log_odds: float


def more_categories(
    supertagger: Supertagger, pos_tagger: Tagger, scored: ScoredBatch, pos: GivenTags, doubted: Sequence[Iterable[int]]
) -> Alternatives:
    """Alternatives for a supertagger that follows a POS tagger, and so all but rules out what needs another tag.

    Each doubted word gains the categories of its next tags, each weighted by its own tag's odds.
    """
    given = padded(scored.words, pos)
    likely = pos_tagger.tag(scored.words, beta=_POS_BETA, given=given).probabilities()
    copies = [
        (number, others)
        for number, words in enumerate(doubted)
        for others in _spread({at: likely[number][at] for at in words if not given[number][at]}, scored.pos[number])
    ]
    if not copies:
        return Alternatives(scored)
    supposed = [[""] * len(scored.words[number]) for number, _ in copies]
    for tags, (_, others) in zip(supposed, copies, strict=True):
        for word, tag, _ in others:
            tags[word] = tag
    retagged = supertagger.score([scored.words[number] for number, _ in copies], supposed, _CATEGORY_BETA)
    return Alternatives(_widened(scored, retagged, copies))


def _spread(probabilities: Mapping[int, Mapping[str, float]], chosen: Sequence[str]) -> Iterator[list[_AlternativeTag]]:
    """A sentence's alternative tags, in groups that can share a copy of it."""
    copies = defaultdict(list)
    for word, likely in probabilities.items():
        for rank, tag in enumerate([tag for tag in likely if tag != chosen[word]][:_MOST_PER_WORD]):
            copies[rank, word % _APART].append(_AlternativeTag(word, tag, math.log(likely[tag] / max(likely.values()))))
    return iter(copies.values())


def _widened(
    scored: ScoredBatch, retagged: ScoredBatch, copies: Sequence[tuple[int, Sequence[_AlternativeTag]]]
) -> ScoredBatch:
    old, numbers = scored.distribution, {category: number for number, category in enumerate(scored.tagset)}
    places = {key: place for place, key in enumerate(zip(old.owners.tolist(), old.tags.tolist(), strict=True))}
    logs = dict(enumerate(old.log_probabilities.tolist()))
    tags: list[dict[tuple[int, Category], str]] = [{} for _ in scored.words]
    for copy, (number, others) in enumerate(copies):
        for word, tag, log_odds in others:
            for category, value in retagged.likely(copy, word).items():
                place = places.setdefault((old.sentence_starts.item(number) + word, numbers[category]), len(places))
                if value + log_odds > logs.get(place, -math.inf):
                    logs[place], tags[number][word, category] = value + log_odds, tag
    owners, categories = np.array(list(places)).T
    flags = np.concatenate([old.dictionaries, np.full(len(logs) - len(old.tags), IN_ANY_DICTIONARY)])
    distribution = old.with_entries(owners, categories, np.array([*logs.values()]), flags)
    return scored._replace(distribution=distribution, alternative_pos=tags)


def retagged_copies(supertagger: Supertagger, scored: ScoredBatch, beta: float, most: int) -> Alternatives:
    """Alternatives for a joint network that reads given tags: a copy of a sentence under each likely other tag.

    The network scores each word alone, so a reading that changes three words pays for one surprise three times.
    Told one word's other tag, it changes all three.
    """
    scores, starts = scored.pos_scores, scored.distribution.sentence_starts
    assert scores
    marginals = scores.marginals(scored.distribution)
    marginals[np.arange(len(marginals)), marginals.argmax(1)] = -np.inf
    supposed, sources = [], []
    for number, given in enumerate(padded(scored.words, scores.given)):
        logs = np.where([[not tag] for tag in given], marginals[starts[number] : starts[number + 1]], -np.inf)
        for word, tag in zip(*np.unravel_index(np.argsort(-logs, None, "stable")[:most], logs.shape), strict=True):
            if (probability := math.exp(logs[word, tag])) >= _LEAST_PROBABILITY:
                supposed.append([*given[:word], scores.names[tag], *given[word + 1 :]])
                sources.append((number, probability))
    words = [scored.words[number] for number, _ in sources]
    return Alternatives(scored, supertagger.score(words, supposed, beta) if words else None, sources)
