"""Semantic templates: reading their files, and choosing one for a word, a phrase or a change of type."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.signature import Signature
from ccgpipe.errors import InputError
from ccgpipe.semantics.drs.structure import Anchor
from ccgpipe.semantics.lexicon.defaults import OPTIONS, default_term
from ccgpipe.semantics.lexicon.primitives import TENSED
from ccgpipe.semantics.lexicon.terms import Compiled, compile_term
from ccgpipe.semantics.lexicon.types import T, Type, is_verb_phrase, type_of
from ccgpipe.semantics.lexicon.words import WordReader
from ccgpipe.support.files import PathName, packaged, read_lines
from ccgpipe.support.progress import log
from ccgpipe.text.lemmas import lemmatise

Context = Callable[[int], frozenset[str]]  # the keys of what comes before a place
START = "^"  # what comes before the first word
_STANDARD_FILES = ("word_classes.txt", "names.txt", "triples.txt", "semantics.txt")
_FIELDS = re.compile(r"\s:(?:\s|$)")
_MACRO = re.compile(r"\$\w+")
_DEFINITION = re.compile(r"(\$\w+)\s*=(?!>)\s*(.*)")
_AND = re.compile(r"/(?=[A-Z])")
_ANY = "*"
# Inflections that no lemma has: "barks", "barked", "barking", but not "pass", "need" or "bring".
_INFLECTED = re.compile(r"[a-z]+[^sui']s|[a-z]*[aeiouy][a-z]*(?:[^e]ed|ing)")


class Choices(NamedTuple):
    """What a word may be: it has one of the keys, or all of one of the sets."""

    keys: frozenset[str]
    sets: tuple[frozenset[str], ...]

    @staticmethod
    def read(text: str) -> "Choices":
        choices = [frozenset(_AND.split(choice)) for choice in text.split("|")]
        keys = frozenset(key for choice in choices if len(choice) == 1 for key in choice)
        return Choices(keys, tuple(choice for choice in choices if len(choice) > 1))

    def allow(self, keys: frozenset[str]) -> bool:
        return not self.keys.isdisjoint(keys) or any(map(keys.issuperset, self.sets))


class Template(NamedTuple):
    """One entry for a word or a phrase."""

    categories: tuple[Category, ...]  # none for any
    words: tuple[Choices, ...]
    repeats: bool  # the one word of the pattern may be many
    after: Choices | None  # the word before; PASSIVE if the last verb is passive
    body: Compiled | frozenset[str]  # a term, or the options of the default
    is_tensed: bool = False  # the term gives the tense itself

    def matches(self, words: Sequence[Anchor], before: Context) -> bool:
        if self.after and not self.after.allow(before(words[0].tokens[0])):
            return False
        if self.repeats:
            return all(self.words[0].allow(word.keys) for word in words)
        return len(words) == len(self.words) and all(map(Choices.allow, self.words, (word.keys for word in words)))


@lru_cache(maxsize=1 << 14)
def default(signature: Signature, options: frozenset[str] = frozenset()) -> Compiled:
    """The compiled default meaning of a co-indexed category."""
    return compile_term(default_term(signature, options), type_of(signature.category))


class Templates:
    """The standard entries, after those of the user's file if there is one. The first match wins."""

    def __init__(self, path: PathName | None = None) -> None:
        self.path = path
        self.postulates: list[tuple[str, Compiled]] = []  # with the predicate that each is about, if any
        self._words: list[Template] = []
        self._changes: list[tuple[Category, Category | None, Compiled]] = []
        self._own: list[Template] = []  # the user's, for single words
        self._macros: dict[str, str] = {}
        self._classes: dict[str, frozenset[str]] = {}
        for name in _STANDARD_FILES:
            self._read(packaged("grammar") / name, is_users=False)
        if path is not None:
            standard = self._words, self._changes
            self._words, self._changes = [], []
            self._read(path, is_users=True)
            self._own = [template for template in self._words if not _is_phrasal(template)]
            self._words += standard[0]
            self._changes += standard[1]
        self.reader = WordReader(self._classes)
        # The classes' members of several words, by their first two, longest first.
        self.phrases: dict[tuple[str, str], list[list[str]]] = {}
        for words in sorted((lemma.split() for lemma in self._classes if " " in lemma), key=len, reverse=True):
            self.phrases.setdefault((words[0], words[1]), []).append(words)
        self._first_keys = frozenset(key for template in self._words for key in _keys_of(template.words[0]))
        self.phrase_openers = frozenset(
            key for template in self._words if _is_phrasal(template) for key in _keys_of(template.words[0])
        )
        self._shapes = [(template, set(map(_shape, template.categories))) for template in self._words]
        self.change = cache(self._change)
        self._for_category = cache(self._select)
        self._for_keys = lru_cache(1 << 16)(self._narrow)
        # Words that no entry tells apart share their place in that cache.
        self._for_word = lru_cache(1 << 16)(
            lambda category, keys: self._for_keys(category, keys & self._first_keys, False)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.path,)

    def for_word(self, category: Category, keys: frozenset[str], place: int, before: Context) -> Template | None:
        """The first entry for a word with these keys, at this place in its sentence."""
        for template in self._for_word(category, keys):
            if template.after is None or template.after.allow(before(place)):
                return template
        return None

    def is_users(self, categories: Sequence[Category], keys: frozenset[str]) -> bool:
        """Whether the user has an entry for the word, with one of these categories."""
        return any(
            template.words[0].allow(keys)
            and (not template.categories or any(_fits(c, p) for c in categories for p in template.categories))
            for template in self._own
        )

    def for_phrase(self, category: Category, words: Sequence[Anchor], before: Context) -> Template | None:
        """The first entry for all these words as one."""
        for template in self._for_keys(category, words[0].keys & self._first_keys, True):
            if template.matches(words, before) and not isinstance(template.body, frozenset):
                return template
        return None

    def _change(self, source: Category, result: Category | None) -> Compiled | None:
        """The term of a change of type. With no result, what makes a formula of a whole sentence."""
        for pattern, outcome, term in self._changes:
            if _fits(source, pattern) and (_fits(result, outcome) if result and outcome else result is outcome):
                return term
        return None

    def _select(self, category: Category, is_phrase: bool) -> list[Template]:
        shape = _shape(category)
        return [
            template
            for template, shapes in self._shapes
            if (not shapes or shape in shapes) and (template.repeats or _is_phrasal(template) == is_phrase)
            if not template.categories or any(_fits(category, pattern) for pattern in template.categories)
        ]

    def _narrow(self, category: Category, keys: frozenset[str], is_phrase: bool) -> list[Template]:
        return [template for template in self._for_category(category, is_phrase) if template.words[0].allow(keys)]

    def _read(self, path: PathName, is_users: bool) -> None:
        for number, entry in entries(path):
            try:
                if definition := _DEFINITION.fullmatch(entry):
                    self._macros[definition[1]] = _MACRO.sub(self._expand, definition[2])
                else:
                    fields = [field.strip() for field in _FIELDS.split(_MACRO.sub(self._expand, entry))]
                    self._add(fields, is_users)
                    for cause in _doubtful_forms(fields) if is_users else ():
                        log.warning("%s", InputError(cause, path, number))
            except InputError as error:
                raise error.at(path, number) from None

    def _expand(self, name: re.Match[str]) -> str:
        if name[0] not in self._macros:
            raise InputError(f"{name[0]} is not defined")
        return self._macros[name[0]]

    def _add(self, fields: list[str], is_users: bool) -> None:
        head = fields[0].split()
        if len(fields) in (2, 3) and head == ["postulate"]:
            words = fields[1].split("|") if len(fields) == 3 else [""]
            self.postulates += [(word.strip(), compile_term(fields[-1], T)) for word in words]
        elif len(fields) == 3 and head == ["class"]:
            if not fields[1].isupper():
                raise InputError(f"a class's name is in capitals, and {fields[1]!r} is not")
            for lemma in filter(None, map(str.strip, fields[2].lower().split("|"))):
                self._classes[lemma] = self._classes.get(lemma, frozenset()).union(fields[1].split())
        elif len(fields) == 3 and head and fields[1]:
            self._words.append(_template(head, fields[1], fields[2]))
            if is_users:
                _require_lemmas(self._words[-1])
        elif len(fields) == 2 and len(head) > 2 and head[-2] == "=>":
            result = None if head[-1] == "." else Category.parse(head[-1])
            for source in map(Category.parse, head[:-2]):
                type_: Type = (type_of(source), type_of(result) if result else T)
                self._changes.append((source, result, compile_term(fields[1], type_)))
        else:
            forms = "`CATEGORIES : WORDS : TERM`, `CATEGORIES => CATEGORY : TERM` or `postulate : FORMULA`"
            raise InputError(f"expected {forms}, with spaces around each colon")


