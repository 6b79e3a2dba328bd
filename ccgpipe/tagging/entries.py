"""A model's output for a run of words: its best tags, and the likely ones with their probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import inner_kernel, uint64


class Entries(NamedTuple):
    """A tagger's output for a run of words. An entry is one likely tag of one word."""

    best: np.ndarray  # int32 for each word
    sizes: np.ndarray  # int32 for each word: how many of the entries are its own
    tags: np.ndarray  # int32 for each entry
    log_probabilities: np.ndarray  # float32 for each entry

    @classmethod
    def allocate(cls, words: int, entries: int) -> "Entries":
        best, sizes = np.zeros(words, np.int32), np.zeros(words, np.int32)
        return cls(best, sizes, np.empty(entries, np.int32), np.empty(entries, np.float32))

    def trimmed(self) -> "Entries":
        used = self.sizes.sum()
        return Entries(self.best, self.sizes, self.tags[:used].copy(), self.log_probabilities[:used].copy())

    @classmethod
    def joined(cls, runs: Sequence["Entries"]) -> "Entries":
        return runs[0] if len(runs) == 1 else cls(*map(np.concatenate, zip(*runs, strict=True)))


@inner_kernel
def insert_entry(entries: Entries, word: int, first: int, tag: int, log_probability: float) -> None:
    """Add an entry to those of a word, which begin at `first` and stay best first."""
    tags, logs, place = entries.tags, entries.log_probabilities, first + entries.sizes[uint64(word)]
    while place > first and logs[uint64(place - 1)] < log_probability:
        tags[uint64(place)], logs[uint64(place)] = tags[uint64(place - 1)], logs[uint64(place - 1)]
        place -= 1
    tags[uint64(place)], logs[uint64(place)] = tag, log_probability
    entries.sizes[uint64(word)] += 1
