"""The formulas in TPTP's first-order form, an axiom a sentence. The runners-up of an n-best list are comments."""

import re

from ccgpipe.formats.shared.formulas import formula_or_refusal
from ccgpipe.result import Parse
from ccgpipe.semantics.formulas import ALL, AND, ATOM, EQUALS, EXISTS, IFF, IMPLIES, NOT, OR, Formula, Variable
from ccgpipe.semantics.templates import Templates

_OPERATORS = {AND: "&", OR: "|", IMPLIES: "=>", IFF: "<=>", EXISTS: "?", ALL: "!"}
_PLAIN = re.compile(r"[a-z][A-Za-z0-9_]*")


def entry(parse: Parse, number: int, templates: Templates | None = None) -> str:
    best, *others = (_text(formula_or_refusal(each, number, templates), {}) for each in parse.ranked)
    lines = [f"% {_ascii(parse.text)}", f"fof(sentence_{number}, axiom, {best})."]
    lines += [f"% fof(sentence_{number}_{rank}, axiom, {text})." for rank, text in enumerate(others, 2)]
    return "\n".join(lines) + "\n\n"


def _text(formula: Formula, names: dict[Variable, str]) -> str:
    operator, *parts = formula
    if operator == ATOM:
        name = _functor(parts[0], len(parts[1]))
        return f"{name}({','.join(_argument(each, names) for each in parts[1])})" if parts[1] else name
    if operator == EQUALS:
        return f"({_argument(parts[0], names)} = {_argument(parts[1], names)})"
    if operator in (EXISTS, ALL):
        name = names.setdefault(parts[0], f"{parts[0].letter.upper()}{len(names) + 1}")
        return f"{_OPERATORS[operator]} [{name}] : {_text(parts[1], names)}"
    if operator == NOT:
        return f"~ {_text(parts[0], names)}"
    if not parts:
        return "$true" if operator == AND else "$false"
    return f"({f' {_OPERATORS[operator]} '.join([_text(each, names) for each in parts])})"


def _argument(argument: Variable | str, names: dict[Variable, str]) -> str:
    return names[argument] if isinstance(argument, Variable) else _functor(argument, 0)


def _functor(name: str, arity: int) -> str:
    """A prover allows a symbol only one arity, so `up` the adverb, `up_2` the preposition and `up_0` a name differ."""
    if arity != 1 or name[-1].isdecimal():
        name = f"{name}_{arity}"
    return name if _PLAIN.fullmatch(name) else f"'{_ascii(name, '~')}'"


def _ascii(text: str, escape: str = "\\") -> str:
    """TPTP allows only printable ASCII."""
    return re.sub(r"[^ -~]", lambda found: f"{escape}u{ord(found[0]):04x}", text)
