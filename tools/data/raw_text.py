"""The raw text that the accurate model labels for the fast ones: a fixed mixture of every source."""

import csv
import heapq
import lzma
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import regex

from ccgpipe.pipeline.model import Model
from ccgpipe.support.files import ENCODING, packaged
from ccgpipe.text.reading import sentences_in
from ccgpipe.treebank.corpora.catalogue import corpus_files

NAME = "raw-text"
_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*")


def _sources() -> dict[str, dict[str, str]]:
    with open(packaged("corpora") / f"{NAME}.tsv", encoding=ENCODING, newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}


def credits() -> list[str]:
    return list(dict.fromkeys(f"Raw text by {row['credit']} ({row['licence']})" for row in _sources().values()))


def sentences() -> Iterator[Sequence[str]]:
    """The forms of every sentence. Any first part has each source's share of the words, while that source lasts."""
    splitter, sources = Model().splitter, _sources()

    def paced(path: Path) -> Iterator[tuple[float, Sequence[str]]]:
        paragraphs, words = _paragraphs(path), 0
        random.Random(0).shuffle(paragraphs)
        for paragraph in paragraphs:
            for sentence in sentences_in(paragraph, "text", splitter):
                words += len(sentence.words)
                yield words / float(sources[path.name]["share"]), sentence.forms

    return (forms for _, forms in heapq.merge(*map(paced, corpus_files(NAME)), key=lambda pair: pair[0]))


def word_counts() -> Counter[str]:
    """The count of each run of letters in all the text, labelled or not."""
    return Counter(word for path in corpus_files(NAME) for line in _paragraphs(path) for word in _WORD.findall(line))


def _paragraphs(path: Path) -> list[str]:
    with lzma.open(path, "rt", encoding=ENCODING) as lines:
        return list(lines)
