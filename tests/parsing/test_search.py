import math

import pytest

import ccgpipe
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.rules import Rule
from ccgpipe.parsing.search import passes

INTRANSITIVE = "S[dcl]\\NP"
UNLIKELY_VERB = [("Dogs", "NNS", "N"), ("bark", "VBP", {"PP/NP": 0.99, INTRANSITIVE: 0.01})]


def test_the_schedule_widens_until_there_is_an_analysis(tiny_model):
    assert ccgpipe.load(tiny_model, betas=[0.5]).parse(UNLIKELY_VERB).status == "fragments"
    parse = ccgpipe.load(tiny_model, betas=[0.5, 0.001]).parse(UNLIKELY_VERB)
    assert (parse.status, parse.categories[1].text) == ("ok", INTRANSITIVE)


def test_the_narrow_schedule_starts_wide(tiny_model):
    words = [("Dogs", "NNS", {"N": 0.9, "NP": 0.05}), ("bark", "VBP", INTRANSITIVE)]
    counts = [
        ccgpipe.load(tiny_model, betas=[0.5, 0.01], schedule=schedule, probabilities=True).parse(words).derivation_count
        for schedule in ("widen", "narrow")
    ]
    assert counts == [1, 2]


def test_the_last_attempt_allows_unseen_rules(tiny_model):
    words = [("odd", "JJ", "S[dcl]/Thing"), ("one", "NN", "Thing")]
    assert [ccgpipe.load(tiny_model, relax=relax).parse(words).status for relax in (False, True)] == [
        "fragments",
        "ok",
    ]


def test_roots_can_be_restricted(tiny_model):
    words = [("Dogs", "NNS", {"N": 0.5, "N/N": 0.5}), ("bark", "VBP", {"N": 0.5, INTRANSITIVE: 0.5})]
    for root in ("NP", "S[dcl]"):
        assert ccgpipe.load(tiny_model, roots=[root]).parse(words).category.text == root


@pytest.mark.parametrize(("root", "found"), [("S", "S[dcl]"), ("S\\NP", INTRANSITIVE)])
def test_a_bare_s_among_the_roots_stands_for_any_feature(tiny_model, root, found):
    words = [("Dogs", "NNS", {"N": 0.5, "(S\\NP)/(S\\NP)": 0.5}), ("bark", "VB", {INTRANSITIVE: 0.9, "S[b]\\NP": 0.1})]
    parse = ccgpipe.load(tiny_model, roots=[root], betas=[0.01], seen_rules=False).parse(words)
    assert (parse.status, parse.category.text) == ("ok", found)


def test_fragments_are_glued_and_no_dependency_crosses(tiny_model):
    words = [("the", "DT", "NP[nb]/N"), ("dog", "NN", "N"), ("of", "IN", "PP/NP"), ("the", "DT", "NP[nb]/N")]
    parse = ccgpipe.load(tiny_model, relax=False).parse(words)
    assert (parse.status, parse.tree.rule, parse.category.text) == ("fragments", Rule.GLUE, "NP")
    assert [(each.head, each.argument) for each in parse.dependencies] == [(0, 1)]


@pytest.mark.parametrize("settings", [{}, {"nbest": 2}, {"probabilities": True}])
def test_a_chart_over_the_limit_still_gives_a_result(tiny_model, settings):
    parse = ccgpipe.load(tiny_model, max_edges=30, **settings).parse(
        "Dogs chase cars and cats chase birds in the park . " * 8
    )
    assert parse.status == "fragments" and len(parse.categories) == 88


@pytest.mark.parametrize("beam", [0.5, 0.02])
def test_the_guess_at_a_sentences_excess_changes_no_parse(sample, monkeypatch, beam):
    """Words in the wrong order need unlikely categories, so their charts are filled again."""
    sentences = [parse.words for parse in sample[::4]] + [parse.words[:9][::-1] for parse in sample[::8]]
    pipeline, found = ccgpipe.load("classic", beam=beam), []
    for excess in (math.inf, 0.0, passes.USUAL_EXCESS):
        monkeypatch.setattr(passes, "USUAL_EXCESS", excess)
        found.append([parse.steps for parse in pipeline.pipe(sentences)])
    assert found[0] == found[1] == found[2]


def test_plans_from_the_table_cache_give_the_grammars_dependencies(sample):
    ccgpipe.load().parse("Ready")  # which stores them
    for parse in ccgpipe.load(seen_rules=False).pipe(parse.words for parse in sample[::5]):
        assert parse.dependencies == find_dependencies(parse.steps, parse.grammar, parse.words)
