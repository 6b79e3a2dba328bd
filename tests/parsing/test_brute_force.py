import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.parser import Parser
from ccgpipe.parsing.search.parts import features_of
from ccgpipe.parsing.search.tokens import Encoder
from ccgpipe.parsing.settings import Calibration, CostWeights, JointWeights, Search
from ccgpipe.scores.batch import batch_from_probabilities
from tests.oracles import all_derivations, parts_of, within_beam
from tests.parsing.problems import SENTENCES, parses_of, scored_words, with_structure

GRAMMAR = default_grammar()
COST_WEIGHTS = CostWeights(supertag=-0.7, head=-0.5, span=-0.3)


class Case:
    """Every derivation with its probability, and a parser with the same random weights."""

    def __init__(self, sentence, kind, eisner, seen_rules, has_structure):
        self.words, pos, self.supertags = scored_words(sentence)
        self.kind = kind
        self.scored = batch_from_probabilities([self.words], [pos], [self.supertags])
        self.scored = with_structure(self.scored) if has_structure else self.scored
        self.trees = all_derivations(GRAMMAR, self.supertags, eisner)
        seen = list(dict.fromkeys(step for tree in self.trees for step in tree.steps() if step.children))
        self.tables = Tables(GRAMMAR, seen)
        if seen_rules:
            seen = list(dict.fromkeys(step for tree in self.trees[::3] for step in tree.steps() if step.children))
            self.trees = all_derivations(GRAMMAR, self.supertags, eisner, set(seen))
        self.tokens = Encoder(self.tables).batch(self.scored).words
        self.keys = np.unique(np.concatenate([self.features(tree, is_root=True) for tree in self.trees]))
        self.weights = np.random.default_rng(1).normal(0, 0.15, len(self.keys)).astype(np.float32)
        self.probabilities = self.probabilities_among(self.trees)
        self.parser = Parser(ParsingModel(GRAMMAR, kind, eisner, seen, self.keys, self.weights, COST_WEIGHTS))
        self.search = Search(betas=(0.01,), beam=0.0, seen_rules=seen_rules, relax=False)

    def features(self, tree, is_root):
        found = parts_of(tree, self.words, self.tables, self.kind == "normal-form")
        keys = features_of(self.tables.arrays, self.tokens, found if is_root else found[1:])
        return keys[keys > 0]

    def supertag_cost(self, tree):
        return -sum(math.log(self.supertags[leaf.start][leaf.category]) for leaf in tree.leaves())

    def score(self, tree, is_root=False):
        total = self.weights[np.searchsorted(self.keys, self.features(tree, is_root))].sum(dtype=float)
        total += COST_WEIGHTS.supertag * self.supertag_cost(tree)
        if self.scored.heads:
            [heads], [spans] = self.scored.heads, self.scored.spans
            total -= COST_WEIGHTS.head * heads[tree.head, tree.head] * is_root
            for node in (node for node in tree.postorder() if len(node.children) == 2):
                [dependent] = {child.head for child in node.children} - {node.head}
                total -= COST_WEIGHTS.head * heads[dependent, node.head]
                total -= COST_WEIGHTS.span * spans[node.start, node.end - 1]
        return total

    def probabilities_among(self, trees):
        shares = softmax([self.score(tree, is_root=True) for tree in trees])
        return {tuple(tree.steps()): share for tree, share in zip(trees, shares, strict=True)}

    def parse(self, widens=True, **changes):
        return parses_of(self.parser, self.scored, replace(self.search, **changes), widens)[0]

    def marginals(self):
        totals = Counter()
        for steps, probability in self.probabilities.items():
            totals.update(dict.fromkeys(self.structure(steps), probability))
        return totals

    def structure(self, steps):
        return frozenset(each[:4] for each in find_dependencies(steps, GRAMMAR, self.words))


