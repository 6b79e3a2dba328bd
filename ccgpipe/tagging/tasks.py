"""The POS tagger and the supertagger, and every task by name."""

from ccgpipe.maxent.settings import Settings
from ccgpipe.tagging.features.attributes import (
    CASE,
    CLUSTER,
    EVIDENCE,
    HAS_DIGIT,
    HAS_HYPHEN,
    HAS_UPPER,
    LAST_PART,
    LOWER,
    POS_TAG,
    SHAPE,
    TAG_SET,
    UNIGRAM_TAG,
    USUALLY_LOWER,
    WORD,
    folded_tags,
    prefix,
    rare,
    suffix,
)
from ccgpipe.tagging.features.predicates import POS_DISTRIBUTION, TAG, PosAttribute, Spread, window
from ccgpipe.tagging.span_tasks import CHUNKS, ENTITIES
from ccgpipe.tagging.task import Options, Task

_FREQUENT = 20
_AFFIXES = (*map(prefix, (1, 2, 3, 4)), *map(suffix, (1, 2, 3, 4)), LAST_PART)
_SENTENCE_CASE = Spread(CASE, "majority")

POS = Task(
    "pos",
    (
        WORD[0],
        *window(LOWER, -2, 2),
        *(rare(a, _FREQUENT)[0] for a in (*_AFFIXES, SHAPE, HAS_DIGIT, HAS_UPPER, HAS_HYPHEN)),
        LOWER[-1] & LOWER[0],
        LOWER[0] & LOWER[1],
        UNIGRAM_TAG[0],
        TAG_SET[0],
        TAG_SET[1],
        UNIGRAM_TAG[1] & UNIGRAM_TAG[2],
        LOWER[0] & UNIGRAM_TAG[1],
        SHAPE[-1] & SHAPE[0] & SHAPE[1],
        CASE[0] & _SENTENCE_CASE[0] & Spread(CASE, "first")[0],
        USUALLY_LOWER[0] & CASE[-1] & _SENTENCE_CASE[0],
        *window(CLUSTER, -1, 1),
        EVIDENCE[0],
        TAG[-1],
        TAG[-2] & TAG[-1],
        TAG[-1] & TAG_SET[0],
    ),
    Options(estimation=Settings(sigma=1.0, tolerance=1e-3), dictionary_cutoff=_FREQUENT, recased=0.1),
)

_VERB = PosAttribute("verb", lambda tag: tag if tag.startswith(("VB", "MD")) else None)
_PREPOSITION = PosAttribute("preposition", lambda tag: tag if tag in ("IN", "TO") else None)
_WH_WORD = PosAttribute("wh-word", lambda tag: tag if tag.startswith("W") else None)
_USUAL_TAG, _OTHER_TAG = folded_tags("usual tag", slice(1)), folded_tags("other tag", slice(1, 2))

SUPERTAGS = Task(
    "super",
    (
        *window(LOWER, -2, 2),
        *window(POS_TAG, -2, 2),
        *window(POS_DISTRIBUTION, -1, 1),
        *(a[0] for a in (SHAPE, prefix(3), suffix(2), suffix(3), suffix(4), LAST_PART, _USUAL_TAG, _OTHER_TAG)),
        CLUSTER[0],
        LOWER[0] & POS_TAG[0],
        LOWER[0] & POS_TAG[-1],
        LOWER[0] & POS_TAG[1],
        POS_TAG[0] & LOWER[-1],
        POS_TAG[0] & LOWER[1],
        LOWER[-1] & LOWER[0],
        LOWER[0] & LOWER[1],
        POS_TAG[-1] & POS_TAG[0],
        POS_TAG[0] & POS_TAG[1],
        POS_TAG[-2] & POS_TAG[-1] & POS_TAG[0],
        POS_TAG[-1] & POS_TAG[0] & POS_TAG[1],
        POS_TAG[0] & POS_TAG[1] & POS_TAG[2],
        POS_TAG[1] & POS_TAG[2] & POS_TAG[3],
        LOWER[0] & Spread(LOWER, "left", _VERB)[0],
        POS_TAG[0] & Spread(_VERB, "left")[0] & Spread(_VERB, "right")[0],
        _VERB[0] & LOWER[0] & Spread(LOWER, "right", _PREPOSITION)[0],
        _VERB[0] & Spread(LOWER, "left", _WH_WORD)[0],
        POS_TAG[0] & Spread(POS_TAG, "first")[0] & Spread(SHAPE, "last")[0],
        TAG[-1],
        TAG[-2] & TAG[-1],
    ),
    Options(
        model="recurrent",
        estimation=Settings(sigma=1.0, tolerance=1e-3),
        tag_cutoff=10,
        dictionary_cutoff=150,
        recased=0.05,
    ),
)

TASKS = {task.name: task for task in (POS, SUPERTAGS, CHUNKS, ENTITIES)}
