"""Satisfiability of first-order formulas, by Z3."""

from collections.abc import Iterable, Sequence
from typing import Any

from ccgpipe.errors import CcgpipeError
from ccgpipe.semantics.drs.formulas import Notation
from ccgpipe.semantics.drs.structure import Box, Referent, Term


def require_z3() -> Any:
    try:
        import z3
    except ImportError:
        raise CcgpipeError("entailment needs the prover Z3: pip install 'ccgpipe[prove]'") from None
    return z3


def is_consistent(formulas: Iterable[Box], seconds: float) -> bool | None:
    """None if the prover cannot tell in that time."""
    z3 = require_z3()
    if seconds <= 0:
        return None
    solver = z3.SimpleSolver(ctx=z3.Context())  # its own context, so no result depends on an earlier problem
    solver.set(timeout=min(max(1, round(1000 * seconds)), 2**31), ctrl_c=False)
    solver.from_string(_Script().text(formulas))
    result = solver.check()
    return None if result == z3.unknown else result == z3.sat


class _Script(Notation):
    """SMT-LIB. Symbols are numbered, so no word reaches the prover."""

    true, conjunction, disjunction, implication, equivalence, universal = "true", "and", "or", "=>", "=", "forall"

    def __init__(self) -> None:
        super().__init__()
        self.symbols: dict[Any, str] = {}
        self.declarations = ["(declare-sort U 0)"]

    def text(self, formulas: Iterable[Box]) -> str:
        assertions = [f"(assert {self.formula(formula)})" for formula in formulas]
        return "\n".join(self.declarations + assertions)

    def symbol(self, key: Any, signature: str) -> str:
        if key not in self.symbols:
            self.symbols[key] = f"f{len(self.symbols)}"
            self.declarations.append(f"(declare-fun {self.symbols[key]} {signature})")
        return self.symbols[key]

    def term(self, term: Term) -> str:
        return super().term(term) if isinstance(term, Referent) else self.symbol(super().term(term), "() U")

    def atom(self, name: str, arguments: Sequence[str]) -> str:
        symbol = self.symbol((name, len(arguments)), f"({'U ' * len(arguments)}) Bool")
        return f"({symbol} {' '.join(arguments)})" if arguments else symbol

    def equality(self, left: str, right: str) -> str:
        return f"(= {left} {right})"

    def negated(self, formula: str) -> str:
        return f"(not {formula})"

    def joined(self, connective: str, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else f"({connective} {' '.join(parts)})"

    def quantified(self, quantifier: str, variables: Sequence[str], body: str) -> str:
        return f"({quantifier} ({' '.join(f'({variable} U)' for variable in variables)}) {body})"
