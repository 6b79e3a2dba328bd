"""Clark and Curran's evaluation of predicate-argument dependencies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import eq
from typing import Any, NamedTuple

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.dependencies import Dependency
from ccgpipe.errors import InputError
from ccgpipe.evaluation.alignment import Pair, pair_up
from ccgpipe.evaluation.analysis import Analysis
from ccgpipe.evaluation.matches import Breakdown, Matches, known_percent, percent, rounded
from ccgpipe.evaluation.tables import matches_table, table
from ccgpipe.result import Parse
from ccgpipe.support.locks import cached_property
from ccgpipe.support.progress import log

Relation = tuple[Category, int]  # a lexical category and one of its slots
_Labelled = tuple[Relation, int, int]  # with the head and the argument


class Counts(NamedTuple):
    """The counts of one sentence, or the sum of several. A figure that the files cannot give is None."""

    labelled: Matches
    unlabelled: Matches
    categories: Matches
    pos: Matches
    gold_long_range: Matches  # the gold's long-range dependencies, and how many of them the system has
    predicted_long_range: Matches  # those that the system calls long-range, and how many of them are gold
    sentences: int
    parsed_sentences: int
    exact_sentences: int

    @staticmethod
    def total(parts: Iterable["Counts"]) -> "Counts":
        columns = list(zip(_NOTHING, *parts, strict=True))
        return Counts._make(
            Matches.total(column) if isinstance(column[0], Matches) else sum(column) for column in columns
        )

    @property
    def coverage(self) -> float:
        return percent(self.parsed_sentences, self.sentences)

    @property
    def sentence_accuracy(self) -> float:
        """The percentage of sentences with every labelled dependency right, and none missing."""
        return percent(self.exact_sentences, self.sentences)

    @property
    def category_accuracy(self) -> float | None:
        return self.categories.recall if self.categories.predicted else None

    @property
    def pos_accuracy(self) -> float | None:
        return self.pos.recall if self.pos.predicted else None

    @property
    def long_range_precision(self) -> float | None:
        return known_percent(self.predicted_long_range.correct, self.predicted_long_range.predicted)

    @property
    def long_range_recall(self) -> float | None:
        return known_percent(self.gold_long_range.correct, self.gold_long_range.gold)

    @property
    def long_range_f1(self) -> float | None:
        precision, recall = self.long_range_precision, self.long_range_recall
        if precision is None or recall is None:
            return None
        return 2 * precision * recall / (precision + recall) if precision else 0.0

    def figures(self) -> dict[str, float | None]:
        return {
            "labelled_precision": self.labelled.precision,
            "labelled_recall": self.labelled.recall,
            "labelled_f1": self.labelled.f1,
            "unlabelled_precision": self.unlabelled.precision,
            "unlabelled_recall": self.unlabelled.recall,
            "unlabelled_f1": self.unlabelled.f1,
            "long_range_precision": self.long_range_precision,
            "long_range_recall": self.long_range_recall,
            "long_range_f1": self.long_range_f1,
            "sentence_accuracy": self.sentence_accuracy,
            "category_accuracy": self.category_accuracy,
            "pos_accuracy": self.pos_accuracy,
            "coverage": self.coverage,
            "sentences": self.sentences,
            "gold_dependencies": self.labelled.gold,
            "gold_long_range": self.gold_long_range.gold,
            "predicted_dependencies": self.labelled.predicted,
            "correct_dependencies": self.labelled.correct,
        }


_NO_MATCHES = Matches()
_NOTHING = Counts._make([_NO_MATCHES] * 6 + [0] * 3)
_SUMMARY = ("labelled_f1", "unlabelled_f1", "category_accuracy", "pos_accuracy", "coverage", "sentences")


@dataclass(frozen=True, repr=False)
class Scores:
    """A parser's scores against gold data."""

    sentences: Sequence[Counts]
    relations: dict[Relation, Matches]  # over all sentences; the commonest first
    skipped: int = 0  # gold sentences with an unreadable category or a missing part, which are in no score

    @cached_property
    def all(self) -> Counts:
        """The counts of all sentences.

        Fragments count for what they get right, and a sentence that was given up for nothing.
        """
        return Counts.total(self.sentences)

    @cached_property
    def parsed(self) -> Counts:
        """The counts of just the sentences with a spanning analysis, as in Clark and Curran (2007)."""
        return self.among(counts.parsed_sentences for counts in self.sentences)

    def among(self, chosen: Iterable[object]) -> Counts:
        """The counts of the sentences whose flag is true."""
        return Counts.total(compress(self.sentences, chosen))

    @property
    def f1(self) -> float:
        """Labelled F1, over all sentences."""
        return self.all.labelled.f1

    @property
    def matches(self) -> list[Matches]:
        """Each sentence's labelled matches, which `paired_test` compares."""
        return [counts.labelled for counts in self.sentences]

    def summary(self) -> dict[str, Any]:
        figures = rounded(self.all.figures())
        return {name: figures[name] for name in _SUMMARY}

    def as_dict(self) -> dict[str, Any]:
        return {
            "all": rounded(self.all.figures()),
            "parsed": rounded(self.parsed.figures()),
            "skipped": self.skipped,
            "relations": [
                {"category": category.text, "slot": slot, **matches.as_dict()}
                for (category, slot), matches in self.relations.items()
            ],
        }

    def columns(self) -> dict[str, dict[str, float | None]]:
        return {"all sentences": self.all.figures(), "parsed only": self.parsed.figures()}

    def breakdown(self, rows: int) -> str:
        relations = {f"{category} {slot}": matches for (category, slot), matches in self.relations.items()}
        return matches_table("category and slot", relations, rows)

    def table(self, rows: int = 20) -> str:
        skipped = f"gold sentences skipped as unreadable or incomplete: {self.skipped:,}\n" if self.skipped else ""
        return f"{table(self.columns())}{skipped}\n{self.breakdown(rows)}"

    def __repr__(self) -> str:
        total = self.all
        categories = "" if total.category_accuracy is None else f", categories {total.category_accuracy:.2f}"
        return (
            f"labelled F1 {self.f1:.2f} (P {total.labelled.precision:.2f}, R {total.labelled.recall:.2f}), "
            f"unlabelled {total.unlabelled.f1:.2f}, sentences {total.sentence_accuracy:.2f}{categories}, "
            f"coverage {total.coverage:.2f} of {total.sentences:,}"
        )


