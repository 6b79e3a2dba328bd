"""Filling a frame with phrases and words, drawn at random."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from tools.data.construction_bank.frames import VARIABLE, Frames, Item, Production
from tools.data.construction_bank.words import BankWord

_OPTIONAL_SHARE = 0.3
_LONGEST_MINOR_WORD = 3  # that a title leaves in lower case
_FRAME = "frame"
_PARTNER = "+"
_CASES = {"%title": str.capitalize, "%lower": str.lower}
_PERSONS = {"I": "I", "me": "I", "we": "I", "us": "I", "you": "you"}
_TAKES_AN = re.compile(r"(?!uni|use|eu|one)[aeiou]|hour|honest|heir", re.IGNORECASE)

Intended = tuple[int, int, int]  # head, slot and argument


class Constituent(NamedTuple):
    """A phrase: the positions of words, smaller constituents, and the dependencies intended among them."""

    category: Category
    children: list["Constituent | int"]
    intended: list[Intended]


class Draft(NamedTuple):
    words: list[BankWord]
    root: Constituent


class Unfillable(Exception):
    """A draw that led to a class with no fitting word, or to a repetition. Another draw may do."""


@dataclass
class _Expansion:
    children: list[Constituent | int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    intended: list[Intended] = field(default_factory=list)


class Sampler:
    def __init__(self, frames: Frames, part: str, rng: Random) -> None:
        self.frames, self.rng = frames, rng
        self.lists = {
            name: [word for word in words if (word.partition("+")[0] in frames.held_out) == (part == "dev")]
            if frames.words.kind(name).is_open
            else words
            for name, words in frames.words.lists.items()
        }

    def draft(self, frame: Production) -> Draft:
        """Fill the frame, inside one of the phrases that its symbol names."""
        self.words: list[BankWord] = []
        self.used: set[str] = set()
        self.case = ""
        self.frame = frame
        self.frame_values: dict[str, str] = {}
        match self._symbol(self._bind(frame.symbol, self.frame_values)).children:
            case [Constituent() as root]:
                return Draft(_spelt(self.words, self.case), root)
        raise InputError(f"the phrase {frame.symbol} needs a category, to be a whole sentence")

    def _bind(self, symbol: str, values: dict[str, str]) -> str:
        for name in VARIABLE.findall(symbol):
            if name not in values:
                values[name] = self.rng.choice(self.frames.variables[name])
        return VARIABLE.sub(lambda match: values[match[0]], symbol)

    def _production(self, production: Production, given: Mapping[str, str], result: Category | None) -> _Expansion:
        values, whole = dict(given), _Expansion()
        heads: dict[str, list[int]] = {}
        for item in production.items:
            if item.symbol in _CASES:
                self.case = item.symbol
            elif not item.is_optional or self.rng.random() < _OPTIONAL_SHARE:
                part = self._item(item, values)
                whole.children += part.children
                whole.intended += part.intended
                heads[item.label] = part.heads
        marked = [item.label for item in production.items if item.is_head] or list(heads)[-1:]
        whole.heads = [head for label in marked for head in heads.get(label, ())]
        for head, slot, argument in production.links:
            whole.intended += [(one, slot, other) for one in heads.get(head, ()) for other in heads.get(argument, ())]
        if result:
            whole.children = [Constituent(result, whole.children, whole.intended)]
        return whole

    def _item(self, item: Item, values: dict[str, str]) -> _Expansion:
        if item.word:
            return self._word(item.word)
        if item.symbol == _FRAME:
            return self._production(self.frame, self.frame_values, item.category)
        return self._symbol(self._bind(item.symbol, values), item.category)

    def _symbol(self, symbol: str, category: Category | None = None) -> _Expansion:
        if options := self.frames.expansions(symbol):
            [(production, values)] = self.rng.choices(options, [option.weight for option, _ in options])
            start = len(self.words)
            expansion = self._production(production, values, production.category and (category or production.category))
            if category and not production.category:
                if len(self.words) != start + 1:
                    raise InputError(f"{symbol} is no constituent and no single word, so it cannot be given a category")
                self.words[-1] = self.words[-1]._replace(category=category)
            return expansion
        words, stem = self.frames.words, symbol.partition(".")[0]
        if stem not in words.kinds:
            if stem in self.frames.phrase_names:
                raise Unfillable(symbol)
            raise InputError(f"{symbol} is neither a phrase nor a word list")
        name, form = words.split_symbol(symbol)
        if not self.lists.get(name):
            raise Unfillable(symbol)
        word = words.inflect(self.rng.choice(self.lists[name]), words.kind(name), form)
        return self._word(word._replace(category=category or word.category))

    def _word(self, word: BankWord) -> _Expansion:
        if sense := word.lemma or _PERSONS.get(word.text):  # no "boys met a boy", and no "we told me"
            if sense in self.used:
                raise Unfillable(sense)
            self.used.add(sense)
        self.words.append(word)
        return _Expansion([len(self.words) - 1], [len(self.words) - 1])


def _spelt(words: list[BankWord], case: str) -> list[BankWord]:
    """The words as spelt: with selected prepositions filled in, `a` or `an`, and capitals."""
    partners = [word.partner for word in words if word.partner]
    spelt: list[BankWord] = []
    for word, following in zip(words, [*words[1:], words[-1]], strict=True):
        text, pos = word.text, word.pos
        if text == _PARTNER:
            if len(set(partners)) != 1:
                raise Unfillable(_PARTNER)
            text, pos = partners[0], "TO" if partners[0] == "to" else pos
        elif text == "a" and _TAKES_AN.match(following.text):
            text = "an"
        is_minor = pos in ("PRP", "IN", "TO", "DT", "CC") and len(text) <= _LONGEST_MINOR_WORD
        if case and pos != "NNP" and not is_minor:
            text = _CASES[case](text)
        if not spelt and case != "%lower":
            text = text[0].upper() + text[1:]
        spelt.append(word._replace(text=text, pos=pos))
    return spelt
