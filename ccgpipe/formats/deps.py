"""C&C's dependencies: `head_3 category slot argument_4`, a line of tags, and a blank line."""

from collections.abc import Sequence
from itertools import chain
from operator import add, attrgetter
from typing import TYPE_CHECKING

from ccgpipe.formats.shared.escaping import treebank_words
from ccgpipe.result import Parse

if TYPE_CHECKING:
    from ccgpipe.result.batch import PlainParses

_SUFFIXES = [f"_{number}" for number in range(1, 257)]
_TEXT = attrgetter("text")


def entry(parse: Parse, number: int) -> str:
    text = _block(parse)
    for rank, other in enumerate(parse.alternatives, 2):
        text += f"# sentence {number}, rank {rank}\n{_block(other)}"
    return text


def entries(batch: "PlainParses", numbers: Sequence[int]) -> list[str]:
    from ccgpipe.formats.shared import columns

    found, words = batch.derivations, columns.treebank_column(batch)
    names = words + columns.numerals("_%d", columns.places_in(found.word_starts) + 1)
    categories = columns.of_steps(found, found.leaves, attrgetter("category.text"))
    (heads, arguments), slots = columns.dependency_words(found), columns.numerals(" %d ", found.dependencies[:, 1])
    lines = columns.by_sentence(
        found.dependency_starts, names[heads], " ", categories[heads], slots, names[arguments], "\n"
    )
    pos = columns.column(chain.from_iterable(batch.pos))
    tags = columns.by_sentence(found.word_starts, words, "|", pos, "|", categories, between=" ")
    return list(map("%s<c> %s\n\n".__mod__, zip(lines, tags, strict=True)))


def _block(parse: Parse) -> str:
    words = treebank_words(parse.words)
    suffixes = _SUFFIXES if len(words) <= len(_SUFFIXES) else [f"_{n}" for n in range(1, len(words) + 1)]
    names = list(map(add, words, suffixes))
    lines = [f"{names[each[0]]} {each[1].text} {each[2]} {names[each[3]]}\n" for each in parse.dependencies]
    tags = " ".join(map("|".join, zip(words, parse.pos, map(_TEXT, parse.categories), strict=True)))
    return f"{''.join(lines)}<c> {tags}\n\n"