SETTINGS = [
    ("normal-form", True, False, False),
    ("normal-form", True, True, True),
    ("hybrid", True, False, True),
    ("dependency", False, True, False),
]


@pytest.fixture(
    scope="module",
    params=[(s, *each) for s in SENTENCES for each in SETTINGS],
    ids=lambda p: f"{p[0][:12]}-{p[1:]}",
)
def case(request):
    return Case(*request.param)


def test_viterbi_finds_the_best_derivation_and_its_dependencies(case):
    parse = case.parse()
    assert case.probabilities[tuple(parse.steps)] == pytest.approx(max(case.probabilities.values()), rel=1e-4)
    assert parse.dependencies == find_dependencies(parse.steps, GRAMMAR, parse.words)


def test_the_nbest_list_and_the_partition_function(case):
    parse = case.parse(nbest=60)
    assert parse.derivation_count == len(case.probabilities)
    assert [each.probability for each in parse.ranked] == pytest.approx(
        sorted(case.probabilities.values())[::-1][:60], rel=1e-4
    )
    assert len({tuple(each.steps) for each in parse.ranked}) == len(parse.ranked)
    for each in parse.ranked:
        assert each.probability == pytest.approx(case.probabilities[tuple(each.steps)], rel=1e-4)


def test_distinct_lists_differ_in_their_dependencies(case):
    ranked = sorted(case.probabilities, key=case.probabilities.get, reverse=True)

    def reading(steps):
        return frozenset((head, slot, argument) for head, _, slot, argument in case.structure(steps))

    expected = list(dict.fromkeys(map(reading, ranked[:150])))[:3]
    assert [reading(each.steps) for each in case.parse(nbest=3, distinct=True).ranked] == expected


def test_marginals(case):
    marginals, dependencies = case.marginals(), case.parse(probabilities=True).dependencies
    assert dependencies
    assert [each.probability for each in dependencies] == pytest.approx(
        [marginals[each[:4]] for each in dependencies], rel=1e-4
    )


def test_the_recall_decoder_maximises_expected_recall(case):
    marginals = case.marginals()

    def recall(steps):
        return sum(marginals[each] for each in case.structure(steps))

    assert recall(case.parse(decoder="recall").steps) == pytest.approx(max(map(recall, case.probabilities)), rel=1e-4)


def check_beam(case, beam):
    expected = case.probabilities_among(within_beam(case.trees, case.supertag_cost, case.score, -math.log(beam)))
    found = {tuple(each.steps): each.probability for each in case.parse(widens=False, beam=beam, nbest=1000).ranked}
    assert found == pytest.approx(expected, rel=1e-4)
    return len(found)


@pytest.mark.parametrize("sentence", SENTENCES[:2], ids=["attachment", "coordination"])
@pytest.mark.parametrize("beam", [0.9, 0.6])
def test_the_beam_prunes_links_by_their_supertags(sentence, beam):
    case = Case(sentence, "normal-form", True, False, True)
    assert check_beam(case, beam) < len(case.trees)


@pytest.mark.parametrize("beam", [0.6, 0.5])
def test_the_beam_prunes_heads_by_the_whole_model(beam):
    either = r"N/N+N+N\N"
    case = Case(rf"a|{either} b|{either} c|{either} d|{either} grow|S[dcl]\NP", "normal-form", True, False, True)
    by_links_alone = within_beam(case.trees, case.supertag_cost, lambda _: 0, -math.log(beam))
    assert check_beam(case, beam) < len(by_links_alone)


@pytest.mark.parametrize("sentence", SENTENCES, ids=lambda sentence: sentence[:12])
def test_leaving_out_the_parts_that_all_derivations_have_changes_no_best(sentence):
    case = Case(sentence, "normal-form", True, True, True)
    for seed, beam in enumerate([0.0, 0.02, 0.3, 0.6] * 10):
        weights = np.random.default_rng(seed).normal(0, 0.5, len(case.keys)).astype(np.float32)
        parser, search = (
            Parser(replace(case.parser.model, weights=weights)),
            replace(case.search, beam=beam, max_edges=9999),
        )
        [without], [whole] = parser.parse(case.scored, search), parser.decode(case.scored, search)
        assert without.candidates[0].steps == whole.candidates[0].steps


