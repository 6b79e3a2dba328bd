"""Record ids in each format, and text that a format's readers could not take."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import nltk
import pytest

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.formats.auto_reader import read_auto
from tests.formats.test_consumers import output_of
from tests.storage.test_models import FORMAT_1

NAME = "<it's>\n(r\\1)"
IDS = ["r1:0", "r1:11", "<it's>_(r\\1):0"]


@pytest.fixture
def printed(run, tmp_path):
    records = [{"id": "r1", "text": "Dogs bark. She left."}, {"id": NAME, "text": "It rained."}]
    (tmp_path / "records").write_text("".join(json.dumps(record) + "\n" for record in records))

    def print_as(name):
        code, output, _ = run("parse", tmp_path / "records", "-i", "jsonl", "-f", name, "--model", FORMAT_1)
        (tmp_path / f"out.{name}").write_text(output, "utf-8")
        assert code == 0
        return output

    return print_as


@pytest.mark.parametrize(("name", "tag"), [("xml", "ccg"), ("jigg", "sentence")])
def test_xml_has_an_attribute(printed, name, tag):
    records = [element.get("record") for element in ElementTree.fromstring(printed(name)).iter(tag)]
    assert [record.replace(" ", "_") for record in records] == IDS


def test_a_tree_has_it_in_its_roots_label(printed):
    trees = list(map(nltk.Tree.fromstring, printed("ptb").splitlines()))
    assert [tree.label().partition("-")[2] for tree in trees] == [*IDS[:2], "<it's>_-LRB-r\\1-RRB-:0"]
    assert trees[0].leaves() == ["Dogs", "bark", "."]


def test_deps_say_that_they_have_no_place_for_it(printed, run, tmp_path):
    printed("auto")
    for command in (["parse", tmp_path / "records", "-i", "jsonl"], ["export", tmp_path / "out.auto"]):
        code, output, messages = run(*command, "-f", "deps")
        assert code == 0 and "r1" not in output and messages.count("no place for records' ids") == 1


def test_prolog_has_a_fact(printed, tmp_path):
    printed("prolog")
    goal = "forall((id(I, [N]), ccg(N, _)), format('~w ~w|', [N, I]))"
    listed = output_of("swipl", "-q", "-g", goal, "-t", "halt", "-l", "out.prolog", folder=tmp_path)
    assert listed == (f"1 r1:0|2 r1:11|3 {NAME}:0|", "")


@pytest.mark.parametrize("name", ["xml", "jigg", "prolog", "ptb"])
def test_export_keeps_it(printed, run, tmp_path, name):
    printed("auto")
    assert "r1:11" in run("export", tmp_path / "out.auto", "-f", name)[1]


@pytest.mark.parametrize("name", [float("inf"), float("nan"), [float("-inf")], {(1, 2): 3}])
def test_an_id_that_json_cannot_hold_is_a_string(sample, name):
    line = replace(sample[0], document=name).format("json")
    assert json.loads(line, parse_constant=pytest.fail)["document"] == str(name)


def test_no_format_prints_a_nul(pipeline, tmp_path):
    parses = list(pipeline.pipe(["A do\0g barks.", [("do\0g", "N\0N")]]))
    assert not [name for name in ccgpipe.formats.FORMATS if "\0" in Format(name).document(parses)]
    (tmp_path / "auto").write_text(Format("auto").document(parses), "utf-8")
    assert [parse.steps[-1] for parse in read_auto(tmp_path / "auto")] == [parse.steps[-1] for parse in parses]


def test_boxer_gets_an_expletive_as_a_plain_noun_phrase(pipeline):
    words = [("It", "PRP", "NP[expl]"), ("rains", "VBZ", r"S[dcl]\NP[expl]")]
    assert "t(np, 'It'" in (term := pipeline.parse(words).format("prolog")) and "expl" not in term


def test_auto_names_the_rules_that_the_default_grammar_lacks(tmp_path):
    (tmp_path / "auto").write_text("ID=1 RULES=N=>PP\n(<T PP 0 1> (<L N NN NN home N>) )\n")
    [parse] = read_auto(tmp_path / "auto")
    assert parse.status == "ok" and parse.format("auto").splitlines()[0].endswith(" RULES=N=>PP")
