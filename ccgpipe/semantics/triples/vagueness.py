"""The rows of a running text that tell nothing without it: they may be true, but do not say of what."""

from collections.abc import Iterable, Iterator
from math import log

from ccgpipe.semantics.drs.structure import Referent
from ccgpipe.semantics.triples.entities import Entities
from ccgpipe.semantics.triples.extents import Extents, Span
from ccgpipe.semantics.triples.rows import Argument, Kind, Row
from ccgpipe.semantics.triples.standing import Standing

_WRITER = ("i", "my", "we", "our")
_OTHERS = ("he", "she", "they", "his", "her", "their")
_COUNTING = frozenset(["NOUNLESS", "CD", "%", "percent", "DT", "RB", "JJR", "JJS"])
_PROPER = frozenset(["NNP", "NNPS"])

# The log odds that a true row is of use alone, by logistic regression.
_BIAS, _LOG_LENGTH = -0.8, 0.8
_NAMED_SUBJECT, _NAMED_OTHER, _CLAUSE = 1.2, 0.8, 0.25
_SHORT_SUBJECT, _BARE_SUBJECT, _BARE_OTHER = -0.4, -0.5, -0.9  # a bare one is like "the club"
_ATTRIBUTE, _DATE, _NO_OBJECT, _NEGATED, _OPEN_PRONOUN = -0.6, -0.5, -0.9, -0.4, -0.6
_UNTENSED, _BARE_TITLE = -0.8, -1.5
_KINDS = {Kind.RELATIVE: -0.8, Kind.REDUCED: -0.8, Kind.APPOSITION: 0.4, Kind.POSSESSIVE: -1.5, Kind.EXAMPLE: -0.5}


class Vagueness:
    """Judges the rows of one sentence."""

    def __init__(self, extents: Extents, entities: Entities) -> None:
        self.extents, self.entities = extents, entities

    def names_nothing(self, row: Row, standing: Standing) -> bool:
        """Whether the row is a question or a command, or rests on a word whose antecedent is unknown."""
        if "?" in standing.context or "!" in standing.context:
            return True
        if any(self._lacks_noun(argument, argument is row.subject) for argument in row.arguments):
            return True
        if self._points_back(row.subject) or (row.object and self._points_back(row.object)):
            return True
        pronouns = [pronoun for pronoun in self._pronouns(row) if self.entities.of(pronoun).is_pronoun]
        if not pronouns:
            return False
        is_writers = not standing.is_reported and all(pronoun.anchor.lemma in _WRITER for pronoun in pronouns)
        return not (is_writers and any(map(self._is_named, row.arguments[1:])))

    def specificity(self, row: Row, standing: Standing) -> float:
        """The log odds that the row, if it is true, is of use alone."""
        subject, *others = row.arguments
        other, entities, is_named = row.object, self.entities, self._is_named(subject)
        pronouns = (pronoun for argument in row.arguments for pronoun in entities.pronouns_in(argument.span))
        return (
            _BIAS
            + _LOG_LENGTH * log(row.length + 1)
            + (_NAMED_SUBJECT if is_named else _SHORT_SUBJECT * (subject.span.last - subject.span.first < 3))
            + _BARE_SUBJECT * (not is_named and self._is_bare(subject))
            + _NAMED_OTHER * any(map(self._is_named, others))
            + _BARE_OTHER * any(self._is_bare(argument) and not self._is_named(argument) for argument in others)
            + _KINDS.get(row.kind, 0.0)
            + _BARE_TITLE * (row.kind is Kind.APPOSITION and other is not None and self._is_bare_title(other))
            + _UNTENSED * row.predicate.startswith("to ")
            + _NEGATED * standing.negated
            + _OPEN_PRONOUN * any(entities.of(pronoun).is_pronoun for pronoun in pronouns)
            + (_NO_OBJECT if other is None else _weight_of_object(other))
        )

    def is_a_step(self, row: Row, others: Iterable[Row]) -> bool:
        """Whether it ends at a short common noun, and another row has it all and goes on: "finished the season"."""
        other = row.object
        if (
            other is None
            or other.span.last - other.span.first > 2
            or other.role == "attribute"
            or self._is_named(other)
        ):
            return False
        return any(longer.verb == row.verb and other in longer.kept for longer in others)

    def _is_named(self, argument: Argument) -> bool:
        """Whether it has a name in it, or stands for something that has."""
        (first, last), referent, entities = argument.span, argument.referent, self.entities
        if not _PROPER.isdisjoint(self.extents.tags[first : last + 1]):
            return True
        if referent is not None and entities.is_resolved(referent) and entities.of(referent).is_named:
            return True
        return any(entities.of(pronoun).is_named for pronoun in entities.pronouns_in(argument.span))

    def _is_bare(self, argument: Argument) -> bool:
        first, last = argument.span
        return last == first + 1 and self.extents.words[first].lemma == "the"

    def _is_bare_title(self, attribute: Argument) -> bool:
        """Whether it is like the "President" of "President Obama", which does not say of what."""
        return attribute.span.first == attribute.span.last and self.extents.parse.words[attribute.head].istitle()

    def _lacks_noun(self, argument: Argument, is_subject: bool) -> bool:
        """Whether it is a "this", a "many" or a "6%" with no antecedent, or lacks the owner that "whose" gave it."""
        (first, last), referent, words = argument.span, argument.referent, self.extents.words
        if referent is None:
            return False
        if self.extents.tags[first - 1] == "WP$":
            return self.entities.of(referent).brief.startswith(words[first].form)
        if "NOUNLESS" in referent.anchor.keys and self.entities.of(referent).is_pronoun:
            return True
        is_counted = (is_subject or words[last].lemma == "one") and all(
            not word.keys.isdisjoint(_COUNTING) for word in words[first : last + 1]
        )
        return is_counted and "DATE" not in referent.anchor.keys and not self.entities.is_resolved(referent)

    def _points_back(self, argument: Argument) -> bool:
        """Whether it is like "that event" or "a year later", with no antecedent."""
        (first, last), referent = argument.span, argument.referent
        if referent is None or last - first > 2 or self.entities.is_resolved(referent):
            return False
        words = self.extents.words[first : last + 1]
        if argument.role == "time" or "TIME" in referent.anchor.keys:
            return any("SHIFTS_TIME" in word.keys for word in words) and words[-1].lemma != "today"
        return "POINTING" in words[0].keys and all(word.tag != "NNP" for word in words)

    def _pronouns(self, row: Row) -> Iterator[Referent]:
        """Those that the row rests on: "it", "his wife" as the subject, "most of them", and a clause's "he"."""
        pronouns_in = self.entities.pronouns_in
        for argument in row.arguments:
            first, last = argument.span
            opening = pronouns_in(Span(first, first))
            if first == last or argument is row.subject or argument.role == "attribute":
                yield from opening
            elif argument.referent is None:
                yield from (pronoun for pronoun in opening if pronoun.anchor.lemma in _OTHERS)
            if argument.referent and first < last and self.extents.tags[last] == "PRP":
                yield from pronouns_in(Span(last, last))


def _weight_of_object(argument: Argument) -> float:
    if argument.role == "attribute":
        return _ATTRIBUTE
    return _CLAUSE if argument.referent is None else _DATE * ("DATE" in argument.referent.anchor.keys)
