"""JSON Lines: exactly one object for each sentence."""

import json
import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from json.encoder import encode_basestring as _string
from numbers import Integral
from typing import TYPE_CHECKING, Any

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import Constraint
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.ccg.rules import Step
from ccgpipe.ccg.signature import LINK_NAMES
from ccgpipe.formats.shared.nesting import Brackets, nest
from ccgpipe.result import OK, Parse, Token
from ccgpipe.support.memo import Memo
from ccgpipe.text.lemmas import lemmatise

if TYPE_CHECKING:
    from ccgpipe.result.batch import PlainParses
    from ccgpipe.text.sentence import Sentence

# Legal in a JSON string, but many readers of lines would break there, and UTF-8 has no surrogates.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_ANALYSIS = '"tokens": [%s], "dependencies": [%s], "tree": %s'
_LEAF_OPENING, _LEAF_END = '{"category": %s', ', "rule": "word", "index": %d, "children": []}'


def entry(parse: Parse, number: int) -> str:
    members = [_place(parse, parse.id), *_analysis(parse)]
    if parse.alternatives:
        others = (f"{{{', '.join(_analysis(other))}}}" for other in parse.alternatives)
        members.append(f'"alternatives": [{", ".join(others)}]')
    return _line(members)


def entries(batch: "PlainParses", numbers: Sequence[int]) -> list[str]:
    import numpy as np

    from ccgpipe.formats.shared.columns import (
        by_sentence,
        column,
        dependency_words,
        nested,
        numerals,
        of_steps,
        places_in,
        words_of,
    )

    found, tagged = batch.derivations, zip(words_of(batch), chain.from_iterable(batch.pos), strict=True)
    categories = of_steps(found, found.leaves, lambda step: _category(step.category))
    spans = np.fromiter(chain.from_iterable(chain.from_iterable(each.spans for each in batch.sentences)), int)
    offsets = numerals(', "start": %d', spans[::2]), numerals(', "end": %d}', spans[1::2])
    tokens = by_sentence(found.word_starts, column(map(_WORDS.__getitem__, tagged)), categories, *offsets, between=", ")
    heads, slots, arguments, links = found.dependencies.T
    fields = numerals('{"head": %d, "category": ', heads), categories[dependency_words(found)[0]]
    rest = numerals(', "slot": %d', slots), numerals(', "argument": %d', arguments)
    ends = column(f"{_link(name)}}}" for name in LINK_NAMES)[links]
    dependencies = by_sentence(found.dependency_starts, *fields, *rest, ends, between=", ")
    openings = of_steps(found, found.leaves, lambda step: _LEAF_OPENING % _category(step.category))
    trees = nested(found, openings + numerals(_LEAF_END, places_in(found.word_starts)), _brackets)
    return [
        _line([_place(sentence), f'"status": "{OK}"', _ANALYSIS % own])
        for sentence, own in zip(batch.sentences, zip(tokens, dependencies, trees, strict=True), strict=True)
    ]


def _line(members: Sequence[str]) -> str:
    line = f"{{{', '.join(members)}}}\n"
    return line if line.isascii() else _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def _place(sentence: "Parse | Sentence", name: str | None = None) -> str:
    text = f'"text": {_string(sentence.text)}'
    for key, value in (
        ("document", sentence.document),
        ("id", name),
        ("line", sentence.line),
        ("offset", sentence.offset),
    ):
        if value is not None:
            text += f', "{key}": {value if type(value) is int else _encode(value)}'
    return text


def _plain(name: Any) -> int | str:
    """An id that JSON has no type for, such as numpy's integers or a UUID."""
    return int(name) if isinstance(name, Integral) else str(name)


_encode = json.JSONEncoder(default=_plain).encode


def _analysis(parse: Parse) -> list[str]:
    # Written as text, since the json module recurses and a derivation can be too deep for that.
    figures = {"probability": parse.probability, "derivation_count": parse.derivation_count}
    leaves = [_LEAF_OPENING % _category(each) + _LEAF_END % index for index, each in enumerate(parse.categories)]
    tokens, dependencies = ", ".join(map(_token, parse.tokens)), ", ".join(map(_dependency, parse.dependencies))
    return [
        f'"status": "{parse.status}"',
        *(f'"{name}": {_number(value)}' for name, value in figures.items() if value is not None),
        *([f'"unmet": [{", ".join(map(_constraint, parse.unmet))}]'] if parse.unmet else ()),
        _ANALYSIS % (tokens, dependencies, nest(parse.steps, leaves, _brackets)),
    ]


def _constraint(constraint: Constraint) -> str:
    members = constraint._asdict() | {"category": constraint.category and constraint.category.text}
    return json.dumps(members, ensure_ascii=False)


def _word(word: str, lemma: str, pos: str) -> str:
    return f'{{"word": {_string(word)}, "lemma": {_string(lemma)}, "pos": {_string(pos)}, "category": '


_WORDS = Memo[tuple[str, str], str](lambda tagged: _word(tagged[0], lemmatise(*tagged), tagged[1]))


def _token(token: Token) -> str:
    word, lemma, pos, category, start, end, chunk, entity = token
    text = f'{_word(word, lemma, pos)}{_category(category)}, "start": {start}, "end": {end}'
    if chunk is not None:
        text += f', "chunk": {_string(chunk)}'
    if entity is not None:
        text += f', "entity": {_string(entity)}'
    return text + "}"


def _dependency(dependency: Dependency) -> str:
    head, category, slot, argument, link, probability = dependency
    text = f'{{"head": {head}, "category": {_category(category)}, "slot": {slot}, "argument": {argument}'
    text += _link(link)
    if probability is not None:
        text += f', "probability": {_number(probability)}'
    return text + "}"


def _link(name: str) -> str:
    return f', "long_range": true, "link": "{name}"' if name else ', "long_range": false'


def _number(value: float) -> str:
    """A number in JSON: null for infinity, which a count of derivations can reach."""
    return repr(float(value)).removesuffix(".0") if math.isfinite(value) else "null"


@lru_cache(maxsize=1 << 14)
def _category(category: Category) -> str:
    return _string(category.text)


@lru_cache(maxsize=1 << 14)
def _brackets(step: Step) -> Brackets:
    return f'{{"category": {_category(step.category)}, "rule": "{step.rule}", "children": [', ", ", "]}"
