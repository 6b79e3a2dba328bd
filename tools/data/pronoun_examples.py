"""The short texts of pronoun_examples.txt, in the form of GUM's documents."""

import re
from collections.abc import Iterator
from pathlib import Path

from ccgpipe.support.files import read_lines
from tools.data.gum import Annotated, Phrase

_MARKED = re.compile(r"(\w+)/(\d)(?:\+(\d))?")
_SUM = 10  # the number of two entities together


def read_examples() -> Iterator[Annotated]:
    for number, line in read_lines(Path(__file__).with_suffix(".txt")):
        if line.startswith("#"):
            continue
        phrases, parts = [], dict[int, set[int]]()
        for marked in _MARKED.finditer(line):
            start = len(_MARKED.sub(r"\1", line[: marked.start()]))
            phrases.append(Phrase(_SUM if marked[3] else int(marked[2]), start, start + len(marked[1]), start))
            parts |= {_SUM: {int(marked[2]), int(marked[3])}} if marked[3] else {}
        yield Annotated(f"own_example_{number}", _MARKED.sub(r"\1", line).strip(), phrases, parts)
