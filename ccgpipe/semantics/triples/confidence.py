"""A row's confidence: the parser's and the resolver's probabilities, and a weight for its construction."""

from math import prod

from ccgpipe.result import OK, Parse
from ccgpipe.semantics.triples.entities import Entities
from ccgpipe.semantics.triples.rows import Kind, Row

_KINDS = {
    Kind.CLAUSE: 1.0,
    Kind.RELATIVE: 0.8,
    Kind.PARTICIPLE: 0.6,
    Kind.REDUCED: 0.6,
    Kind.APPOSITION: 0.9,
    Kind.ROLE: 0.9,
    Kind.PLACE: 0.85,
    Kind.EXAMPLE: 0.9,
    Kind.NOMINALISATION: 0.85,
    Kind.POSSESSIVE: 0.55,
}
_OPEN_PRONOUN = 0.3  # the row may be true, but does not say of what
_FRAGMENTS, _EMBEDDED, _NO_OBJECT = 0.5, 0.82, 0.75
# A dependency's probability is that of its category too, which a row seldom needs. These powers soften each doubt.
_OWN, _BETWEEN, _SENTENCE = 0.15, 0.25, 0.06
_LEAST = 0.38


class Confidence:
    """Scores the rows of one sentence."""

    def __init__(self, parse: Parse, entities: Entities) -> None:
        self.entities, self.whole = entities, 1.0 if parse.status == OK else _FRAGMENTS
        self.arcs: list[tuple[int, int, float]] = []  # a head, its argument and the probability, weakest first
        if parse.probability is not None:
            self.whole *= parse.probability**_SENTENCE
            for arc in parse.dependencies:
                if arc.probability is not None:
                    self.arcs.append((arc.head, arc.argument, arc.probability))
            self.arcs.sort(key=lambda arc: arc[2])

    def of(self, row: Row, depth: int) -> float:
        """`depth` counts the words that the row is embedded under."""
        arguments = [argument for argument in (row.subject, row.object) if argument]
        certainties = (self.entities.certainty(argument.referent) for argument in arguments if argument.referent)
        resolved = prod(_OPEN_PRONOUN if certainty is None else certainty for certainty in certainties)
        return resolved * self._read(row, depth)

    def is_doubtful(self, row: Row, depth: int) -> bool:
        """Whether a row that is not a finite clause's own is likelier to be wrong than of use."""
        return row.kind is not Kind.CLAUSE and self._read(row, depth) < _LEAST

    def _read(self, row: Row, depth: int) -> float:
        """The confidence, but for the resolver's doubt."""
        shape = _KINDS[row.kind] * _EMBEDDED**depth * (1.0 if row.object else _NO_OBJECT)
        heads = (argument.head for argument in (row.subject, row.object) if argument)
        return self.whole * shape * self._parsed({row.verb, row.verb if row.link is None else row.link, *heads})

    def _parsed(self, tokens: set[int]) -> float:
        """The doubt of the weakest dependency of the row's words, and of the weakest in the stretch between them."""
        stretch = range(min(tokens), max(tokens) + 1)
        own = next((probability for head, _, probability in self.arcs if head in tokens), 1.0)
        inside = (probability for head, other, probability in self.arcs if head in stretch and other in stretch)
        between = next(inside, 1.0)
        return float(own**_OWN * between**_BETWEEN)
