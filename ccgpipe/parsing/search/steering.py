"""Users' constraints as the first pass reads them: fewer supertags, and a table of the spans that are open."""

from collections.abc import Callable, Sequence

import numpy as np

from ccgpipe.ccg.constraints import CATEGORY, CONSTITUENT, Constraint
from ccgpipe.kernels.ragged import starts_of
from ccgpipe.parsing.grammar.tables import Tables
from ccgpipe.parsing.search.tokens import CROSSING, MOST_LABELS, OPEN, SUPERTAG, Labels, SentenceArrays
from ccgpipe.scores.distribution import IN_ANY_DICTIONARY


def constrained(sentence: SentenceArrays, constraints: Sequence[Constraint], tables: Tables) -> SentenceArrays:
    """The sentence as its constraints leave it. One that would leave a word no category has no effect."""
    choices = [sentence.supertags[first:end] for first, end in sentence.words[["first", "end"]].tolist()]
    for constraint in constraints:
        if constraint.kind != CONSTITUENT:
            choices[constraint.start] = _admitted(choices[constraint.start], constraint, tables)
    words, starts = sentence.words.copy(), starts_of(choices)
    words["first"], words["end"] = starts[:-1], starts[1:]
    sentence = sentence._replace(words=words, supertags=np.concatenate(choices, dtype=SUPERTAG))
    constituents = [constraint for constraint in constraints if constraint.kind == CONSTITUENT]
    return _bracketed(sentence, constituents) if constituents else sentence


def _admitted(supertags: np.ndarray, constraint: Constraint, tables: Tables) -> np.ndarray:
    """A category that is fixed need not be one of the supertagger's. A bare feature leaves the choice to it."""
    is_admitted = [constraint.admits(tables.categories[number]) for number in supertags["category"].tolist()]
    kept = supertags[is_admitted]
    if constraint.kind != CATEGORY or constraint.category is None:
        return kept if len(kept) else supertags
    if not len(kept):
        return np.array([(*tables.numbers([constraint.category]), 0.0, IN_ANY_DICTIONARY)], SUPERTAG)
    kept["dictionaries"] = IN_ANY_DICTIONARY
    return kept


def _bracketed(sentence: SentenceArrays, constituents: Sequence[Constraint]) -> SentenceArrays:
    labels: dict[tuple[int, int], Labels] = {}
    for _, start, end, category, *_ in constituents:
        earlier = labels.get((start, end), ())
        labels[start, end] = (*earlier, category)[:MOST_LABELS] if category else earlier
    rows = list(dict.fromkeys(labels.values()))
    brackets = np.full((len(sentence.words) + 1,) * 2, OPEN, np.int32)
    for span, span_labels in labels.items():
        brackets[span] = rows.index(span_labels)
    for start, end in labels:
        brackets[:start, start + 1 : end] = brackets[start + 1 : end, end + 1 :] = CROSSING
    return sentence._replace(brackets=brackets, labels=rows)


def compatible(constraints: Sequence[Constraint], can_meet: Callable[[list[Constraint]], bool]) -> list[Constraint]:
    """A subset of clashing constraints that can be met, and to which no other can be added.

    Those on words come first, then the earlier. They are tried by halves, so a few bad ones cost a few charts.
    """
    kept: list[Constraint] = []
    waiting = [[mark for mark in constraints if (mark.kind == CONSTITUENT) == late] for late in (True, False)]
    while waiting:
        tried = waiting.pop()
        if tried and can_meet(kept + tried):
            kept += tried
        elif len(tried) > 1:
            waiting += [tried[len(tried) // 2 :], tried[: len(tried) // 2]]
    return kept
