"""JSON Lines: exactly one object for each sentence."""

import json
import math
import re
from collections.abc import Sequence
from itertools import chain
from json.encoder import encode_basestring as _string
from numbers import Integral
from typing import Any

import numpy as np

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.ccg.rules import Step
from ccgpipe.ccg.signature import LINK_NAMES
from ccgpipe.formats.shared.weaving import Section, are_last, once_each, only_at, woven
from ccgpipe.parsing.output import Derivations
from ccgpipe.result import Parse
from ccgpipe.result.columns import columns_of
from ccgpipe.support.columns import Column, combined, listed, numbered
from ccgpipe.support.memo import Memo
from ccgpipe.text.lemmas import lemmatise

# Legal in a JSON string, but many readers of lines would break there, and UTF-8 has no surrogates.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_GAPS = (", ", "")  # after an item of a list, and after its last


def entries(parses: Sequence[Parse], first: int) -> str:
    return lines(parses)


def lines(parses: Sequence[Parse], members: str = "") -> str:
    """Each sentence's object. `members` is the JSON of any further ones, each after a comma.

    It is written as text, since the json module is slow, and recurses where a derivation can be too deep for that.
    """
    ranked, openings, closings, ending = [], [], [], f"{_safe(members)}}}\n"
    for parse in parses:
        ranked.append(parse)
        openings.append(_safe(f'{{{_place(parse)}, {_outcome(parse)}, "tokens": ['))
        for rank, other in enumerate(parse.alternatives):
            closings.append("}, " if rank else ', "alternatives": [')
            ranked.append(other)
            openings.append(_safe(f'{{{_outcome(other)}, "tokens": ['))
        closings.append(f"}}]{ending}" if parse.alternatives else ending)
    table = columns_of(ranked)
    return woven(
        once_each(openings),
        Section(table.word_starts, _tokens(ranked, table)),
        once_each(['], "dependencies": ['] * len(ranked)),
        Section(table.dependency_starts, _dependencies(table)),
        once_each(['], "tree": '] * len(ranked)),
        Section(table.step_starts, _tree(table)),
        once_each(closings),
    )


def _safe(text: str) -> str:
    return text if text.isascii() else _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _place(parse: Parse) -> str:
    text = f'"text": {_string(parse.text)}'
    for key, value in (("document", parse.document), ("id", parse.id), ("line", parse.line), ("offset", parse.offset)):
        if value is not None:
            text += f', "{key}": {value if type(value) is int else _id(value)}'
    return text


def _id(name: Any) -> str:
    """A document's id as JSON. One that JSON cannot hold, such as a UUID or infinity, becomes a string."""
    try:
        return _encode(name)
    except (TypeError, ValueError):
        return _encode(str(name))


_encode = json.JSONEncoder(
    allow_nan=False, default=lambda name: int(name) if isinstance(name, Integral) else str(name)
).encode


def _outcome(parse: Parse) -> str:
    members = f'"status": "{parse.status}"'
    for name, value in (("probability", parse.probability), ("derivation_count", parse.derivation_count)):
        if value is not None:
            members += f', "{name}": {_number(value)}'
    if parse.unmet:
        members += f', "unmet": [{", ".join(map(_constraint, parse.unmet))}]'
    return members


def _constraint(constraint: Constraint) -> str:
    members = constraint._asdict() | {"category": constraint.category and constraint.category.text}
    if constraint.tag is None:
        del members["tag"]
    return json.dumps(members, ensure_ascii=False)


def _tokens(parses: Sequence[Parse], table: Derivations) -> list[Column[str]]:
    words: list[str] = []
    for parse in parses:
        tagged, lemmas = zip(parse.words, parse.pos, strict=True), parse.own_lemmas
        words += [_word(token, lemmas.get(token)) for token in tagged] if lemmas else map(_WORDS.__getitem__, tagged)
    spans = np.fromiter(chain.from_iterable(chain.from_iterable([parse.word_spans for parse in parses])), np.intp)
    gaps, ends = Column(_GAPS, are_last(table.word_starts)), numbered(spans[1::2])
    columns = [
        listed(words),
        table.categories.mapped(_CATEGORIES.__getitem__),
        numbered(spans[::2]).mapped(', "start": {}'.format),
    ]
    if not any(parse.chunks or parse.entities for parse in parses):
        return [*columns, combined(', "end": {}}}{}'.format, ends, gaps)]
    tags = list(chain.from_iterable(map(_further_tags, parses)))
    return [*columns, ends.mapped(', "end": {}'.format), listed(tags), gaps.mapped("}".__add__)]


