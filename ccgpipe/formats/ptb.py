"""Bracketed trees, one a line. Inside a category, braces stand for round brackets."""

from ccgpipe.ccg.rules import Step
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import OK, Parse

_BRACES = str.maketrans("()", "{}")
_IN_WORDS = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


def entry(parse: Parse, number: int) -> str:
    return "".join(map(_tree, parse.ranked))


def _tree(parse: Parse) -> str:
    # NLTK takes a backslash before a bracket for an escape, so such a word gets a space after it.
    words = [word.translate(_IN_WORDS) + " " * word.endswith("\\") for word in parse.words]
    leaves = [
        f"({category.text.translate(_BRACES)} ({pos.translate(_IN_WORDS)} {word}))"
        for category, pos, word in zip(parse.categories, parse.pos, words, strict=True)
    ]
    return f"({'ROOT' if parse.status == OK else 'FRAGMENTS'} {nest(parse.steps, leaves, _brackets)})\n"


def _brackets(step: Step) -> Brackets:
    return f"({step.category.text.translate(_BRACES)} ", " ", ")"
