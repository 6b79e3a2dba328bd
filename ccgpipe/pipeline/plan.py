"""Which words of a sentence reach the supertagger and the parser, and how their analysis becomes the sentence's."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.derivation import Derivation, fold, glue
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.punctuation import absorb_marks
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.parsing.settings import MAX_WORDS
from ccgpipe.pipeline.rivals import RivalTags
from ccgpipe.result.positions import CLOSING_QUOTE, OPENING_QUOTE, QUOTE_TAGS, Selection
from ccgpipe.text.pieces import cut_points

_PIECE_WORDS = 100  # of a sentence that is too long to parse whole


class SentencePlan:
    """A sentence as the pieces that are each tagged and parsed alone. Most are one piece, with every word.

    A long one is cut. Quotation marks are left out for a model that has never seen one, as CCGbank has none.
    """

    def __init__(self, forms: Sequence[str], drops_quotes: bool) -> None:
        self.quotes = find_quotes(forms) if drops_quotes else {}
        kept: Sequence[int] = range(len(forms))
        if self.quotes:
            kept = [position for position in kept if position not in self.quotes]
        self._kept = Selection(kept)
        if len(kept) <= MAX_WORDS:
            self.pieces = [self._kept] if kept else []
        else:
            cuts = cut_points(self._kept.take(forms), _PIECE_WORDS)
            self.pieces = [Selection(kept[start:end]) for start, end in pairwise(cuts)]

    def pos_back(self, pieces: Sequence[Sequence[str]]) -> Sequence[str]:
        """The sentence's POS tags, from each piece's."""
        tags = list(chain.from_iterable(pieces))
        for position, mark in self.quotes.items():
            tags.insert(position, QUOTE_TAGS[mark])
        return tags

    def rivals_back(self, pieces: Sequence[RivalTags | None]) -> RivalTags | None:
        """The sentence's rival POS tags, from each piece's."""
        if not any(pieces):
            return None
        return {
            (piece.positions[at], category): tag
            for piece, rivals in zip(self.pieces, pieces, strict=True)
            for (at, category), tag in (rivals or {}).items()
        }

    def output_back(self, outputs: Sequence[ParserOutput], grammar: Grammar) -> ParserOutput:
        """The sentence's analysis, from each piece's. A sentence that was cut is fragments, with no runners-up."""
        if not outputs:
            return ParserOutput(
                [Candidate(glue([[Step(Rule.WORD, mark)] for mark in self.quotes.values()]), [])], False
            )
        if len(outputs) > 1:
            return ParserOutput([self._joined([output.candidates[0] for output in outputs], grammar)], False)
        if not self.quotes:
            return outputs[0]
        candidates = [
            Candidate(self._with_quotes(steps, grammar), self._kept.dependencies_back(dependencies), probability)
            for steps, dependencies, probability in outputs[0].candidates
        ]
        return outputs[0]._replace(candidates=candidates)

    def _joined(self, bests: Sequence[Candidate], grammar: Grammar) -> Candidate:
        steps = glue([fragment for best in bests for fragment in _fragments(best.steps)])
        dependencies = [
            dependency
            for piece, best in zip(self.pieces, bests, strict=True)
            for dependency in piece.dependencies_back(best.dependencies)
        ]
        probabilities = [best.probability for best in bests if best.probability is not None]
        probability = math.prod(probabilities) if len(probabilities) == len(bests) else None
        return Candidate(self._with_quotes(steps, grammar), dependencies, probability)

    def _with_quotes(self, steps: Sequence[Step], grammar: Grammar) -> Sequence[Step]:
        if not self.quotes:
            return steps
        return absorb_marks(Derivation.from_steps(steps, self._kept.positions), self.quotes, grammar).steps()


def find_quotes(forms: Sequence[str]) -> dict[int, Category]:
    """The category of each quotation mark, by its position. A lone apostrophe is a possessive."""
    quotes = {}
    is_open = False
    for index, form in enumerate(forms):
        if form in ("``", "`"):
            quotes[index] = OPENING_QUOTE
        elif form == "''" or (form == "'" and is_open):
            quotes[index] = CLOSING_QUOTE
        if form in ("`", "'"):
            is_open = form == "`"
    return quotes


def _fragments(steps: Sequence[Step]) -> list[list[Step]]:
    """The derivations that glue joins, or the one that has none."""

    def branch(step: Step, children: list[list[list[Step]]]) -> list[list[Step]]:
        below = list(chain.from_iterable(children))
        return below if step.rule is Rule.GLUE else [[*chain.from_iterable(below), step]]

    return fold(steps, lambda step, _: [[step]], branch)
