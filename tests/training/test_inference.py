"""numba's network against the torch one that is trained, made to round as numba does."""

import math

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from ccgpipe.kernels.quantisation import quantise
from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.joint import JointTagger
from ccgpipe.tagging.recurrent.structure import PAIR, score_structure
from ccgpipe.tagging.sentences import Batch
from ccgpipe.training.joint.network import Inputs, JointNetwork

BOUND = 2e-4  # in nats


def rounded_inputs(rows):
    """Each row in whole steps, so that neither half of it is longer than 186 steps, however it rounds."""
    halves = rows.unflatten(-1, (-1, 2, 2)).square().sum((-3, -1)).amax(-1, keepdim=True).sqrt()
    step = (halves / (186 - math.sqrt(rows.shape[-1] / 8))).clamp_min(1e-20)
    return (rows / step).round().clamp(-128, 127) * step


def rounded_weights(weights):
    """The weights that are left in a quantised matrix."""
    lines = np.moveaxis(quantise(weights.numpy().astype(np.float32)), -3, -2).copy()
    codes = lines[..., :-3, :, :].reshape(*weights.shape[:-2], -1, weights.shape[-1], 4).swapaxes(-1, -2)
    scales = lines[..., -2, :, :].view(np.float32).reshape(*weights.shape[:-2], 1, -1)
    return torch.tensor(codes.reshape(weights.shape) * scales.astype(float))


class Quantised(torch.overrides.TorchFunctionMode):
    """Int8 operands for each product with a matrix of weights, and the rational function for tanh."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        if function.__name__ in ("addmm", "baddbmm", "matmul") and arguments[-1].shape[-2] not in (1, PAIR):
            *bias, inputs, weights = arguments
            if function.__name__ == "matmul":  # a merge, which takes each direction apart
                halves = zip(inputs.chunk(2, -1), weights.detach().chunk(2), strict=True)
                return sum(rounded_inputs(rows) @ rounded_weights(matrix) for rows, matrix in halves)
            arguments = (*bias, rounded_inputs(inputs), rounded_weights(weights.detach()))
        if function.__name__ == "sigmoid_":
            x = (arguments[0] / 2).clamp(-4, 4)
            tanh = x * (12.282762 + x**2) / (12.297739 + 5.060253 * x**2 + 0.07803939 * x**4)
            assert (tanh - (arguments[0] / 2).tanh()).abs().max() < 1e-3
            return (1 + tanh) / 2
        return function(*arguments, **options or {})


@pytest.fixture(scope="module")
def joint():
    model = Model()
    return JointTagger.load(model.stages["super"].folder, model.tagger("super"))


def errors(joint, words):
    """How far numba is from torch in one sentence's scores of categories, POS tags, heads and spans."""
    network, reader, size = joint.network, joint.tagger.reader, len(words)
    contexts = reader.read(Batch([words], None, None))
    vectors = network.vectors(reader, contexts)
    _, sizes, tags, categories = network.entries(vectors, 0.0)
    pos, heads, spans = score_structure(vectors, contexts.sentence_starts, *joint.layers.quantised(), True)
    predicates = torch.tensor(network.features(reader, contexts).numbers).long()
    trainable = JointNetwork(network, joint.layers, torch.zeros(0, 1).double()).double().eval()
    with torch.no_grad(), Quantised():
        logits = trainable(Inputs(predicates, torch.full((size,), -1), torch.ones(1, size, dtype=torch.bool)))
    return [
        np.abs(categories - logits.categories.log_softmax(1).numpy()[np.repeat(np.arange(size), sizes), tags]),
        np.abs(pos[:, : len(joint.layers.pos)] - logits.pos.numpy()),
        np.abs(heads.reshape(size, size) - logits.heads[0].log_softmax(1).numpy()),
        np.abs(spans.reshape(size, size) - torch.nn.functional.logsigmoid(logits.spans[0]).triu(1).numpy()),
    ]


def test_every_score_of_most_sentences_is_the_same(joint, sample):
    """A value on the edge between two steps may round either way, and that moves all of its sentence."""
    worst = [max(map(np.max, errors(joint, parse.words))) for parse in sample[::6]]
    assert np.mean(np.array(worst) < BOUND) > 0.7


def test_heads_and_spans_are_the_same_at_every_distance(joint, sample):
    """The layers add nothing here, so a value on an edge moves only its own word."""
    network = joint.network.with_layers(joint.network.layers._replace(merges=0 * joint.network.layers.merges).stored())
    *_, heads, spans = errors(joint.with_network(network), [word for parse in sample for word in parse.words][:80])
    for distance in range(-70, 70):
        assert np.median(heads.diagonal(distance)) < BOUND and np.median(spans.diagonal(distance)) < BOUND
