"""A sentence as it was typed, with its tokens and its place in the input."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ccgpipe.errors import InputError
from ccgpipe.text.characters import MAX_TOKEN_CHARACTERS
from ccgpipe.text.forms import model_forms
from ccgpipe.text.layout import without_marks
from ccgpipe.text.mending import Span, mend, needs_mending
from ccgpipe.text.splitter import Splitter

MAX_SENTENCE_CHARACTERS = 100_000
_FIELD = re.compile(r"\S+")
_LONG_TOKEN_SEEN = 100
# Guillemets point either way, and “ closes what „ opens.
_DIRECTED = dict.fromkeys('"«»“', ("``", "''")) | dict.fromkeys("'‹›ʼ", ("`", "'"))


@dataclass(slots=True)
class Sentence:
    """A sentence and its words. `line` counts from 1, and `offset` counts characters from the start of the input."""

    words: list[str]
    text: str
    line: int = 1
    offset: int = 0
    pos: list[str] | None = None
    categories: list[str] | None = None
    typed_spans: list[Span] | None = field(default=None, kw_only=True)  # if `text` holds more than its words
    document: Any = field(default=None, kw_only=True)  # the id of its record, or the name of its file

    def __post_init__(self) -> None:
        if not self.words:
            raise InputError("the sentence has no words")

    @property
    def has_long_token(self) -> bool:
        """Whether a token is over the limit. The models see only the start of one, and the parse is fragments."""
        return len(self.text) > MAX_TOKEN_CHARACTERS and max(map(len, self.words)) > MAX_TOKEN_CHARACTERS

    @classmethod
    def from_text(cls, text: str, splitter: Splitter | None = None) -> "Sentence":
        """Tokenise `text` as one sentence."""
        typed = text.strip()
        check_length(typed)
        words, spans = split_words(typed, without_marks(typed), splitter or Splitter())
        return cls(words, typed, offset=len(text) - len(text.lstrip()), typed_spans=spans)

    @classmethod
    def from_words(
        cls, words: Sequence[str], pos: Sequence[str] | None = None, categories: Sequence[str] | None = None
    ) -> "Sentence":
        for name, items in (("word", words), ("POS tag", pos), ("category", categories)):
            if items is not None and len(items) != len(words):
                raise InputError(f"each word needs one {name}: found {len(items)} for {len(words)} words")
            for item in items if items and not _are_words(items) else ():
                if not isinstance(item, str) or item.split() != [item]:
                    raise InputError(f"a {name} must be a string with no white space, not {item!r:.40}")
        text = " ".join(words)
        check_length(text)
        return cls(list(words), text, pos=list(pos or ()) or None, categories=list(categories or ()) or None)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The start and end of each word in `text`."""
        if self.pos is not None:  # the text may hold the tags too
            starts = map(re.Match.start, _FIELD.finditer(self.text))
            return [(start, start + len(word)) for start, word in zip(starts, self.words, strict=True)]
        return self.typed_spans or _searched_spans(self.words, self.text)

    @property
    def own_spans(self) -> list[tuple[int, int]] | None:
        """The `spans`, or None if the text is just the words with a space between each two."""
        return None if self.pos is None and self.text == " ".join(self.words) else self.spans

    @property
    def forms(self) -> list[str]:
        """The words' `model_forms`. A quotation mark with a space on just one side shows its direction."""
        words = [word[:_LONG_TOKEN_SEEN] for word in self.words] if self.has_long_token else self.words
        if self.pos is None and not _DIRECTED.keys().isdisjoint(words):
            words = list(words)
            padded = f" {self.text} "
            for index, (start, end) in enumerate(self.spans):
                if words[index] in _DIRECTED and (words[index] != "“" or "„" in self.text):
                    before, after = padded[start], padded[end + 1]
                    closers = ")]},;" if words[index] in "\"'" else ")]},;.:?!"
                    opens, closes = before.isspace() or before in "([{", after.isspace() or after in closers
                    if opens != closes:
                        words[index] = _DIRECTED[words[index]][closes]
        if words[-1].isdigit() and words[-2:-1] == ["."] and self.text.endswith(f".{words[-1]}"):  # a footnote
            words = [*words[:-1], "."]
        return model_forms(words)


def _are_words(items: Sequence[Any]) -> bool:
    return set(map(type, items)) == {str} and " ".join(items).split() == list(items)


def split_words(typed: str, unmarked: str, splitter: Splitter) -> tuple[list[str], list[Span] | None]:
    """The words of a sentence, and their spans if a search could miss them. `unmarked` has layout marks blanked."""
    if needs_mending(unmarked):
        mended = mend(unmarked, splitter.lexicon)
        words = splitter.tokens(mended.text)
        return words, mended.typed_spans(_searched_spans(words, mended.text))
    words = splitter.tokens(unmarked)
    return words, None if unmarked == typed else _searched_spans(words, unmarked)


def _searched_spans(words: Sequence[str], text: str) -> list[Span]:
    spans = []
    end = 0
    for word in words:
        start = text.find(word, end)
        end = start + len(word)
        spans.append((start, end))
    return spans


def check_length(text: str) -> None:
    """Refuse a sentence that is too long. Tokens that are over their own limit do not count."""
    if len(text) > MAX_SENTENCE_CHARACTERS:
        lengths = map(len, text.split(maxsplit=MAX_SENTENCE_CHARACTERS))
        if sum(length + 1 for length in lengths if length <= MAX_TOKEN_CHARACTERS) - 1 > MAX_SENTENCE_CHARACTERS:
            raise InputError(
                f"a sentence of {len(text):,} characters is over the limit of {MAX_SENTENCE_CHARACTERS:,}; "
                "running text is split by --input text"
            )
