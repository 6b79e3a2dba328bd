"""A student before its training: an untrained one, or a model's own with room for new words and tags."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.features.attributes import LAST_PART, LOWER, POS_TAG, SHAPE, prefix, suffix
from ccgpipe.tagging.features.contexts import ABSENT, ContextReader
from ccgpipe.tagging.features.corpus import extend_lexicon
from ccgpipe.tagging.features.index import PredicateIndex
from ccgpipe.tagging.features.lexicon import Lexicon, TagCounts
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.recurrent.network import Layers, RecurrentNetwork
from ccgpipe.tagging.recurrent.structure import POS, StructureLayers
from ccgpipe.tagging.sentences import Batch, Example, Tagging
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.training.joint.network import random_layers

# None looks beyond its own word, so a word that has been seen before costs one look-up.
_PREDICATES = [attribute[0] for attribute in (LOWER, POS_TAG, SHAPE, prefix(3), *map(suffix, (2, 3, 4)), LAST_PART)]
WORD_COLUMN, POS_COLUMN = 0, 1  # among those
SIZES = (128, 96, 3)  # the default model's width, memory and depth
_WORD_CUTOFF = 3  # sightings, in raw text
_AFFIX_CUTOFF = 4  # distinct words
_WELL_KNOWN = 1000  # sightings, for a POS tag, or a predicate that a finished student has
_NEW_CATEGORY_PENALTY = 3.0  # nats
_NO_VECTORS = np.zeros((0, 1), np.float32)


class Student(NamedTuple):
    """A joint supertagger, with what its training needs to know of each predicate."""

    joint: JointTagger
    sightings: np.ndarray  # [predicates]: how often the text has each
    pretrained: np.ndarray = _NO_VECTORS  # [the first predicates, any width]: vectors from an encoder


def new_student(
    counts: Mapping[str, int],
    gold: Sequence[Example],
    categories: Sequence[str],
    sizes: tuple[int, int, int],
    vectors: Callable[[Sequence[str]], np.ndarray] | None = None,
    word_cutoff: int = _WORD_CUTOFF,
) -> Student:
    """An untrained student, with the common words of `counts`, the POS tags of `gold`, and these categories.

    `sizes` is its width, memory and depth. `vectors` gives a pretrained vector for each of some words in lower case.
    """
    lexicon = extend_lexicon(Lexicon(categories, TagCounts.empty(), TagCounts.empty(), {}), gold, with_pos=True)
    pos = list(lexicon.pos.rows)
    keys, sightings, words = _common_predicates(ContextReader(_PREDICATES, lexicon), counts, pos, word_cutoff)
    network, layers = random_layers(PredicateIndex(keys), sizes, pos, _pos_by_category(lexicon, pos))
    tagger = Tagger(SUPERTAGS, _PREDICATES, lexicon, SUPERTAGS.options.dictionary_cutoff, network)
    return Student(JointTagger(tagger, layers), sightings, vectors(words) if vectors else _NO_VECTORS)


def stored_student(
    model: Model,
    counts: Mapping[str, int],
    gold: Sequence[Example] = (),
    categories: Sequence[str] = (),
    word_cutoff: int = _WORD_CUTOFF,
    has_read_them: bool = False,
) -> Student:
    """A model's student, with weights for the new words, affixes, POS tags and categories.

    What it has already counts as well known, unless `counts` are of the text that it learnt from (`has_read_them`).
    """
    stored = JointTagger.load(model.stages["super"].folder, model.tagger("super"))
    old, old_layers, lexicon = stored.network, stored.layers, stored.tagger.lexicon
    names = list(dict.fromkeys([*lexicon.names, *categories]))
    lexicon = extend_lexicon(Lexicon(names, lexicon.words, lexicon.pos, lexicon.lists), gold, with_pos=True)
    pos = list(dict.fromkeys([*old_layers.pos, *(tag for example in gold for tag in example.pos or ())]))
    keys, counted, _ = _common_predicates(stored.tagger.reader, counts, pos, word_cutoff)
    index, width = old.index.extended(keys), old.embeddings.shape[1]
    sightings = np.full(len(index), float(_WELL_KNOWN))
    sightings[index.numbers(keys)] = counted
    if not has_read_them:
        sightings[: len(old.index)] = _WELL_KNOWN
    scores_shape = Layers.shapes(width, 0, 0, len(names))[-1]
    scores = _padded(old.layers.scores[:, : len(stored.tagger.tags)], scores_shape)
    if len(names) > len(stored.tagger.tags):
        _start_from_kin(scores, stored.tagger, gold, lexicon)
    embeddings = _padded(old.embeddings, (len(index), width))
    network = RecurrentNetwork(index, embeddings, old.layers._replace(scores=scores), len(names))
    outputs_shape = StructureLayers.shapes(width, len(names), len(pos))[1]
    outputs = _padded(old_layers.outputs[:, : POS + len(old_layers.pos)], outputs_shape)
    pos_by_category = _pos_by_category(lexicon, pos)
    pos_by_category[: len(stored.tagger.tags), : len(old_layers.pos)] = old_layers.pos_by_category
    tagger = Tagger(SUPERTAGS, stored.tagger.predicates, lexicon, stored.tagger.dictionary.cutoff, network)
    return Student(JointTagger(tagger, StructureLayers(pos, old_layers.hidden, outputs, pos_by_category)), sightings)


def _start_from_kin(scores: np.ndarray, tagger: Tagger, gold: Sequence[Example], lexicon: Lexicon) -> None:
    """Start each new category's weights from those that its words get now. From 0 it would learn too slowly."""
    words, wanted = [example.words for example in gold], lexicon.number(example.tags for example in gold)
    assigned = tagger.tag(words, Tagging.from_strings([[""] * len(sentence) for sentence in words])).ids
    for category in range(len(tagger.tags), len(lexicon.names)):
        scores[:, category] = scores[:, assigned[wanted == category]].mean(1)
        scores[-1, category] -= _NEW_CATEGORY_PENALTY


