"""The contexts of a batch's words, and the 64-bit keys of the predicates that hold in them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate, chain, pairwise, starmap
from typing import NamedTuple, get_args
from zlib import crc32

import numpy as np

from ccgpipe.kernels import inner_kernel, int64, kernel, uint64
from ccgpipe.kernels.hashing import mix
from ccgpipe.kernels.ragged import starts_of
from ccgpipe.kernels.table import NO_KEY, HashTable
from ccgpipe.support.locks import fork_safe_lock
from ccgpipe.tagging.features.lexicon import Lexicon
from ccgpipe.tagging.features.predicates import (
    LAST_TAG,
    MOST_ATOMS,
    DocumentAttribute,
    PosAttribute,
    Predicate,
    Reach,
    RealAttribute,
    Spread,
    WordAmounts,
    WordAttribute,
    attributes_of,
)
from ccgpipe.tagging.sentences import Batch, Tagging

ABSENT = NO_KEY  # the value of an attribute that is None, and the key of a predicate that does not hold
NO_TAG = -1  # in a history: before the sentence, or outside the tag set
CACHED_TYPES = 100_000
_CACHES = fork_safe_lock()
_KEYED_TOGETHER = 64  # words
_PLACE = np.dtype([("cell", np.int64), ("position", np.int64), ("length", np.int64)])  # of a word, and its sentence
_OUTSIDE = 1  # the value of every attribute beyond the ends of the sentence
_LEFT, _RIGHT, _FIRST, _LAST, _MAJORITY = range(len(get_args(Reach)))
# A predicate as the kernels see it: which earlier tags it reads, and the columns and offsets of the rest.
TEMPLATE = np.dtype(
    [
        ("seed", np.int64),
        ("reads_last", np.bool_),
        ("reads_second_last", np.bool_),
        ("size", np.int32),
        ("columns", np.int32, MOST_ATOMS),
        ("offsets", np.int32, MOST_ATOMS),
    ],
    align=True,
)


class Contexts(NamedTuple):
    """The attributes of a batch's words. Each array but the first has a row for each word."""

    sentence_starts: np.ndarray
    values: np.ndarray  # uint32: a column for each attribute
    word_rows: np.ndarray  # in the lexicon
    pos_rows: np.ndarray
    real_keys: np.ndarray  # of the real-valued predicates
    amounts: np.ndarray  # float32: their values
    given: np.ndarray  # int32: the tag that the word must have, or NO_TAG

    def sentences(self, first: int, end: int) -> "Contexts":
        """A view of some of the sentences."""
        starts = self.sentence_starts[first : end + 1]
        return Contexts(starts - starts[0], *(array[starts[0] : starts[-1]] for array in self[1:]))


def hashed(values: Iterable[str | None]) -> list[int]:
    """The 32-bit value of each attribute's string."""
    return [ABSENT if value is None else crc32(value.encode("utf-8", "surrogatepass"), 2) for value in values]


def _hashes(words: Collection[str]) -> np.ndarray:
    """Python hashes a string's bytes, so "of" and "景" differ only in their length."""
    return np.fromiter(map(hash, words), np.int64, len(words)) + np.fromiter(map(len, words), np.int64, len(words))


class _TypeCache(dict[str, int]):
    """A row of numbers for each string. It starts afresh when it is full, so that memory stays flat."""

    def __init__(self, describe: Callable[[list[str]], np.ndarray], width: int) -> None:
        self._describe, self.width = describe, width
        self._table = np.empty((CACHED_TYPES, width), np.uint32)
        self._new: list[str] = []

    def __missing__(self, string: str) -> int:
        self._new.append(string)
        self[string] = row = len(self)
        return row

    def rows(self, strings: Sequence[str]) -> np.ndarray:
        if len(strings) > CACHED_TYPES // 2:
            middle = len(strings) // 2
            return np.concatenate([self.rows(strings[:middle]), self.rows(strings[middle:])])
        with _CACHES:
            if len(self) > CACHED_TYPES // 2 or self._new:  # strings are left over after an interruption
                self.clear()
                self._new.clear()
            numbers = np.fromiter(map(self.__getitem__, strings), np.int64, len(strings))
            if self._new:
                self._table[len(self) - len(self._new) : len(self)] = self._describe(self._new)
                self._new.clear()
            return self._table.take(numbers, axis=0)


