"""Pronouns in a proof: a link that is a guess is cut, and one that the hypothesis repeats keeps its sense."""

from collections.abc import Iterator, Sequence

from ccgpipe.result import Parse
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import Box, Equality, Referent

LEAST_CONFIDENCE = 0.8  # "Ann met Sue. She smiled." is just below it


def without_guesses(meanings: Sequence[SentenceMeaning]) -> Iterator[Box]:
    """Each sentence's DRS, with a pronoun left open if it could well be for another of the things mentioned."""
    outermost = {referent for meaning in meanings for referent in meaning.drs.referents}
    for meaning in meanings:
        doubtful = (one for one in meaning.mentions if one.confidence < LEAST_CONFIDENCE and is_pronoun(one.referent))
        guesses = {(one.referent, one.antecedent) for one in doubtful if one.antecedent in outermost}
        kept = (one for one in meaning.drs.conditions if type(one) is not Equality or one[:2] not in guesses)
        yield Box(meaning.drs.referents, tuple(kept))


class Pronouns:
    """The premises' pronouns. One that the hypothesis repeats means the same again."""

    def __init__(self, parses: Sequence[Parse], premises: Sequence[Box]) -> None:
        self._parses = parses
        self._referents = [referent for box in premises for referent in box.referents if is_pronoun(referent)]

    def echoed(self, box: Box) -> Box:
        """A hypothesis whose pronouns follow the premises', if they are open or have the same word after them."""
        conditions = list(box.conditions)
        for referent in filter(is_pronoun, box.referents):
            bindings = [one for one in conditions if type(one) is Equality and one[::2] == (referent, referent.anchor)]
            same = [other for other in self._referents if other.anchor.lemma == referent.anchor.lemma]
            repeated = [other for other in same if self._next(other) == self._next(referent)]
            if echoes := (repeated if len(repeated) == 1 else [] if bindings else same):
                conditions = [one for one in conditions if one not in bindings]
                conditions.append(Equality(referent, echoes[-1], referent.anchor))
        return Box(box.referents, tuple(conditions))

    def _next(self, referent: Referent) -> Sequence[str]:
        sentence, tokens = referent.anchor[:2]
        return self._parses[sentence].words[tokens[-1] + 1 :][:1]


def is_pronoun(referent: Referent) -> bool:
    anchor = referent.anchor
    return anchor.tag.startswith("PRP") or (anchor.tag == "DT" and anchor.lemma in ("this", "that"))
