"""The entries of grammar/coindexation.txt: co-indexation and silent slots, by category and by word."""

import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple
from urllib.parse import quote, unquote

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.coindexation import coindex
from ccgpipe.ccg.signature import Signature, format_signature, parse_signature
from ccgpipe.errors import InputError

ANY_WORD = ""
_ENTRY = re.compile(r"(\S+)(?:\s+silent((?:\s+[0-9]{1,3})*))?(?:\s+for\s+(.+))?")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_MOST_CHOICES = 4


class Entry(NamedTuple):
    category: Category
    word: str
    signature: Signature | None
    silent: tuple[int, ...] | None


class Markup:
    """The listed exceptions to the rule of co-indexation.

    A word's entry wins over its category's, and that over the rule. Of two like entries, the later wins.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        entries = list(entries)
        self.signatures = {(entry.category, entry.word): entry.signature for entry in entries if entry.signature}
        self._silent = {(entry.category, entry.word): entry.silent for entry in entries if entry.silent is not None}
        self.words = tuple(dict.fromkeys([ANY_WORD, *(entry.word for entry in entries)]))
        self.by_word = frozenset(entry.category for entry in entries if entry.word != ANY_WORD)
        self._numbers = {word: number for number, word in enumerate(self.words)}

    def number(self, word: str) -> int:
        """A word's place in `words`; 0 if it has no entry of its own."""
        return self._numbers.get(listed_form(word), 0)

    def signature(self, category: Category, number: int) -> Signature:
        of_word = self.signatures.get((category, self.words[number]))
        return of_word or self.signatures.get((category, ANY_WORD)) or coindex(category)

    def slots(self, signature: Signature, number: int) -> tuple[tuple[int, int], ...]:
        usual = self._silent.get((signature.category, ANY_WORD), ())
        silent = self._silent.get((signature.category, self.words[number]), usual)
        return tuple((slot, variable) for slot, variable in signature.slots() if slot not in silent)


def listed_form(word: str) -> str:
    return word.lower().replace("’", "'")


def read_entries(line: str) -> list[Entry]:
    fields = _ENTRY.fullmatch(line)
    if fields is None:
        raise InputError("expected a co-indexed category, then perhaps `silent` and slots, then `for` and words")
    silent = None if fields[2] is None else tuple(map(int, fields[2].split()))
    words = [listed_form(unquote(word)) for word in fields[3].split()] if fields[3] else [ANY_WORD]
    choices = [part.split(",") if place % 2 else [part] for place, part in enumerate(_CHOICE.split(fields[1]))]
    if len(choices) // 2 > _MOST_CHOICES:
        raise InputError(f"a category may have at most {_MOST_CHOICES} lists in braces")
    texts = map("".join, product(*choices))
    return [Entry(Category.parse(text), word, parse_signature(text), silent) for text in texts for word in words]


def format_entry(signature: Signature, words: Iterable[str] = ()) -> str:
    listed = " ".join(quote(word, safe="'$&/") for word in words)
    return format_signature(signature) + (f"    for {listed}" if listed else "")
