"""Satisfiability of first-order formulas, by Z3."""

from collections.abc import Iterable
from typing import Any

from ccgpipe.errors import CcgpipeError
from ccgpipe.semantics.formulas import ALL, AND, ATOM, EQUALS, EXISTS, IFF, IMPLIES, NOT, OR, Formula, Variable

_OPERATORS = {NOT: "not", AND: "and true", OR: "or false", IMPLIES: "=>", IFF: "=", EXISTS: "exists", ALL: "forall"}


def require_z3() -> Any:
    try:
        import z3
    except ImportError:
        raise CcgpipeError("entailment needs the prover Z3: pip install 'ccgpipe[prove]'") from None
    return z3


def is_consistent(formulas: Iterable[Formula], seconds: float) -> bool | None:
    """None if the prover cannot tell in that time."""
    z3 = require_z3()
    if seconds <= 0:
        return None
    solver = z3.SimpleSolver(ctx=z3.Context())  # its own context, so no result depends on an earlier problem
    solver.set(timeout=min(max(1, round(1000 * seconds)), 2**31), ctrl_c=False)
    solver.from_string(_Script().text(formulas))
    result = solver.check()
    return None if result == z3.unknown else result == z3.sat


class _Script:
    """SMT-LIB. Symbols are numbered, so no word reaches the prover."""

    def __init__(self) -> None:
        self.names: dict[Any, str] = {}
        self.declarations = ["(declare-sort U 0)"]

    def text(self, formulas: Iterable[Formula]) -> str:
        assertions = [f"(assert {self.formula(each)})" for each in formulas]
        return "\n".join(self.declarations + assertions)

    def name(self, key: Any, signature: str = "() U") -> str:
        if key not in self.names:
            self.names[key] = f"s{len(self.names)}"
            if not isinstance(key, Variable):
                self.declarations.append(f"(declare-fun {self.names[key]} {signature})")
        return self.names[key]

    def formula(self, formula: Formula) -> str:
        operator, *parts = formula
        if operator == ATOM:
            name = self.name((parts[0], len(parts[1])), f"({'U ' * len(parts[1])}) Bool")
            return f"({name} {' '.join(map(self.name, parts[1]))})" if parts[1] else name
        if operator == EQUALS:
            return f"(= {' '.join(map(self.name, parts))})"
        if operator in (EXISTS, ALL):
            return f"({_OPERATORS[operator]} (({self.name(parts[0])} U)) {self.formula(parts[1])})"
        return f"({_OPERATORS[operator]} {' '.join(map(self.formula, parts))})"
