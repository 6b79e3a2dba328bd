"""A given POS tag holds, or is reported as unmet."""

import json

import pytest

import ccgpipe
from ccgpipe import Category, marked
from ccgpipe.ccg.word_classes import agree
from tests.pipeline.fixed import TRANSITIVE, fixed_pipeline


def tagged(parse):
    return [(token.pos, token.category.text) for token in parse.tokens]


@pytest.mark.parametrize(
    ("category", "tag", "other"),
    [
        (TRANSITIVE, "VBZ", "NNS"),
        (r"S[pss]\NP", "VBN", "VBD"),
        (r"S[b]\NP", "VB", "VBP"),
        ("N", "NN", "VB"),
        ("N/N", "VBG", "VBZ"),
        ("NP", "PRP", "PRP$"),
        ("NP[nb]/N", "PRP$", "PRP"),
        ("S[em]/S[dcl]", "IN", "DT"),
        (r"S[adj]\NP", "JJ", "NN"),
        (r"(S\NP)\(S\NP)", "RB", "JJ"),
        (r"((S\NP)\(S\NP))/NP", "IN", "RP"),
    ],
)
def test_which_tags_go_with_a_category(category, tag, other):
    assert agree(tag, Category(category)) and not agree(other, Category(category))
    assert agree("XYZ", Category(category)) and agree(other, Category("Thing"))


def test_the_sample_treebanks_tags_go_with_their_categories(sample):
    assert all(agree(token.pos, token.category) for parse in sample for token in parse.tokens)


@pytest.mark.parametrize(
    "sentence", [marked("Dogs chase|NN cars"), [("Dogs", "NNS"), ("chase", "NN"), ("cars", "NNS")]], ids=["one", "all"]
)
@pytest.mark.parametrize("search", [{}, {"nbest": 5}, {"nbest": 3, "distinct": True}, {"decoder": "recall"}])
def test_a_tag_holds_against_a_far_likelier_category(sentence, search):
    pipeline = fixed_pipeline(**search)
    assert tagged(pipeline.parse("Dogs chase cars"))[1] == ("VBP", TRANSITIVE)
    assert {(parse.status, tagged(parse)[1], len(parse.unmet)) for parse in pipeline.parse(sentence).ranked} == {
        ("ok", ("NN", "N/N"), 0)
    }


def test_it_holds_in_the_runners_up_too():
    sentence, pipeline = marked("I saw her duck|NN"), fixed_pipeline(nbest=9)
    assert {parse.pos[3] for parse in pipeline.parse("I saw her duck").ranked} == {"NN", "VB"}
    ranked = pipeline.parse(sentence).ranked
    assert {tagged(parse)[3] for parse in ranked} == {("NN", "N")}
    assert ranked[0].steps == fixed_pipeline().parse(sentence).steps


@pytest.mark.parametrize(
    ("text", "word", "chosen"),
    [("Dogs sleep|NN", 1, ("VBP", r"S[dcl]\NP")), ("Dogs must|MD swim|NN", 2, ("VB", r"S[b]\NP"))],
    ids=["no such category", "no spanning analysis"],
)
def test_a_tag_that_cannot_hold_is_reported_and_gives_way(text, word, chosen):
    parse = fixed_pipeline(roots=("S[dcl]",)).parse(marked(text))
    assert (parse.status, tagged(parse)[word]) == ("ok", chosen)
    assert list(map(str, parse.unmet)) == [f"{parse.words[word]!r} must have the POS tag NN"]
    [unmet] = json.loads(parse.format("json"))["unmet"]
    assert (unmet["kind"], unmet["start"], unmet["tag"]) == ("pos", word, "NN")


def test_the_report_follows_its_word_into_a_long_sentence():
    words = ["Dogs", "sleep", "."] * 90
    parse = fixed_pipeline(betas=(0.5,)).parse(marked(words, pos={268: "NN"}))
    assert [unmet[:3] for unmet in parse.unmet] == [("pos", 268, 269)] and parse.pos[268] == "VBP"


@pytest.mark.parametrize("model", ["default", "classic"])
def test_the_shipped_models_print_nothing_that_contradicts_a_given_tag(model):
    pipeline = ccgpipe.load(model)
    sentences = list(map(marked, ["She reads|NNS books", "He writes|NNS letters .", "The|DT cat|VBD slept|VBD"]))
    for sentence, parse in zip(sentences, pipeline.pipe(sentences), strict=True):
        holds = parse.pos[1] == sentence.pos[1] and agree(parse.pos[1], parse.categories[1])
        assert holds != any(unmet.start == 1 for unmet in parse.unmet)
    assert agree("NNS", Category(next(pipeline.tag(sentences, "super"))[1][1]))
