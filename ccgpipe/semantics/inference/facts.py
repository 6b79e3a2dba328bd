"""What grammar/knowledge.txt says of English words: scales, units, classes and postulates."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ccgpipe.semantics.lexicon.templates import entries
from ccgpipe.semantics.lexicon.terms import Compiled, compile_term
from ccgpipe.semantics.lexicon.types import T
from ccgpipe.support.files import packaged


class Scale(NamedTuple):
    """The adjectives for the two ends of one scale."""

    high: list[str]
    low: list[str]


class Facts(NamedTuple):
    """The file's entries. `signs` tells whether a larger measure is a higher degree of an adjective, or a lower."""

    scales: list[Scale]
    signs: dict[str, int]
    units: dict[str, tuple[Fraction, str]]  # each as a multiple of another
    classes: dict[str, frozenset[str]]  # their members
    postulates: list[tuple[str, Compiled]]
    conventions: list[tuple[str, Compiled]]  # postulates for texts that describe one scene


@cache
def standard_facts() -> Facts:
    facts = Facts([], {}, {}, {}, [], [])
    for _, entry in entries(packaged("grammar") / "knowledge.txt"):
        kind, first, second = entry.split(" : ")
        if kind in ("postulate", "in one scene"):
            term = compile_term(second, T)
            (facts.postulates if kind == "postulate" else facts.conventions).extend(
                (word, term) for word in _listed(first)
            )
        elif kind == "class":
            facts.classes[first] = frozenset(_listed(second))
        elif kind == "unit":
            sizes = (member.split() for member in _listed(second))
            facts.units.update((name, (Fraction(size), first)) for name, size in [(first, "1"), *sizes])
        else:
            facts.scales.append(scale := Scale(_listed(first), _listed(second)))
            if kind == "measured scale":
                facts.signs.update(dict.fromkeys(scale.high, 1) | dict.fromkeys(scale.low, -1))
    return facts


def _listed(field: str) -> list[str]:
    return [member.strip() for member in field.split("|")]
