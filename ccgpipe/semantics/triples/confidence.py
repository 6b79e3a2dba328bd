"""A row's confidence: the parser's and the resolver's probabilities, and a weight for its construction."""

from math import prod

from ccgpipe.result import OK, Parse
from ccgpipe.semantics.triples.entities import Entities
from ccgpipe.semantics.triples.rows import Kind, Row

_KINDS = {
    Kind.CLAUSE: 1.0,
    Kind.RELATIVE: 0.9,
    Kind.PARTICIPLE: 0.8,
    Kind.REDUCED: 0.8,
    Kind.APPOSITION: 0.9,
    Kind.ROLE: 0.85,
    Kind.PLACE: 0.9,
    Kind.EXAMPLE: 0.85,
    Kind.NOMINALISATION: 0.85,
    Kind.POSSESSIVE: 0.6,
}
_OPEN_PRONOUN = 0.6  # the row may be true, but does not say of what
_FRAGMENTS, _EMBEDDED, _NO_OBJECT, _OBLIQUE = 0.5, 0.9, 0.7, 0.92


class Confidence:
    """Scores the rows of one sentence."""

    def __init__(self, parse: Parse, entities: Entities) -> None:
        self.entities, self.whole = entities, 1.0 if parse.status == OK else _FRAGMENTS
        self.arcs: list[list[tuple[int, float]]] = [[] for _ in parse.words]  # each token's, with their other ends
        for arc in parse.dependencies if parse.probability is not None else ():
            if arc.probability is not None:
                self.arcs[arc.head].append((arc.argument, arc.probability))
                self.arcs[arc.argument].append((arc.head, arc.probability))

    def of(self, row: Row, depth: int) -> float:
        """`depth` counts the words that the row is embedded under."""
        arguments = [argument for argument in (row.subject, row.object) if argument]
        certainties = (self.entities.certainty(argument.referent) for argument in arguments if argument.referent)
        resolved = prod(_OPEN_PRONOUN if certainty is None else certainty for certainty in certainties)
        shape = _KINDS[row.kind] * _EMBEDDED**depth * (1.0 if row.object else _NO_OBJECT)
        shape *= _OBLIQUE if row.link is not None and row.link > row.verb + 1 else 1.0
        return self.whole * shape * resolved * self._parsed(row)

    def _parsed(self, row: Row) -> float:
        """The product, over the row's words, of the least likely dependency that ties each to the others."""
        tokens = {row.verb, *(argument.head for argument in (row.subject, row.object) if argument)}
        tokens.update(() if row.link is None else [row.link])
        weakest = set()
        for token in tokens:
            arcs = self.arcs[token]
            inside = [probability for other, probability in arcs if other in tokens]
            weakest.add(min(inside or [probability for _, probability in arcs], default=1.0))
        return prod(weakest)
