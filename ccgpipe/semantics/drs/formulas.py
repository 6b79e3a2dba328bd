"""A basic DRS written as a first-order formula, in NLTK's notation or another's."""

import re
from collections.abc import Sequence
from typing import Any

from ccgpipe.errors import FormulaTooLarge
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
from ccgpipe.semantics.drs.symbols import ReferentNames, constant_symbol

_LONGEST_CHAIN = 40  # NLTK refuses a depth of 200, and counts each link in a chain of conjuncts
_SAFE_DEPTH = 150
_NESTING = re.compile(r"\b(?:exists|all) [^.]*|[-()&|\\]")
_TOO_DEEP = "its formula is nested too deeply for NLTK"


class Notation:
    """The standard translation of a basic DRS (Kamp and Reyle 1993). A subclass may spell it for another reader."""

    true, conjunction, disjunction, implication, equivalence = "True", "&", "|", "->", "<->"
    existential, universal = "exists", "all"

    def __init__(self) -> None:
        self.names = ReferentNames()

    def formula(self, box: Box) -> str:
        if FRAGMENTS in box.conditions and len(box.conditions) > 1:  # it comes first, for programs to find
            rest = Box(box.referents, tuple(item for item in box.conditions if item != FRAGMENTS))
            return self.joined(self.conjunction, [self.condition(FRAGMENTS), self.formula(rest)])
        variables = [self.term(referent) for referent in box.referents]
        body = self.conjoined(box.conditions)
        return self.quantified(self.existential, variables, body) if variables else body

    def conjoined(self, conditions: Sequence[Condition]) -> str:
        return self.joined(self.conjunction, [self.condition(item) for item in conditions]) if conditions else self.true

    def condition(self, condition: Condition) -> str:
        if type(condition) is Predicate:
            return self.atom(condition.name, [self.term(term) for term in condition.arguments])
        if type(condition) is Equality:
            return self.equality(self.term(condition.left), self.term(condition.right))
        if type(condition) is Negation:
            return self.negated(self.formula(condition.box))
        if type(condition) is Disjunction:
            return self.joined(self.disjunction, [self.formula(box) for box in condition.boxes])
        if type(condition) is Equivalence:
            return self.joined(self.equivalence, [self.formula(condition.left), self.formula(condition.right)])
        assert type(condition) is Implication, "the DRS is not basic"
        variables, given = (
            [self.term(referent) for referent in condition.antecedent.referents],
            condition.antecedent.conditions,
        )
        sides = [self.conjoined(given)] if given else []
        body = self.joined(self.implication, [*sides, self.formula(condition.consequent)])
        return self.quantified(self.universal, variables, body) if variables else body

    def term(self, term: Term) -> str:
        return self.names[term] if isinstance(term, Referent) else constant_symbol(term)

    def atom(self, name: str, arguments: Sequence[str]) -> str:
        return f"{name}({','.join(arguments)})" if arguments else name

    def equality(self, left: str, right: str) -> str:
        return f"({left} = {right})"

    def negated(self, formula: str) -> str:
        return f"-{formula}"

    def joined(self, connective: str, parts: Sequence[str]) -> str:
        if len(parts) > _LONGEST_CHAIN:
            step = _LONGEST_CHAIN
            return self.joined(
                connective, [self.joined(connective, parts[at : at + step]) for at in range(0, len(parts), step)]
            )
        return parts[0] if len(parts) == 1 else f"({f' {connective} '.join(parts)})"

    def quantified(self, quantifier: str, variables: Sequence[str], body: str) -> str:
        return f"{quantifier} {' '.join(variables)}.{body}"


def to_text(box: Box) -> str:
    """A basic DRS in NLTK's notation."""
    return Notation().formula(box)


def to_expression(box: Box) -> Any:
    """A basic DRS as an NLTK expression. Raises FormulaTooLarge for one that is too deep for NLTK."""
    return read_formula(to_text(box))


def read_formula(text: str) -> Any:
    """NLTK's expression for a formula. Raises FormulaTooLarge if NLTK cannot read it, or cannot print it again."""
    from nltk.sem import Expression
    from nltk.sem.logic import LogicalExpressionException

    try:
        expression = Expression.fromstring(text)
        if not _is_shallow(text):
            expression.free(), str(expression)  # these recurse once for each variable
    except RecursionError:
        raise FormulaTooLarge(_TOO_DEEP) from None
    except LogicalExpressionException as error:
        cause = str(error).splitlines()[0]
        raise FormulaTooLarge(
            _TOO_DEEP if "depth" in cause else f"NLTK cannot read its formula: {cause:.200}"
        ) from None
    return expression


def checked_text(text: str) -> str:
    """The same formula, if NLTK can read it. Only a deep one is tried, since NLTK is slow."""
    if not _is_shallow(text):
        read_formula(text)
    return text


def _is_shallow(text: str) -> bool:
    """Whether no path through a formula passes many brackets, variables and operators."""
    if len(text) < 2 * _SAFE_DEPTH:
        return True
    depths = [0]
    for mark in _NESTING.findall(text):
        if mark == ")":
            depths.pop()
        elif mark == "(":
            depths.append(depths[-1] + 1)
        else:
            depths[-1] += max(1, mark.count(" "))
        if depths[-1] > _SAFE_DEPTH:
            return False
    return True
