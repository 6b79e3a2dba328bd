"""A student before it is taught: an untrained one, or a model's own with room for new words."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.features.attributes import LAST_PART, LOWER, POS_TAG, SHAPE, prefix, suffix
from ccgpipe.tagging.features.contexts import ABSENT, ContextReader
from ccgpipe.tagging.features.corpus import extend_lexicon
from ccgpipe.tagging.features.index import PredicateIndex
from ccgpipe.tagging.features.lexicon import Lexicon, TagCounts
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.recurrent.network import Layers, RecurrentNetwork
from ccgpipe.tagging.recurrent.recurrence import GATES
from ccgpipe.tagging.sentences import Batch, Example, Tagging
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.training.distillation.batches import POS_COLUMN, WORD_COLUMN
from ccgpipe.training.distillation.student import random_layers
from ccgpipe.training.distillation.teaching import Pupil

# None looks beyond its own word, so a word that has been seen before costs one look-up.
_PREDICATES = [each[0] for each in (LOWER, POS_TAG, SHAPE, prefix(3), *map(suffix, (2, 3, 4)), LAST_PART)]
_WORD_CUTOFF = 3  # sightings
_AFFIX_CUTOFF = 4  # distinct words
_WELL_KNOWN = 1000  # sightings, for a predicate that a finished student has


def new_pupil(
    gold: Sequence[Example],
    counts: Mapping[str, int],
    sizes: tuple[int, int, int],
    most_categories: int,
    vectors: Callable[[Sequence[str]], np.ndarray],
) -> Pupil:
    """An untrained student of this width, memory and depth, with the tags of `gold` and the words of `counts`.

    `vectors` gives a pretrained vector for each of some words in lower case.
    """
    names = [tag for tag, _ in Counter(tag for each in gold for tag in each.tags).most_common(most_categories)]
    lexicon = extend_lexicon(Lexicon(names, TagCounts.empty(), TagCounts.empty(), {}), gold, with_pos=True)
    reader, pos = ContextReader(_PREDICATES, lexicon), list(lexicon.pos.rows)
    keys, sightings, words = _predicates_of(reader, counts)
    tag_keys = _keys(reader, pos, pos)[:, POS_COLUMN]
    index = PredicateIndex(np.concatenate([keys, tag_keys]))
    pairs = lexicon.pos.smoothed(len(names)).T
    network, layers = random_layers(index, sizes, pos, np.log(pairs / pairs.sum(1, keepdims=True), dtype=np.float32))
    tagger = Tagger(SUPERTAGS, _PREDICATES, lexicon, SUPERTAGS.options.dictionary_cutoff, network)
    sightings = np.concatenate([sightings, np.full(len(pos), _WELL_KNOWN)])
    return Pupil(JointTagger(tagger, layers), sightings, vectors(words))


def stored_pupil(model: Model, counts: Mapping[str, int]) -> Pupil:
    """A model's student, with an empty vector for each new word and affix that is common in `counts`."""
    joint = JointTagger.load(model.stages["super"].folder, model.tagger("super"))
    old, (keys, counted, _) = joint.network, _predicates_of(joint.tagger.reader, counts)
    index = old.index.extended(keys)
    sightings = np.zeros(len(index))
    sightings[index.numbers(keys)] = counted
    sightings[: len(old.index)] = _WELL_KNOWN
    embeddings = np.pad(old.embeddings, ((0, len(index) - len(old.index)), (0, 0)))
    network = RecurrentNetwork(index, embeddings, old.layers, len(joint.tagger.tags))
    return Pupil(joint.with_network(network), sightings, np.zeros((0, 1), np.float32))


def grown(joint: JointTagger, sizes: tuple[int, int, int]) -> JointTagger:
    """A network of this greater width, memory and depth that gives the same scores.

    New weights are random, except where a new unit is written to the word's vector or read by an old unit.
    """
    old, heads = joint.network, joint.layers
    network, layers = random_layers(old.index, sizes, heads.pos, heads.pos_by_category)
    (depth, _, width), (new_width, new_memory, _) = old.layers.merges.shape, sizes
    memory = old.layers.merges.shape[1] // 2
    gates, merges, scores = network.layers
    cells = np.add.outer(np.arange(GATES) * new_memory, np.arange(memory))
    inputs = np.r_[:width, -1]
    gates[:depth, :, new_width:, cells.ravel()] = merges[:] = layers.outputs[width:] = 0
    gates[:depth, :, np.r_[:width, new_width : new_width + memory, -1][:, None], cells.ravel()] = old.layers.gates
    merges[:depth, cells[:2].ravel(), :width] = old.layers.merges
    scores[inputs], layers.hidden[inputs, :width], layers.outputs[inputs] = old.layers.scores, *heads[1:3]
    network.embeddings[:, :width] = old.embeddings
    return joint.with_network(network)._replace(layers=layers)


def shallower(joint: JointTagger, depth: int, vectors_of: JointTagger) -> JointTagger:
    """The first layers of one student, over the word vectors of another."""
    gates, merges, scores = joint.network.layers
    network = vectors_of.network.with_layers(Layers(gates[:depth], merges[:depth], scores).stored())
    return vectors_of.with_network(network)._replace(layers=joint.layers)


def _predicates_of(reader: ContextReader, counts: Mapping[str, int]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The common keys with their sightings, and the words whose own keys come first among them."""
    words, times = list(counts), np.fromiter(counts.values(), float)
    table = _keys(reader, words, [""] * len(words))
    keys, sightings, spellings = [], [], []
    for column in sorted(set(range(table.shape[1])) - {POS_COLUMN}):
        distinct, firsts, places, kinds = np.unique(table[:, column], True, True, True)
        totals = np.bincount(places, times)
        is_kept = totals >= _WORD_CUTOFF if column == WORD_COLUMN else kinds >= _AFFIX_CUTOFF
        kept = np.flatnonzero(is_kept & (distinct != ABSENT))
        kept = kept[np.argsort(-totals[kept], kind="stable")]  # common ones share cache lines
        keys.append(distinct[kept])
        sightings.append(totals[kept])
        if column == WORD_COLUMN:
            spellings = [words[first].lower() for first in firsts[kept]]
    return np.concatenate(keys), np.concatenate(sightings), spellings


def _keys(reader: ContextReader, words: Sequence[str], pos: Sequence[str]) -> np.ndarray:
    contexts = reader.read(Batch([words], Tagging.from_strings([pos]), None))
    return reader.keys(contexts, np.ones(len(words), bool))
