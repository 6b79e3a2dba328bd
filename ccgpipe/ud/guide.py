"""What a derivation says of each of UD's words, with a first tree in which content words are the heads."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ccgpipe.ccg.category import BACKWARD, FORWARD, Category
from ccgpipe.ccg.rules import COMBINATORS, FORWARD_RULES, Rule, Step
from ccgpipe.result import Parse
from ccgpipe.text.forms import model_forms
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.text.wordlists import word_lists
from ccgpipe.ud.words import NO_TOKEN, Words

# The columns of `describe`. Stored models name them.
ATTRIBUTES = (
    *("word", "lemma", "prefix", "suffix2", "suffix3", "suffix4", "shape", "pos", "category", "kind"),
    *("guide", "joined", "attachment", "phrase", "bond", "changed", "gap_order", "gap_step", "piece"),
)
KIND, GUIDE, JOINED, BOND = map(ATTRIBUTES.index, ("kind", "guide", "joined", "bond"))
GAP_ORDER, GAP_STEP = map(ATTRIBUTES.index, ("gap_order", "gap_step"))
# How a word hangs on its head in the first tree. UD may choose any word of a compound as its head. The derivation has
# the last word on where an adjunct or a conjunct goes.
FREE, COMPOUND, ADJUNCT, CONJUNCT = range(4)
_ONE, _SPELLING, _FUNCTION, _PLACE = map(Struct, ("q", "5q", "3q", "9q"))  # the parts of a row
_LONGEST_FORM = 40
_REPEATS = re.compile(r"(.)\1\1+")


class Kind(IntEnum):
    """The classes of word by which features find a word's dependents."""

    OTHER = 1
    MARKER = 2
    AUXILIARY = 3
    NOMINAL = 4
    CONJUNCTION = 5
    VERB = 6
    PUNCTUATION = 7
    DETERMINER = 8
    WH = 9


_KINDS = {
    tag: kind
    for kind, tags in {
        Kind.MARKER: "IN TO POS",
        Kind.AUXILIARY: "MD",
        Kind.NOMINAL: "NN NNS NNP NNPS PRP CD EX $",
        Kind.CONJUNCTION: "CC",
        Kind.VERB: "VB VBD VBG VBN VBP VBZ",
        Kind.PUNCTUATION: ", . : `` '' -LRB- -RRB- LRB RRB LQU RQU ( ) HYPH NFP",
        Kind.DETERMINER: "DT PRP$",
        Kind.WH: "WDT WP WP$ WRB",
    }.items()
    for tag in tags.split()
}
# The arguments to which a function word gives up the headship, as bits.
_ANY, _PREDICATE, _LAST_ON_RIGHT = 1, 2, 4


class _StepFacts(NamedTuple):
    name: int
    category: int
    head: int  # the child that CCG takes for the head
    argument: int  # what kind of argument that child takes here, as bits
    children: tuple[int, ...]
    bonds: tuple[int, int]  # of each child, if it is the dependent


