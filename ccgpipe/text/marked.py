"""Sentences with part of the answer marked: `I saw { her duck|VB } .`"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import CATEGORY, CONSTITUENT, FORBIDDEN, Constraint
from ccgpipe.errors import InputError
from ccgpipe.text.sentence import Sentence, check_length

_TOKEN = re.compile(r"\S+")
_Demand = tuple[str, int, int, str | Category | None]  # a constraint's kind, start, end and category


@dataclass(slots=True)
class MarkedSentence(Sentence):
    """A sentence with constraints on its derivation. In `pos`, a word whose tag is not given has ""."""

    constraints: Sequence[Constraint] = ()

    @property
    def spans(self) -> list[tuple[int, int]]:
        return self.typed_spans or []


def marked(
    sentence: str | Sequence[str],
    *,
    pos: Mapping[int, str] | None = None,
    categories: Mapping[int, str | Category] | None = None,
    forbidden: Mapping[int, str | Category | Iterable[str | Category]] | None = None,
    constituents: Iterable[tuple[int, int] | tuple[int, int, str | Category | None]] = (),
) -> MarkedSentence:
    """A sentence with part of its analysis, for a pipeline to complete.

    A string is tokens in the notation of `--input marked`. A list is just words. The keywords add marks by position,
    from 0; a constituent is (start, end) or (start, end, category), and `end` is the word after it.
    """
    if isinstance(sentence, str):
        text = sentence.strip()
        check_length(text)
        words, spans, tags, demands = _read(text)
    else:
        if not isinstance(sentence, Iterable) or isinstance(sentence, Mapping | Set):
            raise InputError(f"a sentence to mark is a string or a list of words, not {sentence!r:.40}")
        plain = Sentence.from_words(list(sentence))
        text, words, spans = plain.text, plain.words, plain.spans
        tags, demands = [""] * len(words), []
    for index, tag in (pos or {}).items():
        _check_span(index, None, words)
        Sentence.from_words([words[index]], [tag])  # to check the tag
        tags[index] = tag
    for kind, chosen in ((CATEGORY, categories), (FORBIDDEN, forbidden)):
        for index, named in (chosen or {}).items():
            _check_span(index, None, words)
            several = (
                named if kind == FORBIDDEN and isinstance(named, Iterable) and not isinstance(named, str) else [named]
            )
            demands += [(kind, index, index + 1, str(category)) for category in several]
    for span in constituents:
        if not isinstance(span, tuple | list) or len(span) not in (2, 3) or span[1] is None:
            raise InputError(f"a constituent is (start, end) or (start, end, category), not {span!r:.40}")
        _check_span(span[0], span[1], words)
        demands.append((CONSTITUENT, span[0], span[1], span[2] if len(span) == 3 else None))
    constraints = [
        Constraint(kind, start, end, None if name is None else Category.parse(str(name)), " ".join(words[start:end]))
        for kind, start, end, name in demands
    ]
    given = tags if any(tags) else None
    return MarkedSentence(words, text, pos=given, constraints=list(dict.fromkeys(constraints)), typed_spans=spans)


def read_marked(lines: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    """The sentences of numbered lines, one to each that is not blank."""
    offset = 0
    for number, line in lines:
        if line.strip():
            try:
                sentence = marked(line)
            except InputError as error:
                raise error.at(None, number) from None
            sentence.line, sentence.offset = number, offset + len(line) - len(line.lstrip())
            yield sentence
        offset += len(line)


def _check_span(start: int, end: int | None, words: Sequence[str]) -> None:
    if start not in range(len(words)) or (end is not None and end not in range(start + 1, len(words) + 1)):
        place = f"word {start!r}" if end is None else f"span from {start!r} up to {end!r}"
        raise InputError(f"a sentence of {len(words)} words has no {place}; words count from 0")


def _read(text: str) -> tuple[list[str], list[tuple[int, int]], list[str], list[_Demand]]:
    """The words, their spans, their tags, and the other marks."""
    words: list[str] = []
    spans, tags = [], []
    demands: list[_Demand] = []
    opened: list[tuple[int, str]] = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token.startswith("{") and "|" not in token:
            opened.append((len(words), token[1:]))
        elif token == "}":
            if not opened:
                raise InputError("a } closes no {; write }|| for the word itself")
            start, label = opened.pop()
            if start == len(words):
                raise InputError(f"{{{label:.40} }} encloses no word; a {{ needs a space after it, or a category")
            demands.append((CONSTITUENT, start, len(words), label or None))
        else:
            word, tag, choice = _fields(token)
            fixed, *others = choice.split("!")
            demands += [(CATEGORY, len(words), len(words) + 1, fixed)] if fixed else []
            demands += [(FORBIDDEN, len(words), len(words) + 1, category) for category in others]
            words.append(word)
            spans.append((match.start(), match.start() + len(word)))
            tags.append(tag)
    if opened:
        raise InputError("a { is never closed: a } needs spaces round it; write {|| for the word itself")
    return words, spans, tags, demands


def _fields(token: str) -> tuple[str, str, str]:
    """The word, its tag and its categories. Fields count from the right, and a word may start with a bar."""
    rest, *marks = token[1:].rsplit("|", 2)
    tag, choice, *_ = *marks, "", ""
    if len(marks) == 1 and any(sign in tag for sign in "/\\[!"):
        raise InputError(f"in {token!r:.60}, {tag:.40} is no POS tag; a category follows two bars")
    return token[0] + rest, tag, choice
