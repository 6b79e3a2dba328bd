import json

import pytest

import ccgpipe
from ccgpipe.evaluation import Matches, paired_test, score_tags
from ccgpipe.formats import FORMATS, Format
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


def replaced(tmp_path, line):
    """The sample, with another line for its second derivation."""
    lines = SAMPLE.read_text().splitlines()
    (tmp_path / "changed").write_text("\n".join([*lines[:3], line, *lines[4:]]))
    return tmp_path / "changed"


UNREADABLE = "(<L (S[dcl]\\NP NN NN word S>)"


@pytest.mark.parametrize("line", ["(<L NP NN NN fail N>)", "(<L NP XX XX FAILED NP>)", UNREADABLE])
@pytest.mark.parametrize("name", ["auto", "parg", "deps"])
def test_a_placeholder_or_an_unreadable_parse_is_a_failure(sample, tmp_path, line, name):
    (tmp_path / "gold").write_text(Format(name).document(sample))
    scores = ccgpipe.evaluate(tmp_path / "gold", replaced(tmp_path, line)).all
    total = sum(len(parse.dependencies) for parse in sample)
    found = total - len(sample[1].dependencies)
    assert scores.labelled == Matches(found, found, total)
    assert (scores.sentences, scores.parsed_sentences) == (len(sample), len(sample) - 1)


def test_a_sentence_may_really_be_the_word_fail(tmp_path):
    path = replaced(tmp_path, "(<L NP NN NN fail N>)")
    assert ccgpipe.evaluate(path, path).all.coverage == 100


def test_unreadable_gold_is_skipped_and_counted(sample, pipeline, tmp_path, run):
    gold = replaced(tmp_path, UNREADABLE)
    assert ccgpipe.evaluate(gold, SAMPLE).f1 == 100
    scores = ccgpipe.evaluate(gold, pipeline)
    assert (scores.all.sentences, scores.skipped) == (len(sample) - 1, 1)
    (tmp_path / "parg").write_text(Format("parg").document(sample))
    code, output, messages = run("evaluate", tmp_path / "parg", "--words-from", gold, "--system", SAMPLE, "--json")
    assert code == 0 and json.loads(output)["skipped"] == 1 and f"{gold}, line 4" in messages


def test_unreadable_categories_in_dependency_files(files):
    files[0].write_text(GOLD.replace("0 1 S[dcl]", "0 1 S[dcl"))
    files[1].write_text(SYSTEM.replace("/NP 1 cars", "/(NP 1 cars"))
    scores = ccgpipe.evaluate(*files)
    assert (scores.skipped, scores.all.labelled) == (1, Matches(0, 0, 2))


@pytest.mark.parametrize(("ranks", "parsed"), [((0, 1), 2), ((1, 0), 1), ((0, 1, 0), 2)])
def test_an_nbest_list_with_an_unreadable_member_is_one_sentence(tmp_path, ranks, parsed):
    lines = ["(<L NP NN NN word NP>)", UNREADABLE]
    (tmp_path / "gold").write_text(f"ID=1\n{lines[0]}\nID=2\n{lines[0]}\n")
    (tmp_path / "system").write_text("".join(f"ID=1\n{lines[at]}\n" for at in ranks) + f"ID=2\n{lines[0]}\n")
    assert ccgpipe.evaluate(tmp_path / "gold", tmp_path / "system").all.parsed_sentences == parsed


@pytest.mark.parametrize("name", ["auto", "parg", "deps"])
def test_a_pipe_may_hold_any_format(sample, tmp_path, pipe_of, name):
    (tmp_path / "gold").write_text(Format("auto").document(sample[:2]))
    assert ccgpipe.evaluate(tmp_path / "gold", pipe_of(Format(name).document(sample[:2]))).f1 == 100


@pytest.mark.parametrize("name", ["auto", "parg", "deps"])
@pytest.mark.parametrize("layout", ["# a note\n{}", "#note\n{}", "{}# a note\n", "# a note\n\n{}"])
def test_comments_and_a_padded_end_cost_no_sentence(sample, tmp_path, name, layout):
    entries = (layout.format(Format(name).entry(parse, number)) for number, parse in enumerate(sample, 1))
    (tmp_path / "out").write_text("".join(entries) + "\n\n")
    assert ccgpipe.evaluate(SAMPLE, tmp_path / "out").f1 == ccgpipe.evaluate(tmp_path / "out", SAMPLE).f1 == 100


@pytest.mark.parametrize("content", ["", "\n# nothing yet\n"])
def test_an_empty_file_is_named(tmp_path, run, content):
    (tmp_path / "empty").write_text(content)
    for gold, system in ((SAMPLE, tmp_path / "empty"), (tmp_path / "empty", SAMPLE)):
        code, _, messages = run("evaluate", gold, "--system", system)
        assert code == 1 and "empty: there are no sentences" in messages


@pytest.mark.parametrize("line", ["", UNREADABLE])
def test_an_exported_failure_keeps_its_place(sample, tmp_path, run, line):
    source = replaced(tmp_path, line)
    _, output, messages = run("export", source, "-f", "json")
    results = list(map(json.loads, output.splitlines()))
    assert [each["id"] for each in results] == [parse.id for parse in sample]
    assert (results[1]["text"], results[1]["status"]) == ("FAILED", "fragments")
    assert "FAILED: 1; the first is in" in messages
    for name in FORMATS:
        assert run("export", source, "-f", name, "-o", tmp_path / name)[0] == 0
    for name in ("auto", "parg", "deps"):
        assert ccgpipe.evaluate(SAMPLE, tmp_path / name).f1 == ccgpipe.evaluate(SAMPLE, source).f1 < 100
