import shutil
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("transformers")

import ccgpipe
from ccgpipe.pipeline.model import Model
from ccgpipe.storage.manifest import read_manifest, write_model
from ccgpipe.tagging.transformer.hub import find_encoder
from ccgpipe.tagging.transformer.runtime.ensemble import OnnxEnsemble
from ccgpipe.tagging.transformer.runtime.pretrained import read_pretrained
from ccgpipe.tagging.transformer.weights import TransformerWeights
from ccgpipe.training.data import read_derivations
from ccgpipe.training.neural.settings import TransformerTraining
from ccgpipe.training.stages import StageTrainer
from ccgpipe.training.transformer.training import train_transformer
from tests.conftest import SAMPLE
from tests.tagging.transformer.test_network import SMALL

WORDS = ["Dogs", "chase", "cars"]


@pytest.fixture(scope="module")
def paired(model, encoder, sample, tmp_path_factory):
    """The toy model, with a small network that has learnt little, and has a category of its own."""
    work = tmp_path_factory.mktemp("paired")
    (work / "aside.auto").write_text("".join(f"ID={n}\n(<L Aside UH UH Oh Aside>)\n" for n in (1, 2)))
    examples = [*sample[3:], *read_derivations([work / "aside.auto"])]
    settings = TransformerTraining(str(encoder), replace(SMALL, layers=1), tag_cutoff=2)
    weights = TransformerWeights.load(model / "super")._replace(
        small=train_transformer([examples], settings, work / "small.pt")
    )
    stages, stored = read_manifest(model), StageTrainer(work).store("super", weights)
    stages["super"] = replace(stages["super"], folder=stored.folder, files=stored.files)
    write_model(work / "model", stages)
    return work / "model"


def test_the_scores_are_the_mean_over_the_tags_that_both_know(paired):
    members = TransformerWeights.load(paired / "super").members()
    pretrained = read_pretrained(find_encoder(members[0].encoder.source))
    both, *alone = (OnnxEnsemble(each, pretrained, quantised=False) for each in (members, members[:1], members[1:]))
    both.least_doubt = 0
    own = [set(each.labels.categories) for each in alone]
    assert set(both.labels.categories) == own[0] & own[1] and own[0] - own[1] and own[1] - own[0]
    pieces, scores = [both.pieces.of(WORDS)], []
    for each in alone:
        [logits], (categories, pos) = each(pieces), each.labels.places(both.labels)
        scores.append([logits.categories[:, categories], logits.pos[:, pos], logits.heads, logits.spans])
    for mean, one, other in zip(both(pieces)[0], *scores, strict=True):
        assert mean == pytest.approx((one + other) / 2, abs=1e-4)


def test_the_large_network_reads_only_what_the_small_one_doubts(paired, sample):
    members = TransformerWeights.load(paired / "super").members()
    both = OnnxEnsemble(members, read_pretrained(find_encoder(members[0].encoder.source)))
    pieces = [both.pieces.of(words) for words in (WORDS * 20, *(parse.words for parse in sample[:9]))]

    def scores(least_doubt):
        both.least_doubt = least_doubt
        return both(pieces)

    small, mean = scores(np.inf), scores(0)
    middle = np.median([each.doubt() for each in small])
    for found, alone, together in zip(scores(middle), small, mean, strict=True):
        np.testing.assert_equal(found, together if alone.doubt() >= middle else alone)
        assert not np.allclose(alone.categories, together.categories)


def test_the_small_network_can_score_alone(paired):
    def tags(supertagger):
        return set(map(str, supertagger.score([WORDS], [None], 1.0).tagset))

    model = Model(paired)
    assert "Aside" in tags(model.small_supertagger) and "supertagger" not in vars(model)
    assert "Aside" not in tags(model.supertagger)
    assert ccgpipe.evaluate(SAMPLE, ccgpipe.load(paired, small_network=True)).f1 < 50
    assert ccgpipe.evaluate(SAMPLE, ccgpipe.load(paired)).f1 > 50


@pytest.mark.parametrize("task", ["pos", "super"])
def test_tagging_takes_the_small_network_when_parsing_does(paired, task):
    small, both = (list(ccgpipe.load(paired, small_network=flag).tag([WORDS], task)) for flag in (True, False))
    assert small != both


def test_adapting_teaches_both(paired, run, tmp_path):
    leaves = "(<L Thing/Other XX XX zip Thing/Other>) (<L Other YY YY zap Other>)"
    (tmp_path / "new.auto").write_text("".join(f"ID={n}\n(<T Thing 0 2> {leaves} )\n" for n in (1, 2)))
    assert run("train", "super", tmp_path / "new.auto", "--adapt", "--model", paired, "-o", tmp_path / "new")[0] == 0
    before, after = (TransformerWeights.load(each / "super").members() for each in (paired, tmp_path / "new"))
    for old, new in zip(before, after, strict=True):
        assert new.architecture == old.architecture and "Thing/Other" in new.labels.categories
        assert not np.array_equal(old.parameters["hidden.0.weight"], new.parameters["hidden.0.weight"])


def test_a_lost_small_network_is_noticed(paired, tmp_path):
    shutil.rmtree(shutil.copytree(paired, tmp_path / "cut") / "super" / "small")
    with pytest.raises(ccgpipe.ModelError, match="missing"):
        ccgpipe.load(tmp_path / "cut").parse(WORDS)
