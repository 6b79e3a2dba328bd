"""Noticing a file of one kind that is given as plain text. It is still read as it was asked to be."""

import re
from collections.abc import Iterator
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.support.files import Lines, PathName
from ccgpipe.support.progress import log
from ccgpipe.text.tagged_files import is_conllu_row

_LOOKED_AT = 2000  # characters of one line
_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "tsv", ".conllu": "conllu"}
_OPENINGS = {
    "jsonl": re.compile(r'\{\s*"[^"]*"\s*:.*'),
    "tsv": re.compile(r"(?i)(?=.*\t)(?:[\w-]*\t)*text(?:\t[\w-]*)*"),
    "csv": re.compile(r'(?i)(?=.*[,;\t])(?:[\w"-]*[,;\t])*"?text"?(?:[,;\t][\w"-]*)*'),
    "multitags": re.compile(r"\S+\t\S+\t\d+(?:\t\S+\t[\d.e-]+)+"),
    "supertags": re.compile(r"(?:[^\s|]+\|[^\s|a-z]+\|[^\s|]+(?:\s+|$))+"),
    "pos": re.compile(r"(?:[^\s|]+\|[^\s|a-z]+(?:\s+|$))+"),
}


def with_warning_of_kind(lines: Lines, path: PathName) -> Iterator[tuple[int, str]]:
    """The same lines, each as soon as it is read. The first that is no comment is the one that is judged."""
    rest = iter(lines)
    for number, line in rest:
        is_first = bool(line.strip()) and not line.startswith("#")
        if is_first and (kind := _kind_of(line.strip()[:_LOOKED_AT], path)):
            log.warning("%s", InputError(f"this is being read as plain text, but looks like --input {kind}", path))
        yield number, line
        if is_first:
            break
    yield from rest


def _kind_of(line: str, path: PathName) -> str | None:
    if is_conllu_row(line):
        return "conllu"
    kinds = (kind for kind, opening in _OPENINGS.items() if opening.fullmatch(line))
    return next(kinds, _SUFFIXES.get(Path(path).suffix.lower()))
