import shutil

import pytest

import ccgpipe
from ccgpipe.ccg.category import Category
from ccgpipe.scores.batch import batch_from_probabilities
from ccgpipe.scores.supertagger import Supertagger
from ccgpipe.tagging.kinds import KINDS, SupertaggerKind
from tests.storage.test_models import FORMAT_1, edit_manifest

LEXICON = {"Zip": ("XN", "NP"), "zaps": ("XV", "S[dcl]\\NP")}


class Lookup(Supertagger):
    def score(self, words, pos, beta, structure=True):
        tags = [given or [LEXICON[word][0] for word in own] for own, given in zip(words, pos, strict=True)]
        likely = [[{Category(LEXICON[word][1]): 0.9} for word in own] for own in words]
        return batch_from_probabilities(words, tags, likely)


@pytest.fixture
def model(tmp_path):
    def change(manifest):
        manifest["parts"]["super"]["settings"] = {"model": "lookup"}
        del manifest["parts"]["pos"]

    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    edit_manifest(folder, change)
    return folder


def test_a_joint_supertagger_needs_no_pos_tagger(model, monkeypatch):
    monkeypatch.setitem(KINDS, "lookup", SupertaggerKind(lambda sources: Lookup(), is_joint=True))
    pipeline, words = ccgpipe.load(model, chunks=True), ["Zip", "zaps"]
    inputs = [words, [("Zip", "NNP"), ("zaps", "VBZ")], [("Zip", None, "N"), ("zaps", None, "S[dcl]\\NP")]]
    assert [(parse.status, list(parse.pos), parse.categories[0].text) for parse in pipeline.pipe(inputs)] == [
        ("ok", ["XN", "XV"], "NP"),
        ("ok", ["NNP", "VBZ"], "NP"),
        ("ok", ["XN", "XV"], "N"),
    ]
    for column, task in enumerate(["pos", "super"]):
        assert next(pipeline.tag([words], task)) == [(word, LEXICON[word][column]) for word in words]


def test_an_unknown_kind_is_reported(model):
    with pytest.raises(ccgpipe.ModelError, match="'lookup'; upgrade"):
        ccgpipe.load(model).parse("Zip zaps")
