from dataclasses import replace

import numpy as np
import pytest

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.maxent import Settings, estimate
from ccgpipe.parsing.forest.packed import Forest
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.parser import Parser
from ccgpipe.parsing.settings import MODELS, ParserTraining, Search
from ccgpipe.parsing.training import trainer
from ccgpipe.parsing.training.gold import seen_rules
from ccgpipe.parsing.training.shards import ForestObjective
from ccgpipe.parsing.training.trainer import NO_RULE, OVER_LIMIT, Charts, train_parser
from tests.oracles import all_derivations, assert_gradient
from tests.parsing.problems import batch_with_alternatives, parses_of, with_structure

GRAMMAR = default_grammar()


def charts_of(parses, folder, **settings):
    plan = ParserTraining(feature_cutoff=1, **settings)
    return Charts(
        [parse.steps for parse in parses], with_structure(batch_with_alternatives(parses)), GRAMMAR, plan, folder
    )


@pytest.mark.parametrize("model", MODELS)
def test_gradient(sample, tmp_path, model):
    charts = charts_of(sample, tmp_path, model=model)
    assert charts.report().usable == len(sample)
    assert_gradient(ForestObjective(charts.shards, charts.feature_count))


def test_the_dependency_model_sums_over_every_derivation_of_the_gold_structure(sample, tmp_path):
    parse = next(parse for parse in sample if parse.text.startswith("The dog chased"))
    [shard] = charts_of([parse], tmp_path, model="dependency", seen_rules=False).shards
    own = shard.bounds[1]
    gold = Forest(shard.edges[own["edges"] :], shard.uses[own["uses"] :], int(own["gold_nodes"]))
    trees = all_derivations(GRAMMAR, [[category] for category in parse.categories], eisner=False)
    wanted = {each[:4] for each in parse.dependencies}
    matching = sum({each[:4] for each in find_dependencies(tree.steps(), GRAMMAR)} == wanted for tree in trees)
    assert gold.count_derivations() == matching > 1


@pytest.mark.parametrize("model", MODELS)
def test_gis_and_lbfgs_reach_the_same_optimum(sample, tmp_path, model):
    charts = charts_of([parse for parse in sample if "with" in parse.words], tmp_path, model=model)
    objective = ForestObjective(charts.shards, charts.feature_count)
    gis, lbfgs = (
        estimate(objective, Settings(m, 0.1, max_iterations=20_000, tolerance=1e-13)) for m in ("gis", "lbfgs")
    )
    assert np.abs(lbfgs.weights).max() > 0.005
    np.testing.assert_allclose(gis.weights, lbfgs.weights, atol=1e-4)


@pytest.mark.parametrize("model", MODELS)
def test_a_stored_model_resolves_its_training_ambiguities(sample, tmp_path, model):
    scored, settings = batch_with_alternatives(sample), ParserTraining(model, Settings(sigma=1.0), feature_cutoff=1)
    trained, _ = train_parser([p.steps for p in sample], scored, GRAMMAR, settings, tmp_path)
    trained.save(tmp_path)
    parses = parses_of(Parser(ParsingModel.load(tmp_path)), scored, Search())
    assert [parse.dependencies for parse in parses] == [parse.dependencies for parse in sample]


def test_unusable_sentences_are_counted_by_reason(sample, tmp_path):
    last = sample[0].steps[-1]
    broken = replace(
        sample[0],
        steps=[
            *sample[0].steps,
            last._replace(rule="lex", category=sample[0].categories[0], children=(last.category,)),
        ],
    )
    report = charts_of([broken, *sample[1:]], tmp_path, max_edges=25).report()
    assert report.skipped[NO_RULE] == 1 and report.skipped[OVER_LIMIT] > 0
    assert report.usable + sum(report.skipped.values()) == len(sample)


def test_shards_are_built_once(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "SHARD_SENTENCES", 25)
    first = charts_of(sample, tmp_path)
    monkeypatch.delattr(Charts, "_chart")
    assert charts_of(sample, tmp_path).report() == first.report()
    assert len(first.shards) == 3


def test_one_seen_cluster_licenses_others_after_any_form_of_verb(sample):
    participle = Category(r"((S[pt]\NP)/NP)/NP")
    with_participle = [Step(Rule.FA, participle.result, (participle, Category("NP")))]
    seen = set(seen_rules([*(parse.steps for parse in sample), with_participle], GRAMMAR))
    cluster = Category(r"(S\NP)\(((S\NP)/NP)/NP)")
    assert Step(Rule.BA, Category(r"S[pt]\NP"), (participle, cluster)) in seen
    assert Step(Rule.CONJ, cluster.with_conj, (Category(","), cluster)) in seen
