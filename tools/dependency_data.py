"""UD's training parts as the accurate model's second task, with tags that say what a category would."""

import lzma
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ccgpipe.support.files import ENCODING
from ccgpipe.tagging.transformer.second_task import DependencyExample
from ccgpipe.text.forms import model_forms

_FORM, _UPOS, _XPOS, _HEAD, _RELATION = 1, 3, 4, 6, 7
_ARGUMENTS = {"nsubj", "csubj", "expl", "obj", "iobj", "ccomp", "xcomp", "cop"}
_FUNCTION_WORDS = {"case", "mark", "cc", "aux", "cop"}  # they head in CCG, so they get their phrase's relation too


def read_dependencies(path: Path) -> Iterator[DependencyExample]:
    with lzma.open(path, "rt", encoding=ENCODING) as lines:
        for _, block in groupby(lines, str.isspace):
            if rows := [row for line in block if (row := line.split("\t"))[0].isdecimal()]:
                yield dependency_example(rows)


def dependency_example(rows: Sequence[Sequence[str]]) -> DependencyExample:
    """From CoNLL-U's rows. The kinds of tag are a word's POS, its role in the sentence, and its arguments."""
    heads = [int(row[_HEAD]) - 1 if row[_HEAD] != "0" else place for place, row in enumerate(rows)]
    relations = [row[_RELATION].partition(":")[0] for row in rows]
    roles, frames = [], [""] * len(rows)
    for place, (row, head, relation) in enumerate(zip(rows, heads, relations, strict=True)):
        side = "/" if place < head else "\\"
        roles.append(row[_RELATION] + side + (relations[head] if relation in _FUNCTION_WORDS else rows[head][_UPOS]))
        if relation in _ARGUMENTS:
            frames[head] += row[_RELATION] + side
    words, pos = model_forms([row[_FORM] for row in rows]), [row[_XPOS] for row in rows]
    return DependencyExample(list(words), [pos, roles, frames], heads)
