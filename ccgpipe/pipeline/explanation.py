"""Asking why: what stopped a spanning analysis, or what became of the analysis that the user wanted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ccgpipe.ccg.derivation import fold
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.parsing.diagnosis import LIMIT, ROOT, Reason
from ccgpipe.parsing.settings import MAX_WORDS
from ccgpipe.pipeline.pieces import Piece, PieceParser
from ccgpipe.result import OK, Parse
from ccgpipe.text.inputs import SupertaggedSentence
from ccgpipe.text.marked import MarkedSentence
from ccgpipe.text.sentence import Sentence


class Explanation(NamedTuple):
    """A sentence's parse, with the reasons why it has no spanning analysis or is not the wanted one."""

    parse: Parse
    wanted: Parse | None  # the best derivation with the user's marks or categories, or the one that was given
    reasons: Sequence[Reason]  # none if nothing did

    def __str__(self) -> str:
        if self.wanted is None:
            success = "it has a spanning analysis"
        elif [step[:3] for step in self.wanted.steps] == [step[:3] for step in self.parse.steps]:
            success = "it is the parser's choice"
        else:
            success = "the parser's choice has the same categories and dependencies"
        lines = [*(f"not met: {mark}" for mark in (self.wanted.unmet if self.wanted else ())), *map(str, self.reasons)]
        return "\n".join(lines or [success])


def explain(given: Sentence | Parse, parse: Callable[[Sentence], Parse], parser: PieceParser) -> Explanation:
    if isinstance(given, Parse):
        sentence, wanted = _words_alone(given), given
        if given.status != OK:  # nobody wants fragments: the question is why there were any
            return explain(sentence, parse, parser)
    else:
        sentence = given
        is_marked = isinstance(sentence, MarkedSentence) and (sentence.pos or sentence.constraints)
        if not (is_marked or isinstance(sentence, SupertaggedSentence)):
            chosen = parse(sentence)
            return Explanation(chosen, None, [] if chosen.status == OK else _reasons(parser, sentence, chosen, None))
        wanted = parse(sentence)
    chosen = parse(_words_alone(sentence))
    return Explanation(chosen, wanted, _reasons(parser, sentence, chosen, wanted))


def _words_alone(given: Sentence | Parse) -> Sentence:
    return replace(
        Sentence.from_words(given.words), line=given.line or 1, offset=given.offset or 0, document=given.document
    )


def _reasons(parser: PieceParser, sentence: Sentence, parse: Parse, wanted: Parse | None) -> list[Reason]:
    """An explanation's reasons. `sentence` is what the user gave, with any marks; `parse` is of its words alone."""
    pieces = parser.plan(sentence.forms).pieces
    if len(pieces) > 1:
        return [Reason(LIMIT, f"a sentence of over {MAX_WORDS} words is parsed in pieces", 0, len(parse.words))]
    if not pieces:
        return [Reason(ROOT, "quotation marks alone make no allowed root", 0, len(parse.words))]
    piece, positions = Piece.of(sentence, sentence.forms).part(pieces[0]), pieces[0].positions
    if wanted is None or wanted.status != OK or wanted.unmet:
        with parser.parser.diagnosis(parser.scored(piece), parser.search) as diagnosis:
            reasons = diagnosis.obstacles()
        if not reasons and (wanted or parse).status != OK:
            return [Reason(LIMIT, "a token is over the limit on its length", 0, len(parse.words))]
    elif parse.status == OK and _reading(parse) == _reading(wanted):
        reasons = []
    else:
        chosen = _steps_over(parse.steps, positions) if parse.status == OK else None
        scored = parser.scored(Piece(piece.forms), beta=0.0)
        with parser.parser.diagnosis(scored, parser.search) as diagnosis:
            reasons = diagnosis.shortfalls(_steps_over(wanted.steps, positions), chosen)
    return [reason._replace(start=positions[reason.start], end=positions[reason.end - 1] + 1) for reason in reasons]


def _reading(parse: Parse) -> tuple[object, ...]:
    """A key that derivations share if they differ only in needless composition, or in where punctuation goes."""
    changes = sorted(step.category for step in parse.steps if step.rule is Rule.LEX)
    return parse.categories, [arc[:4] for arc in parse.dependencies], changes


def _steps_over(steps: Sequence[Step], positions: Sequence[int]) -> list[Step]:
    """The derivation without the quotation marks that the parser was not shown."""
    shown = set(positions)

    def branch(step: Step, children: list[list[Step]]) -> list[Step]:
        below = [inner for child in children for inner in child]
        return [*below, step] if all(children) else below

    return fold(steps, lambda step, position: [step] if position in shown else [], branch)
