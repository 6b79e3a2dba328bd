"""Filling in the feature that a modifier or raised category leaves open, from the clause that it combines with."""

from collections.abc import Iterator

from ccgpipe.ccg.category import Category, atom, functor
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import COMBINATORS, Rule, Step

_S = atom("S")
_Part = tuple[Derivation, Category]  # a node, and a part of its category


def with_features(root: Derivation) -> list[Step]:
    """The steps in postorder. The bare S's of one category all stand for one feature."""
    nodes = list(root.postorder())
    bound: dict[Derivation | Category, Derivation | Category] = {}

    def value(key: Derivation | Category) -> Derivation | Category:
        while key in bound:
            key = bound[key]
        return key

    for node in nodes:
        for (left, first), (right, second) in _matching_parts(node):
            for one, other in zip(_clauses(first), _clauses(second), strict=False):
                this, that = value(left if one is _S else one), value(right if other is _S else other)
                if this is not that and isinstance(this, Derivation):
                    bound[this] = that
                elif this is not that and isinstance(that, Derivation):
                    bound[that] = this
    filled = {node: _filled(node.category, value(node)) for node in nodes}
    return [Step(node.rule, filled[node], tuple(map(filled.__getitem__, node.children))) for node in nodes]


def _matching_parts(node: Derivation) -> Iterator[tuple[_Part, _Part]]:
    if node.rule in COMBINATORS:
        primary, secondary = node.children[node.step.primary], node.children[1 - node.step.primary]
        result, taken = node.category, secondary.category
        for _ in range(node.step.degree):
            yield (node, result.argument), (secondary, taken.argument)
            result, taken = result.result, taken.result
        yield (primary, primary.category.argument), (secondary, taken)
        yield (primary, primary.category.result), (node, result)
    elif node.rule in (Rule.CONJ, Rule.LP, Rule.RP):
        head = node.children[node.step.head]
        yield (node, node.category.result if node.rule is Rule.CONJ else node.category), (head, head.category)


def _clauses(category: Category) -> list[Category]:
    if category.is_atom:
        return [category] if category.name == "S" else []
    return _clauses(category.result) + _clauses(category.argument)


def _filled(category: Category, clause: Derivation | Category) -> Category:
    if isinstance(clause, Derivation) or category.is_atom:
        return clause if category is _S and isinstance(clause, Category) else category
    return functor(_filled(category.result, clause), category.slash, _filled(category.argument, clause))
