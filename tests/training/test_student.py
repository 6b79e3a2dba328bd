from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.joint import JointSupertagger
from ccgpipe.tagging.sentences import Example
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.training.data import examples_of
from ccgpipe.training.joint import training
from ccgpipe.training.joint.batches import Batches
from ccgpipe.training.joint.network import JointNetwork
from ccgpipe.training.joint.students import Student, new_student, stored_student
from ccgpipe.training.joint.training import student_losses, train_student
from ccgpipe.training.neural import loop
from ccgpipe.training.neural.muon import orthogonal
from ccgpipe.training.neural.settings import StudentTraining
from ccgpipe.training.neural.targets import Targets, treebank_shards
from tools.build.reshaping import grown, shallower

QUICK = StudentTraining(batch_words=60, rate=0.01, embedding_rate=0.2, dropout=0.05, predicate_dropout=0.05)


@pytest.fixture(scope="module")
def student(sample):
    counts = Counter(word for parse in sample for word in parse.words * 9)
    rng, categories = np.random.default_rng(0), sorted({str(tag) for parse in sample for tag in parse.categories})
    examples = examples_of(sample, "super")
    return new_student(counts, examples, categories, (32, 32, 2), lambda words: rng.random((len(words), 5), np.float32))


@pytest.fixture(scope="module")
def shard(sample, tmp_path_factory):
    return treebank_shards(sample, tmp_path_factory.mktemp("shards"))[0]


def stored(joint, folder):
    folder.mkdir(exist_ok=True)
    joint.save(folder)
    return JointSupertagger(folder, Tagger.load(folder, SUPERTAGS))


def test_a_network_that_has_grown_gives_the_same_scores(student, shard):
    inputs, _ = Batches([Targets.load(shard)], Student(*student[:2]), QUICK, 0)[0]
    student.joint.network.embeddings[:] = np.random.default_rng(0).integers(
        -20, 20, student.joint.network.embeddings.shape
    )
    small, large = student.joint, grown(student.joint, (64, 96, 3))
    before, after = (JointNetwork(each.network, each.layers, torch.zeros(0, 1))(inputs) for each in (small, large))
    student.joint.network.embeddings[:] = 0
    assert large.network.layers.merges.shape == (3, 192, 64)
    torch.testing.assert_close(after, before, atol=0.02, rtol=0)


def test_muon_steps_along_every_direction_of_the_gradient_alike():
    noise = torch.Generator().manual_seed(0)
    matrices = torch.randn(2, 30, 8, generator=noise) * torch.linspace(0.2, 3, 8)
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    torch.testing.assert_close(
        left.mT @ orthogonal(matrices) @ right.mT, torch.eye(8).expand(2, 8, 8), atol=0.35, rtol=0
    )


def test_the_gradient_matches_finite_differences(student, shard):
    inputs, answers = Batches([Targets.load(shard)], student, QUICK, 0)[0]
    network = JointNetwork(
        student.joint.network, student.joint.layers, torch.tensor(student.pretrained).double()
    ).double()

    def loss():
        return student_losses(network, inputs, answers).total(QUICK)

    loss().backward()
    noise = torch.Generator().manual_seed(0)
    for name, weights in network.named_parameters():
        step = 1e-7 * torch.randn(weights.shape, generator=noise, dtype=torch.double)
        with torch.no_grad():
            weights.add_(step)
            above = loss()
            weights.sub_(2 * step)
            below = loss()
            weights.add_(step)
        assert float((weights.grad.to_dense() * step).sum()) == pytest.approx(float(above - below) / 2, rel=1e-3), name


def test_the_gradient_in_bfloat16_is_near_the_exact_one(student, shard):
    batch, gradients = Batches([Targets.load(shard)], student, QUICK, 0)[0], []
    for precision in (None, torch.bfloat16):
        network = JointNetwork(
            student.joint.network, student.joint.layers, torch.tensor(student.pretrained), precision=precision
        )
        student_losses(network, *batch).total(QUICK).backward()
        gradients.append(torch.cat([weights.grad.to_dense().flatten() for weights in network.parameters()]))
    assert 0 < (gradients[0] - gradients[1]).norm() < 0.05 * gradients[0].norm()


def test_a_student_learns_its_shards(student, shard, sample, tmp_path):
    supertagger = stored(train_student(student, [[shard] * 4] * 7, QUICK, tmp_path / "student.pt"), tmp_path)
    scored = supertagger.score([parse.words for parse in sample], [None] * len(sample), 1.0)
    gold = Targets.load(shard)
    found = [scored.tagset[tag].text for tag in scored.pos_scores.likeliest]
    assert np.mean(np.array(gold.tagset)[gold.categories[:, 0]] == found) > 0.9
    assert np.mean(np.concatenate(scored.pos) == np.concatenate(gold.pos)) > 0.9
    assert np.mean(np.concatenate([matrix.argmax(1) for matrix in scored.heads]) == gold.heads[:, 0]) > 0.85


def test_a_small_network_is_stored_with_the_word_vectors_of_a_large_one(student, shard, sample, tmp_path):
    large = train_student(student, [[shard]], QUICK, tmp_path / "large.pt")
    learner = Student(shallower(student.joint, 1, large), student.sightings)
    small = train_student(learner, [[shard]], replace(QUICK, embedding_rate=0.0), tmp_path / "small.pt")
    assert len(small.network.layers.merges) == 1 and np.array_equal(small.network.embeddings, large.network.embeddings)

    def heads(supertagger):
        return supertagger.score([sample[0].words], [None], 1.0).heads[0].tolist()

    alone, both = stored(small, tmp_path), stored(large._replace(small=small), tmp_path / "both")
    assert heads(both.smaller()) == heads(alone) != heads(both)


def test_a_stopped_run_ends_as_an_unbroken_one(student, shard, tmp_path, monkeypatch):
    windows, settings, calls, fatal = [[shard]] * 2, replace(QUICK, batch_words=200), [], None

    def counted(*arguments):
        calls.append(None)
        if len(calls) == fatal:
            raise KeyboardInterrupt
        return student_losses(*arguments)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "student_losses", counted)
    unbroken, steps = train_student(student, windows, settings, tmp_path / "one.pt"), len(calls)
    fatal = 2 * steps  # the last step, in the middle of the second window
    with pytest.raises(KeyboardInterrupt):
        train_student(student, windows, settings, tmp_path / "two.pt")
    resumed = train_student(student, windows, settings, tmp_path / "two.pt")
    assert steps > 3 and len(calls) == 2 * steps + 1
    np.testing.assert_allclose(resumed.network.layers.gates, unbroken.network.layers.gates, atol=2e-3)
    assert np.abs(resumed.network.layers.gates - student.joint.network.layers.gates).max() > 0.01


def test_room_for_new_words_and_tags_leaves_the_old_answers(tmp_path):
    names, pos = [f"New{letter}{other}" for letter in "abcdef" for other in "ghijkl"], [f"T{n}" for n in range(36)]
    model, words = Model(), [["She", "reads", "long", "books", "."]]
    wider = stored_student(model, {"blorf": 9}, [Example(["blorf"] * 36, names, pos)], names).joint
    assert list(wider.tagger.tags) == [*model.tagger("super").tags, *names] and wider.layers.pos[-36:] == pos
    before, after = (each.score(words, [None], 0.01) for each in (model.supertagger, stored(wider, tmp_path)))
    assert after.pos == before.pos and np.array_equal(after.heads[0], before.heads[0])
    assert after.pos_scores.likeliest.tolist() == before.pos_scores.likeliest.tolist()
