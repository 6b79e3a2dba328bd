"""The supertagger that is a POS tagger followed by a tagger of categories, as in Clark and Curran (2007)."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError, ModelError
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.distribution import margin_of, reweighted
from ccgpipe.support.locks import cached_property
from ccgpipe.tagging.sentences import Sentences, completed_pos
from ccgpipe.tagging.tagger import Tagger

RESCUED_BETA = 1e-5  # a given tag may lift a category from this far down


def categories_of(supertagger: Tagger, folder: Path) -> tuple[Category, ...]:
    try:
        return tuple(map(Category.parse, supertagger.tags))
    except InputError as error:
        raise ModelError(f"{folder}: a tag of the supertagger is damaged: {error}") from None


class TwoStageSupertagger:
    """A Supertagger over a model's taggers `pos` and `super`.

    `taggers` loads a model's tagger by its task's name, so input with POS tags needs no POS tagger.
    """

    def __init__(self, folder: Path, taggers: Callable[[str], Tagger]) -> None:
        self._folder, self._taggers = folder, taggers

    @cached_property
    def _tagset(self) -> tuple[Category, ...]:
        return categories_of(self._taggers("super"), self._folder)

    def score(
        self, words: Sentences, pos: Sequence[Sequence[str] | None], beta: float, structure: bool = True
    ) -> ScoredBatch:
        supertagger = self._taggers("super")
        supertagger.check_pos(pos)
        tags = completed_pos(
            words, pos, lambda some, known: self._taggers("pos").tag(some, beta=supertagger.pos_beta, given=known)
        )
        is_partial = [bool(own and not all(own)) for own in pos]
        if not any(is_partial):
            return ScoredBatch(words, tags.sentences(), self._tagset, supertagger.distribution(words, tags, beta=beta))
        # The supertagger has learnt to doubt POS tags. Whole sentences of them may be another tagger's, but a tag that
        # is singled out is meant, so it also counts by Bayes's rule.
        marked = [
            own if own and partly else [""] * len(each)
            for each, own, partly in zip(words, pos, is_partial, strict=True)
        ]
        rows = np.array([supertagger.lexicon.pos.row(tag) for own in marked for tag in own])
        likely = supertagger.distribution(words, tags, beta=min(beta, RESCUED_BETA))
        evidence = self._pos_evidence[np.repeat(rows, np.diff(likely.word_starts)), likely.tags]
        likely = reweighted(likely, evidence, margin_of(beta))
        return ScoredBatch(words, tags.sentences(), self._tagset, likely)

    @cached_property
    def _pos_evidence(self) -> np.ndarray:
        """[POS tags, categories]: log-likelihood ratios. The last row, for any other tag or none, is 0."""
        counts = self._taggers("super").lexicon.pos.smoothed(len(self._tagset))
        association = np.log(counts / counts.sum(0) / counts.sum(1, keepdims=True) * counts.sum())
        # Evidence against a category counts twice: the counts have a tagger's errors, and the user makes none.
        return np.vstack([association + np.minimum(association, 0), np.zeros(len(self._tagset))])
