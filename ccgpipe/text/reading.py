"""Sentences from a file or a string, for each kind of input."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, PathName, numbered_lines, read_lines
from ccgpipe.support.progress import log
from ccgpipe.text.characters import MAX_TOKEN_CHARACTERS
from ccgpipe.text.kinds import INPUT_KINDS, PLAIN_KINDS
from ccgpipe.text.layout import Line, passages, without_marks
from ccgpipe.text.mistaken import with_warning_of_kind
from ccgpipe.text.piped import check_width, is_comment, split_fields
from ccgpipe.text.sentence import Sentence, check_length, split_words
from ccgpipe.text.splitter import Splitter

_FIELDS = {"pos": ("word", "POS"), "supertags": ("word", "POS", "category")}
_MOST_UNSTOPPED_WORDS = 200_000
_UNSTOPPED = re.compile(rf"(?:^|[.?!])(?>(?:[^\s.?!]*+\s++){{{_MOST_UNSTOPPED_WORDS + 1}}})")


def read_sentences(
    path: PathName, kind: str = "text", encoding: str = ENCODING, splitter: Splitter | None = None
) -> Iterator[Sentence]:
    """The sentences of a file, each as soon as it has been read. `-` is standard input."""
    try:
        lines = read_lines(path, encoding)
        yield from _sentences(
            _placed(with_warning_of_kind(lines, path) if kind in PLAIN_KINDS else lines), kind, splitter
        )
    except InputError as error:
        raise error.at(path) from None


def sentences_in(text: str, kind: str = "text", splitter: Splitter | None = None) -> Iterator[Sentence]:
    unmarked = text.removeprefix("\ufeff")
    lines = numbered_lines(io.StringIO(unmarked, newline=""))
    return _sentences(_placed(lines, len(text) - len(unmarked)), kind, splitter)


def _placed(lines: Iterable[tuple[int, str]], offset: int = 0) -> Iterator[Line]:
    for number, typed in lines:
        yield Line(number, offset, typed)
        offset += len(typed)


def _sentences(lines: Iterable[Line], kind: str, splitter: Splitter | None) -> Iterator[Sentence]:
    if kind not in INPUT_KINDS:
        raise InputError(f"unknown kind of input {kind!r}; choose from {', '.join(INPUT_KINDS)}")
    splitter = splitter or Splitter()
    return _with_warnings(_split(lines, splitter) if kind == "text" else _one_a_line(lines, kind, splitter))


def _with_warnings(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        if sentence.has_long_token:
            log.warning("line %d has a token of over %s characters", sentence.line, f"{MAX_TOKEN_CHARACTERS:,}")
        yield sentence


def _one_a_line(lines: Iterable[Line], kind: str, splitter: Splitter) -> Iterator[Sentence]:
    for number, offset, typed in lines:
        text = typed.strip()
        if not text or (kind in _FIELDS and is_comment(text)):
            continue
        spans = None
        tags: list[list[str]] = []
        try:
            check_length(text)
            if kind in _FIELDS:
                words, *tags = _tagged(text, kind)
            elif kind == "lines":
                words, spans = split_words(text, without_marks(text), splitter)
            else:
                words = text.split()
        except InputError as error:
            raise error.at(None, number) from None
        if words:
            yield Sentence(words, text, number, offset + typed.find(text[0]), *tags, typed_spans=spans)


def _tagged(text: str, kind: str) -> list[list[str]]:
    check_width(text, _FIELDS[kind], "; try --input supertags" * (kind == "pos"))
    return split_fields(text, _FIELDS[kind])


def _split(lines: Iterable[Line], splitter: Splitter) -> Iterator[Sentence]:
    for passage, unmarked in passages(map(_with_stops, lines), splitter.is_final):
        text = "".join([line.typed for line in passage])
        offsets = [line.offset for line in passage]
        for start, end in pairwise(chain([0], splitter.ends(unmarked))):
            if typed := text[start:end].strip():
                start = text.find(typed[0], start)
                words, spans = split_words(typed, unmarked[start : start + len(typed)], splitter)
                offset = offsets[0] + start
                if words:
                    number = passage[bisect_right(offsets, offset) - 1].number
                    yield Sentence(words, typed, number, offset, typed_spans=spans)


def _with_stops(line: Line) -> Line:
    """Refuse a line that cannot be prose, rather than spend minutes on cutting it up at random."""
    if len(line.typed) > 2 * _MOST_UNSTOPPED_WORDS and (run := _UNSTOPPED.search(line.typed)):
        cause = f"over {_MOST_UNSTOPPED_WORDS:,} words follow {run[0].lstrip('.?! ')[:20]!r} with no stop or line break"
        raise InputError(f"{cause}; put each sentence on a line of its own", line=line.number)
    return line
