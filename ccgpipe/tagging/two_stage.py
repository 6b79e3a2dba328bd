"""The supertagger that is a POS tagger followed by a tagger of categories, as in Clark and Curran (2007)."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError, ModelError
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.tagging.sentences import Sentences, completed_pos
from ccgpipe.tagging.tagger import Tagger


class TwoStageSupertagger:
    """A Supertagger over a model's taggers `pos` and `super`.

    `taggers` loads a model's tagger by its task's name, so input with POS tags needs no POS tagger.
    """

    def __init__(self, folder: Path, taggers: Callable[[str], Tagger]) -> None:
        self._folder, self._taggers = folder, taggers

    @cached_property
    def _tagset(self) -> tuple[Category, ...]:
        try:
            return tuple(map(Category.parse, self._taggers("super").tags))
        except InputError as error:
            raise ModelError(f"{self._folder}: a tag of the supertagger is damaged: {error}") from None

    def score(self, words: Sentences, pos: Sequence[Sequence[str] | None], beta: float) -> ScoredBatch:
        supertagger = self._taggers("super")
        supertagger.check_pos(pos)
        tags = completed_pos(words, pos, lambda untagged: self._taggers("pos").tag(untagged, beta=supertagger.pos_beta))
        return ScoredBatch(words, tags.sentences(), self._tagset, supertagger.distribution(words, tags, beta=beta))
