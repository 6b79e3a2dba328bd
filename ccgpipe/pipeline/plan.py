"""Which words of a sentence reach the supertagger and the parser, and how their analysis becomes the sentence's."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.derivation import Derivation, fold, glue
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.punctuation import absorb_marks
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.parsing.settings import MAX_WORDS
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

    @staticmethod
    def unless_whole(forms: Sequence[str], drops_quotes: bool) -> "SentencePlan | None":
        """The plan of a sentence that needs one, since it is not simply its own one piece."""
        needs_plan = len(forms) > MAX_WORDS or (drops_quotes and find_quotes(forms))
        return SentencePlan(forms, drops_quotes) if needs_plan else None

    def output_back(self, outputs: Sequence[ParserOutput], grammar: Grammar) -> ParserOutput:
        """The sentence's analysis, from each piece's. A sentence that was cut is fragments, with no runners-up."""
        doubtful = [
            piece.positions[at]
            for piece, output in zip(self.pieces, outputs, strict=True)
            for at in output.doubtful_tags
        ]
        pos = self._pos(output.likeliest_pos for output in outputs)
        if len(outputs) != 1:
            return ParserOutput(
                [self._joined([output.candidates[0] for output in outputs], grammar)], False, pos, None, doubtful
            )
        candidates = [self._joined([candidate], grammar) for candidate in outputs[0].candidates]
        return outputs[0]._replace(candidates=candidates, likeliest_pos=pos, doubtful_tags=doubtful)

    def _joined(self, parts: Sequence[Candidate], grammar: Grammar) -> Candidate:
        """One derivation of the sentence, from one of each piece."""
        steps = self._steps(parts, grammar)
        pos = self._pos(part.pos for part in parts)
        dependencies = [
            dependency
            for piece, part in zip(self.pieces, parts, strict=True)
            for dependency in piece.dependencies_back(part.dependencies)
        ]
        probabilities = [part.probability for part in parts if part.probability is not None]
        probability = math.prod(probabilities) if probabilities else None
        return Candidate(steps, [step.category for step in steps if not step.children], pos, dependencies, probability)

    def _pos(self, pieces: Iterable[Sequence[str]]) -> list[str]:
        pos = list(chain.from_iterable(pieces))
        for position, mark in self.quotes.items():
            pos.insert(position, QUOTE_TAGS[mark])
        return pos

    def _steps(self, parts: Sequence[Candidate], grammar: Grammar) -> Sequence[Step]:
        if not parts:
            return glue([[Step(Rule.WORD, mark)] for mark in self.quotes.values()])
        steps = parts[0].steps if len(parts) == 1 else glue([run for part in parts for run in _fragments(part.steps)])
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
