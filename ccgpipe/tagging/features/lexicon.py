"""The lexicon of what training saw with each word, and the tag dictionary that follows from it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, filterfalse, repeat
from typing import Any

import numpy as np

from ccgpipe.kernels import kernel, prefetch, uint32, uint64
from ccgpipe.kernels.ragged import running_total
from ccgpipe.scores.distribution import IN_POS_DICTIONARY, IN_WORD_DICTIONARY
from ccgpipe.storage.arrays import require, require_indices
from ccgpipe.support.locks import cached_property
from ccgpipe.tagging.sentences import Tagging

Lists = Mapping[str, Mapping[str, Any]]
_SMOOTHING = 0.1  # uses of a tag, spread over all the strings


class TagCounts:
    """Counts of each tag with each string. The row after the last is empty, and stands for any other string."""

    def __init__(self, rows: dict[str, int], entries: np.ndarray) -> None:
        """Counts from entries of a row, a tag and a count, in order of row and then commonest first."""
        self.rows, self.entries = rows, entries.astype(np.int32)
        owners, self.tags, counts = self.entries.T.copy()
        self.starts = running_total(np.bincount(owners, minlength=len(rows) + 1))
        self.totals = np.bincount(owners, counts, len(rows) + 1).astype(np.int32)

    @classmethod
    def merged(cls, rows: dict[str, int], entries: np.ndarray) -> "TagCounts":
        """Counts from entries in any order, in which a pair may come more than once."""
        pairs, place = np.unique(entries[:, 0].astype(np.int64) << 16 | entries[:, 1], return_inverse=True)
        counts = np.bincount(place, entries[:, 2]).astype(np.int64)
        merged = np.column_stack([pairs >> 16, pairs & 0xFFFF, counts])[counts > 0]
        return cls(rows, merged[np.lexsort((-merged[:, 2], merged[:, 0]))])

    @classmethod
    def empty(cls) -> "TagCounts":
        return cls({}, np.zeros((0, 3), np.int32))

    def plus(self, strings: Tagging, tags: np.ndarray, times: int = 1) -> "TagCounts":
        """These counts and those of some more words. A tag below 0 is not counted."""
        rows = dict(self.rows)
        numbers = np.array([rows.setdefault(name, len(rows)) for name in strings.names], np.int32)
        added = np.column_stack([numbers[strings.ids], tags, np.full(len(tags), times)])[tags >= 0]
        return TagCounts.merged(rows, np.concatenate([self.entries, added]))

    def smoothed(self, tag_count: int) -> np.ndarray:
        """The counts, [strings, tags], and a little more, so that no pair is impossible."""
        counts = np.full((len(self.rows), tag_count), _SMOOTHING / max(len(self.rows), 1))
        counts[self.entries[:, 0], self.entries[:, 1]] += self.entries[:, 2]
        return counts

    def row(self, string: str) -> int:
        return self.rows.get(string, len(self.rows))

    def rows_of(self, strings: Sequence[str]) -> np.ndarray:
        return np.fromiter(map(self.rows.get, strings, repeat(len(self.rows))), np.int64, len(strings))

    def commonest(self, strings: Sequence[str]) -> np.ndarray:
        """Each string's commonest tag, or -1."""
        rows, tags = self.rows_of(strings), np.full(len(strings), -1)
        [seen] = self.totals[rows].nonzero()
        tags[seen] = self.tags[self.starts[rows[seen]]]
        return tags


class Lexicon:
    """A tagger's tag set, and the tags that training saw with each word and POS tag.

    `lists` holds what the tagger was given beside its training data, such as gazetteers.
    """

    def __init__(self, names: Sequence[str], words: TagCounts, pos: TagCounts, lists: Lists) -> None:
        self.names = tuple(names)
        self.words = words
        self.pos = pos
        self.lists = lists

    def count(self, word: str) -> int:
        return self.words.totals.item(self.words.row(word))

    def folded_count(self, word: str) -> int:
        """How often the word was seen, in any case."""
        return sum(map(self.words.totals.item, self._spellings(word.lower())))

    def commonest_tags(self, words: Sequence[str]) -> list[str]:
        """Each word's commonest tag, or the empty string."""
        return list(map((*self.names, "").__getitem__, self.words.commonest(words).tolist()))

    def folded_tags(self, word: str) -> list[str]:
        """The word's tags in any case, commonest first."""
        if not (rows := self._spellings(word.lower())):
            return []
        words = self.words
        counts: dict[int, int] = {}
        for row in rows:
            for _, tag, times in words.entries[words.starts.item(row) : words.starts.item(row + 1)].tolist():
                counts[tag] = counts.get(tag, 0) + times
        return [self.names[tag] for tag in sorted(sorted(counts), key=counts.__getitem__, reverse=True)]

    def _spellings(self, lower: str) -> list[int]:
        """The rows of the words that are this one in lower case."""
        rows, odd = self.words.rows, self._odd_spellings.get(lower, [])
        usual = (lower, lower.title(), lower.upper()) if lower.isascii() else (lower,)
        return odd if rows.keys().isdisjoint(usual) else [*{rows[word] for word in usual if word in rows}, *odd]

    @cached_property
    def _odd_spellings(self) -> dict[str, list[int]]:
        """The rows of the words that `_spellings` would not guess, such as McDonald, by their lower case."""
        odd: dict[str, list[int]] = {}
        words = self.words.rows
        mixed = filterfalse(str.isupper, filterfalse(str.istitle, filterfalse(str.islower, words)))
        for word in {*mixed, *filterfalse(str.isascii, words)}:
            if word != word.lower():
                odd.setdefault(word.lower(), []).append(words[word])
        return odd

    def number(self, sentences: Iterable[Sequence[str]]) -> np.ndarray:
        """The number of every tag in turn, or -1 for one outside the tag set."""
        numbers = {name: number for number, name in enumerate(self.names)}
        return np.array([numbers.get(tag, -1) for tags in sentences for tag in tags], np.int32)

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings = {
            "tags": self.names,
            "words": list(self.words.rows),
            "pos": list(self.pos.rows),
            "lists": self.lists,
        }
        return settings, {"words": self.words.entries, "pos": self.pos.entries}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "Lexicon":
        names = settings["tags"]
        require(names and all(isinstance(name, str) for name in names), "a tagger has no proper tag set")

        def counts(name: str) -> TagCounts:
            rows, entries = dict(zip(settings[name], count())), arrays[name]
            require(len(rows) == len(settings[name]), "a tagger's lexicon repeats an entry")
            require(set(map(type, rows)) <= {str}, "a tagger's lexicon holds more than text")
            require(entries.shape[1:] == (3,), "a tagger's lexicon has the wrong shape")
            for column, limit in zip(entries.T, (len(rows), len(names), 2**31), strict=True):
                require_indices(column, limit, "an entry of a tagger's lexicon is")
            return TagCounts(rows, entries)

        lists = {name: dict(entries) for name, entries in settings["lists"].items()}
        return cls(names, counts("words"), counts("pos"), lists)


