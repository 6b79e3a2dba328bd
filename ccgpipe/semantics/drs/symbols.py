"""The printed names of predicates, constants, numbers and referents."""

import re
import unicodedata
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

from ccgpipe.semantics.drs.structure import Referent

IN_WORLD, IN_STATE = "_at", "_during"  # these end the name of a predicate that has a world or a state as an argument
_SEPARATORS = re.compile(r"[\s.,:/'’_-]+")
_RESERVED = re.compile(r"[a-z]\d*|all|and|exists?|forall|iff|implies|iota|not|or|some")
_IN_NUMBER = re.compile(r"(?<![^\s(])-(?=\.?\d)|(?<=\d)/(?=\d)|(?<![^\d\s-])\.(?=\d)")
_SIGNS = {"-": " minus ", "/": " over ", ".": " point "}


@lru_cache(maxsize=1 << 16)
def symbol(text: str) -> str:
    """A name for a word's predicate or constant, which NLTK takes for neither a variable nor an operator."""
    is_plain = text.isascii() and text.replace(" ", "").isalnum()
    name = "_".join(text.lower().split()) if is_plain else _spelt(text)
    return f"{name}_" if _RESERVED.fullmatch(name) or name.endswith((IN_WORLD, IN_STATE)) else name


def _spelt(text: str) -> str:
    signed = _IN_NUMBER.sub(lambda sign: _SIGNS[sign[0]], unicodedata.normalize("NFC", text.lower()))
    plain = _SEPARATORS.sub(" ", signed).strip() or text
    spelt = re.sub(r"[^\w ]|_", lambda mark: f" {unicodedata.name(mark[0], 'character').lower()} ", plain)
    return "_".join(re.findall(r"\w+", spelt)) or "space"


@lru_cache(maxsize=1 << 14)
def number_text(number: Fraction) -> str:
    """A number as people write it: -200, 0.5, or 1/3 where no decimal is exact."""
    with localcontext(prec=60):
        decimal = Decimal(number.numerator) / number.denominator
    return f"{decimal:f}" if Fraction(decimal) == number else str(number)


def constant_symbol(constant: str | Fraction) -> str:
    """A constant as a logic's name, such as `minus_200` or `0_point_5`."""
    if isinstance(constant, str):
        return constant if re.fullmatch(r"\w+", constant) else symbol(constant)
    return symbol(number_text(constant))


class ReferentNames(dict[Referent, str]):
    """Names referents by their sorts as they are asked for: x, x2, e, x3."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def __missing__(self, referent: Referent) -> str:
        name = self[referent] = self.fresh(referent.sort.value)
        return name

    def fresh(self, letter: str) -> str:
        count = self._counts[letter] = self._counts.get(letter, 0) + 1
        return letter if count == 1 else f"{letter}{count}"
