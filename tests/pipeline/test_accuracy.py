"""Each shipped model scores on MASC dev what its manifest says."""

import pytest

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.pipeline.model import Model
from ccgpipe.treebank.conversion.converter import Tally, convert_files
from ccgpipe.treebank.corpora.catalogue import corpus_files
from tests.conftest import needs_data
from tests.tagging.transformer.test_accurate import needs_encoder

pytestmark = needs_data
MARGIN = 0.3  # of F1: for another CPU's rounding, and small changes to the conversion


@pytest.fixture(scope="module")
def dev(tmp_path_factory):
    path = tmp_path_factory.mktemp("dev") / "masc.dev.auto"
    path.write_text(Format("auto").document(convert_files(corpus_files("masc", "dev"), Tally())), "utf-8")
    return path


def claimed(model):
    return Model(model).stages["parser"].scores["masc dev"]


@pytest.mark.parametrize("model", ["classic", "default", pytest.param("accurate", marks=needs_encoder)])
def test_a_model_scores_what_its_manifest_says(dev, model):
    scores = ccgpipe.evaluate(dev, ccgpipe.load(model))
    assert scores.f1 == pytest.approx(claimed(model)["labelled_f1"], abs=MARGIN)
    assert scores.all.coverage >= claimed(model)["coverage"] - 0.1


def test_no_manifest_claims_less_than_was_reached():
    floors = {"classic": 84.2, "default": 86.9, "accurate": 90.3}
    assert [model for model, floor in floors.items() if claimed(model)["labelled_f1"] < floor] == []


@pytest.mark.parametrize(
    ("sentence", "one", "other"),
    [
        ("I saw her duck.", ("her", "duck"), ("duck", "her")),
        ("Visiting relatives can be boring.", ("can", "relatives"), ("can", "Visiting")),
    ],
)
def test_the_default_model_has_both_readings_among_its_first_five(sentence, one, other):
    ranked = ccgpipe.load(nbest=5, distinct=True).parse(sentence).ranked
    assert {one, other} <= {(p.words[arc.head], p.words[arc.argument]) for p in ranked for arc in p.dependencies}
