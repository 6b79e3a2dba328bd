"""Relations between words, from the user's copy of WordNet's database.

NLTK's reader is not used because it opens only NLTK's own copy: those of Debian and Princeton lack a file it needs.
"""

import os
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.support.files import PathName

Synset = tuple[str, str]  # its part of speech and offset
Word = tuple[str, str]  # a lemma, and n, v, a or r
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SYSTEM_FOLDERS = ("/usr/share/wordnet", "/usr/local/WordNet-3.0/dict")
_IN_NLTK = [name + ending for name in ("wordnet", "wordnet31", "wordnet2021") for ending in ("", ".zip")]
_KIND_OF, _INSTANCE_OF = _HYPERNYMS = ("@", "@i")
_ENTAILED, _SIMILAR, _ANTONYM = "*", "&", "!"
_LOOSELY_ALIKE = ("&", "$", "+", "\\")  # similar adjective, verb group, derived form, pertainym
_PEOPLE = "18"  # the lexicographers' file of nouns for people, where a dog is a man and so is a cat
_USUAL_SENSES = 3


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
        self._implied = lru_cache(1 << 14)(self._find_implied)

    def implies(self, first: Word, second: Word, strict: bool) -> bool:
        """Whether the second is a synonym or a hypernym. Unless `strict`, any sense and a near synonym will do."""
        return not self._implied(first, strict).isdisjoint(self._senses(second)[: _USUAL_SENSES if strict else None])

    def is_idiom(self, modifier: str, noun: str) -> bool:
        """Whether the two words are a compound that is no kind of its noun, as a hot dog is no dog."""
        compound = (f"{modifier}_{noun}", "n")
        return bool(self._senses(compound)) and not self.implies(compound, (noun, "n"), strict=False)

    def are_opposites(self, first: Word, second: Word, strict: bool) -> bool:
        """Whether they are antonyms. If `strict`, in the commonest sense of one and a usual sense of the other."""
        senses, others = (self._senses(word)[: _USUAL_SENSES if strict else None] for word in (first, second))
        pairs = ((one, other) for one in senses for other in self._related(one, (_ANTONYM,)) if other in others)
        return any(not strict or one == senses[0] or other == others[0] for one, other in pairs)

    def _senses(self, word: Word) -> list[Synset]:
        """The commonest first."""
        lemma, pos = word
        fields = self._index[pos].get(lemma, "").split()
        return [(pos, offset) for offset in fields[-int(fields[1]) :]] if fields else []

    def _find_implied(self, word: Word, strict: bool) -> frozenset[Synset]:
        senses = self._senses(word)
        waiting = senses[: 1 if strict else None]
        # "Huge" is a satellite of "large", and implies it.
        waiting += [
            head for sense in waiting if self._fields(sense)[1] == "s" for head in self._related(sense, (_SIMILAR,))
        ]
        if (
            strict and word[1] == "n"
        ):  # a further sense shows in its hypernym, unless it is a name or a figure for a person
            further = (sense for sense in senses[1:_USUAL_SENSES] if self._fields(sense)[0] != _PEOPLE)
            waiting += [hypernym for sense in further for hypernym in self._related(sense, (_KIND_OF,))]
        found = set()
        while waiting:
            if (synset := waiting.pop()) not in found:
                found.add(synset)
                waiting += self._related(synset, _HYPERNYMS)
        return frozenset(found.union(*(self._related(sense, _LOOSELY_ALIKE) for sense in senses if not strict)))

    def involves(self, first: Word, second: Word) -> bool:
        """Whether doing the first involves doing the second, as snoring does sleeping."""
        involved = (other for sense in self._senses(first)[:1] for other in self._related(sense, (_ENTAILED,)))
        return not set(self._senses(second)[:1]).isdisjoint(involved)

    def _fields(self, synset: Synset) -> list[str]:
        return self._data[synset[0]][synset[1]].partition("|")[0].split()

    def _related(self, synset: Synset, pointers: tuple[str, ...]) -> list[Synset]:
        fields = self._fields(synset)
        first = 4 + 2 * int(fields[2], 16)
        places = range(first, first + 4 * int(fields[first - 1]), 4)
        return [(fields[at + 2].replace("s", "a"), fields[at + 1]) for at in places if fields[at] in pointers]


def _usual_places() -> Iterator[Path]:
    import nltk.data

    if "WNSEARCHDIR" in os.environ:
        yield Path(os.environ["WNSEARCHDIR"])
    yield from (Path(folder, "corpora", name) for folder in nltk.data.path for name in _IN_NLTK)
    yield from map(Path, _SYSTEM_FOLDERS)


def _folders(place: Path) -> list[Path | zipfile.Path]:
    """Where in a folder or a zip file the database may be. Each edition's zip file names its folder differently."""
    if not zipfile.is_zipfile(place):
        return [place, place / "dict"]
    with zipfile.ZipFile(place) as archive:
        names = [name.removesuffix("index.noun") for name in archive.namelist() if name.endswith("index.noun")]
    return [zipfile.Path(place, name) for name in names]


def _is_database(folder: Path | zipfile.Path) -> bool:
    return all((folder / f"{kind}.{name}").is_file() for kind in ("index", "data") for name in _FILES.values())


def _table(file: Path | zipfile.Path) -> dict[str, str]:
    """The rest of each line by its first field. The licence's lines are indented."""
    lines = file.read_text(encoding="utf-8", errors="replace").splitlines()
    return dict(line.partition(" ")[::2] for line in lines if not line.startswith(" "))
