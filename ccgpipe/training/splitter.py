"""Learning where sentences end, from paragraphs whose sentences are known and from augmented copies of them."""

import io
import random
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import numpy as np

from ccgpipe.maxent import Events, Settings, estimate
from ccgpipe.text.gaps import KINDS, sentence_ends
from ccgpipe.text.layout import Line, passages
from ccgpipe.text.lexicon import Lexicon
from ccgpipe.text.splitter import Boundaries, Splitter
from ccgpipe.text.words import SPACE
from ccgpipe.training.augmentation import Paragraph, Typed, as_typed, augmented_copies, unstopped_copies


@dataclass(frozen=True)
class SplitterTraining:
    """The settings for training the sentence splitter."""

    estimation: Settings = Settings(sigma=1.5, l1=0.2, tolerance=1e-5)  # noqa: RUF009
    # Of ends with only a space to show for them. They have few examples, so the prior zeroes fewer features.
    unmarked_estimation: Settings = Settings(sigma=0.6, l1=0.02, tolerance=1e-5)  # noqa: RUF009
    feature_cutoff: int = 2
    copies: int = 2  # augmented ones, of each paragraph
    edited_weight: float = 0.25  # of a gap in edited text, beside 1 in informal text
    augmented_weight: float = 0.5
    longest_paragraph: int = 12  # sentences; a longer one weighs no more, as it is often one list or table
    unmarked_bias: float = 1.0  # edited text makes such ends seem too rare; chosen by cross-validation on EWT train


def train_splitter(
    informal: Sequence[Paragraph], edited: Sequence[Paragraph], lexicon: Lexicon, settings: SplitterTraining
) -> Splitter:
    blank = Splitter(boundaries=Boundaries(lexicon, {}))
    gaps = {kind: _Gaps() for kind in KINDS}
    for paragraphs, weight in ((informal, 1.0), (edited, settings.edited_weight)):
        for paragraph in paragraphs:
            _collect(as_typed(paragraph), blank, gaps, weight * min(1, settings.longest_paragraph / len(paragraph)))
    # Augmentation makes no end that has only a space to show for it, and would drown the real ones.
    marked = {kind: examples for kind, examples in gaps.items() if kind != SPACE}
    for seed in range(settings.copies):
        for typed in augmented_copies([*informal, *edited], lexicon, random.Random(seed)):
            _collect(typed, blank, marked, settings.augmented_weight)
    for typed in unstopped_copies([*informal, *edited], random.Random(0)):
        _collect(typed, blank, gaps, settings.augmented_weight)
    weights = {
        kind: examples.fit(
            settings.unmarked_estimation if kind == SPACE else settings.estimation, settings.feature_cutoff
        )
        for kind, examples in gaps.items()
    }
    weights[SPACE]["bias"] = weights[SPACE].get("bias", 0.0) + settings.unmarked_bias
    return Splitter(boundaries=Boundaries(lexicon, weights))


class _Gaps:
    """The training examples of one kind of gap."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._columns, self._starts, self._frequencies = array("i"), array("i", [0]), array("d")

    def add(self, predicates: Iterable[str], is_end: bool, weight: float) -> None:
        numbers = self._numbers
        self._columns.extend([numbers.setdefault(predicate, len(numbers)) for predicate in predicates])
        self._starts.append(len(self._columns))
        self._frequencies.extend((weight, 0) if is_end else (0, weight))

    def fit(self, estimation: Settings, cutoff: int) -> dict[str, float]:
        """Estimate the predicates' weights. A gap has two events: an end, with its predicates as features, and none."""
        from scipy import sparse

        if not self._frequencies:
            return {}
        columns = np.asarray(self._columns)
        kept = np.flatnonzero(np.bincount(columns) >= cutoff)
        features = sparse.csr_array((np.ones(len(columns)), columns, np.repeat(self._starts, 2)[1:]))[:, kept]
        events = Events(features, self._frequencies, np.full(len(self._starts) - 1, 2))
        weights = estimate(events, estimation, label="splitter").weights.round(2).tolist()
        names = list(self._numbers)
        return {names[column]: weight for column, weight in zip(kept, weights, strict=True) if weight}


def _collect(typed: Typed, splitter: Splitter, gaps: dict[str, _Gaps], weight: float) -> None:
    """Walk the text as the splitter will, with the right answer at each gap."""
    starts = set(accumulate(map(len, typed)))

    def judge(offset: int, kind: str, predicates: list[str], place: int) -> bool:
        if kind in gaps:
            gaps[kind].add(predicates, offset + place in starts, weight)
        return offset + place in starts

    texts = list(io.StringIO("".join(typed)))
    lines = (Line(0, *line) for line in zip(accumulate(map(len, texts), initial=0), texts, strict=False))
    for passage in passages(lines, splitter.is_final):
        offset = passage.lines[0].offset + len(passage.text) - len(passage.text.lstrip())
        list(sentence_ends(splitter.reader.words(passage.text), partial(judge, offset)))