def _name(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def describe(parse: Parse, words: Words) -> np.ndarray:
    """The ATTRIBUTES of each word, [words, attributes]. `guide` is its head in the first tree, from 1, or 0."""
    forms = model_forms([form[:_LONGEST_FORM] for form in words.forms])
    is_plain = words.tokens == list(range(len(parse.words)))
    whole = forms if is_plain else model_forms([word[:_LONGEST_FORM] for word in parse.words])
    lexical = list(map(_lexical, whole, parse.pos, parse.categories))
    places = _places(parse.steps, [yields for _, yields in lexical])
    touches = [*(end == start for (_, end), (start, _) in pairwise(words.spans)), False]
    if is_plain:
        rows = [own + _PLACE.pack(*place, flag) for (own, _), place, flag in zip(lexical, places, touches, strict=True)]
    else:
        rows = _pieces(parse, words, forms, places, touches)
    return np.frombuffer(bytearray().join(rows), np.int64).reshape(len(rows), -1)


def _pieces(
    parse: Parse, words: Words, forms: Sequence[str], places: list[list[int]], touches: list[bool]
) -> list[bytes]:
    """The rows of a sentence with cut tokens or layout marks. The last word of a token stands for it in the tree."""
    last = {token: number for number, token in enumerate(words.tokens, 1)}
    rows, previous = [], NO_TOKEN
    for number, (form, token) in enumerate(zip(forms, words.tokens, strict=True), 1):
        if token == NO_TOKEN:
            own = _lexical(form, "NFP", Category(":"))[0]
            rows.append(own + _PLACE.pack(last[max(previous, 0)], 0, 0, 0, FREE, 0, 0, 0, 8 + touches[number - 1]))
            continue
        own = _lexical(form, parse.pos[token], parse.categories[token])[0]
        head, *attachment, gap_order, gap_step = places[token]
        is_first, is_last = token != previous, last[token] == number
        place = [head and last[head - 1], *attachment] if is_last else [last[token], 0, 0, 0, COMPOUND, 0]
        gap = [gap_order, gap_step] if is_first else [0, 0]
        rows.append(own + _PLACE.pack(*place, *gap, touches[number - 1] + 2 * (not is_first) + 4 * (not is_last)))
        previous = token
    return rows


@lru_cache(maxsize=1 << 16)
def _lexical(form: str, pos: str, category: Category) -> tuple[bytes, int]:
    """A word's own attributes, and the arguments to which it gives up the headship."""
    name, spelling, role = _spelling(form)
    names, yields = _function(role, pos, category)
    return name + _ONE.pack(_name(lemmatise(form, pos).lower())) + spelling + names, yields


@lru_cache(maxsize=1 << 16)
def _spelling(form: str) -> tuple[bytes, bytes, str]:
    """The attribute `word`, those from `prefix` to `shape`, and the word's role if it is a listed one."""
    word = form.lower()
    shape = _REPEATS.sub(lambda run: run[0][:2], "".join(map(_letter_shape, form)))[:6]
    role = _roles().get(word, "")
    return _ONE.pack(_name(word)), _SPELLING.pack(*map(_name, (word[:3], word[-2:], word[-3:], word[-4:], shape))), role


@lru_cache(maxsize=1 << 12)
def _letter_shape(letter: str) -> str:
    return "X" if letter.isupper() else "x" if letter.isalpha() else "d" if letter.isdigit() else letter


@cache
def _roles() -> dict[str, str]:
    listed = {word: role for role in ("be", "have or do", "get") for word in word_lists("ud")[role]}
    return listed | dict.fromkeys("-/", "joiner")


@lru_cache(maxsize=1 << 14)
def _function(role: str, pos: str, category: Category) -> tuple[bytes, int]:
    """The attributes from `pos` to `kind`, and the arguments to which the word gives up the headship."""
    kind, yields = Kind.PUNCTUATION if role == "joiner" else _KINDS.get(pos, Kind.OTHER), 0
    takes = {part.argument.target.feature for part in category.spine() if part.slash == FORWARD}
    is_auxiliary = (role == "have or do" and takes & {"b", "pt"}) or (role == "get" and "pss" in takes)
    if kind is Kind.MARKER or (kind is Kind.WH and category.arity and category.target.name in ("S", "NP", "N")):
        yields = _ANY
    elif kind is Kind.AUXILIARY or (kind is Kind.VERB and is_auxiliary):
        kind, yields = Kind.AUXILIARY, _PREDICATE
    elif kind is Kind.VERB and role == "be" and "[thr]" not in category.text:
        kind, yields = Kind.AUXILIARY, _PREDICATE | _LAST_ON_RIGHT
    return _FUNCTION.pack(_name(pos), _name(category.text), kind), yields


@lru_cache(maxsize=1 << 14)
def _facts(step: Step) -> _StepFacts:
    head, argument = step.head if step.children else 0, 0
    if step.rule in COMBINATORS and head == step.primary:
        taken = step.children[head].argument
        is_forward = step.rule in FORWARD_RULES
        is_predicate = is_forward and taken.target.name == "S" and taken.slash == BACKWARD
        is_last = is_forward and step.children[head].result.slash != FORWARD
        argument = _ANY | _PREDICATE * is_predicate | _LAST_ON_RIGHT * is_last
    elif step.rule is Rule.GLUE:
        head = 0
    name = " ".join([step.rule.value, *(child.text for child in step.children), step.category.text])
    children = tuple(_name(child.text) for child in step.children)
    return _StepFacts(_name(name), _name(step.category.text), head, argument, children, _bonds(step))


def _bonds(step: Step) -> tuple[int, int]:
    if step.rule not in COMBINATORS:
        return FREE, CONJUNCT if step.rule is Rule.COORD else FREE
    left, right = step.children
    if step.primary:
        return FREE, ADJUNCT if right.is_modifier else FREE
    if left.is_modifier and left.target.name in ("N", "NP"):
        return ADJUNCT if left.argument.is_modifier else COMPOUND, FREE
    return FREE, ADJUNCT if right.name == "PP" else FREE


def _places(steps: Sequence[Step], yields: list[int]) -> list[list[int]]:
    """Each token's attributes from `guide` to `gap_step`.

    `joined` is the number of the step that makes it a dependent, `attachment` that step, and `phrase` its category
    then. `changed` is the last unary step that it heads. The gap's step is the one that joins it to the token before.
    """
    places: list[list[int]] = []
    phrases: list[tuple[int, int]] = []  # the head and the first token of each
    for order, (name, category, side, argument, children, bonds) in enumerate(map(_facts, steps), 1):
        if not children:
            phrases.append((len(places), len(places)))
            places.append([0, len(steps) + 1, 0, category, FREE, 0, 0, 0])
        elif len(children) == 1:
            places[phrases[-1][0]][5] = name
        else:
            (right, middle), (left, start) = phrases.pop(), phrases.pop()
            head, dependent = (right, left) if side else (left, right)
            if yields[head] & argument:
                head, dependent, side = dependent, head, 1 - side
                yields[head] = 0
                for place in places[middle:] if dependent >= middle else places[start:middle]:
                    if place[0] == dependent + 1 and place[4] != CONJUNCT:  # as `not` goes from `did` to its verb
                        place[0] = head + 1
            places[dependent][:5] = head + 1, order, name + side, children[1 - side], bonds[1 - side]
            places[middle][6:] = order, name
            phrases.append((head, start))
    places[phrases[0][0]][3] = _facts(steps[-1]).category
    return places
