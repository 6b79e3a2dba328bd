"""Semantic templates: reading their file, and choosing one for a word, a phrase or a change of type."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.signature import Signature
from ccgpipe.errors import InputError
from ccgpipe.semantics.defaults import OPTIONS, default_term
from ccgpipe.semantics.terms import Compiled, compile_term
from ccgpipe.semantics.types import T, Type, type_of
from ccgpipe.semantics.words import TemplateWord
from ccgpipe.support.files import PathName, packaged, read_lines

START = "^"  # what comes before the first word
_FIELDS = re.compile(r"\s:(?:\s|$)")
_MACRO = re.compile(r"\$\w+")
_DEFINITION = re.compile(r"(\$\w+)\s*=(?!>)\s*(.*)")
_ANY = "*"


class Template(NamedTuple):
    categories: tuple[Category, ...]  # none for any
    words: tuple[frozenset[str], ...]  # the choices for each word
    repeats: bool  # the one word of the pattern may be many
    after: frozenset[str]  # the choices for the word before; PASSIVE if the last verb is passive
    body: Compiled | frozenset[str]  # a term, or the options of the default

    def matches(self, words: Sequence[TemplateWord], before: frozenset[str]) -> bool:
        if self.after and self.after.isdisjoint(before):
            return False
        if self.repeats:
            return not any(self.words[0].isdisjoint(word.keys) for word in words)
        if len(words) != len(self.words):
            return False
        return not any(choices.isdisjoint(word.keys) for choices, word in zip(self.words, words, strict=True))

    def compiled(self, signature: Signature) -> Compiled:
        return default(signature, self.body) if isinstance(self.body, frozenset) else self.body


@lru_cache(maxsize=1 << 14)
def default(signature: Signature, options: frozenset[str] = frozenset()) -> Compiled:
    return compile_term(default_term(signature, options), type_of(signature.category))


class Templates:
    """The entries of grammar/semantics.txt, after those of the user's file if there is one. The first match wins."""

    def __init__(self, path: PathName | None = None) -> None:
        self.path = path
        self.postulates: list[tuple[str, Compiled]] = []  # with the predicate that each is about, if any
        self._words: list[Template] = []
        self._changes: list[tuple[Category, Category | None, Compiled]] = []
        self._macros: dict[str, str] = {}
        self._read(packaged("grammar") / "semantics.txt")
        if path is not None:
            standard = self._words, self._changes
            self._words, self._changes = [], []
            self._read(path)
            self._words += standard[0]
            self._changes += standard[1]
        self._first_keys = frozenset(key for template in self._words for key in template.words[0])
        self.change = cache(self._change)
        self._for_category = cache(self._select)
        self._for_word = lru_cache(1 << 16)(self._narrow)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.path,)

    def find(self, category: Category, words: Sequence[TemplateWord], before: frozenset[str]) -> Template | None:
        # Words that no entry tells apart share their place in the cache.
        for template in self._for_word(category, words[0].keys & self._first_keys, len(words) > 1):
            if template.matches(words, before):
                return template
        return None

    def _change(self, source: Category, result: Category | None) -> Compiled | None:
        """With no result, what makes a formula of a whole sentence."""
        for pattern, outcome, term in self._changes:
            if _fits(source, pattern) and (_fits(result, outcome) if result and outcome else result is outcome):
                return term
        return None

    def _select(self, category: Category, is_phrase: bool) -> list[Template]:
        return [
            template
            for template in self._words
            if template.repeats or (len(template.words) > 1) == is_phrase
            if not template.categories or any(_fits(category, each) for each in template.categories)
        ]

    def _narrow(self, category: Category, first: frozenset[str], is_phrase: bool) -> list[Template]:
        return [each for each in self._for_category(category, is_phrase) if not each.words[0].isdisjoint(first)]

    def _read(self, path: PathName) -> None:
        for number, entry in _entries(path):
            try:
                if definition := _DEFINITION.fullmatch(entry):
                    self._macros[definition[1]] = _MACRO.sub(self._expand, definition[2])
                else:
                    self._add([field.strip() for field in _FIELDS.split(_MACRO.sub(self._expand, entry))])
            except InputError as error:
                raise error.at(path, number) from None

    def _expand(self, name: re.Match[str]) -> str:
        if name[0] not in self._macros:
            raise InputError(f"{name[0]} is not defined")
        return self._macros[name[0]]

    def _add(self, fields: list[str]) -> None:
        head = fields[0].split()
        if len(fields) in (2, 3) and head == ["postulate"]:
            words = fields[1].split("|") if len(fields) == 3 else [""]
            self.postulates += [(word.strip(), compile_term(fields[-1], T)) for word in words]
        elif len(fields) == 3 and head and fields[1]:
            self._words.append(_template(head, fields[1], fields[2]))
        elif len(fields) == 2 and len(head) > 2 and head[-2] == "=>":
            result = None if head[-1] == "." else Category.parse(head[-1])
            for source in map(Category.parse, head[:-2]):
                type_: Type = (type_of(source), type_of(result) if result else T)
                self._changes.append((source, result, compile_term(fields[1], type_)))
        else:
            forms = "`CATEGORIES : WORDS : TERM`, `CATEGORIES => CATEGORY : TERM` or `postulate : FORMULA`"
            raise InputError(f"expected {forms}, with spaces around each colon")


def load_templates(path: PathName | None = None) -> Templates:
    """A user's file is read afresh, since it may have been edited."""
    return _shared(None) if path is None else Templates(path)


@cache
def _shared(path: PathName | None) -> Templates:
    """A worker that is sent the same templates with every task reads them once."""
    return Templates(path)


def _entries(path: PathName) -> Iterator[tuple[int, str]]:
    """An entry runs on over the lines that begin with a colon or a bar."""
    start, entry = 0, ""
    for number, line in read_lines(path):
        text = " ".join(line.partition("#")[0].split())
        if entry and text.startswith((":", "|")):
            entry += f" {text}"
        elif text:
            if entry:
                yield start, entry
            start, entry = number, text
    if entry:
        yield start, entry


def _template(head: list[str], pattern: str, body: str) -> Template:
    categories = () if head == [_ANY] else tuple(map(Category.parse, head))
    words, _, after = re.sub(r"\s*\|\s*", "|", pattern).partition(" AFTER ")
    repeats = words.endswith("+") and " " not in words
    choices = tuple(frozenset(word.split("|")) for word in (words[:-1] if repeats else words).split())
    before = frozenset(after.split("|")) if after else frozenset()
    if not choices:
        raise InputError("expected a word before +")
    if body.split()[:1] == ["default"]:
        options = frozenset(body.split()[1:])
        if unknown := sorted(options - set(OPTIONS)):
            raise InputError(f"unknown option {unknown[0]!r}; the default's options are {', '.join(OPTIONS)}")
        return Template(categories, choices, repeats, before, options)
    if not categories:
        raise InputError("only the default suits every category; name the categories of this term")
    terms = [compile_term(body, type_of(category)) for category in categories]  # each checks the type
    return Template(categories, choices, repeats, before, terms[0])


def _fits(category: Category, pattern: Category) -> bool:
    """An atom with no feature matches any feature, but a modifier of clauses matches only another."""
    if pattern.is_atom:
        return category.name == pattern.name and pattern.feature in (None, category.feature)
    if category.slash != pattern.slash or (pattern.is_modifier and not category.is_modifier):
        return False
    return _fits(category.result, pattern.result) and _fits(category.argument, pattern.argument)
