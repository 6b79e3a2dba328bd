import json

import pytest

import ccgpipe
from ccgpipe.evaluation import Matches, paired_test, score_tags
from ccgpipe.formats import Format
from tests.conftest import SAMPLE

GOLD = """<s id="a"> 2
0 1 (S[dcl]\\NP)/NP 1 Dogs chase
2 1 (S[dcl]\\NP)/NP 2 cars chase <XU>
<\\s>
<s id="b"> 1
0 1 S[dcl]\\NP 1 We won
<\\s>
"""
# One right, one with the wrong slot, and then a sentence that was given up.
SYSTEM = "# a preface\n\nchase_2 (S[dcl]\\NP)/NP 1 Dogs_1\nchase_2 (S[dcl]\\NP)/NP 1 cars_3\n\n\n"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "gold").write_text(GOLD)
    (tmp_path / "system").write_text(SYSTEM)
    return tmp_path / "gold", tmp_path / "system"


def test_failed_sentences_count_against_recall(files):
    scores = ccgpipe.evaluate(*files)
    assert (scores.all.labelled, scores.all.unlabelled) == (Matches(1, 2, 3), Matches(2, 2, 3))
    assert (scores.f1, scores.parsed.labelled.f1, scores.all.coverage, scores.all.long_range_recall) == (
        40,
        50,
        50,
        0,
    )


@pytest.mark.parametrize("name", ["auto", "parg", "deps"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_format_scores_the_same(sample, tmp_path, name, ending):
    (tmp_path / "out").write_text("\ufeff" + Format(name).document(sample), newline=ending)
    assert ccgpipe.evaluate(SAMPLE, tmp_path / "out").f1 == ccgpipe.evaluate(tmp_path / "out", SAMPLE).f1 == 100


def test_sentences_that_do_not_line_up_say_where(files):
    files[1].write_text(SYSTEM.replace("cars", "vans"))
    with pytest.raises(ccgpipe.InputError, match=r"sentence 1 .* word 3 is 'cars' .*line 1.* 'vans'"):
        ccgpipe.evaluate(*files)


def test_two_systems_are_compared(run, files):
    report = json.loads(run("evaluate", files[0], "--system", files[0], "--system", files[1], "--json")[1])
    assert report["significance"]["difference"] == 60


def test_the_paired_test_agrees_with_counting_every_swap():
    # Only swapping all five sentences, or none, keeps the whole difference.
    assert paired_test([Matches(2, 2, 2)] * 5, [Matches(1, 2, 2)] * 5).p_value == pytest.approx(2 / 32, abs=0.01)


def test_spans():
    assert score_tags([["B-NP", "I-NP", "O", "I-VP"]], [["B-NP", "B-NP", "O", "B-VP"]], spans=True).spans == Matches(
        1, 3, 2
    )
