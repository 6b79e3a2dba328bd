"""Programs written against a release keep working. tests/storage does the same for its models."""

import json
import pickle
from importlib import import_module
from pathlib import Path

import pytest

import ccgpipe
from ccgpipe.support.moved import MOVED
from tests.released.surface import entry_points, flags, members, resolve
from tests.storage.test_models import FORMAT_1

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "0.1.0.json").read_text())
KEYWORDS = {
    "preset": "fast", "chunks": True, "entities": True, "betas": [0.1, 0.01], "cutoffs": [20], "schedule": "narrow",
    "normal_form": True, "seen_rules": True, "relax": True, "max_edges": 9000, "beam": 0.1, "roots": ["S[dcl]"],
    "decoder": "viterbi", "nbest": 2, "distinct": True, "probabilities": True,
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


@pytest.mark.parametrize("old", MOVED)
def test_a_module_that_moved_is_found_at_its_old_path(old):
    assert import_module(old) is import_module(MOVED[old])


@pytest.fixture(scope="module")
def pickled():
    """Made by release 0.1.0. Never make it again."""
    return pickle.loads((HERE / "0.1.0.pickle").read_bytes())


def test_a_pickled_pipeline_keeps_its_settings(pickled):
    parse = pickled["pipeline"].parse("She saw the man with a telescope.")
    assert len(parse.ranked) == 2 and parse.tokens[0].chunk.endswith("NP")


def test_a_pickled_parse_gives_what_it_gave(pickled):
    parse = pickled["parse"]
    assert json.loads(parse.format("json")) == json.loads(pickled["json"])
    assert (parse.tree.category, parse.dependencies[0]) == (pickled["tree"].category, pickled["dependency"])
    assert (parse.category, parse.tokens[1]) == (pickled["category"], pickled["token"])
    assert pickled["category"] is ccgpipe.Category("S[dcl]")


def test_pickled_results_and_errors(pickled):
    assert pickled["fit"].history[0].iteration == 0 and pickled["fit"].converged
    assert pickled["settings"] == resolve("ccgpipe.maxent:Settings")("gis")
    assert str(pickled["error"]) == "in.txt, line 3: bad"
