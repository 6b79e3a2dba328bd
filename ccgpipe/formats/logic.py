"""A first-order formula for each sentence, on one line, as `nltk.sem.Expression.fromstring` reads it."""

from ccgpipe.formats.shared.formulas import formula_or_refusal
from ccgpipe.result import Parse
from ccgpipe.semantics.formulas import to_text
from ccgpipe.semantics.templates import Templates


def entry(parse: Parse, number: int, templates: Templates | None = None) -> str:
    return "".join(f"{to_text(formula_or_refusal(each, number, templates))}\n" for each in parse.ranked)
