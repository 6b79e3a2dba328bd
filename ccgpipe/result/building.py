"""Making a Parse from a sentence, the parser's output and the taggers' annotations."""

from collections.abc import Mapping, Sequence
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint, unmet
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.parsing.output import Candidate, ParserOutput
from ccgpipe.result.parse import FRAGMENTS, OK, KnownDependencies, Parse
from ccgpipe.text.sentence import Sentence


def place_of(sentence: Sentence) -> dict[str, Any]:
    """The fields of a Parse that say how the sentence was typed, and where."""
    text = sentence.text
    spans = None if sentence.pos is None and text == " ".join(sentence.words) else sentence.spans
    return {
        "text": text,
        "spans": spans,
        "line": sentence.line,
        "offset": sentence.offset,
        "document": sentence.document,
    }


def build_parse(
    output: ParserOutput,
    words: Sequence[str],
    pos: Sequence[str],
    grammar: Grammar,
    constraints: Sequence[Constraint] = (),
    rival_tags: Mapping[tuple[int, Category], str] | None = None,
    **shared: Any,
) -> Parse:
    """The best parse, with the others as its alternatives. They all get the fields in `shared`, such as `text`.

    `rival_tags` has the POS tag that a word takes with some category, where that is not the one in `pos`.
    """
    status = OK if output.is_spanning else FRAGMENTS

    def build(candidate: Candidate, **own: Any) -> Parse:
        steps, dependencies, probability = candidate
        known = KnownDependencies(steps, grammar, dependencies)
        tags = pos
        if rival_tags:
            categories = enumerate(step.category for step in steps if not step.children)
            tags = list(map(rival_tags.get, categories, pos))
        return Parse(
            words,
            tags,
            steps,
            status,
            probability=probability,
            grammar=grammar,
            known_dependencies=known,
            unmet=unmet(constraints, steps) if constraints else (),
            **shared,
            **own,
        )

    best, *others = output.candidates
    return build(best, alternatives=list(map(build, others)), derivation_count=output.derivation_count)
