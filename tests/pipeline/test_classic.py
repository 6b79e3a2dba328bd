import ccgpipe
from ccgpipe.pipeline.model import Model
from tests.conftest import SAMPLE


def test_it_is_maximum_entropy_throughout():
    model = Model("classic")
    assert [model.tagger(name).model.kind for name in ("pos", "super")] == ["maxent", "maxent"]
    assert model.tagger("super").dictionary.cutoff and model.parser.model.kind == "normal-form"


def test_it_parses_the_sample_treebank():
    assert ccgpipe.evaluate(SAMPLE, ccgpipe.load("classic")).f1 > 88


def test_a_folder_of_the_same_name_wins(tiny_model, tmp_path, monkeypatch):
    (tmp_path / "classic").symlink_to(tiny_model)
    monkeypatch.chdir(tmp_path)
    assert Model("classic").tagger("super").model.kind == "recurrent"
