"""Training the recurrent network: Adam for its layers and Adagrad for its predicates, on small batches.

Under MPI the ranks take a share of each batch and add up their gradients.
"""

import math
from typing import NamedTuple

import numpy as np

from ccgpipe.kernels import float32, kernel
from ccgpipe.kernels.hashing import mix
from ccgpipe.kernels.matrices import add_product
from ccgpipe.kernels.ragged import running_total
from ccgpipe.kernels.vectors import aligned
from ccgpipe.support import cluster
from ccgpipe.support.progress import progress_bar
from ccgpipe.tagging.features.corpus import TrainingCorpus
from ccgpipe.tagging.features.index import UNKNOWN, PredicateIndex, distinct_keys
from ccgpipe.tagging.features.weights import Features, amount_of
from ccgpipe.tagging.recurrent.inference import embed
from ccgpipe.tagging.recurrent.network import EMBEDDING_STEP, Layers, RecurrentNetwork
from ccgpipe.tagging.recurrent.recurrence import run_backward, run_forward, schedule
from ccgpipe.tagging.task import NetworkSettings

_PREDICATE_CUTOFF = 2
_RARITY = 1.0  # a predicate seen this often is hidden half of the time, so that unknown words are learnt too
_FEWEST_STEPS = 25  # in an epoch; a small corpus gets small batches
_WARM_UP = 0.03  # the share of training over which the rates rise
_ADAPTATION_RATE = 0.25
_MOMENTUM, _SMOOTHING = 0.9, 0.99
_FIRST_SQUARES = 1e-3
_NOISE_SIZE = 1 << 16


class Parameters:
    """A network's layers as views of one flat array."""

    def __init__(self, shapes: list[tuple[int, ...]]) -> None:
        starts = running_total(np.array([math.prod(shape) for shape in shapes]))
        self.flat = aligned((starts[-1],))
        self.flat[:] = 0
        parts = np.split(self.flat, starts[1:-1])
        self.layers = Layers(*(part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)))


class Minibatch(NamedTuple):
    """The sentences of one training step."""

    vectors: np.ndarray  # of the words, sentence after sentence
    lengths: np.ndarray  # of the sentences, longest first
    gold: np.ndarray
    masks: np.ndarray  # for dropout: one for the input of each layer, and one for that of the scores


def differentiate(layers: Layers, batch: Minibatch, tag_count: int, gradient: Layers) -> tuple[float, np.ndarray]:
    """The negative log-likelihood and the gradient of the words' vectors. Adds the layers' to `gradient`."""
    plan = schedule(running_total(batch.lengths)[:-1], batch.lengths)
    vectors, count = batch.vectors.copy(), len(batch.gold)
    history = []
    for gates, merge, mask in zip(layers.gates, layers.merges, batch.masks, strict=False):
        traces, outputs = [layers.trace(count), layers.trace(count)], aligned((count, len(merge)))
        inputs = vectors * mask
        for direction, trace in enumerate(traces):
            run_forward(plan, direction, inputs, gates[direction], trace, outputs)
        add_product(vectors, outputs, merge)
        history.append((traces, outputs))
    vectors *= batch.masks[-1]
    loss, score_gradient = _score(layers.scores, vectors, batch.gold, tag_count)
    add_product(gradient.scores[:-1], vectors.T, score_gradient)
    gradient.scores[-1] += score_gradient.sum(axis=0)
    vector_gradient = _product(score_gradient, _transposed(layers.scores[:-1]))
    vector_gradient *= batch.masks[-1]
    for layer, (traces, outputs) in reversed(list(enumerate(history))):
        add_product(gradient.merges[layer], outputs.T, vector_gradient)
        output_gradient = _product(vector_gradient, _transposed(layers.merges[layer]))
        input_gradient = np.zeros_like(vector_gradient)
        for direction, trace in enumerate(traces):
            transposed = _transposed(layers.gates[layer, direction, :-1])
            run_backward(plan, direction, transposed, trace, output_gradient, input_gradient)
            add_product(gradient.gates[layer, direction, :-1], trace.inputs.T, trace.gates)
            gradient.gates[layer, direction, -1] += trace.gates.sum(axis=0)
        input_gradient *= batch.masks[layer]
        vector_gradient += input_gradient
    return loss, vector_gradient


def _transposed(matrix: np.ndarray) -> np.ndarray:
    result = aligned(matrix.T.shape)
    result[:] = matrix.T
    return result


