"""Sentences from a file or a string, for each kind of input."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, PathName, read_lines
from ccgpipe.text.kinds import INPUT_KINDS
from ccgpipe.text.layout import Line, passages
from ccgpipe.text.piped import count_fields, is_comment, split_fields
from ccgpipe.text.sentence import MAX_SENTENCE_CHARACTERS, Sentence, check_length
from ccgpipe.text.splitter import Splitter
from ccgpipe.text.tokeniser import tokenise

_FIELDS = {"pos": ("word", "POS"), "supertags": ("word", "POS", "category")}
_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


def read_sentences(
    path: PathName, kind: str = "text", encoding: str = ENCODING, splitter: Splitter | None = None
) -> Iterator[Sentence]:
    """The sentences of a file, each as soon as it has been read. `-` is standard input."""
    try:
        yield from _sentences(_placed(read_lines(path, encoding)), kind, splitter)
    except InputError as error:
        raise error.at(path) from None


def sentences_in(text: str, kind: str = "text", splitter: Splitter | None = None) -> Iterator[Sentence]:
    unmarked = text.removeprefix("\ufeff")
    lines = enumerate(io.StringIO(unmarked, newline=""), 1)
    return _sentences(_placed(lines, len(text) - len(unmarked)), kind, splitter)


def _placed(lines: Iterable[tuple[int, str]], offset: int = 0) -> Iterator[Line]:
    for number, typed in lines:
        yield Line(number, offset, typed)
        offset += len(typed)


def _sentences(lines: Iterable[Line], kind: str, splitter: Splitter | None) -> Iterator[Sentence]:
    if kind not in INPUT_KINDS:
        raise InputError(f"unknown kind of input {kind!r}; choose from {', '.join(INPUT_KINDS)}")
    return _split(lines, splitter or Splitter()) if kind == "text" else _one_a_line(lines, kind)


def _one_a_line(lines: Iterable[Line], kind: str) -> Iterator[Sentence]:
    for number, offset, typed in lines:
        text = typed.strip()
        if not text or (kind in _FIELDS and is_comment(text)):
            continue
        try:
            check_length(text)
            if kind in _FIELDS:
                words, *tags = _tagged(text, kind)
            else:
                words, tags = tokenise(text) if kind == "lines" else text.split(), []
        except InputError as error:
            raise error.at(None, number) from None
        yield Sentence(words, text, number, offset + typed.find(text[0]), *tags)


def _tagged(text: str, kind: str) -> list[list[str]]:
    if kind == "pos" and count_fields(text) > 2 and " " in text:
        raise InputError("expected word|POS, but every token has more fields; try --input supertags")
    return split_fields(text, _FIELDS[kind])


def _split(lines: Iterable[Line], splitter: Splitter) -> Iterator[Sentence]:
    for passage in passages(lines):
        text = "".join(line.typed for line in passage)
        offsets = [line.offset for line in passage]
        for start, end in _bounded(text, splitter.ends(text)):
            typed = text[start:end].strip()
            if typed:
                offset = offsets[0] + text.find(typed[0], start)
                yield Sentence(tokenise(typed), typed, passage[bisect_right(offsets, offset) - 1].number, offset)


def _bounded(text: str, ends: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Sentences' spans, with any that is over the limit cut at white space."""
    start = 0
    for end in ends:
        while end - start > MAX_SENTENCE_CHARACTERS:
            space = _TO_LAST_SPACE.match(text, start, start + MAX_SENTENCE_CHARACTERS)
            cut = space.end() if space else start + MAX_SENTENCE_CHARACTERS
            yield start, cut
            start = cut
        yield start, end
        start = end
