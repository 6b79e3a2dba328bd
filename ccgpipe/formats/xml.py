"""C&C's XML: a `ccg` element for each derivation."""

from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.formats.shared.escaping import attributes
from ccgpipe.formats.shared.lowering import lowered, tagged_tokens
from ccgpipe.formats.shared.nesting import Brackets, nest_indented
from ccgpipe.result import Parse
from ccgpipe.result.stream import record_id

HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n<candc>\n'
FOOTER = "</candc>\n"
CANDC_RULES = (Rule.LTC, Rule.RTC, Rule.APPO, Rule.FUNNY)


def entry(parse: Parse, number: int) -> str:
    return "".join(_derivation(ranked, number, rank, record_id(parse)) for rank, ranked in enumerate(parse.ranked, 1))


def _derivation(parse: Parse, number: int, rank: int, record: str | None) -> str:
    leaves = [
        f"<lf{attributes(start=index, span=1, **columns, cat=category)} />"
        for index, (columns, category) in enumerate(zip(tagged_tokens(parse.tokens), parse.categories, strict=True))
    ]
    details = attributes(sentence=number, id=rank, record=record, status=parse.status, probability=parse.probability)
    tree = nest_indented(lowered(parse.steps, CANDC_RULES).steps(), leaves, _brackets)
    return f"<ccg{details}>\n{tree}\n</ccg>\n"


def _brackets(step: Step) -> Brackets:
    return f"<rule{attributes(type=step.rule, cat=step.category)}>\n", "\n", "\n</rule>"
