"""JSON Lines: exactly one object for each sentence."""

import json
import math
import re
from collections.abc import Sequence
from itertools import repeat
from json.encoder import encode_basestring as _string
from numbers import Integral
from operator import add
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.rules import Step
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import Parse
from ccgpipe.support.memo import Memo
from ccgpipe.text.lemmas import lemmatise

# Legal in a JSON string, but many readers of lines would break there, and UTF-8 has no surrogates.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def entry(parse: Parse, number: int) -> str:
    members = [_place(parse), _analysis(parse)]
    if parse.alternatives:
        others = (f"{{{_analysis(other)}}}" for other in parse.alternatives)
        members.append(f'"alternatives": [{", ".join(others)}]')
    return _line(members)


def _line(members: Sequence[str]) -> str:
    line = f"{{{', '.join(members)}}}\n"
    return line if line.isascii() else _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _place(parse: Parse) -> str:
    text = f'"text": {_string(parse.text)}'
    for key, value in (("document", parse.document), ("id", parse.id), ("line", parse.line), ("offset", parse.offset)):
        if value is not None:
            text += f', "{key}": {value if type(value) is int else id_in_json(value)}'
    return text


def id_in_json(name: Any) -> str:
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
    tree = nest(parse.steps, map(_LEAVES.__getitem__, enumerate(parse.categories)), _BRACKETS.__getitem__)
    return f'{members}, "tokens": [{_tokens(parse)}], "dependencies": [{_dependencies(parse)}], "tree": {tree}'


def _constraint(constraint: Constraint) -> str:
    members = constraint._asdict() | {"category": constraint.category and constraint.category.text}
    if constraint.tag is None:
        del members["tag"]
    return json.dumps(members, ensure_ascii=False)


def _tokens(parse: Parse) -> str:
    lemmas = map(parse.own_lemmas.get, zip(parse.words, parse.pos, strict=True)) if parse.own_lemmas else repeat(None)
    words = map(_WORDS.__getitem__, zip(parse.words, lemmas, parse.pos, parse.categories, strict=False))
    members = map(add, words, map(_SPANS.__getitem__, map(tuple, parse.word_spans)))
    for name, tags in (("chunk", parse.chunks), ("entity", parse.entities)):
        if tags:
            members = map(add, members, [f', "{name}": {_string(tag)}' for tag in tags])
    return "}, ".join(members) + "}"


def _word(token: tuple[str, str | None, str, Category]) -> str:
    word, lemma, pos, category = token
    spellings = f'"word": {_string(word)}, "lemma": {_string(lemma or lemmatise(word, pos))}'
    return f'{{{spellings}, "pos": {_string(pos)}, "category": {_string(category.text)}'


def _dependencies(parse: Parse) -> str:
    return ", ".join(
        [_DEPENDENCIES[arc] if arc.probability is None else _dependency(arc) for arc in parse.dependencies]
    )


def _dependency(dependency: Dependency) -> str:
    head, category, slot, argument, link, probability = dependency
    text = f'{{"head": {head}, "category": {_string(category.text)}, "slot": {slot}, "argument": {argument}'
    text += f', "long_range": true, "link": "{link}"' if link else ', "long_range": false'
    if probability is not None:
        text += f', "probability": {_number(probability)}'
    return text + "}"


def _number(value: float) -> str:
    """A number in JSON: null for infinity, which a count of derivations can reach."""
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else "null"


def _leaf(leaf: tuple[int, Category]) -> str:
    return f'{{"category": {_string(leaf[1].text)}, "rule": "word", "index": {leaf[0]}, "children": []}}'


def _brackets(step: Step) -> Brackets:
    return f'{{"category": {_string(step.category.text)}, "rule": "{step.rule}", "children": [', ", ", "]}"


_WORDS, _DEPENDENCIES, _LEAVES, _BRACKETS = Memo(_word), Memo(_dependency), Memo(_leaf), Memo(_brackets)
_SPANS = Memo[tuple[int, ...], str](lambda span: f', "start": {span[0]}, "end": {span[1]}')