class TagDictionary:
    """The tags that a word may take: its own if it is frequent, else those of its POS tag, else any.

    These sets lie end to end in `tags`: one for each row of the lexicon's words, then of its POS tags.
    """

    def __init__(self, lexicon: Lexicon, cutoff: int | None) -> None:
        words, pos, tag_count = lexicon.words, lexicon.pos, len(lexicon.names)
        self._lexicon = lexicon
        self.cutoff = cutoff
        self._first_pos = len(words.totals)
        self.any_tag = self._first_pos + len(pos.rows)
        self.tags = np.concatenate([words.tags, pos.tags, np.arange(tag_count, dtype=np.int32)])
        self.sizes = np.concatenate([np.diff(words.starts), np.diff(pos.starts)[:-1], [tag_count]])
        self.starts = running_total(self.sizes)

    def sets(self, word_rows: np.ndarray, pos_rows: np.ndarray) -> np.ndarray:
        """The number of each word's set."""
        if self.cutoff is None:
            return np.full(len(word_rows), self.any_tag)
        is_frequent = self._lexicon.words.totals[word_rows] >= self.cutoff
        return np.where(is_frequent, word_rows, self._pos_sets(pos_rows))

    def _pos_sets(self, pos_rows: np.ndarray) -> np.ndarray:
        sets = pos_rows.astype(np.int64) + self._first_pos
        return np.where(self.sizes[sets] > 0, sets, self.any_tag)

    def holds(self, sets: np.ndarray, tags: np.ndarray) -> np.ndarray:
        """Whether each tag is in its own set. One below 0, which is outside the tag set, is in none."""
        starts, no_pos = np.arange(len(sets) + 1), np.zeros(len(sets), np.uint32)
        flags = self.flags(sets.astype(np.uint32), no_pos, starts, tags.clip(0))
        return (flags & IN_WORD_DICTIONARY != 0) & (tags >= 0)

    def flags(
        self, word_rows: np.ndarray, pos_rows: np.ndarray, word_starts: np.ndarray, tags: np.ndarray
    ) -> np.ndarray:
        """The flags IN_WORD_DICTIONARY and IN_POS_DICTIONARY for each of `tags`."""
        return _flags(self.starts, self.tags, self._by_pos, word_rows, pos_rows, word_starts, tags)

    @cached_property
    def _by_pos(self) -> np.ndarray:
        """The POS dictionary as a table, [rows of POS tags, tags], of IN_POS_DICTIONARY or 0."""
        table = np.zeros((len(self._lexicon.pos.totals), len(self._lexicon.names)), np.uint8)
        for row, tag_set in zip(table, self._pos_sets(np.arange(len(table))), strict=True):
            row[self.tags[self.starts[tag_set] : self.starts[tag_set + 1]]] = IN_POS_DICTIONARY
        return table


@kernel
def _flags(
    set_starts: np.ndarray,
    members: np.ndarray,
    by_pos: np.ndarray,
    sets: np.ndarray,
    pos_rows: np.ndarray,
    word_starts: np.ndarray,
    tags: np.ndarray,
) -> np.ndarray:
    """The dictionary flags of `tags`, which `word_starts` (words + 1,) indexes. `set_starts` indexes `members`."""
    flags, last_holders = np.empty(len(tags), np.uint8), np.empty(by_pos.shape[1], np.int64)
    for tag in range(len(last_holders)):
        last_holders[tag] = -1
    for word in range(len(sets)):
        prefetch(set_starts, sets[min(word + 8, len(sets) - 1)])
        prefetch(members, set_starts[sets[min(word + 4, len(sets) - 1)]])
        for member in range(uint64(set_starts[sets[word]]), uint64(set_starts[sets[word] + 1])):
            last_holders[uint32(members[member])] = word
        for entry in range(uint64(word_starts[word]), uint64(word_starts[word + 1])):
            tag = uint32(tags[entry])
            flags[entry] = by_pos[pos_rows[word], tag] | IN_WORD_DICTIONARY * (last_holders[tag] == word)
    return flags
