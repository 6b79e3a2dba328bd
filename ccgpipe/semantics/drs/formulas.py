"""A basic DRS written as a first-order formula, in NLTK's notation or another's."""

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
    from nltk.sem import Expression
    from nltk.sem.logic import LogicalExpressionException

    try:
        return Expression.fromstring(to_text(box))
    except (LogicalExpressionException, RecursionError):
        raise FormulaTooLarge("its formula is nested too deeply for NLTK") from None
