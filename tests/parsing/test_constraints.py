import random
from dataclasses import replace
from itertools import combinations

import pytest

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.constraints import CATEGORY, CONSTITUENT, FORBIDDEN, Constraint, fits, unmet
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import Rule
from tests.oracles import all_derivations
from tests.parsing.problems import SENTENCES, parses_of
from tests.parsing.test_brute_force import GRAMMAR, Case


def obeys(tree, constraint):
    kind, start, end, category, *_ = constraint
    if kind == CONSTITUENT:
        over = [node for node in tree.postorder() if (node.start, node.end) == (start, end)]
        return any(category is None or fits(node.category, category) for node in over)
    return fits(tree.leaves()[start].category, category) == (kind == CATEGORY)


def some_constraints(case, trees, rng):
    """A few that hold for one of the trees."""
    tree = rng.choice(trees)
    nodes = [node for node in tree.postorder() if not node.is_leaf]
    found = [
        Constraint(CONSTITUENT, node.start, node.end, rng.choice([None, node.category]), "")
        for node in rng.sample(nodes, rng.randint(1, 3))
    ]
    for leaf in rng.sample(tree.leaves(), 2):
        other = rng.choice(list(case.supertags[leaf.start]))
        found.append(Constraint(CATEGORY if other is leaf.category else FORBIDDEN, leaf.start, leaf.end, other, ""))
    return found


def parse_with(case, constraints, **changes):
    scored = case.scored._replace(constraints=[constraints])
    return parses_of(case.parser, scored, replace(case.search, **changes))[0]


@pytest.fixture(
    scope="module",
    params=[(0, "normal-form", False, True), (1, "hybrid", True, False), (3, "normal-form", False, False)],
    ids=["attachment", "coordination", "punctuation"],
)
def case(request):
    number, kind, seen_rules, has_structure = request.param
    return Case(SENTENCES[number], kind, True, seen_rules, has_structure)


def test_the_chart_has_just_the_derivations_that_obey(case):
    rng, pruned = random.Random(0), 0
    for _ in range(12):
        constraints = some_constraints(case, case.trees, rng)
        obeying = [tuple(tree.steps()) for tree in case.trees if all(obeys(tree, each) for each in constraints)]
        total = sum(map(case.probabilities.get, obeying))
        found = {tuple(each.steps): each.probability for each in parse_with(case, constraints, nbest=999).ranked}
        assert found == pytest.approx({steps: case.probabilities[steps] / total for steps in obeying}, rel=1e-4)
        assert found[tuple(parse_with(case, constraints).steps)] == pytest.approx(max(found.values()), rel=1e-4)
        pruned += len(obeying) < len(case.trees)
    assert pruned


def test_a_bracket_overrules_the_normal_form():
    sentence = r"we|NP will|(S[dcl]\NP)/(S[b]\NP) sell|(S[b]\NP)/NP the|NP[nb]/N old|N/N hats|N"
    case = Case(sentence, "normal-form", True, False, False)
    normal, loose = (
        {(node.start, node.end) for tree in trees for node in tree.postorder()}
        for trees in (case.trees, all_derivations(GRAMMAR, case.supertags, eisner=False))
    )
    assert len(loose - normal) > 3
    for start, end in combinations(range(len(case.words) + 1), 2):
        constraint = Constraint(CONSTITUENT, start, end, None, "")
        parse = parse_with(case, [constraint])
        assert parse.status == "ok" and obeys(parse.tree, constraint) == ((start, end) in loose)


def test_of_clashing_constraints_no_more_could_be_met():
    case, rng, clashes = Case(SENTENCES[0], "normal-form", False, False, False), random.Random(2), 0
    for _ in range(10):
        constraints = [each for _ in range(3) for each in some_constraints(case, case.trees, rng)]
        constraints = [each for each in constraints if each.kind == CONSTITUENT]
        parse = parse_with(case, constraints)
        met = [each for each in constraints if obeys(parse.tree, each)]
        broken = unmet(constraints, parse.steps)
        assert parse.status == "ok" and broken == [each for each in constraints if each not in met]
        assert not any(all(obeys(tree, each) for each in [*met, extra]) for tree in case.trees for extra in broken)
        clashes += bool(broken)
    assert clashes


@pytest.mark.parametrize(
    ("category", "pattern", "expected"),
    [
        ("S[dcl]\\NP", "S\\NP", True),
        ("S\\NP", "S[dcl]\\NP", False),
        ("NP[nb]/N", "NP/N", True),
        ("(S[dcl]\\NP)/(S[b]\\NP)", "(S\\NP)/(S\\NP)", False),
        ("NP[conj]", "NP", False),
    ],
)
def test_a_pattern_leaves_open_the_features_that_it_omits(category, pattern, expected):
    assert fits(Category(category), Category(pattern)) == expected


def test_glue_makes_no_constituent():
    noun = Category("N")
    tree = Derivation(noun, Rule.GLUE, [Derivation(noun, index=0), Derivation(noun, index=1)])
    bracket = Constraint(CONSTITUENT, 0, 2, None, "")
    assert unmet([bracket], tree.steps()) == [bracket]
