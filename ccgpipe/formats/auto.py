"""CCGbank's AUTO format: a header line, then a derivation on one line."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from operator import attrgetter
from typing import TYPE_CHECKING

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.ccg.signature import Signature, format_signature
from ccgpipe.formats.shared.escaping import sentence_id, treebank_words
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import OK, Parse
from ccgpipe.support.memo import Memo

if TYPE_CHECKING:
    from ccgpipe.result.batch import PlainParses

_HEADER = "ID=%s PARSER=ccgpipe NUMPARSE=%d"


def format_auto(parse: Parse, number: int = 1) -> str:
    """Two lines for each derivation of the n-best list. `number` is the ID of a parse that has none."""
    ranked = parse.ranked
    header = _HEADER % (sentence_id(parse.id, number), len(ranked))
    return "".join([f"{header}{_details(each)}\n{_derivation(each)}\n" for each in ranked])


entry = format_auto


def entries(batch: "PlainParses", numbers: Sequence[int]) -> list[str]:
    from ccgpipe.formats.shared import columns

    found, words, pos = batch.derivations, columns.treebank_column(batch).tolist(), chain.from_iterable(batch.pos)
    categories = columns.of_steps(found, found.leaves, attrgetter("category")).tolist()
    leaves = columns.column(map(_LEAVES.__getitem__, zip(categories, pos, words, repeat(batch.grammar))))
    trees = zip(numbers, columns.nested(found, leaves, _brackets), strict=True)
    return [f"{_HEADER % (number, 1)}\n{tree}\n" for number, tree in trees]


def _details(parse: Parse) -> str:
    details = "" if parse.probability is None else f" PROBABILITY={parse.probability:.6g}"
    if parse.status == OK:
        return details
    # A glue step can look just like a rule, so the header names the words at which fragments start.
    starts = sorted(node.children[1].start for node in parse.tree.postorder() if node.rule is Rule.GLUE)
    return f"{details} STARTS={','.join(map(str, [0, *starts]))} STATUS={parse.status}"


def _derivation(parse: Parse) -> str:
    steps = [step for step in parse.steps if not step.children]
    leaves = [
        _LEAVES[step.coindexation or step.category, pos, word, parse.grammar]
        for step, pos, word in zip(steps, parse.pos, treebank_words(parse.words), strict=True)
    ]
    return nest(parse.steps, leaves, _brackets)


def _leaf(fields: tuple[Category | Signature, str, str, Grammar]) -> str:
    category, pos, word, grammar = fields
    signature = grammar.coindexation(category, word) if isinstance(category, Category) else category
    return f"(<L {signature.category.text} {pos} {pos} {word} {format_signature(signature)}>)"


_LEAVES = Memo(_leaf)


@lru_cache(maxsize=1 << 14)
def _brackets(step: Step) -> Brackets:
    return f"(<T {step.category} {step.head} {len(step.children)}> ", " ", " )"
