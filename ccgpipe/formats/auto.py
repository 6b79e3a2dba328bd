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
    """A parse as AUTO: two lines for each derivation. `number` is the ID of a parse that has none."""
    header = f"ID={sentence_id(parse.id, number)} PARSER=ccgpipe NUMPARSE={1 + len(parse.alternatives)}"
    text = ""
    for ranked in parse.ranked:
        derivation = _derivation(ranked)  # first, since it notes any steps that the header must name
        text += f"{header}{_details(ranked)}\n{derivation}\n"
    return text


entry = format_auto


def _details(parse: Parse) -> str:
    details = "" if parse.probability is None else f" PROBABILITY={parse.probability:.6g}"
    if parse.status == OK:
        has_own_rules = _OWN_STEPS and not _OWN_STEPS.isdisjoint(parse.steps)
        return details + own_rules_field(parse.steps) if has_own_rules else details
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


def _brackets(step: Step) -> Brackets:
    if own_rules_field([step]):
        _OWN_STEPS.add(step)
    return f"(<T {step.category} {step.head} {len(step.children)}> ", " ", " )"


_LEAVES, _BRACKETS = Memo(_leaf), Memo(_brackets)
_OWN_STEPS: set[Step] = set()  # those printed so far that the default grammar lacks; mostly there are none
