"""The terms in which a task declares its contextual predicates.

An attribute gives each word a string, or None. `SHAPE[-1]` is the predicate "the previous word's shape is X",
and `SHAPE[-1] & WORD[0]` a conjunction. A predicate does not fire where one of its attributes is None.
Models store attributes by name, so what a name means must never change.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ccgpipe.tagging.features.lexicon import Lexicon
from ccgpipe.tagging.sentences import Sentences

MOST_ATOMS = 3  # in one conjunction, beside the history
Reach = Literal["left", "right", "first", "last", "majority"]


@dataclass(frozen=True)
class Attribute:
    """A named property of words. Indexing it by an offset gives a predicate."""

    name: str

    def __getitem__(self, offset: int) -> "Predicate":
        return Predicate((Atom(self, offset),))


@dataclass(frozen=True)
class WordAttribute(Attribute):
    """An attribute of the word's spelling.

    `describe` gives the values of many word types at once. A word seen `below` times or more lacks it.
    """

    describe: Callable[[Sequence[str], Lexicon], Iterable[str | None]] = field(compare=False)
    below: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class PosAttribute(Attribute):
    """An attribute of the word's POS tag."""

    describe: Callable[[str], str | None] = field(compare=False)


@dataclass(frozen=True)
class DocumentAttribute(Attribute):
    """An attribute that depends on the whole document.

    Given a document's sentences, `describe` yields a value for each of its words in turn.
    """

    describe: Callable[[Sentences, Lexicon], Iterable[str | None]] = field(compare=False)


class Spread(Attribute):
    """Another word's attribute, chosen among the words of the sentence that have the attribute `where`."""

    def __init__(self, source: Attribute, reach: Reach, where: Attribute | None = None) -> None:
        super().__init__(f"{source.name} of {reach} {(where or source).name}")
        self.source, self.reach, self.where = source, reach, where or source


@dataclass(frozen=True)
class RealAttribute(Attribute):
    """A real-valued attribute.

    Up to `width` values for each word, each with an amount. It cannot be part of a conjunction.
    """

    width: int


@dataclass(frozen=True)
class WordAmounts(RealAttribute):
    """A real-valued attribute of the word's spelling. `describe` gives each word `width` amounts, or None."""

    describe: Callable[[Sequence[str], Lexicon], Sequence[Sequence[float] | None]] = field(compare=False)


TAG = Attribute("tag")  # the history: only TAG[-1] and TAG[-2] exist
LAST_TAG = Attribute("last tag")  # the word's latest tag in the earlier sentences of its document
POS_DISTRIBUTION = RealAttribute("POS distribution", 3)


class Atom(NamedTuple):
    """An attribute of the word at an offset from the one being tagged."""

    attribute: Attribute
    offset: int


@dataclass(frozen=True)
class Predicate:
    """A contextual predicate: a conjunction of atoms."""

    atoms: tuple[Atom, ...]

    def __post_init__(self) -> None:
        if not self.history <= {-1, -2}:
            raise ValueError(f"{self}: the history is the previous two tags")
        if len(self.observed) > MOST_ATOMS:
            raise ValueError(f"{self}: a conjunction has at most {MOST_ATOMS} attributes")
        if self.is_real and len(self.atoms) > 1:
            raise ValueError(f"{self}: a real-valued attribute must stand alone")

    def __and__(self, other: "Predicate") -> "Predicate":
        return Predicate(self.atoms + other.atoms)

    def __str__(self) -> str:
        return " & ".join(f"{attribute.name}[{offset}]" for attribute, offset in self.atoms)

    @property
    def history(self) -> set[int]:
        return {offset for attribute, offset in self.atoms if attribute == TAG}

    @property
    def observed(self) -> list[Atom]:
        return [atom for atom in self.atoms if atom.attribute != TAG]

    @property
    def is_real(self) -> bool:
        return any(isinstance(atom.attribute, RealAttribute) for atom in self.atoms)


def window(attribute: Attribute, first: int, last: int) -> tuple[Predicate, ...]:
    return tuple(attribute[offset] for offset in range(first, last + 1))


def attributes_of(predicates: Iterable[Predicate]) -> list[Attribute]:
    """Every attribute that the predicates need, each after those that it is made from."""

    def with_sources(attribute: Attribute) -> list[Attribute]:
        if isinstance(attribute, Spread):
            return [*with_sources(attribute.source), *with_sources(attribute.where), attribute]
        return [attribute]

    atoms = [atom for predicate in predicates for atom in predicate.observed]
    return list(dict.fromkeys(needed for atom in atoms for needed in with_sources(atom.attribute)))


def needs_pos(predicates: Iterable[Predicate]) -> bool:
    return any(isinstance(a, PosAttribute) or a == POS_DISTRIBUTION for a in attributes_of(predicates))