def _padded(matrix: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    return np.pad(matrix, [(0, size - old_size) for size, old_size in zip(shape, matrix.shape, strict=True)])


def _pos_by_category(lexicon: Lexicon, pos: Sequence[str]) -> np.ndarray:
    """The log-probability of each POS tag given each category, as [categories, POS tags]."""
    pairs = lexicon.pos.smoothed(len(lexicon.names))[list(map(lexicon.pos.row, pos))].T
    return np.log(pairs / pairs.sum(1, keepdims=True), dtype=np.float32)


def _common_predicates(
    reader: ContextReader, counts: Mapping[str, int], pos: Sequence[str], word_cutoff: int
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The common keys with their sightings, and the words whose own keys come first among them."""
    words, times = list(counts), np.fromiter(counts.values(), float)
    table = _keys(reader, words, [""] * len(words))
    keys, sightings, spellings = [], [], []
    for column in sorted(set(range(table.shape[1])) - {POS_COLUMN}):
        distinct, firsts, places, kinds = np.unique(table[:, column], True, True, True)
        totals = np.bincount(places, times)
        is_kept = totals >= word_cutoff if column == WORD_COLUMN else kinds >= _AFFIX_CUTOFF
        kept = np.flatnonzero(is_kept & (distinct != ABSENT))
        kept = kept[np.argsort(-totals[kept], kind="stable")]  # common ones share cache lines
        keys.append(distinct[kept])
        sightings.append(totals[kept])
        if column == WORD_COLUMN:
            spellings = [words[first].lower() for first in firsts[kept]]
    keys.append(_keys(reader, pos, pos)[:, POS_COLUMN])
    return np.concatenate(keys), np.concatenate([*sightings, np.full(len(pos), _WELL_KNOWN)]), spellings


def _keys(reader: ContextReader, words: Sequence[str], pos: Sequence[str]) -> np.ndarray:
    contexts = reader.read(Batch([words], Tagging.from_strings([pos]), None))
    return reader.keys(contexts, np.ones(len(words), bool))
