"""Bracketed trees, one a line. Inside a category, braces stand for round brackets."""

from ccgpipe.ccg.rules import Step
from ccgpipe.formats.shared.escaping import sentence_id
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import OK, Parse
from ccgpipe.result.stream import record_id

_BRACES = str.maketrans("()", "{}")
_IN_WORDS = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


def entry(parse: Parse, number: int) -> str:
    name = record_id(parse)
    suffix = f"-{sentence_id(name, number).translate(_IN_WORDS)}" if name else ""
    return "".join(_tree(ranked, suffix) for ranked in parse.ranked)


def _tree(parse: Parse, suffix: str) -> str:
    # NLTK takes a backslash before a bracket for an escape, so such a word gets a space after it.
    words = [word.translate(_IN_WORDS) + " " * word.endswith("\\") for word in parse.words]
    leaves = [
        f"({category.text.translate(_BRACES)} ({pos.translate(_IN_WORDS)} {word}))"
        for category, pos, word in zip(parse.categories, parse.pos, words, strict=True)
    ]
    return f"({'ROOT' if parse.status == OK else 'FRAGMENTS'}{suffix} {nest(parse.steps, leaves, _brackets)})\n"


def _brackets(step: Step) -> Brackets:
    return f"({step.category.text.translate(_BRACES)} ", " ", ")"
