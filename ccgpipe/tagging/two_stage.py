"""The supertagger that is a POS tagger followed by a tagger of categories, as in Clark and Curran (2007)."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError, ModelError
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.given import RESCUED_BETA, GivenTags, given_pos
from ccgpipe.scores.supertagger import Alternatives, Supertagger
from ccgpipe.support.locks import cached_property
from ccgpipe.tagging.alternatives import more_categories
from ccgpipe.tagging.sentences import Sentences, completed_pos
from ccgpipe.tagging.tagger import Tagger


def categories_of(supertagger: Tagger, folder: Path) -> tuple[Category, ...]:
    try:
        return tuple(map(Category.parse, supertagger.tags))
    except InputError as error:
        raise ModelError(f"{folder}: a tag of the supertagger is damaged: {error}") from None


class TwoStageSupertagger(Supertagger):
    """A Supertagger over a model's taggers `pos` and `super`.

    `taggers` loads a model's tagger by its task's name, so input with POS tags needs no POS tagger.
    """

    def __init__(self, folder: Path, taggers: Callable[[str], Tagger]) -> None:
        self._folder, self._taggers = folder, taggers

    @cached_property
    def _tagset(self) -> tuple[Category, ...]:
        return categories_of(self._taggers("super"), self._folder)

    def score(self, words: Sentences, pos: GivenTags, beta: float, structure: bool = True) -> ScoredBatch:
        supertagger = self._taggers("super")
        supertagger.check_pos(pos)
        tags = completed_pos(
            words, pos, lambda some, known: self._taggers("pos").tag(some, beta=supertagger.pos_beta, given=known)
        )
        # The supertagger has learnt to doubt POS tags. Whole sentences of them may be another tagger's, but a tag that
        # is singled out is meant, so it also counts by Bayes's rule.
        marked = [given if given and not all(given) else None for given in pos]
        likely = supertagger.distribution(words, tags, beta=min(beta, RESCUED_BETA) if any(marked) else beta)
        if any(marked):
            likely = given_pos(likely, words, marked, supertagger.lexicon.pos.rows, self._pos_evidence, beta)
        return ScoredBatch(words, tags.sentences(), self._tagset, likely)

    def alternatives(
        self, scored: ScoredBatch, pos: GivenTags, beta: float, doubted: Sequence[Iterable[int]], copies: int = 0
    ) -> Alternatives:
        return more_categories(self, self._taggers("pos"), scored, pos, doubted)

    @cached_property
    def _pos_evidence(self) -> np.ndarray:
        """The log-likelihood ratios of POS tags with categories: [POS tags, categories]."""
        counts = self._taggers("super").lexicon.pos.smoothed(len(self._tagset))
        association = np.log(counts / counts.sum(0) / counts.sum(1, keepdims=True) * counts.sum())
        # Evidence against a category counts twice: the counts have a tagger's errors, and the user makes none.
        return association + np.minimum(association, 0)
