"""From a composed formula to a first-order one.

Definites take the widest scope, predicates under a modal get their world as an argument, reflexives get their
antecedent, and `exists x.(x = a & P(x))` becomes `P(a)`.
"""

from typing import Any

from ccgpipe.semantics.formulas import (
    ALL,
    AND,
    AT,
    ATOM,
    EQUALS,
    EXISTS,
    IMPLIES,
    NOT,
    THE,
    TRUE,
    A,
    Formula,
    Variable,
    join,
    to_text,
)

IN_WORLD = "_at"  # ends the name of a predicate that has a world as its last argument
_REFLEXIVE, _ANTECEDENT = "Self", "Agent"


def first_order(formula: Formula, exhaustive: tuple[str, ...] = ()) -> Formula:
    """With THE or A in `exhaustive`, such a phrase is taken to speak of everything that fits its description."""
    resolver = _Resolver(exhaustive)
    body = resolver.resolve(formula, None, True)
    for variable, restriction in reversed(resolver.definites.values()):
        body = _described(variable, restriction, body, THE in exhaustive)
    return body


def _described(variable: Variable, restriction: Formula, scope: Formula, is_exhaustive: bool) -> Formula:
    if is_exhaustive:
        return AND, (EXISTS, variable, restriction), (ALL, variable, (IMPLIES, restriction, scope))
    return EXISTS, variable, join(AND, (restriction, scope))


class _Resolver:
    def __init__(self, exhaustive: tuple[str, ...]) -> None:
        self.exhaustive = exhaustive
        self.definites: dict[str, tuple[Variable, Formula]] = {}  # by description, since a repeated one corefers
        self.values: dict[Any, Any] = {}  # of the variables that were eliminated
        self.local: set[Variable] = set()  # bound around the current place
        self.used: set[Any] = set()
        self.agent: Any = None

    def argument(self, argument: Any) -> Any:
        if argument == _REFLEXIVE and self.is_in_scope(self.agent):
            return self.agent
        argument = self.values.get(argument, argument)
        self.used.add(argument)
        return argument

    def is_in_scope(self, entity: Any) -> bool:
        is_definite = any(entity is variable for variable, _ in self.definites.values())
        return is_definite or entity in self.local or isinstance(entity, str)

    def resolve(self, formula: Formula, world: Any, is_asserted: bool = False) -> Formula:
        operator = formula[0]
        if operator == ATOM:
            name, arguments = formula[1], [self.argument(each) for each in formula[2]]
            if name == _ANTECEDENT:
                self.agent = arguments[-1]
            if world is None or name[0].isupper():  # roles hold in every world
                return ATOM, name, tuple(arguments)
            return ATOM, name + IN_WORLD, (*arguments, self.argument(world))
        if operator == AND:
            return join(AND, [self.resolve(each, world, is_asserted) for each in formula[1:]])
        if operator == THE and self.is_closed(formula[2]):
            return self.project(formula, world, is_asserted)
        if operator in (EXISTS, ALL, THE, A):
            return self.quantified(formula, world, is_asserted and operator != ALL)
        if operator == EQUALS:
            left, right = self.argument(formula[1]), self.argument(formula[2])
            return TRUE if left == right else (EQUALS, left, right)
        if operator == AT:
            return self.resolve(formula[2], formula[1])
        parts = [self.resolve(each, world) for each in formula[1:]]
        if operator == NOT and parts[0][0] == NOT:
            return parts[0][1]
        if operator == IMPLIES and TRUE in parts:
            return parts[1]
        return operator, *parts

    def project(self, formula: Formula, world: Any, is_asserted: bool) -> Formula:
        _, variable, restriction, scope = formula
        self.local.add(variable)
        restriction = self.resolve(restriction, None)
        self.local.remove(variable)
        names = {each: f"#{place}" for place, (each, _) in enumerate(self.definites.values())}
        self.values[variable] = self.definites.setdefault(to_text(restriction, names), (variable, restriction))[0]
        return self.resolve(scope, world, is_asserted)

    def quantified(self, formula: Formula, world: Any, is_asserted: bool) -> Formula:
        operator, variable, *parts = formula
        if variable.is_equated and operator != ALL and (value := self.equal_to(variable, (AND, *parts), set())):
            self.values[variable] = value
            return self.resolve((AND, *parts), world, is_asserted)
        self.local.add(variable)
        first = self.resolve(parts[0], world, is_asserted and len(parts) == 1)
        scope = self.resolve(parts[1], world, is_asserted) if len(parts) > 1 else TRUE
        self.local.remove(variable)
        if variable not in self.used:
            return join(AND, (first, scope))
        if operator == ALL:
            return TRUE if first == TRUE else (ALL, variable, first)
        is_exhaustive = is_asserted and operator in self.exhaustive and _has_negation(scope)
        return _described(variable, first, scope, is_exhaustive)

    def equal_to(self, variable: Variable, formula: Formula, inner: set[Variable]) -> Any:
        """What a conjunct equates the variable with, unless that is bound further in."""
        operator = formula[0]
        if operator == EQUALS and variable in formula[1:]:
            other = formula[1] if formula[2] is variable else formula[2]
            return None if other in inner or other is variable else self.argument(other)
        if operator in (EXISTS, THE, A):
            return self.equal_to(variable, (AND, *formula[2:]), inner | {formula[1]})
        found = (self.equal_to(variable, each, inner) for each in formula[1:]) if operator == AND else ()
        return next(filter(None, found), None)

    def is_closed(self, formula: Formula) -> bool:
        """Whether it mentions no variable of a quantifier around it."""
        operator = formula[0]
        if operator in (ATOM, EQUALS):
            arguments = formula[2] if operator == ATOM else formula[1:]
            return not any(each == _REFLEXIVE or self.values.get(each, each) in self.local for each in arguments)
        return all(self.is_closed(each) for each in formula[1:] if isinstance(each, tuple))


def _has_negation(formula: Formula) -> bool:
    if formula[0] in (ATOM, EQUALS):
        return False
    return formula[0] == NOT or any(_has_negation(each) for each in formula[1:] if isinstance(each, tuple))
