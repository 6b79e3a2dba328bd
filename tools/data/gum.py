"""The coreference annotation of the GUM corpus (Zeldes 2017), read from its CoNLL-U files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import conllu

from tools.data.ud import read_conllu, starts_document, starts_paragraph

_BRACKET = re.compile(r"\((\d+)[^()]*(\))?|(\d+)\)")
_SPOKEN = ("conversation", "court", "interview", "speech", "vlog")


class Phrase(NamedTuple):
    """A mention of an entity. The three places are characters of the document's text."""

    entity: int
    start: int
    end: int
    head: int


class Annotated(NamedTuple):
    """A document. `parts` has the members of each entity whose antecedent is split.

    `unclear` has the offsets of pronouns that are not judged, and `outside` of those whose antecedent came earlier.
    """

    name: str
    text: str
    phrases: list[Phrase]
    parts: dict[int, set[int]]
    unclear: frozenset[int] = frozenset()
    outside: frozenset[int] = frozenset()

    @property
    def is_written(self) -> bool:
        return self.name.split("_")[1] not in _SPOKEN

    def entities_at(self, start: int, end: int) -> set[int]:
        """The entities of the phrases whose head is in these characters, and of the least phrase around them."""
        around = [phrase for phrase in self.phrases if phrase.start < end and start < phrase.end]
        headed = {phrase.entity for phrase in around if start <= phrase.head < end}
        covering = [phrase for phrase in around if phrase.start <= start and end <= phrase.end]
        least = min(covering, key=lambda phrase: phrase.end - phrase.start, default=None)
        return headed | {least.entity} if least and (not headed or (end > start + 1 and least.end == end)) else headed


def read_gum(paths: Iterable[Path]) -> Iterator[Annotated]:
    sentences: list[conllu.TokenList] = []
    for sentence in read_conllu(paths):
        if starts_document(sentence) and sentences:
            yield _document(sentences)
            sentences = []
        sentences.append(sentence)
    if sentences:
        yield _document(sentences)


def _document(sentences: list[conllu.TokenList]) -> Annotated:
    text, phrases, parts = "", [], dict[int, set[int]]()
    for sentence in sentences:
        text += "\n\n" if starts_paragraph(sentence) else " "
        end, starts, opened = len(text), [], dict[int, list[int]]()
        text += sentence.metadata["text"]
        for place, word in enumerate(sentence):
            start = text.find(word["form"], end)
            start, end = (start, start + len(word["form"])) if start >= 0 else (end, end)
            starts.append(start)
            notes = word["misc"] or {}
            for part, whole in re.findall(r"(\d+)<(\d+)", notes.get("SplitAnte") or ""):
                parts.setdefault(int(whole), set()).add(int(part))
            for opener, is_closed, closer in _BRACKET.findall(notes.get("Entity") or ""):
                entity = int(opener or closer)
                if opener:
                    opened.setdefault(entity, []).append(place)
                if (is_closed or closer) and opened.get(entity):
                    first = opened[entity].pop()
                    head = next(at for at in range(first, place + 1) if not first < sentence[at]["head"] <= place + 1)
                    phrases.append(Phrase(entity, starts[first], end, starts[head]))
    return Annotated(sentences[0].metadata["newdoc id"], text, phrases, parts)
