"""A user's own abbreviations, tokens to keep whole and lemmas, which are added to those in grammar/."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from ccgpipe.errors import InputError
from ccgpipe.support.files import STANDARD_STREAM, PathName, read_lines
from ccgpipe.support.locks import cached_property
from ccgpipe.text.forms import model_forms
from ccgpipe.text.splitter import Splitter

_LISTS = {"abbreviations": "general", "titles": "leading", "tokens": "whole"}  # to grammar/abbreviations.txt's headings
_HEADINGS = (*_LISTS, "lemmas")
_CHOICES = ", ".join(f"[{heading}]" for heading in _HEADINGS)
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*)?$")
_TAG = re.compile(r"[A-Z]+\$?")
_LONGEST_ENTRY = 100


@dataclass(frozen=True)
class UserWords:
    """The entries of a user's file of words."""

    listed: frozenset[tuple[str, str]] = frozenset()  # a heading of grammar/abbreviations.txt, and an entry
    lemmas: frozenset[tuple[tuple[str, str], str]] = frozenset()  # a form and the start of a tag, and their lemma

    def added_to(self, splitter: Splitter) -> Splitter:
        if not self.listed:
            return splitter
        lists = {
            heading: entries.union(entry for listed_under, entry in self.listed if listed_under == heading)
            for heading, entries in splitter.lists.items()
        }
        return splitter.with_lists(lists)

    def lemmas_in(
        self, words: Sequence[str], forms: Sequence[str], pos: Sequence[str]
    ) -> dict[tuple[str, str], str] | None:
        """The user's lemmas that one sentence needs, by word and tag. The entry with the most of the tag wins."""
        if not self.lemmas:
            return None
        needed = {}
        for word, form, tag in zip(words, forms, pos, strict=True):
            keys = ((spelling, tag[:end]) for end in range(len(tag), -1, -1) for spelling in (form, form.lower()))
            if lemma := next(filter(None, map(self._lemmas.get, keys)), None):
                needed[word, tag] = lemma
        return needed

    @cached_property
    def _lemmas(self) -> dict[tuple[str, str], str]:
        return dict(self.lemmas)


def read_user_words(path: PathName) -> UserWords:
    """Read a file of words: an entry a line, under [abbreviations], [titles], [tokens] and [lemmas]."""
    if not isinstance(path, str | os.PathLike) or os.fspath(path) == STANDARD_STREAM:
        raise InputError(f"your own words are given as the name of a file, not {path!r:.40}")
    listed: set[tuple[str, str]] = set()
    lemmas: dict[tuple[str, str], str] = {}
    heading = ""
    for number, typed in _lines(path):
        line = _COMMENT.sub("", typed.strip()).strip()
        is_token = heading == "tokens" and len(line.split()) == 1  # as #1 and [MASK] may be
        try:
            if not line or (line.startswith("#") and not is_token):
                continue
            if named := _heading(line, is_token):
                heading = named
            elif heading == "lemmas":
                _add_lemma(line, lemmas)
            elif heading:
                listed.update((_LISTS[heading], spelling) for spelling in _spellings(line, heading))
            else:
                raise InputError(f"{line[:40]!r} needs a heading above it: one of {_CHOICES}")
        except InputError as error:
            raise error.at(path, number) from None
    return UserWords(frozenset(listed), frozenset(lemmas.items()))


def _lines(path: PathName) -> list[tuple[int, str]]:
    try:
        return list(read_lines(os.path.expanduser(path)))
    except InputError as error:  # --encoding is for the input alone
        raise InputError(re.sub("; .*--encoding", "; save it as UTF-8", error.cause), path, error.line) from None


def _heading(line: str, is_token: bool) -> str | None:
    name = line.strip("[]: \t").lower()
    is_bracketed = line.startswith("[") and line.endswith("]")
    if is_bracketed and name in _HEADINGS:
        return name
    if is_bracketed and (not is_token or get_close_matches(name, _HEADINGS, cutoff=0.8)):
        raise InputError(f"unknown heading {line[:40]}; choose from {_CHOICES}")
    return None


def _spellings(line: str, heading: str) -> set[str]:
    """An entry's spellings, with its accents composed and not. An abbreviation is listed without its last stop."""
    if len(line.split()) > 1:
        raise InputError(f"{line[:40]!r} has a space, which no token can hold; give one entry a line")
    if len(line) > _LONGEST_ENTRY:
        raise InputError(f"an entry has at most {_LONGEST_ENTRY} characters; give one entry a line")
    entry = line if heading == "tokens" else line.removesuffix(".")
    if heading != "tokens" and not (entry[:1].isalnum() and unicodedata.normalize("NFC", entry)[-1].isalnum()):
        raise InputError(f"{line!r} is not a word with a full stop; list it under [tokens]")
    return {unicodedata.normalize("NFC", entry), unicodedata.normalize("NFD", entry)}


def _add_lemma(line: str, lemmas: dict[tuple[str, str], str]) -> None:
    fields = line.split()
    if len(fields) < 2 or not all(map(_TAG.fullmatch, fields[2:])):
        raise InputError(f"expected a word, its lemma and perhaps POS tags, as in 'axes axis NNS', not {line[:40]!r}")
    word, lemma, *tags = fields
    for tag in tags or [""]:
        if (known := lemmas.setdefault((model_forms([word])[0], tag), lemma)) != lemma:
            raise InputError(f"{word!r} already has the lemma {known!r}; give each its POS tag")
