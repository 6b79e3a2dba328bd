"""Training sentences as a tagger will meet them: with unknown words, and in odd cases."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels.ragged import running_total
from ccgpipe.tagging.features.contexts import ContextReader, Contexts
from ccgpipe.tagging.features.lexicon import Lexicon
from ccgpipe.tagging.features.predicates import Predicate
from ccgpipe.tagging.sentences import Batch, Example, Tagging

LEXICON_FOLDS = 10
_LONGEST_HEADLINE = 20
_LONGEST_MINOR_WORD = 3


class TrainingCorpus(NamedTuple):
    """Training words with their contexts and correct tags."""

    reader: ContextReader
    contexts: Contexts
    gold: np.ndarray  # int32 for each word; below 0 for a tag outside the tag set


def extend_lexicon(lexicon: Lexicon, examples: Sequence[Example], with_pos: bool) -> Lexicon:
    """The lexicon with the counts of these examples added."""
    gold = lexicon.number(example.tags for example in examples)
    words = lexicon.words.plus(Tagging.from_strings([example.words for example in examples]), gold)
    pos = lexicon.pos
    if with_pos:
        pos = pos.plus(Tagging.from_strings([example.pos or () for example in examples]), gold)
    return Lexicon(lexicon.names, words, pos, lexicon.lists)


def read_corpus(
    predicates: Sequence[Predicate], lexicon: Lexicon, examples: Sequence[Example], recased: float, share: range
) -> TrainingCorpus:
    """The contexts of the examples numbered `share`, and of their recased copies.

    Each fold is described by the lexicon of the others. Otherwise no word would be unknown, and attributes
    from the lexicon would give the answer away.
    """
    pieces, gold = [], []
    for first, end in pairwise(fold_starts(len(examples), LEXICON_FOLDS)):
        numbers = range(max(first, share.start), min(end, share.stop))
        reader = ContextReader(predicates, _without(lexicon, examples[first:end]))
        copies = [copy for number in numbers if (copy := _recase(examples[number], number, recased))]
        contexts, tags = _read(reader, lexicon, examples, range(first, end), numbers)
        more_contexts, more_tags = _read(reader, lexicon, copies, range(len(copies)), range(len(copies)))
        pieces += [contexts, more_contexts]
        gold += [tags, more_tags]
    starts = running_total(np.concatenate([np.diff(piece.sentence_starts) for piece in pieces]))
    arrays = map(np.concatenate, zip(*(piece[1:] for piece in pieces), strict=True))
    return TrainingCorpus(ContextReader(predicates, lexicon), Contexts(starts, *arrays), np.concatenate(gold))


def fold_starts(count: int, folds: int) -> list[int]:
    return [count * fold // folds for fold in range(folds + 1)]


def _without(lexicon: Lexicon, examples: Sequence[Example]) -> Lexicon:
    words = Tagging.from_strings([example.words for example in examples])
    counts = lexicon.words.plus(words, lexicon.number(example.tags for example in examples), times=-1)
    return Lexicon(lexicon.names, counts, lexicon.pos, lexicon.lists)


def _read(
    reader: ContextReader, lexicon: Lexicon, examples: Sequence[Example], fold: range, wanted: range
) -> tuple[Contexts, np.ndarray]:
    """The contexts and tags of the wanted examples.

    The whole fold is read, so that documents are the same however the ranks divide them.
    """
    chosen = examples[fold.start : fold.stop] if wanted else []
    batch = Batch.of(chosen)
    contexts, gold = reader.read(batch), lexicon.number(example.tags for example in chosen)
    starts = contexts.sentence_starts
    for first, end in pairwise(batch.document_starts() if reader.has_memory else ()):
        last_tags: dict[str, int] = {}
        for number in range(first, end):
            reader.recall(contexts.sentences(number, number + 1), chosen[number].words, last_tags)
            tags = gold[starts[number] : starts[number + 1]].tolist()
            last_tags.update(zip(chosen[number].words, tags, strict=True))
    first, end = (wanted.start - fold.start, wanted.stop - fold.start) if wanted else (0, 0)
    return contexts.sentences(first, end), gold[starts[first] : starts[end]]


def in_odd_case(words: Sequence[str], rng: random.Random) -> list[str]:
    """A sentence as a careless typist or a headline writer would have it."""
    style = rng.choice(["lower", "upper", "title", "headline"][: 4 if len(words) <= _LONGEST_HEADLINE else 2])
    if style in ("lower", "upper"):
        return [getattr(word, style)() for word in words]
    shortest = _LONGEST_MINOR_WORD + 1 if style == "headline" else 1
    return [w[:1].upper() + w[1:] if len(w) >= shortest and w != "n't" else w for w in words]


def _recase(example: Example, number: int, share: float) -> Example | None:
    """A copy of that share of the examples in an odd case, perhaps without its stop."""
    if not share or (rng := random.Random(number)).random() >= share:
        return None
    words = in_odd_case(example.words, rng)
    if rng.random() < 0.5 and len(words) > 1 and words[-1] in (".", "?"):
        words.pop()
    pos, likely = example.pos, example.pos_probabilities
    size = len(words)
    return Example(words, example.tags[:size], pos and pos[:size], None, likely and likely[:size])
