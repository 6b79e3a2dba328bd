"""Comparing our formula for a basic DRS with the one that `nltk.sem.drt` makes of the same nodes."""

from collections.abc import Hashable, Iterator
from functools import reduce
from itertools import count
from typing import Any

from nltk.sem import drt, logic

from ccgpipe.semantics.drs.structure import (
    FRAGMENTS,
    Box,
    Condition,
    Disjunction,
    Equality,
    Equivalence,
    Implication,
    Negation,
    Predicate,
    Referent,
    Term,
)
from ccgpipe.semantics.drs.symbols import constant_symbol
from tools.figures.meaning_tools import is_first_order

_TRUE = "True"


def agrees(formula: logic.Expression, box: Box) -> bool:
    """Whether a formula is closed, and is NLTK's translation of the box but for names and brackets."""
    return is_first_order(formula) and _Shape().of(formula) == _Shape().of(_Translator().drs(box).fol())


class _Translator:
    """Builds NLTK's DRS from our nodes. None of our printers has a part in it."""

    def __init__(self) -> None:
        self.variables: dict[Referent, logic.Variable] = {}

    def drs(self, box: Box) -> drt.DRS:
        conditions = list(map(self.condition, box.conditions)) or [_constant(_TRUE)]  # NLTK needs a condition
        return drt.DRS(list(map(self.variable, box.referents)), conditions)

    def condition(self, condition: Condition) -> Any:
        match condition:
            case Predicate(name, arguments):
                return reduce(drt.DrtApplicationExpression, map(self.term, arguments), _constant(name))
            case Equality(left, right):
                return drt.DrtEqualityExpression(self.term(left), self.term(right))
            case Negation(box):
                return drt.DrtNegatedExpression(self.drs(box))
            case Disjunction(boxes):
                return reduce(drt.DrtOrExpression, map(self.drs, boxes))
            case Implication(antecedent, consequent):
                given = self.drs(antecedent)
                return drt.DRS(given.refs, given.conds, self.drs(consequent))
            case Equivalence(left, right):  # NLTK has none
                sides = self.drs(left), self.drs(right)
                return drt.DRS([], [drt.DRS([], [one], other) for one, other in (sides, sides[::-1])])
        raise ValueError(f"a basic DRS has no {type(condition).__name__}")

    def term(self, term: Term) -> Any:
        if isinstance(term, Referent):
            return drt.DrtIndividualVariableExpression(self.variable(term))
        return _constant(constant_symbol(term))

    def variable(self, referent: Referent) -> logic.Variable:
        return self.variables.setdefault(referent, logic.Variable(f"z{len(self.variables)}"))


def _constant(name: str) -> drt.DrtConstantExpression:
    return drt.DrtConstantExpression(logic.Variable(name))


class _Shape:
    """A formula without its variables' names, the order of a run of like quantifiers, or the brackets of a chain."""

    def __init__(self) -> None:
        self.numbers = count()
        self.is_in_fragments = False  # we print that mark first, wherever its condition is

    def of(self, formula: logic.Expression) -> Hashable:
        return self.formula(formula, {}), self.is_in_fragments

    def formula(self, formula: logic.Expression, bound: dict[logic.Variable, list[int]]) -> Hashable:
        conjuncts = tuple(self.conjuncts(formula, bound))
        return conjuncts[0] if len(conjuncts) == 1 else ("and", *conjuncts)

    def conjuncts(self, formula: logic.Expression, bound: dict[logic.Variable, list[int]]) -> Iterator[Hashable]:
        kind = type(formula)
        if kind is logic.AndExpression:
            for part in _chain(formula):
                yield from self.conjuncts(part, bound)
        elif kind is logic.IffExpression:
            yield from self.conjuncts(logic.ImpExpression(formula.first, formula.second), bound)
            yield from self.conjuncts(logic.ImpExpression(formula.second, formula.first), bound)
        elif kind is logic.OrExpression:
            yield ("or", *(self.formula(part, bound) for part in _chain(formula)))
        elif kind is logic.ImpExpression and str(formula.first) == _TRUE:
            yield from self.conjuncts(formula.second, bound)
        elif kind in (logic.ImpExpression, logic.EqualityExpression):
            yield kind.__name__, self.formula(formula.first, bound), self.formula(formula.second, bound)
        elif kind is logic.NegatedExpression:
            yield kind.__name__, self.formula(formula.term, bound)
        elif kind is logic.ApplicationExpression:
            yield (str(formula.pred), *(self.formula(argument, bound) for argument in formula.args))
        elif isinstance(formula, logic.QuantifiedExpression):
            yield self.quantified(formula, bound)
        elif formula.variable in bound:
            number = bound[formula.variable]  # it is given at the first use
            number += [] if number else [next(self.numbers)]
            yield number[0]
        elif str(formula) == FRAGMENTS.name:
            self.is_in_fragments = True
        elif str(formula) != _TRUE:
            yield str(formula)

    def quantified(self, formula: logic.Expression, bound: dict[logic.Variable, list[int]]) -> Hashable:
        kind, own = type(formula), dict[logic.Variable, list[int]]()
        while True:
            if type(formula) is kind:
                own[formula.variable], formula = [], formula.term
            elif type(formula) is logic.ImpExpression and str(formula.first) == _TRUE:
                formula = formula.second
            else:
                body = self.formula(formula, bound | own)
                return kind.__name__, frozenset(number for numbers in own.values() for number in numbers), body


def _chain(formula: logic.Expression) -> list[logic.Expression]:
    """The parts that one connective joins."""
    parts, waiting = [], [formula]
    while waiting:
        if type(part := waiting.pop()) is type(formula):
            waiting += [part.second, part.first]
        else:
            parts.append(part)
    return parts
