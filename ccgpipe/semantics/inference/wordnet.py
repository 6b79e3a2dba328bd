"""Relations between words, from the user's copy of WordNet's database.

NLTK's reader is not used because it opens only NLTK's own copy: those of Debian and Princeton lack a file it needs.
"""

import os
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName

Synset = tuple[str, str]  # its part of speech and offset
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SYSTEM_FOLDERS = ("/usr/share/wordnet", "/usr/local/WordNet-3.0/dict")
_BROADER = ("@", "@i", "*")  # hypernym, instance of, and what a verb entails
_ALIKE = ("&", "$", "+", "\\")  # similar adjective, verb group, derived form, pertainym
_ANTONYM = "!"


class WordNet:
    """From a folder or zip file with `index.noun` and its kin. By default, wherever NLTK or the system keeps one."""

    def __init__(self, place: PathName | None = None) -> None:
        places = _usual_places() if place is None else [Path(place)]
        folder = next((folder for each in places for folder in _folders(each) if _is_database(folder)), None)
        if folder is None and place is not None:
            raise InputError("this is not WordNet's database, which has index.noun, data.noun and their kin", place)
        if folder is None:
            raise InputError("WordNet was not found; run `python -m nltk.downloader wordnet`, or name its folder")
        self._index = {pos: _table(folder / f"index.{name}") for pos, name in _FILES.items()}
        self._data = {pos: _table(folder / f"data.{name}") for pos, name in _FILES.items()}
        self.broader, self.opposites = cache(self._broader), cache(self._opposites)

    def senses(self, lemma: str, pos: str) -> list[Synset]:
        """The commonest first. `pos` is n, v, a or r."""
        fields = self._index[pos].get(lemma, "").split()
        return [(pos, offset) for offset in fields[-int(fields[1]) :]] if fields else []

    def _broader(self, lemma: str, pos: str) -> frozenset[Synset]:
        """The word's senses, all that they imply, and their near synonyms."""
        senses = self.senses(lemma, pos)
        found, waiting = set(), list(senses)
        while waiting:
            if (synset := waiting.pop()) not in found:
                found.add(synset)
                waiting += self._related(synset, _BROADER)
        return frozenset(found.union(*(self._related(each, _ALIKE) for each in senses)))

    def _opposites(self, lemma: str, pos: str) -> frozenset[Synset]:
        return frozenset(other for each in self.senses(lemma, pos) for other in self._related(each, (_ANTONYM,)))

    def _related(self, synset: Synset, pointers: tuple[str, ...]) -> list[Synset]:
        fields = self._data[synset[0]][synset[1]].partition("|")[0].split()
        first = 4 + 2 * int(fields[2], 16)
        places = range(first, first + 4 * int(fields[first - 1]), 4)
        return [(fields[at + 2].replace("s", "a"), fields[at + 1]) for at in places if fields[at] in pointers]


def _usual_places() -> Iterator[Path]:
    import nltk.data

    if "WNSEARCHDIR" in os.environ:
        yield Path(os.environ["WNSEARCHDIR"])
    yield from (Path(folder, "corpora", name) for folder in nltk.data.path for name in ("wordnet", "wordnet.zip"))
    yield from map(Path, _SYSTEM_FOLDERS)


def _folders(place: Path) -> list[Path | zipfile.Path]:
    return [zipfile.Path(place, "wordnet/")] if zipfile.is_zipfile(place) else [place, place / "dict"]


def _is_database(folder: Path | zipfile.Path) -> bool:
    return all((folder / f"{kind}.{name}").is_file() for kind in ("index", "data") for name in _FILES.values())


def _table(file: Path | zipfile.Path) -> dict[str, str]:
    """The rest of each line by its first field. The licence's lines are indented."""
    lines = file.read_text(encoding="utf-8", errors="replace").splitlines()
    return dict(line.partition(" ")[::2] for line in lines if not line.startswith(" "))
