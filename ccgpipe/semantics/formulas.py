"""Formulas, and their printing in NLTK's notation.

A formula is a plain tuple, which is several times quicker to build than an object. Its first item is its operator:

    (ATOM, predicate, arguments)   (EQUALS, a, b)     an argument is a Variable, or a string for a constant
    (NOT, f)   (AND, *fs)   (OR, *fs)   (IMPLIES, f, g)   (IFF, f, g)   (EXISTS, x, f)   (ALL, x, f)

These arise in composition, and `resolution` removes them:

    (THE, x, restriction, scope)   (A, x, restriction, scope)   (AT, world, f)

Only the terms in pictures have (LAMBDA, x, f), a Variable as a predicate, or a term as an argument.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Any

Formula = tuple[Any, ...]
ATOM, EQUALS, NOT, AND, OR, IMPLIES, IFF = "atom", "=", "-", "&", "|", "->", "<->"
EXISTS, ALL, LAMBDA, THE, A, AT = "exists", "all", "\\", "The", "An", "At"
TRUE: Formula = (AND,)
FALSE: Formula = (OR,)
_SEPARATORS = re.compile(r"[\s.,:/'’_-]+")
_RESERVED = re.compile(r"[a-z]\d*|all|and|exists?|forall|iff|implies|iota|not|or|some")


class Variable:
    """Equal only to itself, so nothing is ever captured. `letter` begins its printed name."""

    __slots__ = ("is_equated", "letter")

    def __init__(self, letter: str) -> None:
        self.letter = letter
        self.is_equated = False


@lru_cache(maxsize=1 << 16)
def symbol(text: str) -> str:
    """A name for a word's predicate or constant, which NLTK takes for neither a variable nor an operator."""
    name = text.lower() if text.isascii() and text.isalnum() else _spelt(text)
    return f"{name}_" if _RESERVED.fullmatch(name) else name


def _spelt(text: str) -> str:
    plain = _SEPARATORS.sub(" ", unicodedata.normalize("NFC", text.lower())).strip() or text
    spelt = re.sub(r"[^\w ]|_", lambda found: f" {unicodedata.name(found[0], 'character').lower()} ", plain)
    return "_".join(re.findall(r"\w+", spelt)) or "space"


def join(operator: str, parts: Any) -> Formula:
    """A flat conjunction or disjunction."""
    flat: list[Formula] = []
    for part in parts:
        if part[0] == operator:
            flat += part[1:]
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else (operator, *flat)


def to_text(formula: Formula, names: dict[Variable, str] | None = None) -> str:
    """`names` may name free variables."""
    return _Printer(names or {}).text(formula)


class _Printer:
    def __init__(self, names: dict[Variable, str]) -> None:
        self.names = names
        self.counts: dict[str, int] = {}

    def name(self, argument: Any) -> str:
        if isinstance(argument, Variable):
            return self.names.get(argument) or self.bind(argument)
        return argument if isinstance(argument, str) else self.text(argument)

    def bind(self, variable: Variable) -> str:
        letter = variable.letter
        count = self.counts[letter] = self.counts.get(letter, 0) + 1
        name = self.names[variable] = letter if count == 1 else f"{letter}{count}"
        return name

    def text(self, formula: Formula) -> str:
        operator = formula[0]
        if operator == ATOM:
            head = self.name(formula[1])
            return f"{head}({','.join([self.name(each) for each in formula[2]])})" if formula[2] else head
        if operator in (EXISTS, ALL, LAMBDA):
            names = []
            while formula[0] == operator:
                names.append(self.bind(formula[1]))
                formula = formula[2]
            return f"{operator}{'' if operator == LAMBDA else ' '}{' '.join(names)}.{self.text(formula)}"
        if operator == NOT:
            return f"-{self.text(formula[1])}"
        if operator == EQUALS:
            return f"({self.name(formula[1])} = {self.name(formula[2])})"
        if operator in (THE, A):
            return self.text((EXISTS, formula[1], join(AND, formula[2:])))
        if operator == AT:
            return f"{AT}({self.name(formula[1])},{self.text(formula[2])})"
        if len(formula) == 1:
            return "True" if operator == AND else "False"
        return f"({f' {operator} '.join([self.text(each) for each in formula[1:]])})"
