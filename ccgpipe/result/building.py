"""Making a Parse from the parser's output."""

from collections.abc import Sequence

from ccgpipe.ccg.grammar import Grammar
from ccgpipe.parsing.output import ParserOutput
from ccgpipe.result.parse import FRAGMENTS, OK, Parse


def build_parse(output: ParserOutput, words: Sequence[str], pos: Sequence[str], grammar: Grammar) -> Parse:
    ranked = []
    for steps, dependencies, probability in output.candidates:
        status = OK if output.is_spanning else FRAGMENTS
        ranked.append(Parse(words, pos, steps, status, probability=probability, grammar=grammar))
        ranked[-1].dependencies = dependencies
    ranked[0].alternatives, ranked[0].derivation_count = ranked[1:], output.derivation_count
    return ranked[0]
