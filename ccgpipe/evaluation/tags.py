"""Any tagger's accuracy, and the F1 of the spans that its tags mark."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ccgpipe.errors import InputError
from ccgpipe.evaluation.matches import Breakdown, Matches, percent, rounded
from ccgpipe.evaluation.tables import matches_table, table

OUTSIDE = "O"
_BEGINS, _ENDS = "BSU", "ESLU"  # the prefixes of BIO, BIOES and BILOU
_PREFIXES = frozenset(f"{letter}-" for letter in f"I{_BEGINS}{_ENDS}")


@dataclass(frozen=True, repr=False)
class TagScores:
    """A tagger's scores against gold data."""

    words: Sequence[Matches]  # for each sentence
    sentence_spans: Sequence[Matches] | None
    labels: dict[str, Matches]  # by tag, or by the type of span; the commonest first
    confusions: Counter[tuple[str, str]]  # the gold tag, and the wrong one

    @property
    def accuracy(self) -> float:
        return Matches.total(self.words).recall

    @property
    def sentence_accuracy(self) -> float:
        return percent(sum(not sentence.errors for sentence in self.words), len(self.words))

    @property
    def spans(self) -> Matches | None:
        return None if self.sentence_spans is None else Matches.total(self.sentence_spans)

    @property
    def matches(self) -> Sequence[Matches]:
        """The matches for `paired_test`: of spans if they were scored, or else of tags, whose F1 is accuracy."""
        return self.sentence_spans or self.words

    def figures(self) -> dict[str, float | None]:
        figures: dict[str, float | None] = {}
        if spans := self.spans:
            figures = {"span_precision": spans.precision, "span_recall": spans.recall, "span_f1": spans.f1}
        return figures | {
            "tag_accuracy": self.accuracy,
            "sentence_accuracy": self.sentence_accuracy,
            "sentences": len(self.words),
            "words": Matches.total(self.words).gold,
        }

    def summary(self) -> dict[str, Any]:
        return rounded(self.figures())

    def as_dict(self) -> dict[str, Any]:
        labels = [{"label": label, **matches.as_dict()} for label, matches in self.labels.items()]
        return {"all": self.summary(), "labels": labels}

    def columns(self) -> dict[str, dict[str, float | None]]:
        return {"all sentences": self.figures()}

    def breakdown(self, rows: int) -> str:
        return matches_table("span" if self.spans else "tag", self.labels, rows)

    def table(self, rows: int = 20) -> str:
        return f"{table(self.columns())}\n{self.breakdown(rows)}"

    def __repr__(self) -> str:
        text = f"accuracy {self.accuracy:.2f}, sentences {self.sentence_accuracy:.2f} of {len(self.words):,}"
        if spans := self.spans:
            return f"span F1 {spans.f1:.2f} (P {spans.precision:.2f}, R {spans.recall:.2f}), {text}"
        return text


def score_tags(
    gold: Iterable[Sequence[object]],
    predicted: Iterable[Sequence[object]],
    *,
    spans: bool = False,
    types: Collection[str] | None = None,
) -> TagScores:
    """The scores of a sequence of tags for each sentence. With `types`, spans of any other type count as outside."""
    words, sentence_spans = [], []
    labels: Breakdown[str] = Breakdown()
    confusions: Counter[tuple[str, str]] = Counter()
    for number, sides in enumerate(zip_longest(gold, predicted, fillvalue=()), 1):
        expected, guessed = ([str(tag) for tag in side] for side in sides)
        if len(expected) != len(guessed):
            raise InputError(f"sentence {number} has {len(expected)} gold tags but {len(guessed)} predicted")
        if spans:
            gold_spans, guessed_spans = (set(find_spans(tags, types)) for tags in (expected, guessed))
            sentence_spans.append(labels.add(gold_spans, guessed_spans))
            # Tags are compared in one notation, or IO data would fault every B- of a BIO tagger.
            expected, guessed = as_bio(gold_spans, len(expected)), as_bio(guessed_spans, len(guessed))
        else:
            labels.add(*({(tag, index) for index, tag in enumerate(tags)} for tags in (expected, guessed)))
        wrong = [pair for pair in zip(expected, guessed, strict=True) if pair[0] != pair[1]]
        confusions.update(wrong)
        words.append(Matches(len(expected) - len(wrong), len(guessed), len(expected)))
    if not words:
        raise InputError("there are no sentences to score")
    return TagScores(words, sentence_spans if spans else None, labels.by_frequency(), confusions)


def is_span_tag(tag: str) -> bool:
    return tag == OUTSIDE or tag[:2] in _PREFIXES


def find_spans(tags: Sequence[str], types: Collection[str] | None = None) -> Iterator[tuple[str, int, int]]:
    """The type, start and end of each span. As in CoNLL's scorer, a stray I- tag begins one."""
    open_type, start = OUTSIDE, 0
    for index, tag in enumerate([*tags, OUTSIDE]):
        prefix, kind = (tag[0], tag[2:]) if tag[:2] in _PREFIXES else ("I", tag)
        if types is not None and kind not in types:
            kind = OUTSIDE
        if kind != open_type or prefix in _BEGINS:
            if open_type != OUTSIDE:
                yield open_type, start, index
            open_type, start = kind, index
        if prefix in _ENDS and open_type != OUTSIDE:
            yield open_type, start, index + 1
            open_type = OUTSIDE


def as_bio(spans: Iterable[tuple[str, int, int]], length: int) -> list[str]:
    tags = [OUTSIDE] * length
    for kind, start, end in spans:
        tags[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return tags
