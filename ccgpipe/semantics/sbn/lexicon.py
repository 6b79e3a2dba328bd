"""The tables of grammar/sbn*.txt, which give words their concepts and roles."""

from collections import defaultdict
from functools import cache, lru_cache

from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.templates import entries
from ccgpipe.support.files import packaged

_FILES = ("sbn_verbs.txt", "sbn_nouns.txt", "sbn_modifiers.txt")
_ANY = "*"
_LONGEST_PATTERN = 3

Word = Anchor | str


class Table:
    """Patterns of up to three words, each with a value. The first that matches wins."""

    def __init__(self) -> None:
        self.values: list[str] = []
        # For each place in a pattern and each key, a bit for each pattern that allows the key there.
        self._allowed: list[dict[str, int]] = [defaultdict(int) for _ in range(_LONGEST_PATTERN)]

    def add(self, patterns: list[str], value: str) -> None:
        single = ",".join(pattern for pattern in patterns if " " not in pattern)
        for pattern in filter(None, [single, *(pattern for pattern in patterns if " " in pattern)]):
            for allowed, choices in zip(self._allowed, [*pattern.split(), _ANY, _ANY], strict=False):
                for key in choices.split(","):
                    allowed[key] |= 1 << len(self.values)
            self.values.append(value)

    def find(self, words: list[frozenset[str]]) -> str:
        matches = -1
        for allowed, keys in zip(self._allowed, [*words, frozenset(), frozenset()], strict=False):
            here = allowed.get(_ANY, 0)
            for key in keys:
                here |= allowed.get(key, 0)
            matches &= here
        return self.values[(matches & -matches).bit_length() - 1] if matches else ""


class Lexicon:
    """Finds what the tables say of words. A word is an anchor, or a lemma alone."""

    def __init__(self) -> None:
        self.tables: dict[str, Table] = defaultdict(Table)
        self._classes: dict[str, set[str]] = defaultdict(set)
        for name in _FILES:
            for _, entry in entries(packaged("grammar") / name):
                table, value, members = entry.split(" : ")
                patterns = [member.strip() for member in members.split("|")]
                if table == "class":
                    for lemma in patterns:
                        self._classes[lemma].update(value.split())
                else:
                    self.tables[table].add(patterns, value)
        self._keys = lru_cache(1 << 14)(self._with_classes)

    def find(self, table: str, *words: Word) -> str:
        """The value of the table's first pattern that matches the words, or an empty string."""
        return self.tables[table].find([self.keys(word) for word in words])

    def keys(self, word: Word) -> frozenset[str]:
        return self._keys(word, frozenset()) if isinstance(word, str) else self._keys(word.lemma, word.keys)

    def _with_classes(self, lemma: str, keys: frozenset[str]) -> frozenset[str]:
        """A phrasal verb that no class lists has its verb's classes, and a compound its head's."""
        whole, words = lemma.replace(" ", "_"), lemma.split() or [""]
        head = whole if whole in self._classes or "NAME" in keys else words[0 if "VERB" in keys else -1]
        return keys.union([whole], self._classes.get(head, ()))


lexicon = cache(Lexicon)
