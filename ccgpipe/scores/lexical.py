"""A user's lexicon as a supertagger: over a model's, or alone."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from ccgpipe.ccg.category import Category, atom
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import IN_ANY_DICTIONARY
from ccgpipe.scores.given import GivenTags, padded
from ccgpipe.text.forms import model_forms

NO_POS = "X"
_UNLISTED = atom("UNLISTED")
_MARKS = {mark: atom(mark) for mark in ".,;:"} | dict.fromkeys("?!", atom("."))


class LexicalScores:
    """Scores from a lexicon: a word's categories are equally likely. A word is sought as it is, then in lower case."""

    def __init__(self, entries: Mapping[str, Sequence[Category]]) -> None:
        self._entries: dict[str, tuple[Category, ...]] = {}
        for word, categories in entries.items():
            [form] = model_forms([word])
            self._entries[form] = tuple(dict.fromkeys([*self._entries.get(form, ()), *categories]))
        self._tagset = lru_cache(1)(self._extended)  # the parser numbers a tag set once, if it is the same object

    def categories(self, form: str) -> tuple[Category, ...]:
        return self._entries.get(form) or self._entries.get(form.lower(), ())

    def unlisted(self, forms: Iterable[str]) -> list[str]:
        return [form for form in dict.fromkeys(forms) if not (self.categories(form) or form in _MARKS)]

    def scores(self, words: Sequence[Sequence[str]]) -> list[list[dict[Category, float]]]:
        """Each word's categories, with no model. Stops and commas need no entry."""
        return [
            [dict.fromkeys(self.categories(word) or [_MARKS.get(word, _UNLISTED)], 1.0) for word in sentence]
            for sentence in words
        ]

    def over(self, scored: ScoredBatch) -> ScoredBatch:
        """A supertagger's scores, with the lexicon's in place of them for its words."""
        tagset, numbers = self._tagset(tuple(scored.tagset))
        listed = list(map(self.categories, chain.from_iterable(scored.words)))
        old, sizes = scored.distribution, np.array(list(map(len, listed)))
        kept = sizes[old.owners] == 0
        columns = (
            (old.owners, np.repeat(np.arange(len(sizes)), sizes)),
            (old.tags, [numbers[category] for categories in listed for category in categories]),
            (old.log_probabilities, [-math.log(len(categories)) for categories in listed for _ in categories]),
            (old.dictionaries, np.full(sizes.sum(), IN_ANY_DICTIONARY)),
        )
        distribution = old.with_entries(*(np.concatenate([column[kept], new]) for column, new in columns))
        return scored._replace(tagset=tagset, distribution=distribution)

    def _extended(self, tagset: tuple[Category, ...]) -> tuple[tuple[Category, ...], dict[Category, int]]:
        known = set(tagset)
        whole = (
            *tagset,
            *(category for category in dict.fromkeys(chain(*self._entries.values())) if category not in known),
        )
        return whole, {category: number for number, category in enumerate(whole)}


def placeholder_tags(words: Sequence[Sequence[str]], pos: GivenTags) -> list[list[str]]:
    """The given POS tags, and NO_POS for the other words."""
    return [[tag or NO_POS for tag in tags] for tags in padded(words, pos)]
