"""C&C's dependencies: `head_3 category slot argument_4`, a line of tags, and a blank line."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ccgpipe.formats.shared.escaping import treebank_words
from ccgpipe.formats.shared.weaving import Section, are_last, once_each, woven
from ccgpipe.result import Parse
from ccgpipe.result.columns import columns_of
from ccgpipe.support.columns import Column, coded, combined, listed, numbered


def entries(parses: Sequence[Parse], first: int) -> str:
    ranked, headings = [], []
    for number, parse in enumerate(parses, first):
        ranked.append(parse)
        headings.append("")
        for rank, other in enumerate(parse.alternatives, 2):
            ranked.append(other)
            headings.append(f"# sentence {number}, rank {rank}\n")
    table = columns_of(ranked)
    words = treebank_words(list(chain.from_iterable([parse.words for parse in ranked])))
    firsts = table.word_starts[:-1].repeat(np.diff(table.dependency_starts))
    heads, slots, arguments = table.dependencies.T[:3]
    dependencies = (
        Column(words, firsts + heads),
        numbered(heads).mapped(lambda head: f"_{head + 1} "),
        combined(lambda category, slot: f"{category.text} {slot} ", table.head_categories, numbered(slots)),
        Column(words, firsts + arguments),
        numbered(arguments).mapped(lambda argument: f"_{argument + 1}\n"),
    )
    gaps = Column((" ", "\n\n"), are_last(table.word_starts))
    tags = (
        listed(words),
        coded(chain.from_iterable([parse.pos for parse in ranked])).mapped("|{}|".format),
        combined(lambda category, gap: category.text + gap, table.categories, gaps),
    )
    return woven(
        once_each(headings),
        Section(table.dependency_starts, dependencies),
        once_each(["<c> "] * len(ranked)),
        Section(table.word_starts, tags),
    )
