"""The tools' one reader of CoNLL-U, the format of Universal Dependencies."""

import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path

import conllu

from ccgpipe.support.files import ENCODING


def read_conllu(paths: Iterable[Path]) -> Iterator[conllu.TokenList]:
    """Read the sentences of plain or xz-compressed files, without their multiword tokens and empty nodes.

    A word is a dict with `form`, `lemma`, `upos`, `xpos`, `head` and `deprel`. Comments are in `metadata`.
    """
    for path in paths:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding=ENCODING) as lines:
            for sentence in conllu.parse_incr(lines):
                yield conllu.TokenList([word for word in sentence if isinstance(word["id"], int)], sentence.metadata)


def starts_document(sentence: conllu.TokenList) -> bool:
    return "newdoc" in sentence.metadata or "newdoc id" in sentence.metadata


def starts_paragraph(sentence: conllu.TokenList) -> bool:
    return starts_document(sentence) or "newpar" in sentence.metadata or "newpar id" in sentence.metadata
