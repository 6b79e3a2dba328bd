"""What a student learns of some sentences, as arrays, and the file that keeps them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ccgpipe.ccg.derivation import Derivation, attachments
from ccgpipe.kernels.ragged import starts_of
from ccgpipe.scores.batch import ScoredBatch
from ccgpipe.storage.arrays import load_stage, save_stage

RIVALS = 5  # how many of a word's likeliest categories and heads are kept
CERTAIN = 255  # a probability of 1, in bytes


class Targets(NamedTuple):
    """Sentences with one derivation each, and perhaps the teacher's probabilities beside it.

    In each array of tags, heads or chances, column 0 is the derivation's, and the others are the teacher's likeliest.
    """

    words: list[list[str]]
    pos: list[list[str]]
    tagset: list[str]
    categories: np.ndarray  # [words, 1 + RIVALS] int16: indexes the tagset
    category_chances: np.ndarray  # [words, 1 + RIVALS] float16
    heads: np.ndarray  # [words, 1 + RIVALS] uint8: places in the sentence
    head_chances: np.ndarray
    spans: np.ndarray  # [first word and last word of each sentence in turn, 2] uint8: chances out of CERTAIN

    @staticmethod
    def of(
        words: Sequence[Sequence[str]],
        pos: Sequence[Sequence[str]],
        trees: Sequence[Derivation | None],
        scored: ScoredBatch | None = None,
    ) -> "Targets":
        """A sentence that has no derivation is learnt from the probabilities alone."""
        starts, numbers = starts_of(words), {str(tag): at for at, tag in enumerate(scored.tagset if scored else ())}
        shape = (starts[-1], 1 + RIVALS)
        categories, heads = np.zeros(shape, np.int16), np.zeros(shape, np.uint8)
        category_chances, head_chances = np.zeros(shape, np.float16), np.zeros(shape, np.float16)
        spans = [np.zeros((len(own), len(own), 2), np.uint8) for own in words]
        for number, tree in enumerate(trees):
            own = slice(starts[number], starts[number + 1])
            if tree:
                tags = (node.category.text for node in tree.postorder() if not node.children)
                categories[own, 0] = [numbers.setdefault(tag, len(numbers)) for tag in tags]
                heads[own, 0], constituents = attachments(tree)
                category_chances[own, 0] = head_chances[own, 0] = 1
                spans[number][[first for first, _ in constituents], [last for _, last in constituents], 0] = CERTAIN
            if scored and scored.heads and scored.spans:
                likeliest = np.argsort(-scored.heads[number], axis=1)[:, :RIVALS]
                columns = slice(1, 1 + likeliest.shape[1])
                heads[own, columns] = likeliest
                head_chances[own, columns] = np.exp(np.take_along_axis(scored.heads[number], likeliest, 1))
                spans[number][..., 1] = np.rint(np.triu(np.exp(scored.spans[number]), 1) * CERTAIN)
        if scored:
            likely, owners = scored.distribution, scored.distribution.owners
            ranks = np.arange(len(owners)) - likely.word_starts[owners]
            kept = ranks < RIVALS
            categories[owners[kept], 1 + ranks[kept]] = likely.tags[kept]
            category_chances[owners[kept], 1 + ranks[kept]] = np.exp(likely.log_probabilities[kept])
        flat_spans = np.concatenate([square.reshape(-1, 2) for square in spans])
        lists = list(map(list, words)), list(map(list, pos)), list(numbers)
        return Targets(*lists, categories, category_chances, heads, head_chances, flat_spans)

    def save(self, path: Path) -> None:
        """A run that is killed leaves the file whole or absent."""
        path.parent.mkdir(parents=True, exist_ok=True)
        fields = self._asdict()
        lists = {name: fields.pop(name) for name in ("words", "pos", "tagset")}
        save_stage(path.parent, f"{path.stem}.draft", lists, fields)
        path.with_suffix(".draft.npz").replace(path)

    @staticmethod
    def load(path: Path) -> "Targets":
        lists, arrays = load_stage(path.parent, path.stem)
        fields: dict[str, Any] = lists | arrays
        return Targets(**fields)
