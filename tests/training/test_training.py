import json
import subprocess
import sys

import numpy as np
import pytest

import ccgpipe
from ccgpipe.pipeline.model import Model
from ccgpipe.training import api, stages
from ccgpipe.training.api import training_run
from tests.conftest import SAMPLE
from tests.support.test_cluster import needs_mpi


def test_the_sample_model_fits_its_data(tiny_model):
    assert ccgpipe.evaluate(SAMPLE, ccgpipe.load(tiny_model)).f1 > 95


def test_the_same_data_trains_the_same_model(tiny_model, tmp_path):
    command = [sys.executable, "-m", "ccgpipe", "train", SAMPLE, "--folds", "0", "-o", tmp_path / "again"]
    subprocess.run(command, check=True)
    assert (tmp_path / "again/manifest.json").read_text() == (tiny_model / "manifest.json").read_text()


def test_a_failed_run_spares_the_old_model_and_resumes(tiny_model, tmp_path, monkeypatch, run):
    def fill_disk(*_):
        raise OSError(28, "No space left on device")

    run("train", "pos", SAMPLE, "--model", tiny_model, "-o", tmp_path / "model")
    before = (tmp_path / "model/manifest.json").read_text()
    with monkeypatch.context() as patch:
        patch.setattr(stages, "train_parser", fill_disk)
        code, _, messages = run("train", SAMPLE, "-o", tmp_path / "model")
    assert code == 1 and "No space left" in messages and (tmp_path / "model/manifest.json").read_text() == before
    monkeypatch.delattr(stages, "train_tagger")
    assert run("train", SAMPLE, "-o", tmp_path / "model")[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_finished_tagger_that_was_cut_short_is_trained_again(tmp_path, monkeypatch, run):
    with monkeypatch.context() as patch:
        patch.setattr(api, "write_model", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            run("train", "pos", SAMPLE, "-o", tmp_path / "model")
    [stored] = tmp_path.glob("model.work/*/pos.npz")
    stored.write_bytes(b"")
    assert (
        run("train", "pos", SAMPLE, "-o", tmp_path / "model")[0] == 0 and Model(tmp_path / "model").tagger("pos").tags
    )


def test_a_second_training_to_one_output_is_refused_and_disturbs_nothing(tiny_model, tmp_path, run):
    with training_run(tmp_path / "model", 1, [], base=Model(tiny_model)):
        before = set(tmp_path.rglob("*"))
        code, _, messages = run("train", SAMPLE, "-o", tmp_path / "model")
        assert code == 1 and "another training" in messages and set(tmp_path.rglob("*")) == before
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_folder_that_is_no_model_is_not_replaced(tmp_path, run):
    (tmp_path / "thesis.tex").write_text("mine")
    assert run("train", SAMPLE, "-o", tmp_path)[0] == 1 and (tmp_path / "thesis.tex").read_text() == "mine"


@pytest.mark.parametrize("kind", ["maxent", "crf"])
def test_a_tagger_trains_from_columns_and_is_scored(tiny_model, tmp_path, run, kind):
    (tmp_path / "names").write_text("Mia B-PER\nleft O\nOslo B-LOC\n\nWe O\nmet O\nTom B-PER\n\n" * 5)
    (tmp_path / "list").write_text("LOC Oslo\n")
    options = ("--tagger", kind, "--gazetteer", tmp_path / "list", "--raw-text", tmp_path / "names")
    assert run("train", "ner", tmp_path / "names", *options, "--model", tiny_model, "-o", tmp_path / "model")[0] == 0
    scores = json.loads(run("evaluate", "ner", tmp_path / "names", "--model", tmp_path / "model", "--json")[1])
    assert scores["all"]["span_f1"] == 100


def test_the_supertagger_adapts_from_supertagged_sentences(tiny_model, tmp_path, run):
    (tmp_path / "new").write_text("Dogs|NNS|N zork|NN|PP/NP .|.|.\n" * 30)
    run("train", "super", tmp_path / "new", "--adapt", "--model", tiny_model, "-o", tmp_path / "model")
    sentence = [("Dogs", "NNS"), ("zork", "NN"), (".", ".")]
    before, after = (
        next(ccgpipe.load(model).tag([sentence], "super"))[1][1] for model in (tiny_model, tmp_path / "model")
    )
    assert before != after == "PP/NP"


def test_questions(tiny_model, tmp_path, run):
    (tmp_path / "labelled").write_text("HUM:ind Who built the bridge ?\nLOC:other Where does Mia work ?\n")
    (tmp_path / "asked").write_text("Who sold the boat?")
    code, _, messages = run("classify", tmp_path / "asked")
    assert code == 1 and "ccgpipe train questions" in messages
    run("train", "questions", tmp_path / "labelled", "--model", tiny_model, "-o", tmp_path / "model")
    assert (
        run("classify", tmp_path / "asked", "--model", tmp_path / "model", "--coarse")[1] == "HUM\tWho sold the boat?\n"
    )


@needs_mpi
def test_two_ranks_train_the_same_model_as_one(tmp_path, run):
    options = ["train", str(SAMPLE), "--tagger", "maxent", "--folds", "0", "--tolerance", "1e-10", "-o"]
    run(*options, tmp_path / "one")
    subprocess.run(
        ["mpiexec", "-n", "2", sys.executable, "-m", "ccgpipe", *options, tmp_path / "two"],
        check=True,
        timeout=240,
    )
    one, two = Model(tmp_path / "one"), Model(tmp_path / "two")
    assert one.stages["parser"].training["edges"] == two.stages["parser"].training["edges"]
    np.testing.assert_allclose(one.tagger("pos").model.rows.weights, two.tagger("pos").model.rows.weights, atol=0.04)
    np.testing.assert_allclose(one.parser.model.weights, two.parser.model.weights, atol=0.01)


@pytest.mark.parametrize(
    ("stage", "content"), [("pos", "She reads books .\nThey like cars .\n"), ("ner", "She|PRP reads|VBZ\n")]
)
def test_a_file_without_the_stages_tags_is_refused(tmp_path, run, stage, content):
    (tmp_path / "data").write_text(content)
    code, _, messages = run("train", stage, tmp_path / "data", "-o", tmp_path / "model")
    assert code == 1 and "data: expected" in messages and not (tmp_path / "model").exists()


def test_a_given_tag_cutoff_holds_and_a_whole_model_keeps_other_stages(tmp_path, run):
    run("train", "pos", SAMPLE, "--tag-cutoff", 5, "-o", tmp_path / "model")
    before = Model(tmp_path / "model").stages
    assert before["pos"].settings["tag_cutoff"] == 5
    run("train", SAMPLE, "--folds", 0, "-o", tmp_path / "model")
    after = Model(tmp_path / "model").stages
    assert after["ner"] == before["ner"] and after["parser"] != before["parser"]
