"""Reading the bank's frames and phrases. The head of corpora/constructions/phrases.txt gives the notation."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from tools.data.construction_bank.notation import category, entries
from tools.data.construction_bank.words import VERB, BankWord, WordLists

VARIABLE = re.compile(r"(?<![^.])[A-Z](?![^.])")
_ITEM = re.compile(r"(?P<marks>[?*]*)(?P<name>[^|]+)(\|(?P<pos>[^|]+))??(\|(?P<category>[^|]+))?")


class Item(NamedTuple):
    label: str  # what the dependencies call it
    symbol: str
    is_optional: bool
    is_head: bool
    category: Category | None  # in place of its own
    word: BankWord | None  # if it is spelt out


class Link(NamedTuple):
    """An intended dependency between two items."""

    head: str
    slot: int
    argument: str


class Production(NamedTuple):
    """One way to expand a symbol. With a category the items make a constituent; without, they are spliced in."""

    symbol: str
    category: Category | None
    items: tuple[Item, ...]
    links: tuple[Link, ...]
    weight: int
    path: Path
    line: int


@dataclass
class Construction:
    name: str
    size: int  # training sentences
    frames: dict[str, list[Production]] = field(default_factory=lambda: {"train": [], "dev": []})


class Frames:
    """The words, phrases and frames in a folder such as corpora/constructions."""

    def __init__(self, folder: Path) -> None:
        self.words = WordLists(folder)
        self.variables = {"V": [name for name in self.words.lists if self.words.kind(name).paradigm == VERB]}
        self.phrases: list[Production] = []
        self.constructions: list[Construction] = []
        _read(folder / "phrases.txt", self._read_phrase)
        _read(folder / "frames.txt", self._read_frame)
        self._patterns = {phrase.symbol: self._pattern(phrase.symbol) for phrase in self.phrases}
        self._matches: dict[str, list[tuple[Production, Mapping[str, str]]]] = {}
        frames = [
            frame for construction in self.constructions for part in construction.frames.values() for frame in part
        ]
        items = [item for production in (*self.phrases, *frames) for item in production.items]
        self.held_out = self.words.held_out({item.word.text for item in items if item.word})
        self.phrase_names = {phrase.symbol.partition(".")[0] for phrase in self.phrases}

    def expansions(self, symbol: str) -> list[tuple[Production, Mapping[str, str]]]:
        """The phrases that match a symbol, each with the values of its variables."""
        if symbol not in self._matches:
            matches = ((phrase, self._patterns[phrase.symbol].fullmatch(symbol)) for phrase in self.phrases)
            self._matches[symbol] = [(phrase, match.groupdict()) for phrase, match in matches if match]
        return self._matches[symbol]

    def _pattern(self, symbol: str) -> re.Pattern[str]:
        def part(text: str) -> str:
            if text not in self.variables:
                return re.escape(text)
            return f"(?P<{text}>{'|'.join(map(re.escape, dict.fromkeys(self.variables[text])))})"

        return re.compile(r"\.".join(map(part, symbol.split("."))))

    def _read_phrase(self, entry: str, path: Path, line: int) -> None:
        match entry.split():
            case ["variable", name, "classes", *kinds]:  # a class is drawn as often as it has words
                lists = ((*key.partition("."), words) for key, words in self.words.lists.items())
                classes = [class_ for kind, _, class_, words in lists if kind in kinds for _ in words]
                self.variables[name] = [class_ for class_ in classes if f"-{class_}" not in kinds]
            case ["variable", name, "values", *values]:
                self.variables[name] = values
            case _:
                self.phrases += self._productions(entry, path, line)

    def _read_frame(self, entry: str, path: Path, line: int) -> None:
        if heading := re.fullmatch(r"\[(.+)\] +(\d+)", entry):
            self.constructions.append(Construction(heading[1], int(heading[2])))
        elif not self.constructions:
            raise InputError("expected a construction's [name] and its number of sentences")
        else:
            part = "dev" if entry.startswith("dev ") else "train"
            self.constructions[-1].frames[part] += self._productions(entry.removeprefix("dev "), path, line)

    def _productions(self, entry: str, path: Path, line: int) -> list[Production]:
        match = re.fullmatch(r"(\S+)(?: +(\S+))? += +(.+?)(?: +; +(.+))?", entry)
        if not match:
            raise InputError("expected a symbol, perhaps a category, then = and its items")
        symbol, result, body, dependencies = match.groups()
        links = tuple(map(_link, (dependencies or "").split()))
        productions = []
        for alternative in body.split(" | "):
            texts = alternative.split()
            weight = int(texts.pop(0)[:-1]) if re.fullmatch(r"\d+x", texts[0]) else 1
            items = tuple(_item(text) for text in texts if text != "%none")
            productions.append(
                Production(symbol, category(result) if result else None, items, links, weight, path, line)
            )
        items = tuple(item for production in productions for item in production.items)
        labels = {item.label for item in items}
        if unknown := {label for link in links for label in (link.head, link.argument)} - labels:
            raise InputError(f"a dependency names {min(unknown)!r}, which is no item here")
        symbols = [symbol, *(item.symbol for item in items if not item.word)]
        if unknown := {name for used in symbols for name in VARIABLE.findall(used)} - set(self.variables):
            raise InputError(f"the variable {min(unknown)} is not declared")
        return productions


def _read(path: Path, read_entry: Callable[[str, Path, int], None]) -> None:
    for line, entry in entries(path):
        try:
            read_entry(entry, path, line)
        except InputError as error:
            raise error.at(path, line) from None


def _item(text: str) -> Item:
    match = _ITEM.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} is not a symbol, symbol|category or word|POS|category")
    name, override = match["name"], category(match["category"]) if match["category"] else None
    word = BankWord(name, match["pos"], override) if match["pos"] and override else None
    label = name if word else name.partition(".")[0]
    symbol = label.rstrip("0123456789") + name[len(label) :]
    return Item(label, symbol, "?" in match["marks"], "*" in match["marks"], override, word)


def _link(text: str) -> Link:
    match = re.fullmatch(r"(.+):(\d):(.+)", text)
    if not match:
        raise InputError(f"{text!r} is not head:slot:argument")
    return Link(match[1], int(match[2]), match[3])
