from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import ccgpipe
from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.joint import JointSupertagger, JointTagger
from ccgpipe.tagging.sentences import Batch
from ccgpipe.tagging.tagger import Tagger
from ccgpipe.tagging.tasks import SUPERTAGS
from ccgpipe.training.data import examples_of
from ccgpipe.training.distillation import labelling, teaching
from ccgpipe.training.distillation.batches import Window
from ccgpipe.training.distillation.labelling import identity, label, shards_of, teacher_targets
from ccgpipe.training.distillation.optimiser import orthogonal
from ccgpipe.training.distillation.pupils import grown, new_pupil, shallower
from ccgpipe.training.distillation.settings import Teaching
from ccgpipe.training.distillation.student import Inputs, Student
from ccgpipe.training.distillation.targets import CERTAIN, Targets
from ccgpipe.training.distillation.teaching import Pupil, losses, teach

QUICK = Teaching(batch_words=60, rate=0.01, embedding_rate=0.2, dropout=0.05, predicate_dropout=0.05)


@pytest.fixture(scope="module")
def pupil(sample):
    counts = Counter(word for parse in sample for word in parse.words * 9)
    noise = np.random.default_rng(0)
    return new_pupil(
        examples_of(sample, "super"), counts, (32, 32, 2), 100, lambda words: noise.random((len(words), 5), np.float32)
    )


