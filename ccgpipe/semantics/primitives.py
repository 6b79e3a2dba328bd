"""What compiled terms call to build formulas. A meaning is a curried Python function that ends in a formula."""

from collections.abc import Callable
from typing import Any

from ccgpipe.errors import FormulaTooLarge
from ccgpipe.semantics.formulas import ALL, AND, AT, ATOM, EQUALS, EXISTS, NOT, THE, TRUE, A, Formula, Variable

MAX_SIZE = 2000  # quantifiers and coordinations in one sentence's formula
Meaning = Any
Property = Callable[[Any], Formula]


def anything(_: object) -> Formula:
    return TRUE


def conjoin(left: Formula, right: Formula) -> Formula:
    if left is TRUE or right is TRUE:
        return right if left is TRUE else left
    return (left if left[0] == AND else (AND, left)) + (right[1:] if right[0] == AND else (right,))


def equate(left: Any, right: Any) -> Formula:
    for each in (left, right):
        if isinstance(each, Variable):
            each.is_equated = True
    return EQUALS, left, right


def individual(entity: Any) -> Meaning:
    """The noun phrase that names an entity."""
    return lambda restriction: lambda scope: conjoin(restriction(entity), scope(entity))


def be(phrase: Meaning, entity: Any) -> Formula:
    """Partee's BE: the entity fits the noun phrase. A definite only describes here, so it does not project."""
    formula = phrase(anything)(lambda other: equate(other, entity))
    return (A, *formula[1:]) if formula[0] == THE else formula


def feed(meaning: Meaning, arguments: tuple[Meaning, ...]) -> Meaning:
    for argument in arguments:
        meaning = meaning(argument)
    return meaning


def abstract(count: int, body: Callable[[tuple[Meaning, ...]], Meaning], taken: tuple[Meaning, ...] = ()) -> Meaning:
    """The curried function of `count` arguments that hands them all to `body`."""
    return (lambda argument: abstract(count - 1, body, (*taken, argument))) if count else body(taken)


class Builder:
    """Builds one sentence's quantifiers, and stops when there are too many."""

    def __init__(self) -> None:
        self.size = 0

    def grow(self) -> None:
        self.size += 1
        if self.size > MAX_SIZE:
            raise FormulaTooLarge(f"its formula has more than {MAX_SIZE} quantifiers and coordinations")

    def bind(self, operator: str, letter: str, body: Property) -> Formula:
        self.grow()
        variable = Variable(letter)
        return operator, variable, body(variable)

    def refer(self, operator: str, restriction: Property, scope: Property) -> Formula:
        self.grow()
        variable = Variable("x")
        return operator, variable, restriction(variable), scope(variable)

    def link(self, clause: Meaning, relation: Property) -> Formula:
        """Assert a clause, and relate its event. A denied clause has no event to relate, and a copula has a state."""

        def related(thing: Any) -> Formula:
            if isinstance(thing, Variable) and thing.letter == "e":
                return relation(thing)
            return self.bind(EXISTS, "e", lambda state: conjoin((ATOM, "State", (state, thing)), relation(state)))

        before = self.size
        plain = clause(anything)
        if _denies(plain):
            return plain
        self.size = before + 1
        return clause(related)


def _denies(formula: Formula) -> bool:
    if formula[0] == AND:
        return any(map(_denies, formula[1:]))
    return formula[0] == NOT or (formula[0] in (EXISTS, ALL, THE, A, AT) and _denies(formula[-1]))
