"""Sentences with one tag a word: singly for training, and as flat arrays for a batch."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels.ragged import runs_of, starts_of
from ccgpipe.scores.distribution import TagDistribution
from ccgpipe.scores.given import GivenTags, padded

Sentences = Sequence[Sequence[str]]


class Example(NamedTuple):
    """A training sentence. Consecutive examples that name the same document belong together."""

    words: Sequence[str]
    tags: Sequence[str]
    pos: Sequence[str] | None = None
    document: Hashable = None
    pos_probabilities: Sequence[Mapping[str, float]] | None = None  # for each word, likeliest first


class Tagging(NamedTuple):
    """A batch's best tags, and perhaps its likely ones. Words are numbered through the whole batch."""

    names: tuple[str, ...]
    ids: np.ndarray  # int32 for each word: indexes names
    sentence_starts: np.ndarray  # int64, one more than there are sentences
    distribution: TagDistribution | None = None

    @classmethod
    def from_strings(cls, sentences: Sentences) -> "Tagging":
        tags = list(chain.from_iterable(sentences))
        numbers = {tag: number for number, tag in enumerate(dict.fromkeys(tags))}
        ids = np.fromiter(map(numbers.__getitem__, tags), np.int32, len(tags))
        return cls(tuple(numbers), ids, starts_of(sentences))

    def sentences(self) -> list[list[str]]:
        return self._by_sentence(np.array(self.names, object).take(self.ids).tolist())

    def probabilities(self) -> list[list[dict[str, float]]]:
        """Each word's likely tags, likeliest first. With no distribution, its one tag is certain."""
        if self.distribution is None:
            return self._by_sentence([{self.names[tag]: 1.0} for tag in self.ids])
        names = [self.names[tag] for tag in self.distribution.tags.tolist()]
        entries = list(zip(names, np.exp(self.distribution.log_probabilities).tolist(), strict=True))
        spans = pairwise(self.distribution.word_starts.tolist())
        return self._by_sentence([dict(entries[start:end]) for start, end in spans])

    def _by_sentence(self, items: list) -> list[list]:
        return runs_of(items, self.sentence_starts)


class Batch(NamedTuple):
    """A tagger's input: sentences, with their POS tags and document labels if there are any."""

    sentences: Sentences
    pos: Tagging | None
    documents: Sequence[Hashable] | None

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Batch":
        return cls([e.words for e in examples], _pos_of(examples), [e.document for e in examples])

    def document_starts(self) -> list[int]:
        """The first sentence of each document, and then the number of sentences."""
        labels = self.documents or [None] * len(self.sentences)
        starts = [at for at, label in enumerate(labels) if at == 0 or label is None or label != labels[at - 1]]
        return [*starts, len(labels)]


def completed_pos(words: Sentences, given: GivenTags, tag: Callable[[Sentences, Sentences | None], Tagging]) -> Tagging:
    """The given POS tags, and those of `tag` for the other words. Probabilities stay only if none were given."""
    if not any(given):
        return tag(words, None)
    known = padded(words, given)
    incomplete = [number for number, tags in enumerate(known) if not all(tags)]
    guessed = tag([words[n] for n in incomplete], [known[n] for n in incomplete]).sentences() if incomplete else []
    for number, tags in zip(incomplete, guessed, strict=True):
        known[number] = [given_tag or guess for given_tag, guess in zip(known[number], tags, strict=True)]
    return Tagging.from_strings(known)


def with_pos(examples: Sequence[Example], pos: Tagging) -> list[Example]:
    """The same examples as a POS tagger saw them."""
    probabilities = [None] * len(examples) if pos.distribution is None else pos.probabilities()
    return [
        example._replace(pos=tags, pos_probabilities=likely)
        for example, tags, likely in zip(examples, pos.sentences(), probabilities, strict=True)
    ]


def _pos_of(examples: Sequence[Example]) -> Tagging | None:
    if any(example.pos is None for example in examples):
        return None
    pos = Tagging.from_strings([example.pos or () for example in examples])
    if not any(example.pos_probabilities for example in examples):
        return pos
    words = [likely for e in examples for likely in e.pos_probabilities or [{tag: 1.0} for tag in e.pos or ()]]
    entries = Tagging.from_strings([pos.names, *map(list, words)])
    tags = entries.ids[len(pos.names) :]
    logs = np.log([value for likely in words for value in likely.values()], dtype=np.float32)
    counts, flags = np.zeros(len(words), np.int32), np.zeros(len(tags), np.uint8)
    distribution = TagDistribution(pos.sentence_starts, starts_of(words), counts, tags, logs, flags)
    return pos._replace(names=entries.names, distribution=distribution)
