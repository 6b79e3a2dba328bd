import json
import pickle

import pytest

import ccgpipe
from ccgpipe import marked
from tests.conftest import SAMPLE
from tests.pipeline.fixed import TRANSITIVE, fixed_pipeline
from tools.figures.steering_tables import rows

DUCK = ["I", "saw", "her", "duck", "."]


def check_steering(model):
    """What holds for any model that knows a little English."""
    pipeline = ccgpipe.load(model)
    compound, bracketed, tagged, forbidden, clashing = pipeline.pipe(
        map(
            marked,
            [
                "{N Dogs||N/N chase||N/N cars } .",
                "{ Dogs chase } cars .",
                "Dogs chase|NN cars .",
                "Dogs chase cars||!N .",
                "Dogs chase cars .||Thing",
            ],
        )
    )
    assert (compound.category.text, compound.categories[1].text, compound.unmet) == ("NP", "N/N", [])
    assert bracketed.status == "ok" and (0, 2) in [(node.start, node.end) for node in bracketed.tree.postorder()]
    assert (tagged.pos[1] == "NN") != bool(tagged.unmet) and all(tagged.pos)
    assert (forbidden.categories[2].text == "N") == bool(forbidden.unmet)
    assert clashing.status == "ok" and list(map(str, clashing.unmet)) == ["'.' must have the category Thing"]
    assert pipeline.explain(compound).reasons[-1].kind in ("beta", "score")


@pytest.mark.parametrize("model", ["default", "classic"])
def test_the_models_that_need_no_extra(model):
    check_steering(model)


def test_a_maximum_entropy_model(run, tmp_path):
    assert run("train", SAMPLE, "--tagger", "maxent", "--folds", 0, "--output", tmp_path / "model")[0] == 0
    check_steering(tmp_path / "model")


def test_a_given_tag_steers_its_category_and_the_tags_beside_it():
    pipeline = fixed_pipeline()
    assert list(pipeline.parse(DUCK).pos[2:4]) == ["PRP$", "NN"]
    assert list(pipeline.parse(marked("I saw her duck|VB .")).pos[2:4]) == ["PRP", "VB"]


def test_a_tag_that_the_model_lacks_stays(pipeline):
    assert pipeline.parse(marked("Dogs|XYZ bark .")).pos[0] == "XYZ"


def test_a_fixed_category_brings_its_tag():
    parse = fixed_pipeline().parse(marked(DUCK, categories={3: "S[b]\\NP"}))
    assert list(parse.pos[2:4]) == ["PRP", "VB"] and not parse.unmet


def test_the_model_fills_in_the_features_of_an_unlikely_category():
    parse = fixed_pipeline().parse(marked("Dogs must||(S\\NP)/NP swim ."))
    assert not parse.unmet and [category.text for category in parse.categories[1:3]] == [TRANSITIVE, "N"]


def test_a_forbidden_category_and_a_bracket_choose_the_other_reading():
    pipeline = fixed_pipeline()
    assert pipeline.parse(marked("I saw her duck||!N .")).categories[3].text == "S[b]\\NP"
    assert pipeline.parse(marked("{N Dogs chase cars }")).pos[1] == "NN"


def test_a_sentence_does_not_depend_on_its_batch(pipeline):
    sentences = [DUCK, marked(DUCK), marked(DUCK, pos={3: "VB"}), marked("I { saw her } duck||N ."), [("Go", "VB")]]
    together = [parse.format("auto") for parse in pipeline.pipe(sentences)]
    assert together == [pipeline.parse(each).format("auto") for each in sentences] and together[0] == together[1]


def test_constraints_follow_their_words_into_the_pieces_of_a_long_sentence(tiny_model):
    words = ['"', *["Dogs", "chase", "cars", "."] * 70, '"']
    parse = ccgpipe.load(tiny_model, betas=[0.5]).parse(marked(words, categories={279: "NP"}, constituents=[(1, 281)]))
    assert parse.categories[279].text == "NP" and [each[:3] for each in parse.unmet] == [("constituent", 1, 281)]


def test_what_is_not_met_is_named_everywhere(run, tmp_path, pipeline):
    (tmp_path / "text").write_text("\n{Thing Dogs } bark .\n")
    code, output, messages = run("parse", tmp_path / "text", "-i", "marked", "-f", "json")
    found = json.loads(output)
    assert found["unmet"] == [{"kind": "constituent", "start": 0, "end": 1, "category": "Thing", "text": "Dogs"}]
    assert [found["text"][each["start"] : each["end"]] for each in found["tokens"]] == ["Dogs", "bark", "."]
    assert code == 0 and "line 2: not met: 'Dogs' must be a constituent of category Thing" in messages
    assert "not met: 'Dogs'" in pickle.loads(pickle.dumps(pipeline.parse(marked("{Thing Dogs } bark .")))).format()


def test_another_tag_brings_a_reading_that_the_betas_leave_out():
    def readings(**search):
        ranked = fixed_pipeline(betas=(0.2,), nbest=5, **search).parse(DUCK).ranked
        return list(dict.fromkeys((parse.pos[3], parse.categories[3].text) for parse in ranked))

    assert readings() == [("NN", "N")]
    assert readings(distinct=True) == [("NN", "N"), ("VB", "S[b]\\NP")]


def test_the_search_widens_until_it_has_enough_readings(tiny_model):
    verb = {"S[dcl]\\NP": 1.0, "N": 0.004, "S[b]\\NP": 0.003}
    words = [("Dogs", "NNS", {"N": 1.0, "N/N": 0.5, "(S\\NP)/(S\\NP)": 0.0002}), ("bark", "VBP", verb)]

    def roots(**settings):
        return [
            each.category.text for each in ccgpipe.load(tiny_model, seen_rules=False, **settings).parse(words).ranked
        ]

    assert set(roots(nbest=9)) > {"S[dcl]", "NP"} and len(roots(nbest=9, distinct=True, betas=[0.01])) == 1
    assert len(roots(nbest=2, distinct=True)) == 2 and roots(nbest=2, distinct=True)[0] == "S[dcl]"


def test_gold_marks_raise_the_score(pipeline):
    scores = {name: f1 for name, f1, *_ in rows(str(SAMPLE), pipeline)}
    assert scores["nothing"] < scores["brackets with categories"]
