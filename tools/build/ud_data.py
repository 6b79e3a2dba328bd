"""Our parses of UD's training sentences, with the treebank's answer for each word."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ccgpipe.result import Parse
from ccgpipe.ud.guide import describe
from ccgpipe.ud.model import Tag
from ccgpipe.ud.words import split_words
from tools.build.ud_learning import UNKNOWN

# These are about one token's spelling or use, and no tag can foretell them.
_LEFT_OUT = {"Typo", "Abbr", "Style", "ExtPos", "Foreign"}


class Example(NamedTuple):
    """A sentence. A word that is not one of the treebank's has an UNKNOWN head, and None for the rest."""

    attributes: np.ndarray
    heads: np.ndarray
    relations: list[str | None]
    tags: list[Tag | None]


def gold_tag(word: Any) -> Tag:
    feats = "|".join(f"{name}={value}" for name, value in (word["feats"] or {}).items() if name not in _LEFT_OUT)
    return Tag(word["upos"], word["xpos"] or "_", feats or "_")


def example(parse: Parse, gold: Sequence[Any]) -> Example | None:
    """A parse aligned with the treebank's words, unless they spell another text."""
    words, forms = split_words(parse), ["".join(word["form"].split()) for word in gold]
    if "".join(words.forms) != "".join(forms):
        return None
    spans, gold_spans = _spans(words.forms), _spans(forms)
    holders = [0, *np.searchsorted([end for _, end in spans], [start for start, _ in gold_spans], "right") + 1]
    by_span = dict(zip(gold_spans, gold, strict=True))
    matched = [by_span.get(span) for span in spans]
    return Example(
        describe(parse, words),
        np.array([holders[word["head"]] if word else UNKNOWN for word in matched], np.int64),
        [word and word["deprel"] for word in matched],
        [word and gold_tag(word) for word in matched],
    )


def _spans(forms: Iterable[str]) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(map(len, forms), initial=0)))
