"""The model-labelled passages of pronoun_labels.tsv, in the form of GUM's documents.

A row names some lines of a raw-text file, and has a label for each third-person pronoun in them:

    12:6        its antecedent is the word of 6 characters at offset 12, wherever that word stands in the passage
    12:6/40:3   either of two words
    12:6+40:3   the two together
    -           it has none: an expletive, or of an event
    ?           its antecedent is not in the passage
    *           it is unclear, and is not judged
"""

import lzma
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ccgpipe.support.files import ENCODING, read_lines
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tools.data.gum import Annotated, Phrase

_PRONOUN = re.compile(
    r"\b(?:[Hh](?:e|im|is|imself|er|ers|erself)|[Ss]he|[Ii]t(?:s|self)?|[Tt]he(?:y|m|ir|irs|mselves))\b"
)
_MALE = ("he", "him", "his", "himself")


@cache
def raw_lines(name: str) -> list[str]:
    """The lines of one file of the raw text."""
    path = next(path for path in corpus_files("raw-text") if path.name == f"{name}.txt.xz")
    return lzma.decompress(path.read_bytes()).decode(ENCODING).removesuffix("\n").split("\n")


def _rows() -> list[list[str]]:
    return [row.split("\t") for _, row in read_lines(Path(__file__).with_suffix(".tsv")) if not row.startswith("#")]


def held_out_lines() -> set[tuple[str, int]]:
    rows = (row for row in _rows() if row[0] == "held-out")
    return {(name, line) for _, name, first, last, _ in rows for line in range(int(first), int(last) + 1)}


def read_passages(part: str) -> Iterator[Annotated]:
    """The passages of one part, `fitted` or `held-out`."""
    for _, name, first, last, labels in (row for row in _rows() if row[0] == part):
        text = "\n\n".join(raw_lines(name)[int(first) - 1 : int(last)])
        yield annotated(f"raw_{name}_{first}", text, labels.split())


def annotated(name: str, text: str, labels: list[str]) -> Annotated:
    numbers, phrases, parts, marked = dict[str, int](), list[Phrase](), dict[int, set[int]](), dict[str, set[int]]()

    def entity(label: str) -> int:
        """The number of a label's entity, whose phrases are added when it is first seen."""
        if label not in numbers:
            number = numbers[label] = len(numbers)
            if "+" in label:
                parts[number] = set(map(entity, label.split("+")))
            elif ":" in label:
                start, length = map(int, label.split(":"))
                words = re.finditer(rf"(?<!\w){re.escape(text[start : start + length])}(?!\w)", text, re.IGNORECASE)
                phrases.extend(Phrase(number, *word.span(), word.start()) for word in words)
        return numbers[label]

    for pronoun, label in zip(_PRONOUN.finditer(text), labels, strict=True):
        marked.setdefault(label, set()).add(pronoun.start())
        if label == "?":  # those of one gender and number are taken to be one
            label = "?he" if pronoun[0].lower() in _MALE else "?" + pronoun[0].lower()[0].replace("s", "h")
        if label not in ("-", "*"):
            numbered = [entity(word) for word in label.split("/")]
            phrases += [Phrase(number, *pronoun.span(), pronoun.start()) for number in numbered]
    return Annotated(name, text, phrases, parts, frozenset(marked.get("*", ())), frozenset(marked.get("?", ())))
