"""The one loss, loop and checkpoint, and `train --tagger joint`."""

import errno
import os

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

import ccgpipe
from ccgpipe.ccg.derivation import attachments
from ccgpipe.ccg.punctuation import reattach_marks
from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.transformer.network import Logits
from ccgpipe.training.joint import students
from ccgpipe.training.neural.loop import Learner, fit
from ccgpipe.training.neural.loss import AnswerKey, Losses, cross_entropies
from ccgpipe.training.neural.settings import StudentTraining
from ccgpipe.training.neural.targets import Targets
from tests.conftest import SAMPLE
from tests.storage.test_models import FORMAT_1

JOINT = FORMAT_1.with_name("format-1-joint")


def test_the_loss_is_the_negative_log_likelihood_word_by_word(sample):
    """With the sentences out of order, and a category and a POS tag that the network lacks."""
    gold, chosen = Targets.of_treebank(sample[:5]), np.array([3, 0, 4])
    names = [tag for tag in sorted(gold.tagset) if tag != "N"], sorted({t for tags in gold.pos for t in tags} - {"."})
    key = AnswerKey([gold], *names)
    lengths, rng = key.lengths[chosen], torch.Generator().manual_seed(0)
    shapes = [(lengths.sum(), len(tags)) for tags in names] + [(3, lengths.max(), lengths.max())] * 2
    logits = Logits(*(torch.randn(shape, generator=rng) for shape in shapes))
    expected, row = dict.fromkeys(["categories", "POS", "heads", "spans"], 0.0), 0
    for at, parse in enumerate(sample[number] for number in chosen):
        heads, spans = attachments(reattach_marks(parse.tree, parse.grammar))
        for word, tags in enumerate(zip(map(str, parse.categories), parse.pos, strict=True)):
            for task, scores, tag, known in zip(("categories", "POS"), logits, tags, names, strict=False):
                expected[task] -= scores[row].log_softmax(0)[known.index(tag)].item() if tag in known else 0
            expected["heads"] -= logits.heads[at, word].log_softmax(0)[heads[word]].item()
            for last in range(word + 1, len(heads)):
                odds = logits.spans[at, word, last]
                expected["spans"] -= (odds if (word, last) in spans else -odds).sigmoid().log().item()
            row += 1
    losses = cross_entropies(logits, key.answers(chosen, lengths))
    assert {task: loss.item() for task, loss in losses.sums.items()} == pytest.approx(expected, rel=1e-5)


def fitted(path, target=1.0):
    """Weights that are pulled towards the target, and how many steps that took."""
    weights, steps = torch.zeros(2000, requires_grad=True), []

    def step():
        steps.append(None)
        return Losses({"categories": (weights - target).square().sum()}, 1)

    learner = Learner({"weights": weights}, [torch.optim.SGD([weights], 0.3)], 1000)
    fit(learner, [lambda: [step] * 5] * 2, StudentTraining(), path, target)
    return weights.mean().item(), len(steps)


def test_a_checkpoint_is_carried_on_only_by_its_own_run(tmp_path):
    mean, steps = fitted(tmp_path / "run.pt")
    assert mean == pytest.approx(1, abs=0.05) and steps == 10 and fitted(tmp_path / "run.pt") == (mean, 0)
    assert fitted(tmp_path / "run.pt", -1.0) == (-mean, 10)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda old: old[:5000], lambda old: old[:5000] + bytes(8) + old[5008:], lambda _: b"notes"],
)
def test_a_damaged_checkpoint_starts_the_run_afresh(tmp_path, caplog, damage):
    whole, path = fitted(tmp_path / "run.pt"), tmp_path / "run.pt"
    path.write_bytes(damage(path.read_bytes()))
    assert fitted(path) == whole and "run.pt is a damaged checkpoint" in caplog.text


