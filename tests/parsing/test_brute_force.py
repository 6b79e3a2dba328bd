import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.parsing.model import ParsingModel
from ccgpipe.parsing.parser import Parser
from ccgpipe.parsing.search.parts import features_of
from ccgpipe.parsing.search.tokens import read_tokens
from ccgpipe.parsing.settings import Search
from ccgpipe.scores.batch import batch_from_probabilities
from tests.oracles import all_derivations, parts_of
from tests.parsing.problems import SENTENCES, parses_of, scored_words

GRAMMAR = default_grammar()
SUPERTAG_WEIGHT = -0.7


class Case:
    """Every derivation with its probability, and a parser with the same random weights."""

    def __init__(self, sentence, kind, eisner, seen_rules):
        words, pos, scores = scored_words(sentence)
        self.words = words
        self.scored = batch_from_probabilities([words], [pos], [scores])
        trees = all_derivations(GRAMMAR, scores, eisner)
        seen = list(dict.fromkeys(step for tree in trees for step in tree.steps() if step.children))
        tables = Tables(GRAMMAR, seen)
        if seen_rules:
            seen = list(dict.fromkeys(step for tree in trees[::3] for step in tree.steps() if step.children))
            trees = all_derivations(GRAMMAR, scores, eisner, set(seen))
        tokens = read_tokens(self.scored, tables.numbers(self.scored.tagset), GRAMMAR.markup).words
        found = [parts_of(tree, words, tables, kind == "normal-form") for tree in trees]
        features = [keys[keys > 0] for keys in (features_of(tables.arrays, tokens, each) for each in found)]
        keys = np.unique(np.concatenate(features))
        weights = np.random.default_rng(1).normal(0, 0.15, len(keys)).astype(np.float32)
        totals = [
            weights[np.searchsorted(keys, own)].sum(dtype=float)
            - SUPERTAG_WEIGHT * sum(math.log(scores[leaf.start][leaf.category]) for leaf in tree.leaves())
            for tree, own in zip(trees, features, strict=True)
        ]
        shares = np.exp(totals - logsumexp(totals))
        self.probabilities = {tuple(tree.steps()): share for tree, share in zip(trees, shares, strict=True)}
        self.parser = Parser(ParsingModel(GRAMMAR, kind, eisner, seen, keys, weights, SUPERTAG_WEIGHT))
        self.search = Search(betas=(0.01,), beam=0.0, seen_rules=seen_rules, relax=False)

    def parse(self, **changes):
        return parses_of(self.parser, self.scored, replace(self.search, **changes))[0]

    def marginals(self):
        totals = Counter()
        for steps, probability in self.probabilities.items():
            totals.update(dict.fromkeys(self.structure(steps), probability))
        return totals

    def structure(self, steps):
        return frozenset(each[:4] for each in find_dependencies(steps, GRAMMAR, self.words))


SETTINGS = [
    ("normal-form", True, False),
    ("normal-form", True, True),
    ("hybrid", True, False),
    ("dependency", False, True),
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
    expected = list(dict.fromkeys(map(case.structure, ranked[:150])))[:3]
    assert [case.structure(each.steps) for each in case.parse(nbest=3, distinct=True).ranked] == expected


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
