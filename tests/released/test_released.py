"""Programs written against a release keep working. tests/storage does the same for its models."""

import json
import pickle
from pathlib import Path

import pytest

import ccgpipe
from tests.released.surface import entry_points, flags, members, resolve
from tests.storage.test_models import FORMAT_1

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "0.1.0.json").read_text())
KEYWORDS = {
    "preset": "fast", "chunks": True, "entities": True, "betas": [0.1, 0.01], "cutoffs": [20], "schedule": "narrow",
    "normal_form": True, "seen_rules": True, "relax": True, "max_edges": 9000, "beam": 0.1, "roots": ["S[dcl]"],
    "decoder": "viterbi", "nbest": 2, "distinct": True, "probabilities": True,
    "span_beta": 0.01, "small_network": True,
}  # fmt: skip


def assert_takes_the_same_calls(old, new):
    def positional(parameters):
        return [each.split()[0] for each in parameters if "positional" in each.split()[1]]

    def required(parameters):
        return {each.split()[0] for each in parameters if each.endswith(" required")}

    assert positional(new)[: len(positional(old))] == positional(old)
    assert {each.split()[0] for each in old} <= {each.split()[0] for each in new}
    assert required(new) <= required(old)


@pytest.mark.parametrize("name", RELEASED["names"])
def test_a_name_keeps_its_members_and_arguments(name):
    if name.startswith("ccgpipe.integrations"):
        pytest.importorskip(name.partition(":")[0].split(".")[-1])
    found = members(resolve(name))
    assert RELEASED["names"][name].keys() <= found.keys()
    for member, parameters in RELEASED["names"][name].items():
        if parameters is not None:
            assert_takes_the_same_calls(parameters, found[member])


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags_and_their_choices(command):
    found = flags()[command]
    for flag, (nargs, *choices) in RELEASED["flags"][command].items():
        assert found[flag][0] == nargs, flag
        assert len(found[flag]) == 1 or (choices and set(choices) <= set(found[flag])), flag


def test_the_entry_points_and_extras_stay():
    assert set(RELEASED["entry points"]) <= set(entry_points())
    assert callable(resolve("ccgpipe.cli.main:main"))


def test_load_keeps_its_keywords():
    assert ccgpipe.load(FORMAT_1, **KEYWORDS).parse("The dog chased the cat.").tokens[0].chunk


def test_load_keeps_its_keywords_for_a_users_own_files(tmp_path):
    (tmp_path / "lexicon").write_text("Dogs NP\nbark S\\NP\n")
    (tmp_path / "words").write_text("")
    files = {"lexicon": tmp_path / "lexicon", "words": tmp_path / "words", "encoder": None}
    parse = ccgpipe.load(lexicon_only=True, rules=["application"], **files).parse("Dogs bark")
    assert parse.categories[1].text == "S\\NP" and parse.status == "ok"


def test_marked_input_and_explanations(pipeline):
    sentence = ccgpipe.marked(["Dogs", "bark"], pos={0: "NNS"}, categories={1: "Cry"}, forbidden={0: "PP"})
    why = pipeline.explain(sentence)
    assert [each.kind for each in why.wanted.unmet] == ["category"] and why.parse.words == ["Dogs", "bark"]
    assert why.reasons[0].message


def test_logic_triples_and_entailment(pipeline):
    parse = pipeline.parse([("Ann", "NNP", "N"), ("saw", "VBD", "(S[dcl]\\NP)/NP"), ("Bob", "NNP", "N")])
    [triple] = parse.triples
    assert (triple.subject.text, triple.relation, triple.object.text, triple.negated) == ("Ann", "see", "Bob", False)
    assert not parse.logic.free()
    columns = "sentence subject relation object negated context subject_role subject_start subject_end"
    assert parse.format("triples").split()[:9] == columns.split()
    assert ccgpipe.entails("Ann saw Bob.", "Ann saw Bob.") == "entailment"


def test_a_pipeline_and_its_parses_are_pickled():
    pipeline = pickle.loads(pickle.dumps(ccgpipe.load(FORMAT_1, nbest=2, chunks=True)))
    parse = pipeline.parse("She saw the man with a telescope.")
    assert len(parse.ranked) == 2 and parse.tokens[0].chunk
    assert pickle.loads(pickle.dumps(parse)).format("json") == parse.format("json")


def test_the_version_is_the_one_that_the_command_shows(capsys):
    with pytest.raises(SystemExit):
        resolve("ccgpipe.cli.main:main")(["--version"])
    assert capsys.readouterr().out == f"ccgpipe {ccgpipe.__version__}\n"
