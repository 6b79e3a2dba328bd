"""The open corpora: what they are, and where their files lie on this machine."""

import csv
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from ccgpipe.errors import InputError
from ccgpipe.support.files import ENCODING, packaged

_NOT_DATA = "-"  # the split of a licence file


@dataclass(frozen=True)
class Join:
    """The documents at a source that make one file, in order. In a zip archive they are given as patterns."""

    source: str
    documents: Sequence[str]
    left_out: Sequence[str] = ()


@dataclass(frozen=True)
class CorpusFile:
    """One file of a corpus. `file` is its place under the data folder.

    It comes from `path` at the corpus's source, or from a `join`. `sha256` is that of its uncompressed content.
    """

    file: str
    split: str
    path: str
    sha256: str
    join: Join | None = None

    @property
    def is_compressed(self) -> bool:
        return self.file.endswith(".xz")


@dataclass(frozen=True)
class Corpus:
    """An open corpus. It has `sources` to download from, or else a `recipe` to follow by hand."""

    name: str
    title: str
    licence: str
    credit: str
    embeddable: bool
    files: tuple[CorpusFile, ...]
    source: str = ""
    recipe: str = ""

    @property
    def sources(self) -> list[str]:
        """The addresses that the files come from."""
        addresses = (entry.join.source if entry.join else self.source for entry in self.files)
        return list(dict.fromkeys(filter(None, addresses)))

    def missing_files(self) -> list[Path]:
        paths = (data_folder() / entry.file for entry in self.files)
        return [path for path in paths if not path.is_file()]


def data_folder() -> Path:
    named = os.environ.get("CCGPIPE_DATA")
    return Path(named).expanduser() if named else user_cache_path("ccgpipe") / "corpora"


@cache
def catalogue() -> dict[str, Corpus]:
    folder = packaged("corpora")
    described = tomllib.loads((folder / "joins.toml").read_text(ENCODING))
    joins = {file: Join(**facts) for file, facts in described.items()}
    with open(folder / "files.tsv", encoding=ENCODING, newline="") as table:
        files = [CorpusFile(**row, join=joins.get(row["file"])) for row in csv.DictReader(table, delimiter="\t")]
    return {
        name: Corpus(name, files=tuple(entry for entry in files if entry.file.startswith(f"{name}/")), **facts)
        for name, facts in tomllib.loads((folder / "catalogue.toml").read_text(ENCODING)).items()
    }


def find_corpus(name: str) -> Corpus:
    if name not in catalogue():
        raise InputError(f"there is no corpus {name!r}; choose from {', '.join(catalogue())}")
    return catalogue()[name]


def corpus_files(name: str, split: str | None = None) -> list[Path]:
    """The data files of one split (train, dev, test or check), or of all."""
    corpus = find_corpus(name)
    data = [entry for entry in corpus.files if entry.split != _NOT_DATA]
    paths = [data_folder() / entry.file for entry in data if split in (None, entry.split)]
    if not paths:
        splits = ", ".join(sorted({entry.split for entry in data}))
        raise InputError(f"{name} has no {split} split, only {splits}")
    for path in paths:
        if not path.is_file():
            advice = corpus.recipe or f"run `ccgpipe corpora download {name}`"
            raise InputError(f"this file of {name} is missing; {advice}", path)
    return paths
