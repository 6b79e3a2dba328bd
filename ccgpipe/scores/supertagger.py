"""What the pipeline asks of a supertagger, whatever kind of model it is."""

from collections.abc import Sequence
from typing import Protocol

from ccgpipe.scores.batch import ScoredBatch


class Supertagger(Protocol):
    """A model that gives words their POS tags and scores their categories.

    It is safe to call from several threads. A sentence's scores depend on the others in its batch only by rounding.
    """

    def score(
        self, words: Sequence[Sequence[str]], pos: Sequence[Sequence[str] | None], beta: float, structure: bool = True
    ) -> ScoredBatch:
        """POS tags for every word, and each category whose probability is within the factor `beta` of its best.

        `pos` has the tags that the user gave for each sentence, or None; a word that has none has "".
        Given tags come back unchanged, and are evidence for the categories.
        No sentence is empty. Every array of the result is indexed by `words`.
        Without `structure`, it may leave out the scores of heads and spans.
        """
        ...
