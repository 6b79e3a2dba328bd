"""The raw text that the accurate model labels for the fast ones: a fixed mixture of a folder's files."""

import csv
import heapq
import lzma
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import regex

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, packaged, read_lines
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.splitter import Splitter

NAME = "raw-text"
_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*")


class RawText:
    """The files `*.txt` and `*.txt.xz` in and under a folder, with a paragraph or a sentence on each line."""

    def __init__(self, folder: Path) -> None:
        with open(packaged("corpora") / f"{NAME}.tsv", encoding=ENCODING, newline="") as table:
            self._sources = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
        self._files = sorted(path for path in folder.rglob("*") if path.name.lower().endswith((".txt", ".txt.xz")))
        if not self._files:
            raise InputError("this folder has no text in files named *.txt or *.txt.xz", folder)

    def credits(self) -> list[str]:
        names = {path.name for path in self._files}
        ours = [
            f"Raw text by {row['credit']} ({row['licence']})" for name, row in self._sources.items() if name in names
        ]
        return [*dict.fromkeys(ours), *["Raw text of the builder's own"] * bool(names - self._sources.keys())]

    def sentences(self, splitter: Splitter) -> Iterator[Sequence[str]]:
        """The forms of every sentence. Any first part has each file's share of the words, while that file lasts.

        Our own sources have the shares in raw-text.tsv. In any other folder, a file's share is its size.
        """
        is_ours = all(path.name in self._sources for path in self._files)

        def paced(path: Path) -> Iterator[tuple[float, Sequence[str]]]:
            paragraphs, words = _paragraphs(path), 0
            share = float(self._sources[path.name]["share"]) if is_ours else sum(map(len, paragraphs))
            random.Random(0).shuffle(paragraphs)
            for paragraph in paragraphs:
                for sentence in sentences_in(paragraph, "text", splitter):
                    words += len(sentence.words)
                    yield words / share, sentence.forms

        return (forms for _, forms in heapq.merge(*map(paced, self._files), key=lambda pair: pair[0]))

    def word_counts(self) -> Counter[str]:
        """The count of each run of letters in all the text, labelled or not."""
        return Counter(word for path in self._files for line in _paragraphs(path) for word in _WORD.findall(line))


def _paragraphs(path: Path) -> list[str]:
    if path.suffix.lower() != ".xz":
        return [line for _, line in read_lines(path)]
    try:
        with lzma.open(path, "rt", encoding="utf-8-sig") as lines:
            return list(lines)
    except (lzma.LZMAError, EOFError, UnicodeError) as error:
        raise InputError(f"this is not UTF-8 text compressed with xz ({error})", path) from None
