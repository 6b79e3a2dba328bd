"""Jigg XML, as ccg2lambda reads it: tokens, and a flat list of spans for each derivation."""

import math
import re
from collections.abc import Iterator

from ccgpipe.ccg.derivation import Derivation, fold
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.formats.shared.escaping import attributes, markup
from ccgpipe.formats.shared.lowering import lowered, tagged_tokens
from ccgpipe.formats.xml import CANDC_RULES
from ccgpipe.result import Parse
from ccgpipe.result.stream import record_id

HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n<root>\n<document id="d0">\n<sentences>\n'
FOOTER = "</sentences>\n</document>\n</root>\n"
# ccg2lambda's converter puts `=true` before a comma too, and its templates match only that.
_END_OF_FEATURE = re.compile(r"[,\]]")
_ABSORBING = ("N", "NP", "S", "S\\NP")


def entry(parse: Parse, number: int) -> str:
    name = f"s{number - 1}"
    lines = [f"<sentence{attributes(id=name, record=record_id(parse))}>{markup(parse.text)}", " <tokens>"]
    for index, (columns, category) in enumerate(zip(tagged_tokens(parse.tokens), parse.categories, strict=True)):
        surface = {"surf": columns.pop("word"), "base": columns.pop("lemma")}
        lines.append(
            f"  <token{attributes(id=f'{name}_{index}', start=index, span=1, **surface, **columns, cat=category)} />"
        )
    lines.append(" </tokens>")
    for rank, ranked in enumerate(parse.ranked):
        lines += _derivation(ranked, name, rank)
    return "\n".join([*lines, "</sentence>\n"])


def _derivation(parse: Parse, sentence: str, rank: int) -> Iterator[str]:
    root = fold(lowered(parse.steps, CANDC_RULES).steps(), _leaf, _with_marks_on_arguments)
    nodes = list(root.postorder())[::-1]
    names = {node: f"{sentence}_ccg{rank}_sp{place}" for place, node in enumerate(nodes)}
    score = math.log(parse.probability) if parse.probability else 0.0
    yield f" <ccg{attributes(id=f'{sentence}_ccg{rank}', root=names[nodes[0]], score=score, status=parse.status)}>"
    for node in nodes:
        details = attributes(
            id=names[node],
            root="true" if node is nodes[0] else None,
            category=_END_OF_FEATURE.sub(r"=true\g<0>", node.category.text),
            begin=node.start,
            end=node.end,
            terminal=None if node.children else f"{sentence}_{node.start}",
            child=" ".join(names[child] for child in node.children) or None,
            rule=node.rule if node.children else None,
        )
        yield f"  <span{details} />"
    yield " </ccg>"


def _leaf(step: Step, position: int) -> Derivation:
    return Derivation(step.category, index=position)


def _with_marks_on_arguments(step: Step, children: list[Derivation]) -> Derivation:
    """A mark between a functor and its noun, clause or verb phrase goes with the latter.

    ccg2lambda absorbs punctuation into only a few categories, and applies it as a function to the others.
    """
    left, right = children[0], children[-1]
    if step.rule is not Rule.FA or right.category.without_features.text not in _ABSORBING:
        return Derivation(step.category, step.rule, children)
    while left.rule is Rule.RP and left.category.without_features.text != "S/S":
        left, right = left.children[0], Derivation(right.category, Rule.LP, [left.children[1], right])
    return Derivation(step.category, step.rule, [left, right])
