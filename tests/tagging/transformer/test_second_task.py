from dataclasses import replace

import conllu
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from ccgpipe.training.distillation.labelling import identity
from ccgpipe.training.neural import loop
from ccgpipe.training.neural.settings import TransformerTraining
from ccgpipe.training.transformer import training
from ccgpipe.training.transformer.second_task import DependencyExample, SecondTask
from tests.oracles import finite_difference
from tests.tagging.transformer.test_network import SMALL
from tools.build import accurate
from tools.data.dependency_data import dependency_example

EXAMPLES = [
    DependencyExample(["Rain", "fell", "hard"], [["noun", "verb", "adverb"], ["a", "b", "a"]], [1, 1, 1]),
    DependencyExample(["Sit", "down"], [["verb", "adverb"], ["b", "c"]], [0, 0]),
]


@pytest.fixture
def train(encoder, sample, tmp_path):
    def train(name, second=(), **changes):
        settings = replace(TransformerTraining(str(encoder), SMALL, batch_pieces=30), **changes)
        epochs = [sample[:6]] * 2
        return training.train_transformer(epochs, settings, tmp_path / name, second=second).parameters

    return train


def adapters_differ(one, other):
    return all((one[name] != other[name]).any() for name in one if name.endswith(".up"))


def test_gradient():
    torch.manual_seed(0)
    task, is_word = SecondTask(6, SMALL, EXAMPLES).double(), torch.tensor([[True] * 3, [True, True, False]])
    words = torch.randn(5, 6, dtype=torch.double, requires_grad=True)
    parameters = [words, *task.parameters()]

    def loss(point):
        torch.nn.utils.vector_to_parameters(point, parameters)
        return task(words, is_word, EXAMPLES)

    point = torch.nn.utils.parameters_to_vector(parameters).detach()
    gradient = torch.cat([each.ravel() for each in torch.autograd.grad(loss(point), parameters)])
    direction = torch.randn_like(point)
    assert (gradient @ direction).item() == pytest.approx(finite_difference(loss, point, direction).item(), rel=1e-4)


def test_it_teaches_the_adapters_and_is_not_stored(train):
    taught = train("taught", [EXAMPLES * 9])
    assert adapters_differ(taught, train("unweighted", [EXAMPLES * 9], second_weight=0.0))
    assert taught.keys() == train("alone").keys()


def test_dropout_in_the_encoder_changes_what_is_learnt(train):
    plain = train("plain", dropout=0.0)
    assert adapters_differ(plain, train("dropped", dropout=0.0, encoder_dropout=0.3))
    torch.testing.assert_close(train("again", dropout=0.0), plain, atol=0, rtol=0)


def test_a_killed_run_carries_on_with_both_tasks(train, monkeypatch):
    second = [EXAMPLES * 9] * 2
    calls, forward, fatal = [], SecondTask.forward, None

    def counted(*arguments):
        calls.append(None)
        if len(calls) == fatal:
            raise KeyboardInterrupt
        return forward(*arguments)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(SecondTask, "forward", counted)
    whole, unbroken = train("whole", second), len(calls)
    fatal = unbroken + 4
    with pytest.raises(KeyboardInterrupt):
        train("killed", second)
    torch.testing.assert_close(train("killed", second), whole, atol=0, rtol=0)
    assert len(calls) == 2 * unbroken + 1


def test_known_sentences_stay_out_however_they_are_spelt(monkeypatch):
    monkeypatch.setattr(accurate, "corpus_files", lambda _: ["one", "a copy"])
    monkeypatch.setattr(accurate, "read_dependencies", lambda _: EXAMPLES)
    epochs = accurate.second_task({identity("RAIN fell, hard!")})
    assert [example for epoch in epochs for example in epoch] == EXAMPLES[1:]


def test_a_dependency_tree_gives_roles_and_arguments():
    rows = [
        "1 Ann _ PROPN NNP _ 2 nsubj",
        "2 fed _ VERB VBD _ 0 root",
        "3 hens _ NOUN NNS _ 2 obj",
        "4 at _ ADP IN _ 5 case",
        "5 dusk _ NOUN NN _ 2 obl",
    ]
    words, (pos, roles, frames), heads = dependency_example(conllu.parse("\n".join(rows).replace(" ", "\t"))[0])
    assert (words[1], pos[1], heads) == ("fed", "VBD", [1, 1, 1, 4, 1])
    assert roles == ["nsubj/VERB", "root\\VERB", "obj\\VERB", "case/obl", "obl\\VERB"]
    assert frames == ["", "nsubj/obj\\", "", "", ""]