class ContextReader:
    """A reader of a tagger's predicates. Keys come in the order of `predicates`, the real-valued ones last."""

    def __init__(self, predicates: Sequence[Predicate], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        attributes = [a for a in attributes_of(predicates) if not isinstance(a, RealAttribute)]
        self._of_words = [a for a in attributes if isinstance(a, WordAttribute)]
        self._of_pos = [a for a in attributes if isinstance(a, PosAttribute)]
        ordered = dict.fromkeys([*self._of_words, *self._of_pos, *attributes])
        self._columns = {attribute: column for column, attribute in enumerate(ordered)}
        self._amounts = [a for a in attributes_of(predicates) if isinstance(a, WordAmounts)]
        widths = [len(self._of_words), *(a.width for a in self._amounts), 1]
        self._words = _TypeCache(self._describe_words, sum(widths))  # its attributes, amounts and row in the lexicon
        self._amounts_at = dict(zip(self._amounts, starmap(slice, pairwise(accumulate(widths))), strict=False))
        self._pos = _TypeCache(self._describe_pos, len(self._of_pos) + 1)
        self._known: tuple[HashTable, np.ndarray] | None = None  # the lexicon's rows, and their attributes
        self._no_pos = self._pos.rows([""])
        self._of_sentences = [(a, at) for a, at in self._columns.items() if isinstance(a, DocumentAttribute | Spread)]
        self._real = [(a, at, _seed(p)) for p in predicates for a, at in p.atoms if isinstance(a, RealAttribute)]
        self._real_starts = list(accumulate((attribute.width for attribute, _, _ in self._real), initial=0))
        self.static = self._templates([p for p in predicates if not p.history and not p.is_real])
        self.historical = self._templates([p for p in predicates if p.history])
        self.has_memory = LAST_TAG in self._columns

    def _templates(self, predicates: Sequence[Predicate]) -> np.ndarray:
        templates = np.zeros(len(predicates), TEMPLATE)
        for template, predicate in zip(templates, predicates, strict=True):
            template["seed"] = _seed(predicate)
            template["reads_last"] = -1 in predicate.history
            template["reads_second_last"] = -2 in predicate.history
            template["size"] = len(predicate.observed)
            for place, (attribute, offset) in enumerate(predicate.observed):
                template["columns"][place], template["offsets"][place] = self._columns[attribute], offset
        return templates

    def describe_lexicon(self) -> dict[str, np.ndarray]:
        """The attributes of the lexicon's words, for `remember`."""
        return {"values": self._describe_words([*self._lexicon.words.rows, ""])}

    def remember(self, values: np.ndarray) -> None:
        """Take these as the attributes of the lexicon's words.

        A word is found by Python's 64-bit hash of it. Unlike a dictionary, the table fetches many words at once.
        """
        rows = self._lexicon.words.rows
        self._known = HashTable().add(_hashes(rows), np.arange(len(rows))), values

    def _of_types(self, words: list[str]) -> np.ndarray:
        if self._known is None:
            return self._words.rows(words)
        table, described = self._known
        rows = table.values(_hashes(words), np.int32)
        values, [unknown] = described.take(rows, 0), (rows < 0).nonzero()
        if len(unknown):
            values[unknown] = self._words.rows(list(map(words.__getitem__, unknown.tolist())))
        return values

    def _describe_words(self, words: list[str]) -> np.ndarray:
        lexicon = self._lexicon
        rows = lexicon.words.rows_of(words)
        counts = lexicon.words.totals[rows]
        values, most = np.zeros((len(words), self._words.width), np.uint32), counts.max()
        for column, attribute in enumerate(self._of_words):
            if attribute.below is None or most < attribute.below:
                values[:, column] = hashed(attribute.describe(words, lexicon))
            else:
                [places] = (counts < attribute.below).nonzero()
                values[places, column] = hashed(attribute.describe([words[at] for at in places.tolist()], lexicon))
        for amounts, columns in self._amounts_at.items():
            described = amounts.describe(words, lexicon)
            if found := [place for place, numbers in enumerate(described) if numbers]:
                values[:, columns].view(np.float32)[found] = list(filter(None, described))
        values[:, -1] = rows
        return values

    def _describe_pos(self, tags: list[str]) -> np.ndarray:
        return np.transpose(
            [*(hashed(map(a.describe, tags)) for a in self._of_pos), [*map(self._lexicon.pos.row, tags)]]
        )

    def read(self, batch: Batch) -> Contexts:
        words, starts = list(chain.from_iterable(batch.sentences)), starts_of(batch.sentences)
        of_words, first_pos = self._of_types(words), len(self._of_words)
        of_pos = (
            self._pos.rows(batch.pos.names).take(batch.pos.ids, 0) if batch.pos else self._no_pos.repeat(len(words), 0)
        )
        values = np.zeros((len(words), len(self._columns)), np.uint32)
        values[:, :first_pos] = of_words[:, :first_pos]
        values[:, first_pos : first_pos + len(self._of_pos)] = of_pos[:, :-1]
        for attribute, column in self._of_sentences:
            if isinstance(attribute, DocumentAttribute):
                documents = (batch.sentences[first:end] for first, end in pairwise(batch.document_starts()))
                described = (attribute.describe(document, self._lexicon) for document in documents)
                values[:, column] = hashed(chain.from_iterable(described))
            else:
                source, where = self._columns[attribute.source], self._columns[attribute.where]
                _spread(values, starts, source, where, get_args(Reach).index(attribute.reach), column)
        shape = len(words), self._real_starts[-1]
        keys, amounts = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        sources: dict[RealAttribute, tuple[np.ndarray, ...]] = {}
        for (real, offset, seed), first in zip(self._real, self._real_starts, strict=False):
            names, shares = sources[real] = sources.get(real) or self._read_real(real, of_words, batch.pos)
            _place_real(names, shares, starts, offset, seed, first, keys, amounts)

        given = np.full(len(words), NO_TAG, np.int32)
        return Contexts(starts, values, of_words[:, -1].copy(), of_pos[:, -1].copy(), keys, amounts, given)

    def _read_real(self, attribute: RealAttribute, of_words: np.ndarray, pos: Tagging | None) -> tuple[np.ndarray, ...]:
        """Each word's values and their amounts, both (words, width)."""
        values = np.tile(np.arange(attribute.width), (len(of_words), 1))
        if isinstance(attribute, WordAmounts):
            return values, of_words[:, self._amounts_at[attribute]].copy().view(np.float32)
        amounts, names = np.zeros(values.shape, np.float32), np.array(hashed(pos.names if pos else [""]), np.int64)
        if pos is None or pos.distribution is None:
            values[:, 0], amounts[:, 0] = names[pos.ids if pos else 0], 1.0
        else:
            entries = pos.distribution.word_starts[:-1, None] + values
            exists = entries < pos.distribution.word_starts[1:, None]
            values[exists] = names[pos.distribution.tags[entries[exists]]]
            amounts[exists] = np.exp(pos.distribution.log_probabilities[entries[exists]])
        return values, amounts

    def recall(self, sentence: Contexts, words: Sequence[str], last_tags: dict[str, int]) -> None:
        """Fill in the attribute LAST_TAG for one sentence."""
        recalled = [last_tags.get(word, NO_TAG) for word in words]
        sentence.values[:, self._columns[LAST_TAG]] = [ABSENT if tag == NO_TAG else tag + 2 for tag in recalled]

    def keys(self, contexts: Contexts, wanted: np.ndarray) -> np.ndarray:
        """A row for each wanted word: the keys of the predicates that ignore the history."""
        keys = self.binary_keys(contexts, wanted)
        return np.hstack([keys, contexts.real_keys[wanted]]) if self._real else keys

    def binary_keys(self, contexts: Contexts, wanted: np.ndarray) -> np.ndarray:
        """The `keys` without those of the real-valued predicates."""
        return _keys(self.static, contexts.values, contexts.sentence_starts, wanted)

    def history_stems(self, contexts: Contexts, wanted: np.ndarray) -> np.ndarray:
        """A row for each wanted word: the unfinished keys of the predicates that read earlier tags."""
        return _keys(self.historical, contexts.values, contexts.sentence_starts, wanted)


def _seed(predicate: Predicate) -> int:
    return hashed([str(predicate)])[0]


def _keys(templates: np.ndarray, values: np.ndarray, starts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The predicates' keys, as (wanted words, templates); ABSENT where one does not hold.

    `values` is (words, attributes), `starts` is (sentences + 1,), and `wanted` is bool (words,).
    """
    [words] = wanted.nonzero()
    keys = np.empty((len(words), len(templates)), np.int64)
    _fill_keys(templates, values, starts, words, np.empty(_KEYED_TOGETHER, _PLACE), keys)
    return keys


@kernel
def _fill_keys(
    templates: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    words: np.ndarray,
    places: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Fill `keys` for these `words`. A few take each template together, so that its branches are foreseen."""
    flat, width, sentence = values.reshape(values.size), values.shape[1], 0
    for first in range(0, len(words), len(places)):
        count = min(len(places), len(words) - first)
        for row in range(count):
            word, place = words[first + row], places[row]
            while starts[sentence + 1] <= word:
                sentence += 1
            place.cell, place.position = word * width, word - starts[sentence]
            place.length = starts[sentence + 1] - starts[sentence]
        for number in range(len(templates)):
            template = templates[number]
            seed, size, offsets, columns = template.seed, template.size, template.offsets, template.columns
            atoms = (offsets[0], columns[0]), (offsets[1], columns[1]), (offsets[2], columns[2])
            for row in range(count):
                key, least = seed, int64(1)
                if size > 0:
                    key, least = _with_atom(key, least, flat, width, places[row], atoms[0])
                if size > 1:
                    key, least = _with_atom(key, least, flat, width, places[row], atoms[1])
                if size > 2:
                    key, least = _with_atom(key, least, flat, width, places[row], atoms[2])
                keys[uint64(first + row), number] = key & -least


@inner_kernel
def _with_atom(
    key: int, least: int, values: np.ndarray, width: int, place: np.void, atom: tuple[int, int]
) -> tuple[int, int]:
    """A key and the least of its values, with one more atom: an offset and a column of the flat `values`."""
    offset, column = atom
    is_inside = uint64(place["position"] + offset) < uint64(place["length"])
    value = int64(values[uint64(place["cell"] + (offset * width + column) * is_inside)])
    value = _OUTSIDE + (value - _OUTSIDE) * is_inside
    return mix(key, value), min(least, value)


@kernel
def _place_real(
    values: np.ndarray,
    shares: np.ndarray,
    starts: np.ndarray,
    offset: int,
    seed: int,
    first: int,
    keys: np.ndarray,
    amounts: np.ndarray,
) -> None:
    """Fill a real-valued predicate's columns, from `first` on, with the values and shares of the word at `offset`."""
    for sentence in range(len(starts) - 1):
        for word in range(starts[sentence] - min(offset, 0), starts[sentence + 1] - max(offset, 0)):
            for place in range(values.shape[1]):
                amounts[word, first + place] = shares[word + offset, place]
                if shares[word + offset, place] > 0:
                    keys[word, first + place] = values[word + offset, place] << 31 ^ seed


@inner_kernel
def history_key(template: np.void, stem: int, last: int, second_last: int) -> int:
    """A predicate's key, from its stem and the earlier tags that it reads."""
    if stem == ABSENT:
        return ABSENT
    tags = (last + 2 if template["reads_last"] else 0) << 20
    return mix(stem, tags | (second_last + 2 if template["reads_second_last"] else 0))


@kernel
def _spread(values: np.ndarray, starts: np.ndarray, source: int, where: int, reach: int, target: int) -> None:
    """Fill the column `target` of `values` (words, attributes) with a Spread attribute.

    `source` and `where` are columns too, and `starts` is (sentences + 1,).
    """
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        chosen, lead = _OUTSIDE, 0
        for step in range(end - start):
            word = end - 1 - step if reach == _RIGHT or reach == _FIRST else start + step  # noqa: SIM109
            values[word, target] = chosen
            if values[word, where] == ABSENT:
                continue
            if lead == 0:
                chosen = int64(values[word, source])
            if reach == _MAJORITY:  # Boyer and Moore's vote
                lead += 1 if values[word, source] == chosen else -1
        if reach > _RIGHT:
            for word in range(start, end):
                values[word, target] = chosen
