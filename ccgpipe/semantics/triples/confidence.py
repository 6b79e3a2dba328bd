"""A row's confidence: the probability that the text says it, by logistic regression. docs/triples.md has the method."""

from math import exp, log

from ccgpipe.result import OK
from ccgpipe.semantics.triples.arguments import Arguments
from ccgpipe.semantics.triples.entities import SURE, Entities
from ccgpipe.semantics.triples.rows import Kind, Row
from ccgpipe.semantics.triples.standing import Standing

# All weights are in log odds.
_BIAS = 3.3
# Of log probabilities: the parse's, the weakest dependency's between the row's heads and among all its words,
# that of its preposition, and the resolver's.
_PARSE, _BETWEEN, _AMONG, _LINK, _RESOLVER = 0.2, 0.6, 0.3, 0.8, 0.7
_KINDS = {Kind.RELATIVE: -0.5, Kind.REDUCED: -0.9, Kind.APPOSITION: -0.6, Kind.ROLE: -0.5, Kind.EXAMPLE: -0.3}
_DESCRIBING = (Kind.RELATIVE, Kind.REDUCED)
_INNER = -0.5  # it describes the second noun of "a hospital in Berlin, which", and may be meant of the first
_AFTER_MARK = -0.6  # a bracket, a colon or a dash comes before the row's last head
_NEGATED, _REPORTED, _ATTRIBUTE, _OBLIQUE = -0.55, -0.65, -0.4, -0.25
_EXTENT, _HABIT = -0.7, -0.7  # a bare measure; a "when" that is read as a condition
_CONJUNCT = -0.5  # as the subject
_UNNAMED = -1.0  # a pronoun that is taken for a common noun
_UNSURE = -2.2  # a pronoun that is replaced though the resolver is not sure
_COVERAGE = 0.7  # times the share of the sentence that the row has
_FRAGMENTS = -1.0
_LEAST_FOR_PARSE, _LEAST = exp(-8), exp(-4)  # lower probabilities tell no more
_MARKS = frozenset([":", "-LRB-"])


class Confidence:
    """Scores the rows of one sentence."""

    def __init__(self, arguments: Arguments, entities: Entities) -> None:
        self.extents, self.doubts, self.entities = arguments.extents, arguments.doubts, entities
        parse = self.extents.parse
        probability = 1.0 if parse.probability is None else max(parse.probability, _LEAST_FOR_PARSE)
        self.base = _BIAS + _PARSE * log(probability) + _FRAGMENTS * (parse.status != OK)
        self.first_mark = next((token for token, tag in enumerate(parse.pos) if tag in _MARKS), len(parse.pos))

    def of(self, row: Row, standing: Standing) -> float:
        subject, other, doubts, spans = row.subject, row.object, self.doubts, [part.span for part in row.arguments]
        heads = row.verb, subject.head, other.head if other else row.verb
        first, last = min(spans).first, max(spans).last
        odds = (
            self.base
            + _BETWEEN * log(max(doubts.within(min(heads), max(heads)), _LEAST))
            + _AMONG * log(max(doubts.within(first, last), _LEAST))
            + (0.0 if row.link is None else _LINK * log(max(doubts.heading[row.link], _LEAST)))
            + _KINDS.get(row.kind, 0.0)
            + _INNER * (row.kind in _DESCRIBING and self._describes_inner_noun(row))
            + _AFTER_MARK * (self.first_mark < max(heads))
            + _NEGATED * standing.negated
            + _REPORTED * standing.is_reported
            + _ATTRIBUTE * (other is not None and other.role == "attribute")
            + _EXTENT * (other is not None and other.role == "extent")
            + _HABIT * ("when" in standing.context or "where" in standing.context)
            + _OBLIQUE * bool(row.kept)
            + _CONJUNCT * (not subject.is_list and self.extents.list_of(subject.head) is not None)
            + _COVERAGE * (row.length + 2) / len(self.extents.tags)
            + self._resolution(row)
        )
        return 1 / (1 + exp(-odds))

    def _describes_inner_noun(self, row: Row) -> bool:
        for first, last in (argument.span for argument in row.arguments):
            if first and last < row.verb and self.extents.tags[first - 1] == "IN":
                return self.extents.modifies_noun(first - 1)
        return False

    def _resolution(self, row: Row) -> float:
        """The log odds that the row loses by the antecedents of its pronouns, definites and short names."""
        entities, odds = self.entities, 0.0
        for argument in row.arguments:
            if argument.referent and argument.referent.anchor.tag != "PRP":
                odds += _RESOLVER * log(max(entities.certainty(argument.referent), _LEAST))
            for pronoun in entities.pronouns_in(argument.span):
                if entities.is_resolved(pronoun):
                    is_unnamed = pronoun is argument.referent and not entities.of(pronoun).is_named
                    certainty = entities.certainty(pronoun)
                    is_unsure = certainty < SURE and pronoun.anchor.tokens[0] == argument.span.first
                    odds += _RESOLVER * log(certainty) + _UNNAMED * is_unnamed + _UNSURE * is_unsure
        return odds
