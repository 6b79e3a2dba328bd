import json
import math

import pytest

import ccgpipe
from ccgpipe import marked
from tests.parsing.problems import SENTENCES
from tests.parsing.test_brute_force import Case


def tagged(text):
    return [(word, None, category) for word, category in (token.split("|") for token in text.split())]


def kinds(explanation):
    return [(reason.kind, reason.start, reason.end) for reason in explanation.reasons]


def test_nothing_stands_in_the_way(pipeline):
    assert str(pipeline.explain("She reads books.")) == "it has a spanning analysis"
    assert str(pipeline.explain(pipeline.parse("She reads books."))) == "it is the parser's choice"


def test_a_parse_that_is_fragments_asks_why_it_is():
    pipeline = ccgpipe.load(roots=["PP"], betas=[0.5])
    explanation = pipeline.explain(pipeline.parse("She reads books."))
    assert explanation.wanted is None and kinds(explanation) == [("root", 0, 4)]


def test_a_root_that_is_not_allowed():
    explanation = ccgpipe.load(roots=["PP"], betas=[0.5]).explain("She reads books.")
    assert explanation.parse.status == "fragments" and kinds(explanation) == [("root", 0, 4)]
    assert "S[dcl]" in explanation.reasons[0].message.split()


def test_neighbours_that_no_rule_joins(pipeline):
    explanation = pipeline.explain(tagged("the|NP[nb]/N dog|N oh|Thing my|Other"))
    assert kinds(explanation) == [("neighbours", 0, 3), ("neighbours", 2, 4)]
    assert str(explanation.reasons[0]) == "neighbours: no rule joins 'the dog' as NP and 'oh' as Thing"


def test_a_rule_that_training_never_saw():
    words = tagged("odd|S[dcl]/Thing one|Thing")
    assert "no rule that training saw joins" in str(ccgpipe.load(relax=False).explain(words))
    assert [kind for kind, *_ in kinds(ccgpipe.load().explain(words))] == ["beta", "beta", "rule"]


def test_a_chart_over_its_limit():
    assert kinds(ccgpipe.load(max_edges=5).explain("Dogs chase cars in the park ."))[0] == ("limit", 0, 7)
    assert kinds(ccgpipe.load(preset="fast").explain("Go . " * 130)) == [("limit", 0, 260)]


def test_the_beta_that_it_names_admits_the_category(pipeline):
    wanted = tagged("She|N/N reads|N/N books|N .|.")
    outside = [reason for reason in pipeline.explain(wanted).reasons if reason.kind == "beta"]
    needed = min(reason.amount for reason in outside)
    for factor, is_outside in ((1.01, True), (0.99, False)):
        assert ("beta: " in str(ccgpipe.load(betas=[needed * factor]).explain(wanted))) == is_outside


def test_a_step_that_is_no_rule(run, tmp_path):
    (tmp_path / "auto").write_text("(<T PP 0 2> (<L NP PRP PRP She NP>) (<L S[dcl]\\NP VBD VBD left S[dcl]\\NP>) )\n")
    code, output, _ = run("explain", tmp_path / "auto", "--input", "auto", "--json")
    [reason] = json.loads(output)["reasons"]
    assert code == 0 and reason["kind"] == "rule" and "no rule that makes PP from 'She' as NP" in reason["message"]


def test_marks_that_cannot_be_met(pipeline):
    lines = str(pipeline.explain(marked("She left||Thing"))).splitlines()
    assert lines[0] == "not met: 'left' must have the category Thing" and "and 'left' as Thing" in lines[1]


def test_positions_count_the_quotation_marks_that_the_parser_never_saw(tiny_model):
    explanation = ccgpipe.load(tiny_model).explain(tagged("``|LQU Dogs|Thing ''|RQU bark|Other"))
    assert kinds(explanation)[0][::2] == ("neighbours", 4)


@pytest.mark.parametrize(("kind", "has_structure"), [("normal-form", True), ("hybrid", False)])
def test_the_margin_agrees_with_brute_force(kind, has_structure):
    case = Case(SENTENCES[1], kind, True, False, has_structure)
    best, *others = sorted(case.probabilities, key=case.probabilities.get, reverse=True)
    assert others
    with case.parser.diagnosis(case.scored, case.search) as diagnosis:
        for steps in others[:8]:
            [reason] = diagnosis.shortfalls(steps, best)
            expected = math.log(case.probabilities[best] / case.probabilities[steps])
            assert (reason.kind, reason.amount) == ("score", pytest.approx(expected, abs=1e-3))


def test_only_the_beam_can_have_lost_a_better_derivation():
    case = Case(SENTENCES[1], "normal-form", True, False, True)
    best, *_, found = sorted(case.probabilities, key=case.probabilities.get, reverse=True)
    with case.parser.diagnosis(case.scored, case.search) as diagnosis:
        [reason] = diagnosis.shortfalls(best, found)
    assert reason.kind == "beam" and reason.amount < 0


def test_a_mark_that_cannot_be_met_is_not_blamed_on_the_words(pipeline):
    why = pipeline.explain(ccgpipe.marked("She||NP {Cry left||S[dcl]\\NP }"))
    assert "no order of joining meets the marks" in str(why)
