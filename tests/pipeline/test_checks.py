import pytest

import ccgpipe
from ccgpipe import InputError
from ccgpipe.text.reading import sentences_in
from tests.conftest import SAMPLE

TAGGED = [("We", "PRP", "NP"), ("won", "VBD", "S[dcl]\\NP")]


def test_none_is_a_settings_default():
    unset = dict.fromkeys(("roots", "betas", "cutoffs", "seen_rules", "relax", "nbest", "beam"))
    assert ccgpipe.load(preset="fast", **unset)._search == ccgpipe.load(preset="fast")._search


@pytest.mark.parametrize("root", ["s", "S[decl]", "S\\np"])
def test_a_root_that_nothing_could_have_is_refused_or_warned_of(tiny_model, caplog, root):
    with pytest.raises(InputError, match=r"no sentence can have the root .* S\[dcl\]"):
        ccgpipe.load(tiny_model, roots=root).parse("We won")
    assert ccgpipe.load(tiny_model, roots=[root, "S"]).parse(TAGGED).status == "ok"
    assert f"have the root {root};" in caplog.text


def test_given_categories_may_bring_their_own_root(tiny_model, caplog):
    assert ccgpipe.load(tiny_model, roots="t").parse([("Yes", "UH", "t")]).status == "ok"
    assert "root" not in caplog.text


def test_unknown_pos_tags_are_named_once(caplog):
    pipeline = ccgpipe.load()
    for _ in range(2):
        pipeline.parse([("We", "PRON"), ("won", "VBD")])
    list(pipeline.tag([[("We", "PRP"), ("won", "VERB")]], "chunk"))
    assert [message.split(": ")[1].split(".")[0] for message in caplog.messages] == ["PRON", "VERB"]


@pytest.mark.parametrize("line", ["Hello|UH|S[intj]", "Dogs|NNS|N", "Hi|UH there|RB|S\\S", "a|DT|B-NP dog|NN|I-NP"])
def test_a_third_field_is_not_taken_for_a_pos_tag(line):
    with pytest.raises(InputError, match="more fields; try --input supertags"):
        list(sentences_in(line, "pos"))


def test_a_word_may_still_hold_a_bar():
    assert [each.words for each in sentences_in("p|q|NN\nA|B|NNP ||SYM x|NN", "pos")] == [["p|q"], ["A|B", "|", "x"]]


@pytest.mark.parametrize(
    "call",
    [
        lambda pipeline: pipeline.parse({"text": "We won."}),
        lambda pipeline: pipeline.parse({"We", "won"}),
        lambda pipeline: pipeline.pipe(None),
        lambda pipeline: pipeline.pipe({"a": "We won."}),
        lambda pipeline: list(pipeline.pipe([{"text": "We won."}])),
        lambda pipeline: list(pipeline.tag(5)),
        lambda _: ccgpipe.load(5),
        lambda _: ccgpipe.load(encoder=5),
        lambda _: ccgpipe.load(preset=["fast"]),
        lambda _: ccgpipe.load(relax="no"),
        lambda _: ccgpipe.evaluate(None, SAMPLE),
        lambda _: ccgpipe.evaluate(SAMPLE, 5),
        lambda _: ccgpipe.train(SAMPLE, None),
        lambda _: ccgpipe.train(5, "unwritten"),
    ],
)
def test_an_argument_of_the_wrong_type_is_an_input_error(pipeline, call):
    with pytest.raises(InputError):
        call(pipeline)