def _product(left: np.ndarray, right: np.ndarray, bias: np.ndarray | float = 0.0) -> np.ndarray:
    result = aligned((len(left), right.shape[1]))
    result[:] = bias
    add_product(result, left, right)
    return result


def _score(weights: np.ndarray, vectors: np.ndarray, gold: np.ndarray, tag_count: int) -> tuple[float, np.ndarray]:
    bias = weights[-1].copy()
    bias[tag_count:] = -np.inf
    scores = _product(vectors, weights[:-1], bias)
    scores -= scores.max(axis=1, keepdims=True)
    np.maximum(scores, -30, out=scores)  # smaller probabilities would end as subnormal numbers, which are slow
    known = np.flatnonzero(gold >= 0)
    gold_scores = scores[known, gold[known]]
    np.exp(scores, out=scores)
    totals = scores.sum(axis=1)
    scores *= ((gold >= 0) / totals)[:, None]
    scores[known, gold[known]] -= 1
    return float((np.log(totals[known]) - gold_scores).sum(dtype=np.float64)), scores


def train_network(
    corpus: TrainingCorpus, tag_count: int, settings: NetworkSettings, label: str, base: RecurrentNetwork | None = None
) -> RecurrentNetwork:
    """A network trained on the corpus, from random weights or from those of `base`."""
    learner = _Learner(corpus, tag_count, settings, base)
    lengths = np.diff(corpus.contexts.sentence_starts)
    size = max(1, min(settings.batch_words, lengths.sum() // _FEWEST_STEPS))
    rng = np.random.default_rng(0)
    with progress_bar(label=label, total=settings.epochs, unit="epoch") as bar:
        for epoch in range(settings.epochs):
            batches, loss = _batches(lengths, size, rng), 0.0
            for number, sentences in enumerate(batches):
                done = (epoch + (number + 0.5) / len(batches)) / settings.epochs
                rate = min(done / _WARM_UP, 1 - done) * (_ADAPTATION_RATE if base else 1)
                loss += learner.learn(sentences, rate)
            bar.set_postfix_str(f"loss {loss * cluster.size() / lengths.sum():.3f}", refresh=False)
            bar.update()
    return RecurrentNetwork.rounded(learner.index, learner.embeddings, learner.weights.layers, tag_count)


def _batches(lengths: np.ndarray, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Batches of sentences of roughly like length, so that most steps of the recurrence have many rows."""
    blurred = lengths * rng.uniform(0.6, 1.4, len(lengths))
    order = np.argsort(blurred, kind="stable")[np.count_nonzero(lengths == 0) :]
    groups = np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // size)) + 1)
    return [groups[n][np.argsort(-lengths[groups[n]], kind="stable")] for n in rng.permutation(len(groups))]


class _Learner:
    """The weights in training, with their optimisers' state."""

    def __init__(
        self, corpus: TrainingCorpus, tag_count: int, settings: NetworkSettings, base: RecurrentNetwork | None
    ) -> None:
        reader, contexts, self._gold = corpus
        self._starts, self._tag_count, self._settings = contexts.sentence_starts, tag_count, settings
        keys = reader.keys(contexts, np.ones(len(self._gold), bool))
        known = base.index if base else PredicateIndex(np.zeros(0, np.int64))
        self.index = known.extended(distinct_keys(keys, _PREDICATE_CUTOFF))
        self._features = Features(self.index.numbers(keys), contexts.amounts)
        counts = np.bincount(self._features.numbers.ravel() + 1, minlength=len(self.index) + 1)[1:]
        self._keep_probabilities = (1 - settings.predicate_dropout) * counts / (counts + _RARITY)
        self._keep_probabilities[: len(known)] = 1 - settings.predicate_dropout
        shapes = Layers.shapes(settings.width, settings.memory, settings.layers, tag_count)
        shapes = [matrix.shape for matrix in base.layers] if base else shapes
        self.weights, self._gradient = Parameters(shapes), Parameters(shapes)
        self._moments = np.zeros((2, len(self.weights.flat)), np.float32)
        self.embeddings = np.zeros((len(self.index), shapes[1][2]), np.float32)
        self._squares = np.full(len(self.index), _FIRST_SQUARES, np.float32)
        self._steps = 0
        rng = np.random.default_rng(1)
        self._noise = (rng.random(_NOISE_SIZE) >= settings.dropout) / float32(1 - settings.dropout)
        if base:
            self.weights.flat[:] = np.concatenate([matrix.ravel() for matrix in base.layers])
            self.embeddings[: len(known)] = base.embeddings * EMBEDDING_STEP
            self._squares[: len(known)] = np.square(self.embeddings[: len(known)]).sum(axis=1) + _FIRST_SQUARES
        else:
            for matrix in self.weights.layers:
                matrix[:] = rng.normal(0, 0.7 * matrix.shape[-2] ** -0.5, matrix.shape)
            self.weights.layers.gates[:, :, -1] = self.weights.layers.scores[-1] = 0

    def learn(self, sentences: np.ndarray, rate: float) -> float:
        self._steps += 1
        local = np.array(cluster.share(sentences.tolist()), np.int64)
        lengths = self._starts[local + 1] - self._starts[local]
        starts = running_total(lengths)
        words = np.repeat(self._starts[local] - starts[:-1], lengths) + np.arange(starts[-1])
        features = Features(self._features.numbers[words], self._features.amounts[words])
        width = self.embeddings.shape[1]
        masks = np.empty((len(self.weights.layers.merges) + 1, len(words), width), np.float32)
        _drop(self._steps, words, features.numbers, self._keep_probabilities, self._noise, masks)
        vectors = np.empty((len(words), width), np.float32)
        embed(self.embeddings, 1.0, features, vectors)
        self._gradient.flat[:] = 0
        loss, vector_gradient = 0.0, vectors
        if len(words):
            batch = Minibatch(vectors, lengths, self._gold[words], masks)
            loss, vector_gradient = differentiate(self.weights.layers, batch, self._tag_count, self._gradient.layers)
        correction = math.sqrt(1 - _SMOOTHING**self._steps) / (1 - _MOMENTUM**self._steps)
        step = rate * self._settings.rate
        gradient = cluster.total(self._gradient.flat)
        _adam(self.weights.flat, gradient, self._moments, step * correction, 1 - step * self._settings.decay)
        for shared, shared_gradient in cluster.gather((features, vector_gradient)):
            _adagrad(self.embeddings, self._squares, shared, shared_gradient, rate * self._settings.embedding_rate)
        return loss


@kernel
def _drop(
    step: int,
    words: np.ndarray,
    numbers: np.ndarray,
    keep_probabilities: np.ndarray,
    noise: np.ndarray,
    masks: np.ndarray,
) -> None:
    """Dropout: hide predicates in `numbers` (words, templates), and fill `masks` (layers + 1, words, width).

    `keep_probabilities` is (predicates,). A hash of the step and the word decides, so it is the same on any rank.
    """
    width = masks.shape[2]
    for row in range(len(words)):
        seed = mix(step, words[row])
        for column in range(numbers.shape[1]):
            predicate = numbers[row, column]
            if predicate >= 0 and (mix(seed, column) & 0xFFFF) >= keep_probabilities[predicate] * 0x10000:
                numbers[row, column] = UNKNOWN
        for layer in range(len(masks)):
            source = noise[mix(seed, -1 - layer) % (len(noise) - width) :]
            for place in range(width):
                masks[layer, row, place] = source[place]


@kernel
def _adam(weights: np.ndarray, gradient: np.ndarray, moments: np.ndarray, rate: float, shrink: float) -> None:
    """One step of Adam with weight decay. `weights` and `gradient` are (n,), and `moments` is (2, n)."""
    means, squares = moments[0], moments[1]
    for place in range(len(weights)):
        slope = gradient[place]
        means[place] += float32(1 - _MOMENTUM) * (slope - means[place])
        squares[place] += float32(1 - _SMOOTHING) * (slope * slope + float32(1e-8) - squares[place])
        weights[place] = float32(shrink) * weights[place] - float32(rate) * means[place] / np.sqrt(squares[place])


@kernel
def _adagrad(
    embeddings: np.ndarray, squares: np.ndarray, features: Features, vector_gradient: np.ndarray, rate: float
) -> None:
    """One step of Adagrad on `embeddings` (predicates, width), from the gradient `vector_gradient` (words, width).

    `squares` (predicates,) has one running total for each embedding.
    """
    for row in range(len(vector_gradient)):
        slope, square = vector_gradient[row], float32(0)
        for place in range(len(slope)):
            square += slope[place] * slope[place]
        for column in range(features.numbers.shape[1]):
            predicate = features.numbers[row, column]
            if predicate >= 0:
                amount = amount_of(features, row, column)
                squares[predicate] += amount * amount * square / len(slope)
                step = float32(rate * amount / math.sqrt(squares[predicate]))
                for place in range(len(slope)):
                    embeddings[predicate, place] -= step * slope[place]
