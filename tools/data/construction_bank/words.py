"""The bank's word lists, their inflection, and which words are held out for the dev part."""

import re
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.errors import InputError
from tools.data.construction_bank.notation import category, entries

VERB, NOUN = "verb", "noun"
_HELD_OUT_ONE_IN = 8
_NOUN_TAGS = {"sg": "NN", "pl": "NNS"}
_VERBS_AS_NOUNS = {"nn": "sg", "nns": "pl"}
_VERB_FORMS = {
    "b": ("VB", "b"),
    "s": ("VBZ", "dcl"),
    "p": ("VBP", "dcl"),
    "past": ("VBD", "dcl"),
    "pt": ("VBN", "pt"),
    "pss": ("VBN", "pss"),
    "ng": ("VBG", "ng"),
}


class BankWord(NamedTuple):
    text: str
    pos: str
    category: Category
    lemma: str = ""  # of a word from a list
    partner: str = ""  # the preposition or particle that it selects


class Kind(NamedTuple):
    """A kind of word: what the lists `kind` and `kind.CLASS` have in common."""

    paradigm: str  # VERB, NOUN, or the POS tag of a word that does not inflect
    category: str
    is_open: bool


class WordLists:
    """The lists of words.txt, and their inflection."""

    def __init__(self, folder: Path) -> None:
        self.kinds: dict[str, Kind] = {}
        self.lists: dict[str, list[str]] = {}
        self._irregular: dict[tuple[str, str], list[str]] = {}
        path = folder / "words.txt"
        for number, entry in entries(path):
            try:
                self._read(entry)
            except InputError as error:
                raise error.at(path, number) from None

    def _read(self, entry: str) -> None:
        match entry.split():
            case ["kind", name, paradigm, text, ("open" | "closed") as openness]:
                category(text.replace("[*]", ""))
                self.kinds[name] = Kind(paradigm, text, openness == "open")
            case ["irregular", ("verb:" | "noun:") as paradigm, *words]:
                for lemma, *forms in (word.split("/") for word in words):
                    self._irregular[paradigm[:-1], lemma] = forms
            case [name, *words] if name.endswith(":") and name[:-1].partition(".")[0] in self.kinds:
                kind, dot, classes = name[:-1].partition(".")
                for class_ in classes.split(","):
                    self.lists.setdefault(kind + dot + class_, []).extend(words)
            case _:
                raise InputError("expected a kind, irregular forms, or a list of a kind that is declared above")

    def kind(self, name: str) -> Kind:
        return self.kinds[name.partition(".")[0]]

    def held_out(self, spelt_out: Collection[str]) -> set[str]:
        """The lemmas of the dev part. A word of a closed list, or one that a frame spells out, is never among them."""
        lemmas: dict[bool, set[str]] = {True: set(), False: set()}
        for name, words in self.lists.items():
            lemmas[self.kind(name).is_open].update(word.partition("+")[0] for word in words)
        free = lemmas[True] - lemmas[False] - set(spelt_out)
        return {lemma for lemma in free if zlib.crc32(lemma.encode()) % _HELD_OUT_ONE_IN == 0}

    def split_symbol(self, symbol: str) -> tuple[str, str]:
        """The name of the list, and the form that the symbol asks for."""
        if self.kind(symbol).paradigm not in (VERB, NOUN):
            return symbol, ""
        name, _, form = symbol.rpartition(".")
        return name, form

    def inflect(self, entry: str, kind: Kind, form: str) -> BankWord:
        if kind.paradigm == VERB and form in _VERBS_AS_NOUNS:
            kind, form = Kind(NOUN, "N", kind.is_open), _VERBS_AS_NOUNS[form]
        lemma, _, partner = entry.partition("+")
        irregular = self._irregular.get((kind.paradigm, lemma))
        if kind.paradigm == VERB and form in _VERB_FORMS:
            pos, feature = _VERB_FORMS[form]
            active = category(kind.category.replace("[*]", f"[{feature}]"))
            text = _verb_form(lemma, pos, irregular)
            return BankWord(text, pos, active.result if form == "pss" else active, lemma, partner)
        if kind.paradigm == NOUN and form in _NOUN_TAGS:
            text = lemma if form == "sg" else irregular[0] if irregular else _with_s(lemma)
            return BankWord(text, _NOUN_TAGS[form], category(kind.category), lemma, partner)
        if form:
            raise InputError(f"a {kind.paradigm} has no form {form!r}")
        return BankWord(lemma, kind.paradigm, category(kind.category), lemma, partner)


def _with_s(lemma: str) -> str:
    if re.search(r"(s|x|z|ch|sh|^go|^do)$", lemma):
        return lemma + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", lemma) + "s"


def _verb_form(lemma: str, pos: str, irregular: list[str] | None) -> str:
    if pos in ("VB", "VBP"):
        return lemma
    if pos == "VBZ":
        return "has" if lemma == "have" else _with_s(lemma)
    given = dict(zip(("VBD", "VBN", "VBG"), irregular or (), strict=False))
    if pos in given or (given and pos == "VBN"):
        return given.get(pos, given["VBD"])
    stem = lemma + lemma[-1] if re.fullmatch(r"(s?qu|[^aeiou]*)[aeiou][^aeiouwxy]", lemma) else lemma
    if pos == "VBG":
        return re.sub(r"(?<=[^eoy])e$", "", re.sub(r"ie$", "y", stem)) + "ing"
    return re.sub(r"(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
