"""A sentence as it was typed, with its tokens and its place in the input."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ccgpipe.errors import InputError
from ccgpipe.text.forms import model_forms
from ccgpipe.text.tokeniser import tokenise

MAX_TOKEN_CHARACTERS = 10_000
MAX_SENTENCE_CHARACTERS = 100_000
_FIELD = re.compile(r"\S+")
_DIRECTED = {'"': ("``", "''"), "'": ("`", "'")}


@dataclass(slots=True)
class Sentence:
    """`line` counts from 1. `offset` counts characters from the start of the input."""

    words: list[str]
    text: str
    line: int = 1
    offset: int = 0
    pos: list[str] | None = None
    categories: list[str] | None = None

    def __post_init__(self) -> None:
        if not self.words:
            raise InputError("the sentence has no words")
        if len(self.text) > MAX_TOKEN_CHARACTERS:
            longest = max(self.words, key=len)
            if len(longest) > MAX_TOKEN_CHARACTERS:
                cause = f"the token {longest[:20]!r}... is over the limit of {MAX_TOKEN_CHARACTERS:,} characters"
                raise InputError(cause, line=self.line)

    @classmethod
    def from_text(cls, text: str) -> "Sentence":
        """Tokenise `text` as one sentence."""
        typed = text.strip()
        check_length(typed)
        return cls(tokenise(typed), typed, offset=len(text) - len(text.lstrip()))

    @classmethod
    def from_words(
        cls, words: Sequence[str], pos: Sequence[str] | None = None, categories: Sequence[str] | None = None
    ) -> "Sentence":
        for name, items in (("word", words), ("POS tag", pos), ("category", categories)):
            if items is not None and len(items) != len(words):
                raise InputError(f"each word needs one {name}: found {len(items)} for {len(words)} words")
            for item in items or ():
                if not isinstance(item, str) or item.split() != [item]:
                    raise InputError(f"a {name} must be a string with no white space, not {item!r:.40}")
        text = " ".join(words)
        check_length(text)
        return cls(list(words), text, pos=list(pos or ()) or None, categories=list(categories or ()) or None)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word starts and ends in `text`."""
        if self.pos is not None:  # the text may hold the tags too
            starts = (field.start() for field in _FIELD.finditer(self.text))
            return [(start, start + len(word)) for start, word in zip(starts, self.words, strict=True)]
        spans = []
        end = 0
        for word in self.words:
            start = self.text.find(word, end)
            end = start + len(word)
            spans.append((start, end))
        return spans

    @property
    def forms(self) -> list[str]:
        """The words' `model_forms`. A straight quote with a space on just one side shows its direction."""
        words = self.words
        if self.pos is None and ('"' in words or "'" in words):
            words = list(words)
            padded = f" {self.text} "
            for index, (start, end) in enumerate(self.spans):
                if words[index] in _DIRECTED:
                    before, after = padded[start], padded[end + 1]
                    opens, closes = before.isspace() or before in "([{", after.isspace() or after in ")]},;"
                    if opens != closes:
                        words[index] = _DIRECTED[words[index]][closes]
        return model_forms(words)


def check_length(text: str) -> None:
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise InputError(
            f"a sentence of {len(text):,} characters is over the limit of {MAX_SENTENCE_CHARACTERS:,}; "
            "running text is split by --input text"
        )