def load_templates(path: PathName | None = None) -> Templates:
    """The standard templates, with a user's. That file is read afresh, since it may have been edited."""
    return _shared(None) if path is None else Templates(path)


@cache
def _shared(path: PathName | None) -> Templates:
    """Templates that are read once, for a worker that is sent the same ones with every task."""
    return Templates(path)


def entries(path: PathName) -> Iterator[tuple[int, str]]:
    """A file's entries, with their lines. An entry runs on over the lines that begin with a colon or a bar."""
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
    choices = tuple(map(Choices.read, (words[:-1] if repeats else words).split()))
    before = Choices.read(after) if after else None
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
    return Template(categories, choices, repeats, before, terms[0], TENSED in body)


def _require_lemmas(template: Template) -> None:
    """Refuse an entry for an inflected verb or noun, which would never apply."""
    categories = template.categories
    if not categories or len(template.words) > 1:
        return
    is_verb = all(c.target.feature != "adj" and not c.is_modifier and _ends_in_verb_phrase(c) for c in categories)
    if not is_verb and not all(category.name == "N" for category in categories):
        return
    for word in sorted(filter(_INFLECTED.fullmatch, template.words[0].keys)):
        tag = "NNS" if not is_verb else "VBZ" if word.endswith("s") else "VBG" if word.endswith("g") else "VBD"
        if (lemma := lemmatise(word, tag)) != word:
            raise InputError(
                f"entries are for lemmas, so {word!r} would never apply; write {lemma!r} or '{lemma}/{tag}'"
            )


