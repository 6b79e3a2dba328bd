"""The simplest normal-form derivation of a filled frame that has the intended dependencies."""

from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nsmallest
from itertools import product
from operator import itemgetter

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import Grammar
from ccgpipe.ccg.punctuation import reattach_marks
from ccgpipe.ccg.rules import BACKWARD_COMPOSITION, FORWARD_COMPOSITION, Rule, Step
from ccgpipe.errors import InputError
from ccgpipe.parsing.grammar.normal_form import state_rule
from tools.data.construction_bank.sampling import Constituent, Draft, Intended

_KEPT = 40  # derivations of each chart item
# A step also costs a point for each item in its left child, so that modifiers attach low.
_COSTS = {
    **dict.fromkeys(FORWARD_COMPOSITION | BACKWARD_COMPOSITION, 30),
    **dict.fromkeys([Rule.TR, Rule.LEX, Rule.LTC, Rule.RTC], 100),
    **dict.fromkeys([Rule.APPO, Rule.FUNNY, Rule.UCP], 1000),
}
_Item = tuple[int, int, Category, int]  # start, end, category and normal-form state
_Plan = int | tuple[Step, tuple["_Plan", ...]]  # a child of the constituent, or a step over smaller plans
_state_rule = cache(state_rule)


def derive(draft: Draft, grammar: Grammar) -> Derivation:
    texts = [word.text for word in draft.words]

    def build(node: Constituent | int) -> Derivation:
        if isinstance(node, int):
            return Derivation(draft.words[node].category, index=node)
        children = [build(child) for child in node.children]
        categories = tuple(child.category for child in children)
        lacking: list[set[Intended]] = []
        for plan in _plans(categories, node.category, grammar):
            tree = _follow(plan, children)
            dependencies = find_dependencies(tree.steps(), grammar, texts[tree.start : tree.end])
            present = {(d.head + tree.start, d.slot, d.argument + tree.start) for d in dependencies}
            lacking.append(set(node.intended) - present)
            if not lacking[-1]:
                return tree
        phrase = " ".join(texts[children[0].start : children[-1].end])
        if not lacking:
            raise InputError(f"the grammar makes no {node.category} of {phrase!r}: {' '.join(map(str, categories))}")
        fewest = min(lacking, key=len)
        missed = " ".join(f"{texts[head]}:{slot}:{texts[other]}" for head, slot, other in sorted(fewest))
        raise InputError(f"no derivation of {phrase!r} has all its intended dependencies; the nearest lacks {missed}")

    return reattach_marks(build(draft.root), grammar)


def _follow(plan: _Plan, children: Sequence[Derivation]) -> Derivation:
    if isinstance(plan, int):
        return children[plan]
    step, parts = plan
    return Derivation(step.category, step.rule, [_follow(part, children) for part in parts])


@cache
def _plans(categories: tuple[Category, ...], result: Category, grammar: Grammar) -> list[_Plan]:
    """The cheapest ways to make `result` of the categories, in order."""
    ways = _chart(categories, grammar)

    @cache
    def cheapest(item: _Item) -> list[tuple[int, _Plan]]:
        options: list[tuple[int, _Plan]] = [] if ways[item] else [(0, item[0])]
        for step, children in ways[item]:
            cost = _COSTS.get(step.rule, 0) + children[0][1] - children[0][0]
            for parts in product(*map(cheapest, children)):
                options.append((cost + sum(part[0] for part in parts), (step, tuple(part[1] for part in parts))))
        return nsmallest(_KEPT, options, key=itemgetter(0))

    roots = [item for item in ways if item[:3] == (0, len(categories), result)]
    return [plan for _, plan in sorted((option for root in roots for option in cheapest(root)), key=itemgetter(0))]


def _chart(categories: Sequence[Category], grammar: Grammar) -> dict[_Item, list[tuple[Step, tuple[_Item, ...]]]]:
    """Every item that CKY finds under the parser's normal forms, with the ways to build it."""
    ways: dict[_Item, list[tuple[Step, tuple[_Item, ...]]]] = {}
    cells: dict[tuple[int, int], list[_Item]] = {}

    def add(step: Step, *children: _Item) -> None:
        rule, left, right = _state_rule(step.rule), children[0], children[-1]
        if not (left[3] & rule.refuses_left or right[3] & rule.refuses_right):
            state = rule.gives | left[3] & rule.keeps_left | right[3] & rule.keeps_right
            item = (left[0], right[1], step.category, state)
            if item not in ways:
                cells[item[:2]].append(item)
            ways.setdefault(item, []).append((step, children))

    for start, end in _spans(len(categories)):
        cell = cells[start, end] = []
        if end == start + 1:
            cell.append((start, end, categories[start], 0))
            ways[cell[0]] = []
        for split in range(start + 1, end):
            for left, right in product(cells[start, split], cells[split, end]):
                for step in grammar.binary(left[2], right[2]):
                    add(step, left, right)
        for gives_atom in (True, False):
            for child in list(cell):
                for step in grammar.unary(child[2]):
                    if step.category.is_atom == gives_atom:
                        add(step, child)
    return ways


def _spans(length: int) -> Iterator[tuple[int, int]]:
    return ((start, start + width) for width in range(1, length + 1) for start in range(length - width + 1))
