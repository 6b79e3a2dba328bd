"""What a network learns of some sentences, as arrays, and the shards that keep them on disk."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ccgpipe.ccg.derivation import Derivation, attachments
from ccgpipe.ccg.punctuation import reattach_marks
from ccgpipe.kernels.ragged import starts_of
from ccgpipe.result import Parse
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.storage.arrays import load_stage, save_stage

TOP_K = 5  # how many of a word's likeliest categories and heads are kept
CERTAIN = 255  # a probability of 1, in bytes
SHARD_WORDS = 20_000
_WINDOW_SHARDS = 20


class Targets(NamedTuple):
    """Sentences with one derivation each, and perhaps a teacher's probabilities beside it.

    In the arrays of categories and heads, column 0 is the derivation's, and the others are the teacher's likeliest.
    """

    words: list[list[str]]
    pos: list[list[str]]
    tagset: list[str]
    categories: np.ndarray  # [words, 1 + TOP_K] int16: indexes the tagset
    category_probabilities: np.ndarray  # [words, 1 + TOP_K] float16
    heads: np.ndarray  # [words, 1 + TOP_K] uint8: places in the sentence, whose head word is its own head
    head_probabilities: np.ndarray
    spans: np.ndarray  # [first word and last word of each sentence in turn, 2] uint8: probabilities out of CERTAIN

    @staticmethod
    def of(
        words: Sequence[Sequence[str]],
        pos: Sequence[Sequence[str]],
        trees: Sequence[Derivation | None],
        scored: ScoredBatch | None = None,
    ) -> "Targets":
        """The targets of these sentences. One that has no derivation is learnt from the probabilities alone."""
        starts, numbers = starts_of(words), {str(tag): at for at, tag in enumerate(scored.tagset if scored else ())}
        shape = (starts[-1], 1 + TOP_K)
        categories, heads = np.zeros(shape, np.int16), np.zeros(shape, np.uint8)
        category_probabilities, head_probabilities = np.zeros(shape, np.float16), np.zeros(shape, np.float16)
        spans = [np.zeros((len(sentence), len(sentence), 2), np.uint8) for sentence in words]
        for number, tree in enumerate(trees):
            rows = slice(starts[number], starts[number + 1])
            if tree:
                tags = (node.category.text for node in tree.postorder() if not node.children)
                categories[rows, 0] = [numbers.setdefault(tag, len(numbers)) for tag in tags]
                heads[rows, 0], constituents = attachments(tree)
                category_probabilities[rows, 0] = head_probabilities[rows, 0] = 1
                spans[number][[first for first, _ in constituents], [last for _, last in constituents], 0] = CERTAIN
            if scored and scored.heads and scored.spans:
                likeliest = np.argsort(-scored.heads[number], axis=1)[:, :TOP_K]
                columns = slice(1, 1 + likeliest.shape[1])
                heads[rows, columns] = likeliest
                head_probabilities[rows, columns] = np.exp(np.take_along_axis(scored.heads[number], likeliest, 1))
                spans[number][..., 1] = np.rint(np.triu(np.exp(scored.spans[number]), 1) * CERTAIN)
        if scored:
            likely, owners = scored.distribution, scored.distribution.owners
            ranks = np.arange(len(owners)) - likely.word_starts[owners]
            kept = ranks < TOP_K
            categories[owners[kept], 1 + ranks[kept]] = likely.tags[kept]
            category_probabilities[owners[kept], 1 + ranks[kept]] = np.exp(likely.log_probabilities[kept])
        flat_spans = np.concatenate([square.reshape(-1, 2) for square in spans])
        lists = list(map(list, words)), list(map(list, pos)), list(numbers)
        return Targets(*lists, categories, category_probabilities, heads, head_probabilities, flat_spans)

    @staticmethod
    def of_treebank(gold: Sequence[Parse]) -> "Targets":
        """The targets of gold derivations, with punctuation where the parser puts it."""
        trees = [reattach_marks(parse.tree, parse.grammar) for parse in gold]
        return Targets.of([parse.words for parse in gold], [parse.pos for parse in gold], trees)

    def sentences(self) -> Iterator["Targets"]:
        """The targets of each sentence apart."""
        word = cell = 0
        for words, pos in zip(self.words, self.pos, strict=True):
            rows, cells = slice(word, word + len(words)), slice(cell, cell + len(words) ** 2)
            arrays = [*(array[rows] for array in self[3:7]), self.spans[cells]]
            yield Targets([words], [pos], self.tagset, *arrays)
            word, cell = rows.stop, cells.stop

    @staticmethod
    def joined(parts: Sequence["Targets"]) -> "Targets":
        tagsets = {id(part.tagset): part.tagset for part in parts}  # a shard's sentences share one
        tagset = list(dict.fromkeys(chain.from_iterable(tagsets.values())))
        numbers = {key: np.array([*map(tagset.index, tags), 0], np.int16) for key, tags in tagsets.items()}
        categories = np.concatenate([numbers[id(part.tagset)][part.categories] for part in parts])
        words, pos = [row for part in parts for row in part.words], [row for part in parts for row in part.pos]
        return Targets(
            words, pos, tagset, categories, *map(np.concatenate, zip(*(part[4:] for part in parts), strict=True))
        )

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        fields = self._asdict()
        lists = {name: fields.pop(name) for name in ("words", "pos", "tagset")}
        save_stage(path.parent, path.stem, lists, fields)

    @staticmethod
    def load(path: Path) -> "Targets":
        lists, arrays = load_stage(path.parent, path.stem)
        fields: dict[str, Any] = lists | arrays
        return Targets(**fields)


def treebank_shards(gold: Sequence[Parse], folder: Path, shard_words: int = SHARD_WORDS) -> list[Path]:
    """Write a treebank's targets as shards, each with sentences from all over it."""
    count = -(-sum(len(parse.words) for parse in gold) // shard_words)
    paths = [folder / f"{number}.npz" for number in range(count)]
    for number, path in enumerate(paths):
        Targets.of_treebank(gold[number::count]).save(path)
    return paths


def shuffled_windows(shards: Sequence[Path], epochs: int) -> list[list[Path]]:
    """The shards of every epoch, in groups that fit in memory."""
    count = -(-len(shards) // _WINDOW_SHARDS)
    orders = (random.Random(epoch).sample(shards, len(shards)) for epoch in range(epochs))
    return [order[first::count] for order in orders for first in range(count)]