def _word(tagged: tuple[str, str], lemma: str | None = None) -> str:
    word, pos = tagged
    lemma = lemma or lemmatise(word, pos)
    return _safe(f'{{"word": {_string(word)}, "lemma": {_string(lemma)}, "pos": {_string(pos)}, "category": ')


def _further_tags(parse: Parse) -> list[str]:
    members = [""] * len(parse.words)
    for name, tags in (("chunk", parse.chunks), ("entity", parse.entities)):
        if tags:
            members = [f'{before}, "{name}": {_safe(_string(tag))}' for before, tag in zip(members, tags, strict=True)]
    return members


def _dependencies(table: Derivations) -> list[Column[str]]:
    heads, slots, arguments, links = table.dependencies.T
    gaps, kinds = Column(_GAPS, are_last(table.dependency_starts)), Column(_LINKS, links)
    columns = [
        numbered(heads).mapped('{{"head": {}, "category": '.format),
        combined(
            '{}, "slot": {}, "argument": '.format,
            table.head_categories.mapped(_CATEGORIES.__getitem__),
            numbered(slots),
        ),
    ]
    if not table.probabilities:
        return [*columns, combined("{}{}".format, numbered(arguments), combined("{}}}{}".format, kinds, gaps))]
    shares = ["" if share is None else f', "probability": {_number(share)}' for share in table.probabilities]
    return [*columns, combined("{}{}".format, numbered(arguments), kinds), listed(shares), gaps.mapped("}".__add__)]


def _tree(table: Derivations) -> list[Column[str]]:
    """The trees, with a row for each step in preorder. A word's row closes the steps that end with it."""
    steps = table.steps.mapped(lambda step: step)
    sizes = np.array([len(step.children) for step in steps.values]).take(steps.codes)
    [leaves], count = (sizes == 0).nonzero(), len(sizes)
    # With the steps on a stack, each lies where its first word lay. So by height, a word leads the steps that it opens.
    by_height = (1 - sizes).cumsum().argsort(kind="stable")
    opens = sizes.take(by_height) == 0
    first_words = by_height[opens].take(opens.cumsum() - 1)
    preorder = by_height[::-1].take(first_words[::-1].argsort(kind="stable"))
    [rows] = (sizes.take(preorder) == 0).nonzero()
    indices = np.arange(len(leaves)) - table.word_starts[:-1].repeat(np.diff(table.word_starts))
    closed, gaps = numbered(np.diff(leaves, append=count) - 1), Column(_GAPS, are_last(table.word_starts))
    return [
        Column(list(map(_OPENINGS.__getitem__, steps.values)), steps.codes.take(preorder)),
        only_at(rows, count, numbered(indices).mapped('{}, "children": []}}'.format)),
        only_at(rows, count, combined(lambda ended, gap: "]}" * ended + gap, closed, gaps)),
    ]


def _number(value: float) -> str:
    """A number in JSON: null for infinity, which a count of derivations can reach."""
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else "null"


def _opening(step: Step) -> str:
    rest = f'"{step.rule}", "children": [' if step.children else '"word", "index": '
    return f'{{"category": {_CATEGORIES[step.category]}, "rule": {rest}'


# The pieces that recur, since this format is printed in bulk.
_WORDS, _OPENINGS = Memo(_word), Memo(_opening)
_CATEGORIES = Memo[Category, str](lambda category: _string(category.text))
_LINKS = [f', "long_range": true, "link": "{link}"' if link else ', "long_range": false' for link in LINK_NAMES]
