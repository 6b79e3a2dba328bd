"""Satisfiability of a problem's statements, by Z3."""

import time
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from ccgpipe.errors import CcgpipeError
from ccgpipe.semantics.drs.structure import Box
from ccgpipe.semantics.inference.smt import Script
from ccgpipe.semantics.inference.statements import Source, Statement

# Matching instantiates rules with the terms at hand, which finds long proofs but may never stop. Without it, Z3 adds
# only the instances that its candidate model violates, which soon finds a small countermodel.
_STRATEGIES = ({"ematching": False}, {"ematching": True})
_FIRST_EFFORT = 100_000  # in Z3's own steps, so that an answer does not depend on the machine's load
_GROWTH = 4
_MOST = 2**31


class OutOfTime(Exception):
    """The prover found neither a model nor a refutation."""


def require_z3() -> Any:
    try:
        import z3
    except ImportError:
        raise CcgpipeError("entailment needs the prover Z3: pip install 'ccgpipe[prove]'") from None
    return z3


class Prover:
    """Answers questions about one problem. It has its own context, so no answer depends on an earlier problem."""

    def __init__(self, seconds: float) -> None:
        self._z3 = require_z3()
        self._context = self._z3.Context()
        self._deadline = time.monotonic() + seconds

    def refutation(self, statements: Sequence[Statement], share: float = 1.0) -> list[Statement] | None:
        """Some of the statements that cannot all be true, or None if they have a model.

        Raises OutOfTime after this share of the time that is left.
        """
        z3, text = self._z3, _script(statements)
        switches = [z3.Bool(f"s{place}", self._context) for place in range(len(statements))]
        deadline = time.monotonic() + share * (self._deadline - time.monotonic())
        for attempt in count():
            if (seconds := deadline - time.monotonic()) <= 0:
                break
            round_, strategy = divmod(attempt, len(_STRATEGIES))
            solver = z3.SimpleSolver(ctx=self._context)
            solver.set(timeout=min(max(1, round(1000 * seconds)), _MOST), ctrl_c=False)
            solver.set(rlimit=min(_FIRST_EFFORT * _GROWTH**round_, _MOST), random_seed=round_, **_STRATEGIES[strategy])
            solver.from_string(text)
            result = solver.check(switches)
            if result == z3.sat:
                return None
            if result == z3.unsat:
                return [statements[at] for at in sorted(int(name.decl().name()[1:]) for name in solver.unsat_core())]
        raise OutOfTime


def is_consistent(formulas: Iterable[Box], seconds: float) -> bool:
    """Whether basic DRSs have a model. Raises OutOfTime."""
    return Prover(seconds).refutation([Statement(Source.PREMISE, "", formula) for formula in formulas]) is None


def _script(statements: Sequence[Statement]) -> str:
    script = Script()
    for statement in statements:
        script.survey(statement.box)
    assertions = [
        f"(declare-const s{place} Bool) (assert (=> s{place} {script.formula(statement.box)}))"
        for place, statement in enumerate(statements)
    ]
    return "\n".join(script.declarations + assertions)