def score_parses(gold: Iterable[Parse | Analysis], system: Iterable[Parse | Analysis | None]) -> Scores:
    """A system's scores, sentence by sentence against the gold. None is a sentence that it gave up."""
    relations: Breakdown[Relation] = Breakdown()
    sentences, skipped, failed = [], [], []
    for pair in pair_up(map(Analysis.of, gold), map(Analysis.of, system)):
        if pair.gold.fault:
            skipped.append(pair.gold.fault)
            continue
        if pair.system.fault:
            failed.append(pair.system.fault)
        sentences.append(_count(pair, relations))
    for faults, outcome in ((skipped, "gold sentences skipped"), (failed, "unreadable sentences, scored as failures")):
        if faults:
            log.warning("%s: %d; the first is in %s", outcome, len(faults), faults[0])
    if not sentences:
        raise InputError("there are no sentences to score")
    return Scores(sentences, relations.by_frequency(), len(skipped))


def _count(pair: Pair, relations: Breakdown[Relation]) -> Counts:
    gold, system = pair.gold, pair.system
    dependencies = system.dependencies
    if pair.is_shifted:
        dependencies = [
            arc._replace(head=pair.gold_index(arc.head), argument=pair.gold_index(arc.argument)) for arc in dependencies
        ]
    expected, predicted = _labelled(gold.dependencies), _labelled(dependencies)
    expected_far = _labelled(arc for arc in gold.dependencies if arc.link)
    predicted_far = _labelled(arc for arc in dependencies if arc.link)
    is_parsed = bool(predicted or not expected) if system.spans_sentence is None else system.spans_sentence
    return Counts(
        labelled=relations.add(expected, predicted),
        unlabelled=Matches.of({arc[1:] for arc in expected}, {arc[1:] for arc in predicted}),
        categories=_same_tags(pair, _as_scored(gold.categories), _as_scored(system.categories)),
        pos=_same_tags(pair, gold.pos, system.pos),
        gold_long_range=Matches.of(expected_far, predicted),
        predicted_long_range=Matches.of(expected, predicted_far),
        sentences=1,
        parsed_sentences=int(is_parsed),
        exact_sentences=int(expected == predicted and not system.is_given_up),
    )


def _labelled(dependencies: Iterable[Dependency]) -> set[_Labelled]:
    return {((_ignoring_nb(category), slot), head, argument) for head, category, slot, argument, *_ in dependencies}


@lru_cache(maxsize=1 << 14)
def _ignoring_nb(category: Category) -> Category:
    """A category as it is scored. Treebanks and parsers differ over `[nb]`, which changes no derivation."""
    return Category.parse(category.text.replace("[nb]", ""))


def _as_scored(categories: Sequence[Category] | None) -> list[Category] | None:
    return None if categories is None else list(map(_ignoring_nb, categories))


def _same_tags(pair: Pair, gold: Sequence[object] | None, system: Sequence[object] | None) -> Matches:
    if gold is None:
        return _NO_MATCHES
    if pair.is_shifted:
        gold = [tag for index, tag in enumerate(gold) if index not in pair.gold_only]
        system = [tag for index, tag in enumerate(system or ()) if index not in pair.system_only]
    return Matches(sum(map(eq, gold, system or ())), len(system or ()), len(gold))