def span_costs(case, tree):
    inner = (node for node in tree.postorder() if len(node.children) == 2 and node.end - node.start < len(case.words))
    return [-case.scored.spans[0][node.start, node.end - 1] for node in inner]


@pytest.mark.parametrize("sentence", SENTENCES[:2], ids=["attachment", "coordination"])
def test_unlikely_spans_are_skipped_and_the_beam_counts_the_others(sentence):
    case = Case(sentence, "normal-form", True, True, True)
    dearest = sorted({max(span_costs(case, tree)) for tree in case.trees})
    limit = (dearest[-1] + dearest[-2]) / 2
    trees = [tree for tree in case.trees if max(span_costs(case, tree)) < limit]
    found = case.parse(widens=False, span_beta=math.exp(-limit), nbest=1000).ranked
    expected = case.probabilities_among(trees)
    assert {tuple(each.steps): each.probability for each in found} == pytest.approx(expected, rel=1e-4)
    assert case.parse(span_beta=math.exp(-limit)).steps == found[0].steps
    trees = within_beam(case.trees, lambda tree: case.supertag_cost(tree) + sum(span_costs(case, tree)), case.score, 1)
    found = case.parse(widens=False, span_beta=1e-9, beam=math.exp(-1), nbest=1000).ranked
    assert {tuple(each.steps) for each in found} == {tuple(tree.steps()) for tree in trees} != case.probabilities.keys()


@pytest.mark.parametrize("share", [0.0, 0.4])
def test_joint_weights_hold_only_beside_head_scores(share):
    joint, plain = (Case(SENTENCES[0], "normal-form", True, True, has_structure) for has_structure in (True, False))
    other = CostWeights(supertag=-2.0)
    joint.parser = Parser(replace(joint.parser.model, cost_weights=other, joint=JointWeights(COST_WEIGHTS, share)))
    plain.parser = Parser(replace(plain.parser.model, joint=JointWeights(other, share)))
    joint.weights = joint.weights * share
    for case in (joint, plain):
        found = {tuple(each.steps): each.probability for each in case.parse(nbest=1000).ranked}
        assert found == pytest.approx(case.probabilities_among(case.trees), rel=1e-4)


def test_calibration_counts_the_categories_that_no_derivation_has():
    case = Case(SENTENCES[2].replace("we|NP", "we|NP+PP"), "normal-form", True, False, False)
    calibration = Calibration(0.5, 0.8, 0.03)
    for likely in case.supertags:
        likely.update({category: probability / sum(likely.values()) for category, probability in likely.items()})
    case.scored = batch_from_probabilities(*case.scored[:2], [case.supertags])
    case.parser = Parser(replace(case.parser.model, calibration=calibration))
    used = [{tree.leaves()[at].category for tree in case.trees} for at in range(len(case.words))]
    trust = [sum(map(own.get, kept)) ** 0.8 * math.exp(-0.03) for own, kept in zip(case.supertags, used, strict=True)]
    shares = softmax([0.5 * case.score(tree, is_root=True) for tree in case.trees])
    case.probabilities = {tuple(tree.steps()): share for tree, share in zip(case.trees, shares, strict=True)}
    parse, marginals = case.parse(nbest=1000, probabilities=True), case.marginals()
    assert min(trust) < 0.9
    assert [each.probability for each in parse.ranked] == pytest.approx(np.sort(shares)[::-1] * math.prod(trust), 1e-4)
    for each in parse.dependencies:
        assert each.probability == pytest.approx(marginals[each[:4]] * trust[each.head] * trust[each.argument], 1e-4)