@pytest.fixture(scope="module")
def shard(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("shards") / "gold.npz"
    Targets.of(*zip(*((parse.words, parse.pos, parse.tree) for parse in sample), strict=True)).save(path)
    return path


def stored(joint, folder):
    folder.mkdir(exist_ok=True)
    joint.save(folder)
    return JointSupertagger(folder, Tagger.load(folder, SUPERTAGS))


def test_torch_and_numba_give_the_same_scores(sample):
    model = Model()
    supertagger, tagger = model.supertagger, model.tagger("super")
    words = [["Yes"], *(parse.words for parse in sample[:6]), [word for parse in sample[:9] for word in parse.words]]
    scored = supertagger.score(words, [None] * len(words), 1e-3)
    joint = JointTagger.load(model.stages["super"].folder, tagger)
    numbers = joint.network.features(tagger.reader, tagger.reader.read(Batch(words, None, None))).numbers
    lengths = torch.tensor(list(map(len, words)))
    is_word = torch.arange(lengths.max()) < lengths[:, None]
    inputs = Inputs(torch.tensor(numbers).long(), torch.full((len(numbers),), -1), is_word)
    with torch.no_grad():
        logits = Student(joint.network, joint.layers, torch.zeros(0, 1)).eval()(inputs)
    likely = scored.distribution
    found, expected = {"categories": [likely.log_probabilities], "pos": [scored.pos_scores.own]}, {"pos": [logits.pos]}
    expected["categories"] = [logits.categories.log_softmax(1)[likely.owners, likely.tags]]
    found["heads"], found["spans"], sizes = scored.heads, scored.spans, list(enumerate(lengths.tolist()))
    expected["heads"] = [logits.heads[number, :size, :size].log_softmax(1) for number, size in sizes]
    expected["spans"] = [torch.nn.functional.logsigmoid(logits.spans[at, :size, :size]).triu(1) for at, size in sizes]
    for name, arrays in found.items():  # but for the rounding to bytes, which is some hundredths in each product
        ours, theirs = (np.concatenate([np.asarray(each) for each in own], None) for own in (arrays, expected[name]))
        assert np.sqrt(np.mean((ours - theirs) ** 2)) < 0.08 * theirs.std(), name
        assert np.abs(ours - theirs).max() < 0.8 * theirs.std(), name


def test_a_network_that_has_grown_gives_the_same_scores(pupil, shard):
    _, inputs, _ = next(Window([Targets.load(shard)], pupil.joint, QUICK, 0).batches(pupil.sightings, 0))
    pupil.joint.network.embeddings[:] = np.random.default_rng(0).integers(-20, 20, pupil.joint.network.embeddings.shape)
    small, large = pupil.joint, grown(pupil.joint, (64, 96, 3))
    before, after = (Student(each.network, each.layers, torch.zeros(0, 1))(inputs) for each in (small, large))
    pupil.joint.network.embeddings[:] = 0
    assert large.network.layers.merges.shape == (3, 192, 64)
    torch.testing.assert_close(after, before, atol=0.02, rtol=0)


def test_muon_steps_along_every_direction_of_the_gradient_alike():
    noise = torch.Generator().manual_seed(0)
    matrices = torch.randn(2, 30, 8, generator=noise) * torch.linspace(0.2, 3, 8)
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    torch.testing.assert_close(
        left.mT @ orthogonal(matrices) @ right.mT, torch.eye(8).expand(2, 8, 8), atol=0.35, rtol=0
    )


def test_the_gradient_matches_finite_differences(pupil, shard):
    window = Window([Targets.load(shard)], pupil.joint, QUICK, 0)
    _, inputs, answers = next(window.batches(pupil.sightings, len(pupil.pretrained)))
    answers = answers._replace(spans=answers.spans.double())
    student = Student(pupil.joint.network, pupil.joint.layers, torch.tensor(pupil.pretrained).double()).double()

    def loss():
        return losses(student(inputs), student.pos_by_category, inputs.is_word, answers).sum()

    loss().backward()
    noise = torch.Generator().manual_seed(0)
    for name, weights in student.named_parameters():
        step = 1e-7 * torch.randn(weights.shape, generator=noise, dtype=torch.double)
        with torch.no_grad():
            weights.add_(step)
            above = loss()
            weights.sub_(2 * step)
            below = loss()
            weights.add_(step)
        assert float((weights.grad.to_dense() * step).sum()) == pytest.approx(float(above - below) / 2, rel=1e-3), name


def test_a_student_learns_its_shards(pupil, shard, sample, tmp_path):
    supertagger = stored(teach(pupil, [[shard] * 4] * 7, QUICK, tmp_path / "student.pt"), tmp_path)
    scored = supertagger.score([parse.words for parse in sample], [None] * len(sample), 1.0)
    gold = Targets.load(shard)
    found = [scored.tagset[tag].text for tag in scored.pos_scores.likeliest]
    assert np.mean(np.array(gold.tagset)[gold.categories[:, 0]] == found) > 0.9
    assert np.mean(np.concatenate(scored.pos) == np.concatenate(gold.pos)) > 0.9
    assert np.mean(np.concatenate([matrix.argmax(1) for matrix in scored.heads]) == gold.heads[:, 0]) > 0.85


def test_a_small_network_is_stored_with_the_word_vectors_of_a_large_one(pupil, shard, sample, tmp_path):
    large = teach(pupil, [[shard]], QUICK, tmp_path / "large.pt")
    learner = Pupil(shallower(pupil.joint, 1, large), pupil.sightings, pupil.pretrained[:0])
    small = teach(learner, [[shard]], replace(QUICK, embedding_rate=0.0), tmp_path / "small.pt")
    assert len(small.network.layers.merges) == 1 and np.array_equal(small.network.embeddings, large.network.embeddings)

    def heads(supertagger):
        return supertagger.score([sample[0].words], [None], 1.0).heads[0].tolist()

    alone, both = stored(small, tmp_path), stored(large._replace(small=small), tmp_path / "both")
    assert alone.smaller() is alone and heads(both.smaller()) == heads(alone) != heads(both)


def test_a_stopped_run_ends_as_an_unbroken_one(pupil, shard, tmp_path, monkeypatch):
    windows, settings = [[shard]] * 2, replace(QUICK, batch_words=300)
    unbroken = teach(pupil, windows, settings, tmp_path / "one.pt")

    def interrupted(shards, joint, settings, seed):
        if seed in stops:
            raise KeyboardInterrupt
        return Window(shards, joint, settings, seed)

    monkeypatch.setattr(teaching, "Window", interrupted)
    stops = {1}
    with pytest.raises(KeyboardInterrupt):
        teach(pupil, windows, settings, tmp_path / "two.pt")
    stops = {0}
    resumed = teach(pupil, windows, settings, tmp_path / "two.pt")
    np.testing.assert_allclose(resumed.network.layers.gates, unbroken.network.layers.gates, atol=2e-3)
    assert np.abs(resumed.network.layers.gates - pupil.joint.network.layers.gates).max() > 0.01


def test_targets_keep_the_teachers_parse_and_probabilities(pipeline, tmp_path):
    words = [["She", "reads", "long", "books", "."], ["Hello"]]
    teacher_targets(Model(), words).save(tmp_path / "shard.npz")
    targets, parse = Targets.load(tmp_path / "shard.npz"), pipeline.parse(words[0])
    assert [targets.tagset[tag] for tag in targets.categories[:5, 0]] == list(map(str, parse.categories))
    assert targets.words == words and targets.heads[:, 0].tolist() == [1, 1, 3, 1, 1, 0]
    assert targets.category_chances[:5, 1:].sum(1) == pytest.approx(1, abs=0.05)
    spans = targets.spans[:25].reshape(5, 5, 2)
    assert spans[2, 3, 0] == CERTAIN and spans[2, 3, 1] > 200 and spans[1, 2, 0] == 0 and spans[1, 2, 1] < 50


def test_a_sentence_is_labelled_once_and_never_if_it_is_left_out():
    sentences = [["Rain", "fell", "."], ["rain", "fell"], ["It", "is", "n't", "."], ["word"] * 65, ["Go", "!"]]
    assert list(shards_of(sentences, [identity("It isn't!")])) == [[sentences[0], sentences[4]]]


def test_labelling_carries_on_where_it_stopped(tmp_path, monkeypatch):
    teacher, shards = Model(), [[["Rain", "fell", "."]], [["Go", "home", "!"]]]
    [first], labelled = label(teacher, shards[:1], tmp_path), []
    monkeypatch.setattr(labelling, "teacher_targets", lambda _, own: labelled.append(own) or teacher_targets(_, own))
    paths = label(teacher, shards, tmp_path)
    assert paths[0] == first and labelled == shards[1:] and Targets.load(paths[1]).words == shards[1]


def test_the_command_teaches_the_default_model_a_new_word(run, tmp_path):
    pytest.importorskip("transformers")
    subjects, objects = ["I", "We", "They", "You", "Dogs", "Cats", "Farmers"], ["it", "them", "us", "me", "him", "her"]
    text = [f"{one} will blorf {other} {day}." for one in subjects for other in objects for day in ("today", "again")]
    (tmp_path / "text").write_text("\n".join(text))
    options = ("--input", "lines", "--teacher", "default", "--epochs", 2, "--output", tmp_path / "model")
    code, _, messages = run("distil", tmp_path / "text", *options)
    assert code == 0 and "of the supertags were the teacher's" in messages and not (tmp_path / "model.work").exists()
    old, new = (Model(source).tagger("super").model for source in (None, tmp_path / "model"))
    assert len(new.index) > len(old.index) and new.embeddings[len(old.index)].any()
    parse = ccgpipe.load(tmp_path / "model").parse("We will blorf it.")
    assert parse.pos[2] == "VB" and str(parse.categories[2]) == r"(S[b]\NP)/NP"


@pytest.mark.parametrize(
    ("options", "cause"),
    [((), "too little"), (("--model", "classic"), "--model must be"), (("--teacher", "classic"), "--teacher must be")],
)
def test_what_cannot_be_distilled_is_one_line(run, tmp_path, options, cause):
    pytest.importorskip("transformers")
    (tmp_path / "text").write_text("")
    code, _, messages = run("distil", tmp_path / "text", *options, "--output", tmp_path / "model")
    assert code == 1 and cause in messages and [path.name for path in tmp_path.iterdir()] == ["text"]