def fill_disk(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_disk_spares_the_last_checkpoint(tmp_path, monkeypatch):
    mean, _ = fitted(tmp_path / "run.pt")
    monkeypatch.setattr(os, "fsync", fill_disk)
    with pytest.raises(OSError, match="No space"):
        fitted(tmp_path / "run.pt", -1.0)
    assert fitted(tmp_path / "run.pt") == (mean, 0) and os.listdir(tmp_path) == ["run.pt"]


@pytest.mark.parametrize(
    "words",
    [
        ["train", SAMPLE, "--tagger", "joint", "--adapt", "--model", JOINT],
        ["train", SAMPLE, "--tagger", "transformer", "--encoder", FORMAT_1.with_name("format-1-encoder")],
        ["distil", "text", "--input", "lines", "--teacher", JOINT, "--model", JOINT],
    ],
)
def test_a_file_that_cannot_be_written_is_one_line_that_names_the_folder(run, tmp_path, monkeypatch, words):
    resource = pytest.importorskip("resource")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("Dogs chase cars.\nCats sleep.\nWe left.\n")
    words, limits = [*words, "--epochs", 1, "--output"], resource.getrlimit(resource.RLIMIT_FSIZE)
    assert run(*words, "warm")[0] == 0  # so that no kernel is left to cache
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        code, _, messages = run(*words, "model")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert code == 1 and "too large" in messages and "model.work" in messages.splitlines()[-1]
    assert not (tmp_path / "model").exists()


@pytest.fixture(scope="module")
def joint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "joint"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(students, "SIZES", (64, 32, 1))  # for speed
        ccgpipe.train(SAMPLE, folder, tagger="joint", folds=0)
    return folder


def test_a_joint_model_learns_its_treebank(joint):
    model = Model(joint)
    assert ccgpipe.evaluate(SAMPLE, ccgpipe.load(joint)).f1 > 80 and set(model.stages) == {
        "splitter",
        "super",
        "parser",
    }
    assert model.stages["super"].settings["model"] == "joint" and max(model.parser.model.cost_weights) < 0


def test_a_new_parser_keeps_the_weights_of_heads_and_spans(joint, run, tmp_path):
    assert run("train", "parser", SAMPLE, "--folds", 0, "--model", joint, "-o", tmp_path / "new")[0] == 0
    assert Model(tmp_path / "new").parser.model.joint.costs == Model(joint).parser.model.cost_weights


def test_another_supertagger_needs_a_pos_tagger_first(joint, run, tmp_path):
    code, _, messages = run("train", "super", SAMPLE, "--model", joint, "-o", tmp_path / "new")
    assert code == 1 and "train `pos` first" in messages
    assert run("train", "pos", SAMPLE, "--model", joint, "-o", tmp_path / "new")[0] == 0
    assert run("train", "super", SAMPLE, "--tagger", "maxent", "-o", tmp_path / "new")[0] == 0
    assert ccgpipe.evaluate(SAMPLE, ccgpipe.load(tmp_path / "new")).f1 > 80


def test_adapting_learns_new_tags_and_keeps_the_parsers_weights(run, tmp_path):
    (tmp_path / "new.auto").write_text(SAMPLE.read_text().replace("[nb]", "[det]").replace(" DT ", " ART "))
    options = ["--tagger", "joint", "--adapt", "--model", JOINT, "--epochs", 15, "-o", tmp_path / "new"]
    assert run("train", tmp_path / "new.auto", *options)[0] == 0
    old, new = Model(JOINT), Model(tmp_path / "new")
    parse = ccgpipe.load(tmp_path / "new", relax=False).parse("Tom saw the man.")
    assert (parse.status, parse.categories[2].text, tuple(parse.pos[2:4])) == ("ok", "NP[det]/N", ("ART", "NN"))
    assert np.array_equal(new.parser.model.weights, old.parser.model.weights)
    assert new.parser.model.joint == old.parser.model.joint and new.stages["super"].data == ["sample.auto", "new.auto"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["pos"], "at once"),
        (["parser"], "leave out --tagger"),
        (["--adapt", "--model", "classic"], "--model default"),
        (["--adapt", "--model", "accurate"], "--model default"),
        (["--adapt", "--parser-model", "hybrid"], "keeps the model's parser"),
        (["--encoder", "some/name"], "no encoder"),
        (["--device", "cuda"], "on the CPU"),
        (["--no-history"], "--history is not"),
    ],
)
def test_options_that_do_not_fit_a_joint_network(run, tmp_path, words, cause):
    code, _, messages = run("train", *words, SAMPLE, "--tagger", "joint", "--output", tmp_path / "model")
    assert code == 1 and cause in messages and not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tagger": "lstm"}, "choose from"),
        ({"adapt": True}, "goes with"),
        ({"tagger": "joint", "epochs": 0}, "above 0"),
    ],
)
def test_keywords_that_do_not_fit(tmp_path, options, cause):
    with pytest.raises(ccgpipe.InputError, match=cause):
        ccgpipe.train(SAMPLE, tmp_path / "model", **options)
