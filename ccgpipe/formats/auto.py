"""CCGbank's AUTO format: a header line, then a derivation on one line."""

from itertools import repeat

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.ccg.signature import Signature, format_signature
from ccgpipe.formats.auto_steps import own_rules_field
from ccgpipe.formats.shared.escaping import ESCAPED_BRACKETS, sentence_id
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import OK, Parse
from ccgpipe.support.memo import Memo


def format_auto(parse: Parse, number: int = 1) -> str:
    """Two lines for each derivation of the n-best list. `number` is the ID of a parse that has none."""
    header = f"ID={sentence_id(parse.id, number)} PARSER=ccgpipe NUMPARSE={1 + len(parse.alternatives)}"
    text = f"{header}{_details(parse)}\n{_derivation(parse)}\n"
    for other in parse.alternatives:
        text += f"{header}{_details(other)}\n{_derivation(other)}\n"
    return text


entry = format_auto


def _details(parse: Parse) -> str:
    details = "" if parse.probability is None else f" PROBABILITY={parse.probability:.6g}"
    if parse.status == OK:
        return details + own_rules_field(parse.steps) if any(map(_OWN_RULES.__getitem__, parse.steps)) else details
    # A glue step can look just like a rule, so the header names the words at which fragments start.
    starts = sorted(node.children[1].start for node in parse.tree.postorder() if node.rule is Rule.GLUE)
    return f"{details} STARTS={','.join(map(str, [0, *starts]))} STATUS={parse.status}"


def _derivation(parse: Parse) -> str:
    categories = [step.coindexation or step.category for step in parse.steps if not step.children]
    leaves = map(_LEAVES.__getitem__, zip(categories, parse.pos, parse.words, repeat(parse.grammar)))
    return nest(parse.steps, leaves, _BRACKETS.__getitem__)


def _leaf(fields: tuple[Category | Signature, str, str, Grammar]) -> str:
    category, pos, word, grammar = fields
    word = ESCAPED_BRACKETS.get(word, word)
    signature = grammar.coindexation(category, word) if isinstance(category, Category) else category
    return f"(<L {signature.category.text} {pos} {pos} {word} {format_signature(signature)}>)"


_LEAVES = Memo(_leaf)
_BRACKETS = Memo[Step, Brackets](lambda step: (f"(<T {step.category} {step.head} {len(step.children)}> ", " ", " )"))
_OWN_RULES = Memo[Step, str](lambda step: own_rules_field([step]))
