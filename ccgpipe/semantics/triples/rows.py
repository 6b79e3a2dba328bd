"""A row before it is worded: its two arguments, and what stands between them."""

from enum import Enum, auto
from typing import NamedTuple

from ccgpipe.semantics.drs.structure import Referent
from ccgpipe.semantics.triples.extents import Span
from ccgpipe.semantics.triples.index import Place


class Kind(Enum):
    """The construction that a row comes from."""

    CLAUSE = auto()
    RELATIVE = auto()
    PARTICIPLE = auto()  # or an infinitive
    REDUCED = auto()  # a participle that modifies its subject
    APPOSITION = auto()
    ROLE = auto()  # "is the capital of"
    PLACE = auto()
    EXAMPLE = auto()
    NOMINALISATION = auto()
    POSSESSIVE = auto()


class Argument(NamedTuple):
    """A subject or an object. A clause or an adjective has no referent."""

    span: Span
    head: int
    role: str
    referent: Referent | None = None
    is_list: bool = False  # the words are those of a whole list, and the referent is one of its items


class Row(NamedTuple):
    """One triple, still in tokens."""

    subject: Argument
    relation: str
    predicate: str
    object: Argument | None
    verb: int
    place: Place | None
    kind: Kind
    link: int | None = None  # the token that joins the object to the verb
    omitted: tuple[str, ...] = ()  # the event's other participants, which a denial may be about
    is_future: bool = False
    kept: tuple[Argument, ...] = ()  # the participants that stand in the predicate
    hedge: str = ""  # a word that keeps the row from being a fact, though the DRS has no box for it

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """The subject, those in the predicate, and the object."""
        return (self.subject, *self.kept, self.object) if self.object else (self.subject, *self.kept)

    @property
    def length(self) -> int:
        """The number of its arguments' tokens."""
        return sum([last - first + 1 for (first, last), *_ in self.arguments])
