"""Slow and obvious twins of the dynamic programs."""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np

from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import (
    BACKWARD_COMPOSITION,
    BACKWARD_RULES,
    FORWARD_COMPOSITION,
    FORWARD_RULES,
    Rule,
    Step,
)
from ccgpipe.ccg.signature import LINK_NAMES
from ccgpipe.parsing.grammar.normal_form import state_rule
from ccgpipe.parsing.search import parts

ABSORBING = (Rule.LP, Rule.RP)
UNARY = (Rule.TR, Rule.LEX)


def _without_marks(node):
    while node.rule in ABSORBING:
        node = node.children[node.step.head]
    return node


def _has_absorbed(node, rule):
    return node.rule is rule or (node.rule is Rule.RP and _has_absorbed(node.children[0], rule))


def _is_normal(rule, left, right, eisner):
    if _has_absorbed(right, Rule.RP) or (rule is not Rule.RP and _has_absorbed(left, Rule.LP)):
        return False
    if (rule is Rule.LP and left.rule is Rule.RP) or (rule is Rule.RP and right.rule is Rule.LP):
        return False
    first, second = _without_marks(left).rule, _without_marks(right).rule
    return not eisner or not (
        (rule in FORWARD_RULES and first in FORWARD_COMPOSITION)
        or (rule in BACKWARD_RULES and second in BACKWARD_COMPOSITION)
        or (rule is Rule.FA and first is Rule.TR)
        or (rule is Rule.BA and second is Rule.TR)
    )


def all_derivations(grammar, choices, eisner=True, seen=None):
    """Every derivation with an allowed root, given each word's categories."""

    def allowed(steps):
        return [step for step in steps if seen is None or step in seen]

    @cache
    def over(start, end):
        found = [Derivation(category, index=start) for category in choices[start]] if end == start + 1 else []
        for split in range(start + 1, end):
            for left, right in product(over(start, split), over(split, end)):
                for step in allowed(grammar.binary(left.category, right.category)):
                    if _is_normal(step.rule, left, right, eisner):
                        found.append(Derivation(step.category, step.rule, (left, right)))
        for gives_atom in (True, False):
            found += [
                Derivation(step.category, step.rule, (child,))
                for child in found
                for step in allowed(grammar.unary(child.category))
                if step.category.is_atom == gives_atom and child.rule not in ABSORBING
            ]
        return found

    return [tree for tree in over(0, len(choices)) if grammar.is_root(tree.category)]


@cache
def _item(node):
    """What the chart packs a node under: its span, its category and its normal-form state."""
    state = 0
    if node.children:
        rule, (left, right) = state_rule(node.rule), (_item(node.children[side])[-1] for side in (0, -1))
        state = rule.gives | left & rule.keeps_left | right & rule.keeps_right
    return node.start, node.end, node.category, state


def within_beam(trees, cost, score, margin):
    """The derivations that the beam leaves, given each one's supertag cost and each subtree's score."""

    def link(node):
        return _item(node), node.rule, *map(_item, node.children)

    highest = min(map(cost, trees)) + margin
    links = {link(node) for tree in trees if cost(tree) <= highest for node in tree.postorder()}
    packed = defaultdict(set)
    for node in (node for tree in trees for node in tree.postorder()):
        packed[_item(node)].add(node)

    @cache
    def is_built(node):
        return link(node) in links and all(map(is_kept, node.children))

    @cache
    def best(item, head=None):
        return max(score(node) for node in packed[item] if is_built(node) and head in (None, node.head))

    def is_kept(node):
        return is_built(node) and best(_item(node), node.head) > best(_item(node)) - margin

    return list(filter(is_kept, trees))


def parts_of(tree, words, tables, pairs_heads):
    """What a derivation is scored by, read straight off the tree."""

    def number(category):
        return int(tables.numbers([category])[0])

    found = [parts.pack(parts.ROOT, number(tree.category), tree.head)]
    for node in tree.postorder():
        if node.is_leaf:
            found.append(parts.pack(parts.WORD, number(node.category), node.start))
            continue
        step = tables.step_number(Step(node.rule, node.category, node.step.children))
        found.append(parts.pack(parts.SPAN, step, node.start, node.children[0].end, node.end))
        if node.rule not in ABSORBING:
            others = [child.head for child in node.children if child.head != node.head]
            found.append(
                parts.pack(parts.HEADS, step, node.head, others[0] if others and pairs_heads else parts.NO_WORD)
            )
    for each in () if pairs_heads else find_dependencies(tree.steps(), tables.grammar, words):
        slot = each.slot << 2 | LINK_NAMES.index(each.link)
        found.append(parts.pack(parts.DEPENDENCY, number(each.category), each.head, each.argument, slot))
    return np.array(found)


def finite_difference(function, point, direction, step=1e-5):
    return (function(point + step * direction) - function(point - step * direction)) / (2 * step)


def assert_gradient(objective, seed=0):
    rng = np.random.default_rng(seed)
    weights = rng.normal(0, 0.2, objective.feature_count)
    _, observed, expected = objective.expectations(weights)
    gradient = observed - expected
    for direction in rng.normal(size=(3, len(weights))):
        slope = finite_difference(lambda w: objective.expectations(w).log_likelihood, weights, direction)
        assert abs(slope) > 1e-3
        np.testing.assert_allclose(gradient @ direction, slope, rtol=1e-4)
