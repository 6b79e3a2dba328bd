"""The chunker and the named-entity tagger, with the predicates of Curran and Clark."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ccgpipe.maxent.settings import Settings
from ccgpipe.tagging.features.attributes import (
    CASE,
    CLUSTER,
    LOWER,
    POS_TAG,
    SHAPE,
    SPELLING,
    UNIGRAM_TAG,
    USUALLY_LOWER,
    WORD,
    listed,
    prefix,
    rare,
    suffix,
)
from ccgpipe.tagging.features.lexicon import Lexicon
from ccgpipe.tagging.features.predicates import LAST_TAG, TAG, DocumentAttribute, Spread, window
from ccgpipe.tagging.sentences import Sentences
from ccgpipe.tagging.task import Options, Task

CHUNKS = Task(
    "chunk",
    (
        *window(LOWER, -2, 2),
        *window(POS_TAG, -2, 2),
        *(POS_TAG[at] & POS_TAG[at + 1] for at in (-2, -1, 0, 1)),
        *(POS_TAG[at] & POS_TAG[at + 1] & POS_TAG[at + 2] for at in (-2, -1, 0)),
        *(LOWER[at] & LOWER[at + 1] for at in (-1, 0)),
        *(LOWER[0] & POS_TAG[at] for at in (-1, 0, 1)),
        *(LOWER[at] & POS_TAG[0] for at in (-1, 1)),
        POS_TAG[-1] & POS_TAG[1],
        SHAPE[0],
        suffix(2)[0],
        suffix(3)[0],
        TAG[-1],
        TAG[-2] & TAG[-1],
        TAG[-1] & POS_TAG[0],
        TAG[-1] & POS_TAG[0] & POS_TAG[1],
    ),
    Options(model="crf", estimation=Settings(sigma=1.0, tolerance=1e-4)),
)


def _case_elsewhere(document: Sentences, _: Lexicon) -> Iterator[str | None]:
    """Whether the document has a capitalised word in lower case too, or capitalised in mid-sentence again."""
    inner = Counter(word for sentence in document for word in sentence[1:])
    for sentence in document:
        for place, word in enumerate(sentence):
            is_capitalised = word[:1].isupper()
            yield f"{word.lower() in inner} {inner[word] > (place > 0)}" if is_capitalised else None


def _first_neighbour(document: Sentences, _: Lexicon) -> Iterator[str | None]:
    """The word before a capitalised word's first mention, where a title or a first name may stand."""
    first: dict[str, str] = {}
    for previous, word in chain.from_iterable(zip(["", *words], words, strict=False) for words in document):
        yield first.get(word)
        if word[:1].isupper():
            first.setdefault(word, previous.lower())


GAZETTEER = listed("gazetteer")
ENTITIES = Task(
    "ner",
    (
        WORD[0],
        *window(LOWER, -2, 2),
        *window(POS_TAG, -2, 2),
        *window(SHAPE, -2, 2),
        *(SHAPE[at] & SHAPE[at + 1] for at in (-2, -1, 0, 1)),
        *(SHAPE[at] & SHAPE[at + 1] & SHAPE[at + 2] for at in (-2, -1, 0)),
        *(rare(affix(length), 20)[0] for affix in (prefix, suffix) for length in (1, 2, 3, 4)),
        *(attribute[0] for attribute in SPELLING),
        *window(UNIGRAM_TAG, -1, 2),
        *window(GAZETTEER, -1, 1),
        *window(CLUSTER, -1, 1),
        *(LOWER[at] & CASE[0] for at in (-1, 1)),
        POS_TAG[0] & CASE[0] & Spread(CASE, "majority")[0],
        USUALLY_LOWER[0],
        DocumentAttribute("case elsewhere", _case_elsewhere)[0],
        DocumentAttribute("first neighbour", _first_neighbour)[0],
        LAST_TAG[0],
        TAG[-1],
        TAG[-2] & TAG[-1],
        TAG[-1] & SHAPE[0],
    ),
    Options(model="crf", estimation=Settings(sigma=1.0, tolerance=1e-4), recased=0.1),
)
