"""A parse's tokens as UD's words, which are cut at most hyphens and slashes and cover the whole text."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ccgpipe.result import Parse
from ccgpipe.text.characters import APOSTROPHES, MAX_TOKEN_CHARACTERS
from ccgpipe.text.wordlists import word_lists

NO_TOKEN = -1
_FIELD = re.compile(r"\S+")
_JOINER = re.compile(r"(?<=[\w.%])[-‐‑–/](?=\w)")
_MEASURE = re.compile(r"\d[\d.,:]*(?=[^\W\d])")
_ADDRESS = re.compile(r"@|://|^www\.|\.[^\W\d]{2,4}(?:/|$)")
# Dates, telephone numbers and postcodes, and such abbreviations as b/c.
_WHOLE = re.compile(r"\d+(?:[-/]\d+){2,}|\d{3}[-/]\d{4}|\d{5}-\d+|\d-\d{4}|\d\d?/\d\d+|\w/\w")
_PLAIN_APOSTROPHES = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


class Words(NamedTuple):
    """A sentence's words in UD."""

    text: str
    forms: list[str]
    spans: list[tuple[int, int]]  # in `text`
    tokens: list[int]  # the parse's token that each is part of, or NO_TOKEN for a mark of layout


def split_words(parse: Parse) -> Words:
    text, spans = _text_and_spans(parse)
    words, done = Words(text, [], [], []), 0

    def add_fields(start: int, end: int, token: int) -> None:
        for field in _FIELD.finditer(text, start, end):
            words.forms.append(field[0])
            words.spans.append(field.span())
            words.tokens.append(token)

    for token, (start, end) in enumerate(spans):
        if start > done and text[done:start] != " ":
            add_fields(done, start, NO_TOKEN)
        typed, done = text[start:end], end
        if cuts := _cuts(typed) if len(typed) <= MAX_TOKEN_CHARACTERS else (0, len(typed)):
            for first, last in pairwise(cuts):
                add_fields(start + first, start + last, token)
        else:
            words.forms.append(typed)
            words.spans.append((start, end))
            words.tokens.append(token)
    add_fields(done, len(text), NO_TOKEN)
    return words


def _text_and_spans(parse: Parse) -> tuple[str, list[tuple[int, int]]]:
    """The sentence as typed or, if that has a tag on each word or does not place every word, its words alone."""
    text, spans = parse.text, list(parse.word_spans)
    is_tagged = all(text.startswith(f"|{pos}", end) for (_, end), pos in zip(spans, parse.pos, strict=True))
    done = 0
    for start, end in spans:
        if is_tagged or not done <= start < end <= len(text):
            bare = Parse(parse.words, parse.pos, parse.steps)
            return bare.text, list(bare.word_spans)
        done = end
    return text, spans


@cache
def _contractions() -> dict[str, int]:
    return {entry.replace("|", ""): entry.index("|") for entry in word_lists("ud")["contraction"]}


@lru_cache(maxsize=1 << 16)
def _cuts(token: str) -> tuple[int, ...]:
    """Where a token's words begin and end, or nothing if it is one word."""
    if token.isalpha():
        cut = _contractions().get(token.lower())
        return (0, cut, len(token)) if cut else ()
    lists, cuts = word_lists("ud"), set[int]()
    if not (_ADDRESS.search(token) or _WHOLE.fullmatch(token)):
        start = 0
        for joiner in _JOINER.finditer(token):
            if joiner[0] == "/" or token[start : joiner.start()].lower() not in lists["prefix"]:
                cuts.update(joiner.span())
            start = joiner.end()
        for start, end in pairwise([0, *sorted(cuts), len(token)]):
            if (number := _MEASURE.match(token, start, end)) and token[number.end() : end].lower() in lists["unit"]:
                cuts.add(number.end())
    return (0, *sorted(cuts), len(token)) if cuts or token.split() != [token] else ()


def is_clitic(form: str, before: str) -> bool:
    """Whether a word makes a multiword token with the one before, if no space is between them."""
    plain = form.lower().translate(_PLAIN_APOSTROPHES)
    return plain in word_lists("ud")["clitic"] and (before[-1].isalpha() or plain == "'s")