def _doubtful_forms(fields: list[str]) -> Iterator[str]:
    """Warnings for an entry's words that look inflected, though some are lemmas too: `mice`, `ran`, `saw`."""
    if len(fields) == 3 and fields[0] != "postulate":
        is_class = fields[0] == "class"
        for word in re.split(r"[\s|/]+", fields[2].lower() if is_class else fields[1]):
            # NN finds irregular plurals, and VBZ irregular verbs as well as a final s.
            may_be_verb = (is_class or "S" in fields[0]) and (word[-1:] != "s" or bool(_INFLECTED.fullmatch(word)))
            tags = ["NN"] + ["VBZ"] * may_be_verb
            lemmas = (lemmatise(word, tag) for tag in tags if word.islower() and word.isalpha())
            if lemma := next((lemma for lemma in lemmas if lemma != word), None):
                yield f"entries are for lemmas, so {word!r} will not apply where it is a form of {lemma!r}"


def _ends_in_verb_phrase(category: Category) -> bool:
    parts = list(category.spine())
    return bool(parts) and is_verb_phrase(parts[-1]) and not any(part.is_modifier for part in parts)


def _is_phrasal(template: Template) -> bool:
    return template.repeats or len(template.words) > 1


def _keys_of(choices: Choices) -> frozenset[str]:
    return choices.keys.union(*choices.sets)


def _shape(category: Category) -> str:
    """What a category shares with every pattern that it fits."""
    if category.is_atom:
        return category.name
    return f"({_shape(category.result)}{category.slash}{_shape(category.argument)})"


def _fits(category: Category, pattern: Category) -> bool:
    """Whether a pattern covers a category. A bare atom matches any feature, but a modifier matches only another."""
    if pattern.is_atom:
        return category.name == pattern.name and pattern.feature in (None, category.feature)
    if category.slash != pattern.slash or (pattern.is_modifier and not category.is_modifier):
        return False
    return _fits(category.result, pattern.result) and _fits(category.argument, pattern.argument)
