"""The protocol of a supertagger, whatever kind of model it is."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.scores.given import GivenTags


class Alternatives(NamedTuple):
    """The scores that a batch would get if its words had other POS tags."""

    scored: ScoredBatch  # the same sentences, with any categories that those tags add
    retagged: ScoredBatch | None = None  # copies of sentences, each scored as if one more tag had been given
    sources: Sequence[tuple[int, float]] = ()  # for each copy: its sentence, and the probability of that tag


class Supertagger(Protocol):
    """A model that gives words their POS tags and scores their categories.

    It is safe to call from several threads. A sentence's scores depend on the others in its batch only by rounding.
    """

    reads_pos: bool = True  # whether a given tag changes the scores of other words too

    def score(self, words: Sequence[Sequence[str]], pos: GivenTags, beta: float, structure: bool = True) -> ScoredBatch:
        """POS tags for every word, and each category whose probability is within the factor `beta` of its best.

        Given tags come back unchanged, and are evidence for the categories.
        No sentence is empty. Every array of the result is indexed by `words`.
        Without `structure`, it may leave out the scores of heads and spans.
        """
        ...

    def alternatives(
        self, scored: ScoredBatch, pos: GivenTags, beta: float, doubted: Sequence[Iterable[int]], copies: int = 0
    ) -> Alternatives:
        """The readings that its own choice of POS tags hides in `scored`, which it made from `pos` and `beta`.

        `doubted` has each sentence's words that may gain categories. A sentence gets at most `copies` copies.
        A model that reads no tags hides nothing.
        """
        return Alternatives(scored)
