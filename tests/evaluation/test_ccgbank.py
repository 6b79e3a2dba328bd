"""Files in the style of the LDC's release, with sentences written for these tests."""

import json

import pytest

AUTO = r"""ID=wsj_0001.1 PARSER=GOLD NUMPARSE=1
(<T S[dcl] 0 2> (<T S[dcl] 1 2> (<T NP 1 2> (<L NP[nb]/N DT DT The NP[nb]_7/N_7>) (<L N NN NN firm N>) ) \
(<L S[dcl]\NP VBD VBD grew S[dcl]\NP_3>) ) (<L . . . . .>) )
ID=wsj_0001.3 PARSER=GOLD NUMPARSE=1
(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS Prices N>) ) (<L S[dcl]\NP VBD VBD fell S[dcl]\NP_9>) )
""".replace("\\\n", "")
FIRST = '<s id="wsj_0001.1"> 3\n1 \t 0 \t NP/N \t 1 \t firm The\n1 \t 2 \t S[dcl]\\NP \t 1 \t firm grew\n<\\s>\n'
UNCONVERTED = '<s id="wsj_0001.2"> 0\n<\\s>\n'
THIRD = '<s id="wsj_0001.3"> 1\n0 \t 1 \t S[dcl]\\NP \t 1 \t Prices fell\n<\\s>\n'


@pytest.fixture
def evaluate(run, tmp_path):
    def scores(parg, system, folder="LDC2005T13"):
        for kind, text in (("AUTO", AUTO), ("PARG", parg)):
            section = tmp_path / "LDC2005T13/ccgbank_1_1/data" / kind / "00"
            section.mkdir(parents=True)
            (section / f"wsj_0001.{kind.lower()}").write_text(text)
        (tmp_path / "system").write_text(system or "")
        chosen = ("--system", tmp_path / "system") if system else ("--given", "supertags")
        code, output, messages = run("evaluate", "--ccgbank", tmp_path / folder, *chosen, "--json")
        assert code == 0, messages
        report = json.loads(output)
        return report["all"]["labelled_f1"], report["all"]["sentences"], report["skipped"], messages

    return scores


@pytest.mark.parametrize("folder", ["", "LDC2005T13", "LDC2005T13/ccgbank_1_1", "LDC2005T13/ccgbank_1_1/data/PARG"])
def test_any_folder_of_the_release_will_do(evaluate, folder):
    assert evaluate(FIRST + THIRD, AUTO, folder) == (100, 2, 0, "")


@pytest.mark.parametrize("system", [None, AUTO, AUTO.replace("wsj_0001.", ""), AUTO.replace("[nb]", "")])
def test_an_entry_with_no_derivation_is_left_out_and_nb_is_ignored(evaluate, system):
    *scores, messages = evaluate(THIRD + UNCONVERTED + FIRST, system)
    assert scores == [100, 2, 0] and "left out: 1; the first is wsj_0001.2" in messages


def test_a_derivation_with_no_entry_is_skipped(evaluate):
    *scores, messages = evaluate(UNCONVERTED + THIRD, AUTO.replace("wsj_0001.", ""))
    assert scores == [100, 1, 1] and "line 2: this sentence has no entry" in messages


def test_a_sentence_that_the_system_lacks_is_a_failure(evaluate):
    *scores, messages = evaluate(FIRST + THIRD, AUTO[AUTO.index("ID=wsj_0001.3") :])
    assert scores == [50, 2, 0] and "failures: 1; the first is wsj_0001.1" in messages


def test_nb_costs_no_category(run, tmp_path):
    (tmp_path / "gold").write_text(AUTO)
    (tmp_path / "system").write_text(AUTO.replace("[nb]", ""))
    report = json.loads(run("evaluate", tmp_path / "gold", "--system", tmp_path / "system", "--json")[1])
    assert report["all"]["category_accuracy"] == 100
