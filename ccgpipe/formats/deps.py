"""C&C's dependencies: `head_3 category slot argument_4`, a line of tags, and a blank line."""

from operator import add

from ccgpipe.formats.shared.escaping import treebank_words
from ccgpipe.result import Parse
from ccgpipe.result.parse import dependency_fields
from ccgpipe.support.memo import Memo

_SUFFIXES = [f"_{number}" for number in range(1, 257)]
_SLOTS = Memo[int, str](" {} ".format)


def entry(parse: Parse, number: int) -> str:
    text = _block(parse)
    for rank, other in enumerate(parse.alternatives, 2):
        text += f"# sentence {number}, rank {rank}\n{_block(other)}"
    return text


def _block(parse: Parse) -> str:
    words = treebank_words(parse.words)
    suffixes = _SUFFIXES if len(words) <= len(_SUFFIXES) else [f"_{n}" for n in range(1, len(words) + 1)]
    names = list(map(add, words, suffixes))
    lines = [
        f"{names[head]} {category.text}{_SLOTS[slot]}{names[argument]}\n"
        for head, category, slot, argument, _, _ in dependency_fields(parse)
    ]
    tags = [
        f"{word}|{pos}|{category.text}" for word, pos, category in zip(words, parse.pos, parse.categories, strict=True)
    ]
    return f"{''.join(lines)}<c> {' '.join(tags)}\n\n"
