"""An n-best list starts with the plain parse, and is short only if there is no more."""

from dataclasses import replace

import pytest

import ccgpipe
from tests.parsing.problems import SENTENCES
from tests.parsing.test_brute_force import Case


@pytest.fixture(scope="module", params=SENTENCES[:2], ids=["attachment", "coordination"])
def case(request):
    return Case(request.param, "normal-form", True, True, True)


def assert_proper(ranked):
    shares = [parse.probability for parse in ranked]
    assert shares == sorted(shares, reverse=True) and sum(shares) <= 1 + 1e-6
    assert len({tuple(parse.steps) for parse in ranked}) == len(ranked)


@pytest.mark.parametrize("pruning", [{"beam": 0.9}, {"betas": (0.9, 1e-3)}, {"betas": (1e-3, 1e-6), "span_beta": 0.3}])
def test_a_long_list_has_every_derivation_however_the_search_prunes(case, pruning):
    parse = case.parse(nbest=1000, **pruning)
    assert {tuple(ranked.steps) for ranked in parse.ranked} == case.probabilities.keys()
    assert parse.derivation_count == len(case.probabilities) and parse.steps == case.parse(**pruning).steps
    assert_proper(parse.ranked)


def test_the_plain_parse_leads_even_when_a_wider_chart_has_a_better(case):
    best = max(case.probabilities, key=case.probabilities.get)
    searches = [{"betas": (beta, 1e-3), "span_beta": span} for beta in (1, 0.7, 0.5) for span in (0, 0.2, 0.3, 0.4)]
    missing = [search for search in searches if tuple(case.parse(**search).steps) != best]
    assert missing
    for search in missing:
        plain = case.parse(**search)
        for asked in ({"nbest": 2}, {"nbest": 500}, {"nbest": 3, "distinct": True}, {"probabilities": True}):
            parse = case.parse(**search, **asked)
            assert parse.steps == plain.steps
            assert_proper(parse.ranked)


@pytest.mark.parametrize("model", ["default", "classic"])
def test_the_shipped_models_lead_with_their_plain_parses(model, sample):
    texts = ["Time flies like an arrow.", *(parse.text for parse in sample[::4])]
    plain = [parse.format("deps") for parse in ccgpipe.load(model).pipe(texts)]
    lists = list(ccgpipe.load(model, nbest=7, distinct=model == "classic").pipe(texts))
    assert [replace(parse, alternatives=()).format("deps") for parse in lists] == plain
    assert len(lists[0].ranked) == 7


def test_one_derivation_has_the_probabilities_that_it_has_at_the_top_of_a_list(case):
    alone, leading = case.parse(probabilities=True), case.parse(probabilities=True, nbest=2)
    assert alone.probability == pytest.approx(leading.probability) and 0 < alone.probability < 1
    assert [arc[:5] for arc in alone.dependencies] == [arc[:5] for arc in leading.dependencies]
    shares = [[arc.probability for arc in parse.dependencies] for parse in (alone, leading)]
    assert shares[0] == pytest.approx(shares[1]) and min(shares[0]) < 0.999
