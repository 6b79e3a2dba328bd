"""The recipes for the UD networks."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ccgpipe.ud.model import ArcTemplates, Attacher, Labels, Weights
from tools.build.ud_data import Example
from tools.build.ud_learning import UNKNOWN, arc_gradients, descend, label_gradients

_WARM_UP = 1000  # steps
_LABEL_BATCH = 64  # words
_RAREST_TAG, _RAREST_USE = 8, 4
_UNSPELT = "goeswith"  # it needs a corrected spelling, which we do not have


class Recipe(NamedTuple):
    width: int
    features: int  # how many of the commonest are kept, below 65,536
    epochs: int
    rate: float = 0.06
    output_rate: float = 0.1
    damping: float = 0.03  # AdaGrad's sum of squares at the start
    spread: float = 0.02  # of the vectors at the start
    dropout: float = 0.2  # of features
    quantum: float = 0.015  # the step between stored values


class _Learner:
    """A network in training."""

    def __init__(self, keys: Iterable[np.ndarray], outputs: tuple[int, ...], recipe: Recipe) -> None:
        self.recipe, self.rng = recipe, np.random.default_rng(0)
        seen, counts = np.unique(np.concatenate([block.ravel() for block in keys]), return_counts=True)
        kept = seen[np.argsort(-counts, kind="stable")[: recipe.features]]
        vectors = self.rng.normal(0, recipe.spread, (len(kept) + 1, recipe.width)).astype(np.float32)
        vectors[0] = 0
        output = self.rng.normal(0, 0.2 if outputs else 0.5, (recipe.width, *outputs)).astype(np.float32)
        self.weights = Weights(kept, vectors, output)
        self._squares, self._output_squares = (
            np.full(len(vectors), recipe.damping, np.float32),
            np.full_like(output, recipe.damping),
        )
        self._kept = (self.rng.random(1 << 22) >= recipe.dropout).astype(np.int32)
        self._pace = 1.0

    def schedule(self, count: int) -> Iterator[int]:
        """The numbers of `count` examples, shuffled for each epoch, while the rates fall."""
        order = np.concatenate([self.rng.permutation(count) for _ in range(self.recipe.epochs)])
        for done, number in enumerate(order.tolist()):
            self._pace = min(1, 2 * (1 - done / len(order)), (done + 1) / _WARM_UP)
            yield number

    def dropped(self, rows: np.ndarray) -> np.ndarray:
        start = self.rng.integers(len(self._kept) - rows.size)
        return rows * self._kept[start : start + rows.size].reshape(rows.shape)

    def learn(self, of_output: np.ndarray, rows: Iterable[np.ndarray], of_sums: Iterable[np.ndarray]) -> None:
        self._output_squares += of_output * of_output
        self.weights.output -= self._pace * self.recipe.output_rate * of_output / np.sqrt(self._output_squares)
        for block, gradients in zip(rows, of_sums, strict=True):
            descend(self.weights.vectors, self._squares, block, gradients, self._pace * self.recipe.rate)

    def finished(self) -> Weights:
        """The weights as they are stored: in bytes, and scaled for use without dropout."""
        vectors = np.rint(self.weights.vectors / self.recipe.quantum).clip(-127, 127).astype(np.int8)
        scale = np.float32(self.recipe.quantum * (1 - self.recipe.dropout))
        return Weights(self.weights.keys, vectors, self.weights.output * scale)


def train_attacher(examples: Sequence[Example], templates: ArcTemplates, recipe: Recipe) -> Attacher:
    """An attacher that learns the examples' heads."""

    def features_of_gold() -> Iterator[np.ndarray]:
        for example in examples:
            arcs, of_arcs, as_dependent, as_head = templates.keys(example.attributes)
            yield of_arcs[example.heads[arcs[:, 0] - 1] == arcs[:, 1]]
            yield as_dependent[1:]
            yield as_head

    learner = _Learner(features_of_gold(), (), recipe)
    weights, loss = learner.weights, 0.0
    found = (templates.keys(example.attributes) for example in examples)
    sentences = [(arcs, [weights.rows(block).astype(np.uint16) for block in keys]) for arcs, *keys in found]
    for number in learner.schedule(len(examples)):
        example, (arcs, blocks) = examples[number], sentences[number]
        of_arcs, as_dependent, as_head = map(learner.dropped, blocks)
        rows = of_arcs, as_dependent, as_head
        cost, of_output, of_sums = arc_gradients(weights.vectors, weights.output, arcs, rows, example.heads)
        learner.learn(of_output, rows, of_sums)
        loss += (cost / len(example.heads) - loss) / 2000
    logging.info("attacher: final loss %.3f a word", loss)
    return Attacher(templates, learner.finished())


def find_labels(examples: Sequence[Example], templates: Sequence[str]) -> Labels:
    """The tags and relations that are not rare, and the ways in which the treebank puts them together."""
    uses, counts = Counter[tuple[int, str, str]](), Counter(tag for example in examples for tag in example.tags)
    for example in examples:
        for word, (head, relation, tag) in enumerate(zip(example.heads.tolist(), *example[2:], strict=True), 1):
            if tag and relation and relation != _UNSPELT:
                uses[0 if not head else 1 if head < word else 2, tag.upos, relation] += 1
    tags = sorted(tag for tag, count in counts.items() if tag and count >= _RAREST_TAG)
    upos = sorted({tag.upos for tag in tags})
    common = [use for use, count in uses.items() if count >= _RAREST_USE and use[1] in upos]
    relations = sorted({relation for _, _, relation in common})
    allowed = np.zeros((3, len(upos), len(relations)), np.bool_)
    for side, name, relation in common:
        allowed[side, upos.index(name), relations.index(relation)] = True
    return Labels(templates, relations, tags, allowed)


def train_labeller(examples: Sequence[Example], trees: Sequence[np.ndarray], labels: Labels, recipe: Recipe) -> Weights:
    """A labeller for `trees`. It learns a relation only where the head is right."""
    keys = [labels.keys(example.attributes, tree) for example, tree in zip(examples, trees, strict=True)]
    learner = _Learner(keys, (labels.count,), recipe)
    weights = learner.weights
    classes = {name: number for number, name in enumerate([*labels.relations, *labels.upos.tolist(), *labels.tags])}
    names = (
        name
        for example, tree in zip(examples, trees, strict=True)
        for is_right, relation, tag in zip((example.heads == tree).tolist(), *example[2:], strict=True)
        for name in (is_right and relation, tag and tag.upos, tag)
    )
    gold = np.fromiter((classes.get(name, UNKNOWN) for name in names), np.int64).reshape(-1, 3)
    all_rows = np.concatenate([weights.rows(block) for block in keys])
    bounds = np.cumsum([0, len(labels.relations), len(labels.upos), len(labels.tags)])
    batches, loss = np.array_split(learner.rng.permutation(len(gold)), -(-len(gold) // _LABEL_BATCH)), 0.0
    for number in learner.schedule(len(batches)):
        rows = learner.dropped(all_rows[batches[number]])
        cost, of_output, of_sums = label_gradients(weights.vectors, weights.output, rows, bounds, gold[batches[number]])
        learner.learn(of_output, [rows], [of_sums])
        loss += (cost / len(rows) - loss) / 500
    logging.info("labeller: final loss %.3f a word", loss)
    return learner.finished()
