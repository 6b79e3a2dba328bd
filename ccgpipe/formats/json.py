"""JSON Lines: exactly one object for each sentence."""

import json
import math
import re
from functools import lru_cache
from json.encoder import encode_basestring as _string
from numbers import Integral
from typing import Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.rules import Step
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import Parse, Token

# Legal in a JSON string, but many readers of lines would break there, and UTF-8 has no surrogates.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def entry(parse: Parse, number: int) -> str:
    place = {"id": parse.id, "line": parse.line, "offset": parse.offset}
    members = [f'"text": {_string(parse.text)}']
    if parse.document is not None:
        members.append(f'"document": {json.dumps(parse.document, default=_plain)}')
    members += [f'"{name}": {json.dumps(value)}' for name, value in place.items() if value is not None]
    members += _analysis(parse)
    if parse.alternatives:
        others = (f"{{{', '.join(_analysis(other))}}}" for other in parse.alternatives)
        members.append(f'"alternatives": [{", ".join(others)}]')
    line = f"{{{', '.join(members)}}}\n"
    return line if line.isascii() else _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def _plain(name: Any) -> int | str:
    """An id that JSON has no type for, such as numpy's integers or a UUID."""
    return int(name) if isinstance(name, Integral) else str(name)


def _analysis(parse: Parse) -> list[str]:
    # Written as text, since the json module recurses and a derivation can be too deep for that.
    figures = {"probability": parse.probability, "derivation_count": parse.derivation_count}
    leaves = [
        f'{{"category": {_category(category)}, "rule": "word", "index": {index}, "children": []}}'
        for index, category in enumerate(parse.categories)
    ]
    return [
        f'"status": "{parse.status}"',
        *(f'"{name}": {_number(value)}' for name, value in figures.items() if value is not None),
        *([f'"unmet": [{", ".join(map(_constraint, parse.unmet))}]'] if parse.unmet else ()),
        f'"tokens": [{", ".join(map(_token, parse.tokens))}]',
        f'"dependencies": [{", ".join(map(_dependency, parse.dependencies))}]',
        f'"tree": {nest(parse.steps, leaves, _brackets)}',
    ]


def _constraint(constraint: Constraint) -> str:
    members = constraint._asdict() | {"category": constraint.category and constraint.category.text}
    return json.dumps(members, ensure_ascii=False)


def _token(token: Token) -> str:
    word, lemma, pos, category, start, end, chunk, entity = token
    text = (
        f'{{"word": {_string(word)}, "lemma": {_string(lemma)}, "pos": {_string(pos)}, '
        f'"category": {_category(category)}, "start": {start}, "end": {end}'
    )
    if chunk is not None:
        text += f', "chunk": {_string(chunk)}'
    if entity is not None:
        text += f', "entity": {_string(entity)}'
    return text + "}"


def _dependency(dependency: Dependency) -> str:
    head, category, slot, argument, link, probability = dependency
    text = f'{{"head": {head}, "category": {_category(category)}, "slot": {slot}, "argument": {argument}'
    text += f', "long_range": true, "link": "{link}"' if link else ', "long_range": false'
    if probability is not None:
        text += f', "probability": {_number(probability)}'
    return text + "}"


def _number(value: float) -> str:
    """A number in JSON: null for infinity, which a count of derivations can reach."""
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else "null"


@lru_cache(maxsize=1 << 14)
def _category(category: Category) -> str:
    return _string(category.text)


@lru_cache(maxsize=1 << 14)
def _brackets(step: Step) -> Brackets:
    return f'{{"category": {_category(step.category)}, "rule": "{step.rule}", "children": [', ", ", "]}"
