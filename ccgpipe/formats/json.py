"""JSON Lines: exactly one object for each sentence."""

import json
import math
import re
from collections.abc import Sequence
from json.encoder import encode_basestring as _string
from numbers import Integral
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.ccg.rules import Step
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import Parse
from ccgpipe.result.parse import dependency_fields
from ccgpipe.support.memo import Memo
from ccgpipe.text.lemmas import lemmatise

# Legal in a JSON string, but many readers of lines would break there, and UTF-8 has no surrogates.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def entry(parse: Parse, number: int) -> str:
    return line(parse, "")


def line(parse: Parse, members: str) -> str:
    """A sentence's object. `members` is the JSON of any further ones, each after a comma."""
    others = ", ".join([f"{{{_analysis(other)}}}" for other in parse.alternatives])
    text = f"""{{{_place(parse)}, {_analysis(parse)}{others and f', "alternatives": [{others}]'}{members}}}\n"""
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


def _analysis(parse: Parse) -> str:
    # Written as text, since the json module recurses and a derivation can be too deep for that.
    members = f'"status": "{parse.status}"'
    for name, value in (("probability", parse.probability), ("derivation_count", parse.derivation_count)):
        if value is not None:
            members += f', "{name}": {_number(value)}'
    if parse.unmet:
        members += f', "unmet": [{", ".join(map(_constraint, parse.unmet))}]'
    categories = list(map(_CATEGORIES.__getitem__, parse.categories))
    leaves = [f'{{"category": {category}{_LEAF_ENDS[index]}' for index, category in enumerate(categories)]
    tokens, tree = _tokens(parse, categories), nest(parse.steps, leaves, _BRACKETS.__getitem__)
    return f'{members}, "tokens": [{tokens}], "dependencies": [{_dependencies(parse)}], "tree": {tree}'


def _constraint(constraint: Constraint) -> str:
    members = constraint._asdict() | {"category": constraint.category and constraint.category.text}
    if constraint.tag is None:
        del members["tag"]
    return json.dumps(members, ensure_ascii=False)


def _tokens(parse: Parse, categories: Sequence[str]) -> str:
    tagged = zip(parse.words, parse.pos, strict=True)
    lemmas = parse.own_lemmas
    words = [_word(token, lemmas.get(token)) for token in tagged] if lemmas else map(_WORDS.__getitem__, tagged)
    tokens = [
        f'{word}{category}, "start": {start}, "end": {end}'
        for word, category, (start, end) in zip(words, categories, parse.word_spans, strict=True)
    ]
    for name, tags in (("chunk", parse.chunks), ("entity", parse.entities)):
        if tags:
            tokens = [f'{token}, "{name}": {_string(tag)}' for token, tag in zip(tokens, tags, strict=True)]
    return "}, ".join(tokens) + "}"


def _word(tagged: tuple[str, str], lemma: str | None = None) -> str:
    word, pos = tagged
    lemma = lemma or lemmatise(word, pos)
    return f'{{"word": {_string(word)}, "lemma": {_string(lemma)}, "pos": {_string(pos)}, "category": '


def _dependencies(parse: Parse) -> str:
    return ", ".join(
        [
            f"{_HEADS[head]}{_CATEGORIES[category]}{_SLOTS[slot]}{argument}{_LINKS[link]}"
            f"{'' if probability is None else _PROBABILITY + _number(probability)}}}"
            for head, category, slot, argument, link, probability in dependency_fields(parse)
        ]
    )


def _number(value: float) -> str:
    """A number in JSON: null for infinity, which a count of derivations can reach."""
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else "null"


def _brackets(step: Step) -> Brackets:
    return f'{{"category": {_string(step.category.text)}, "rule": "{step.rule}", "children": [', ", ", "]}"


# The pieces that recur, since this format is printed in bulk.
_WORDS, _BRACKETS = Memo(_word), Memo(_brackets)
_CATEGORIES = Memo[Category, str](lambda category: _string(category.text))
_HEADS = Memo[int, str]('{"head": %d, "category": '.__mod__)
_SLOTS = Memo[int, str](', "slot": %d, "argument": '.__mod__)
_LINKS = Memo[str, str](lambda link: f', "long_range": true, "link": "{link}"' if link else ', "long_range": false')
_LEAF_ENDS = Memo[int, str](', "rule": "word", "index": %d, "children": []}'.__mod__)
_PROBABILITY = ', "probability": '
