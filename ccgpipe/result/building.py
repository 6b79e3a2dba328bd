"""Making a Parse from a sentence, the parser's output and the taggers' annotations."""

from collections.abc import Sequence
from typing import Any

from ccgpipe.ccg.grammar import Grammar
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.result.parse import FRAGMENTS, OK, KnownDependencies, Parse


def build_parse(
    output: ParserOutput, words: Sequence[str], pos: Sequence[str], grammar: Grammar, **shared: Any
) -> Parse:
    """The best parse, with the others as its alternatives. They all get the fields in `shared`, such as `text`."""
    status = OK if output.is_spanning else FRAGMENTS

    def build(candidate: Candidate, **own: Any) -> Parse:
        steps, dependencies, probability = candidate
        known = KnownDependencies(steps, grammar, dependencies)
        return Parse(
            words,
            pos,
            steps,
            status,
            probability=probability,
            grammar=grammar,
            known_dependencies=known,
            **shared,
            **own,
        )

    best, *others = output.candidates
    return build(best, alternatives=list(map(build, others)), derivation_count=output.derivation_count)
