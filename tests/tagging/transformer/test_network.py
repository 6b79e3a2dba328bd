import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.labels import Labels
from ccgpipe.tagging.transformer.network import Network
from ccgpipe.tagging.transformer.pieces import by_length
from ccgpipe.tagging.transformer.settings import Architecture
from ccgpipe.training.neural import loop
from ccgpipe.training.neural.loss import AnswerKey, cross_entropies
from ccgpipe.training.neural.settings import TransformerTraining
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.neural_recipes import divide
from ccgpipe.training.transformer import training
from tests.oracles import finite_difference
from tests.tagging.transformer.conftest import WINDOW

SMALL = Architecture(frozen_layers=0, rank=2, tag_width=16, pair_width=8)


@pytest.fixture
def problem(encoder, sample):
    gold = Targets.of_treebank(sample[:4])
    labels = Labels(gold.tagset, sorted({tag for tags in gold.pos for tag in tags}))
    key = AnswerKey([gold], *labels)
    module, pieces, _ = load_encoder(str(encoder), SMALL.layers)
    torch.manual_seed(0)
    network = Network(module, SMALL, labels).eval()
    for parameter in network.learnt().values():
        parameter.data += 0.1 * torch.randn_like(parameter)
    return network, pieces.batch(list(map(pieces.of, gold.words))), key.answers(np.arange(4), key.lengths)


def test_the_parser_gets_sentences_that_the_network_has_not_seen(sample):
    learnt, held_out = divide(sample, holds_out=True)
    assert len(held_out) == len(sample) // 10 and set(learnt) == set(sample) - set(held_out)


def test_gradient(problem):
    network, batch, answers = problem
    parameters = list(network.double().learnt().values())

    def loss(point):
        torch.nn.utils.vector_to_parameters(point, parameters)
        return cross_entropies(network(batch), answers).total(TransformerTraining())

    point = torch.nn.utils.parameters_to_vector(parameters).detach()
    gradient = torch.cat([each.ravel() for each in torch.autograd.grad(loss(point), parameters)])
    direction = torch.randn_like(point)
    assert (gradient @ direction).item() == pytest.approx(finite_difference(loss, point, direction).item(), rel=1e-4)


def test_merging_the_adapters_and_traits_changes_no_score(problem):
    network, batch, *_ = problem
    before, count = network(batch), len(list(network.parameters()))
    network.finish()
    assert len(list(network.parameters())) < count
    torch.testing.assert_close(network(batch), before, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("length", [1, 9, 10, 11, 40, 250])
def test_every_word_is_read_from_its_own_pieces_whatever_the_length(encoder, length):
    pieces = load_encoder(str(encoder), 1).pieces
    sentences = [pieces.of((["Dogs", "x" * 900, "<s>", "\u200b", "東京", "bark"] * 50)[:length]), pieces.of(["Hi"])]
    batch = pieces.batch(sentences)
    found = np.split(batch.ids.ravel()[batch.places], batch.firsts[1:])
    assert [tuple(each.tolist()) for each in found] == [word for sentence in sentences for word in sentence]
    assert batch.ids.shape[1] <= WINDOW and batch.is_word.sum(1).tolist() == [length, 1]
    assert (batch.ids == batch.ids[0, 0]).sum() == len(batch.ids)  # a typed <s> is not the mark


def test_batches_hold_sentences_of_like_length():
    sentences = [[(7,)] * length for length in (8, 1, 30, 2, 8, 1)]
    assert by_length(sentences, 20) == [[1, 5, 3], [0, 4], [2]]


def test_the_result_is_the_mean_of_the_snapshot_and_the_last_weights(encoder, sample, tmp_path):
    settings = TransformerTraining(str(encoder), SMALL, batch_pieces=200)
    weights = training.train_transformer([sample], settings, tmp_path / "run.pt")
    saved = torch.load(tmp_path / "run.pt")
    for (name, last), earlier in zip(saved["weights"].items(), saved["snapshot"], strict=True):
        torch.testing.assert_close(torch.tensor(weights.parameters[name]), ((last + earlier) / 2).half())
    assert not torch.equal(last, earlier)


def test_a_killed_run_carries_on_to_the_same_weights(encoder, sample, tmp_path, monkeypatch):
    epochs = [sample] * 2
    settings = TransformerTraining(str(encoder), SMALL, batch_pieces=200, encoder_dropout=0.1)
    whole = training.train_transformer(epochs, settings, tmp_path / "whole.pt")
    calls, losses = [], training.cross_entropies

    def counted(*arguments):
        calls.append(None)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return losses(*arguments)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "cross_entropies", counted)
    with pytest.raises(KeyboardInterrupt):
        training.train_transformer(epochs, settings, tmp_path / "killed.pt")
    resumed = training.train_transformer(epochs, settings, tmp_path / "killed.pt")
    assert len(calls) == torch.load(tmp_path / "whole.pt")["position"][1] + 1
    torch.testing.assert_close(resumed.parameters, whole.parameters, atol=0, rtol=0)


def test_a_checkpoint_from_another_base_is_not_carried_on_from(encoder, sample, tmp_path):
    epochs, settings = [sample[:4]], TransformerTraining(str(encoder), SMALL)
    base = training.train_transformer(epochs, settings, tmp_path / "base.pt")
    other = base._replace(parameters={name: values + 1 for name, values in base.parameters.items()})
    training.train_transformer(epochs, settings, tmp_path / "shared.pt", base)
    adapted = training.train_transformer(epochs, settings, tmp_path / "shared.pt", other)
    torch.testing.assert_close(adapted.parameters, other.parameters, atol=0.1, rtol=0)
