import json

import pytest

import ccgpipe
from ccgpipe.ccg.rules import Rule
from ccgpipe.formats.auto_reader import read_auto, read_treebank
from ccgpipe.formats.auto_steps import own_rules_field
from ccgpipe.pipeline.model import NAMED_MODELS, Model


def step(result, *children):
    leaves = " ".join(f"(<L {category} X X w{at} {category}>)" for at, category in enumerate(children))
    return f"(<T {result} 0 {len(children)}> {leaves} )"


@pytest.fixture
def stored(tmp_path):
    def write(*trees, header=""):
        (tmp_path / "in").write_text("".join(f"ID=s{at}{header}\n{tree}\n" for at, tree in enumerate(trees, 1)))
        return tmp_path / "in"

    return write


@pytest.mark.parametrize(
    "rule",
    [
        r"NP NP[nb]/N N",
        r"NP[nb] NP[nb]/N N",
        r"S NP S[dcl]\NP",
        r"S[X]/(S[X]\NP) NP",
        r"(S\NP)\((S\NP)/S[em]) S[em]",
        r"(S\NP)/NP (S\NP)/NP ((S\NP)\(S\NP))/NP",
        r"NP\NP conj NP",
        r"NP\NP S[pss]\NP",
        r"S/S NP ,",
    ],
)
def test_other_parsers_notations_are_lawful(stored, caplog, rule):
    assert [parse.status for parse in read_auto(stored(step(*rule.split())))] == ["ok"] and not caplog.text


@pytest.mark.parametrize(
    "rule",
    [
        r"S[dcl] NP S[dcl]/NP",
        r"S[b] NP S[dcl]\NP",
        r"S[dcl]\NP (S[dcl]\NP)/PP NP",
        r"S[dcl] NP",
        r"NP\NP S[b]\NP",
        r"S/(S\NP) N",
        r"S[dcl] NP .",
        r"N N N",
        r"PP[conj] conj N",
    ],
)
def test_a_step_that_is_no_rule_is_named_and_never_ok(stored, run, rule):
    result, *children = rule.split()
    path = stored(step("NP", "N"), step(result, *children))
    for command in (["export"], ["search", "* !> *"], ["search", "* !> *", "--constituents"]):
        _, output, messages = run(*command, path, "-f", "json")
        assert [json.loads(line)["status"] for line in output.splitlines()] == ["ok", "fragments"]
        assert f"line 4: in the sentence 's2', the step {' '.join(children)} => {result} over 'w0" in messages


def test_glue_is_lawful_but_not_a_step_under_it(stored, caplog):
    trees = [f"(<T NP 0 2> {step('NP', category)} (<L PP X X w PP>) )" for category in ("N", "PP")]
    parses = list(read_auto(stored(*trees, header=" STARTS=0,1 STATUS=fragments")))
    assert [parse.tree.rule for parse in parses] == [Rule.GLUE] * 2
    assert len(caplog.messages) == 1 and "'s2', the step PP => NP" in caplog.text


def test_a_runner_up_is_checked(tmp_path):
    (tmp_path / "in").write_text(f"ID=1\n{step('NP', 'N')}\nID=1\n{step('PP', 'N')}\n")
    assert [[parse.status for parse in best.ranked] for best in read_auto(tmp_path / "in")] == [["ok", "fragments"]]


def test_a_treebanks_odd_steps_are_learnt_from_and_scored(stored, caplog):
    path = stored(*[step(r"N\N", r"S[pss]\NP")] * 6)
    assert [parse.status for parse in read_treebank([path, path])] == ["ok"] * 12
    assert len(caplog.messages) == 11 and "no rule: 12" in caplog.messages[-1]
    assert ccgpipe.evaluate(path, path).all.coverage == 100


def test_the_header_vouches_only_for_its_own_rules(stored):
    own = step(r"N\N", r"S[pss]\NP")
    field = own_rules_field(next(read_auto(stored(own))).steps)
    assert [parse.status for parse in read_auto(stored(own, step("PP", "N"), header=field))] == ["ok", "fragments"]


def test_glue_beside_a_conjunct_keeps_its_category(stored):
    tree = f"(<T NP\\NP 0 2> (<L NP\\NP X X w NP\\NP>) {step('NP[conj]', 'conj', 'NP')} )"
    assert next(read_auto(stored(tree, header=" STARTS=0,1 STATUS=fragments"))).category.text == "NP\\NP"


@pytest.mark.parametrize("name", NAMED_MODELS)
def test_a_shipped_models_rules_need_no_header(name):
    model = Model(name).parser.model
    assert model.seen and not own_rules_field([*model.seen, *model.grammar.listed_steps])
