"""A model's scores on the bank's dev part, by construction."""

from collections.abc import Sequence

from ccgpipe.evaluation import Counts, score_parses
from ccgpipe.pipeline.pipeline import Pipeline
from ccgpipe.result import Parse
from tools.data.construction_bank.building import BankSentence

ALL = "all"


def parse_entries(pipeline: Pipeline, entries: Sequence[BankSentence], gold_categories: bool = False) -> list[Parse]:
    golds = [entry.parse for entry in entries]
    if gold_categories:
        return list(pipeline.pipe([*zip(g.words, g.pos, map(str, g.categories), strict=True)] for g in golds))
    return list(pipeline.pipe(list(gold.words) for gold in golds))


def by_construction(entries: Sequence[BankSentence], parses: Sequence[Parse]) -> dict[str, Counts]:
    scores = score_parses([entry.parse for entry in entries], parses)
    names = [entry.construction for entry in entries]
    return {name: scores.among(other == name for other in names) for name in dict.fromkeys(names)} | {ALL: scores.all}


def has_intended(entry: BankSentence, parse: Parse) -> bool:
    """Whether the parse has every dependency that the frame states."""
    return entry.intended <= {
        (dependency.head, dependency.slot, dependency.argument) for dependency in parse.dependencies
    }


def report(entries: Sequence[BankSentence], parses: Sequence[Parse]) -> str:
    lines = [f"{'construction':36}sentences  wholly right  labelled F1  categories"]
    for name, counts in by_construction(entries, parses).items():
        figures = f"{counts.sentence_accuracy:14.1f}{counts.labelled.f1:13.1f}{counts.categories.recall:12.1f}"
        lines.append(f"{name:36}{counts.sentences:9}{figures}")
    return "\n".join(lines)


def mistakes(entries: Sequence[BankSentence], parses: Sequence[Parse]) -> str:
    """A line for each sentence that is not wholly right, with the dependencies that it lacks and adds."""

    def written(parse: Parse) -> set[tuple[int, int, str]]:
        return {
            (d.head, d.argument, f"{parse.words[d.head]}|{d.category}:{d.slot}:{parse.words[d.argument]}")
            for d in parse.dependencies
        }

    lines = []
    for entry, parse in zip(entries, parses, strict=True):
        gold, predicted = written(entry.parse), written(parse)
        changes = [
            sign + dependency[-1]
            for sign, some in (("-", gold - predicted), ("+", predicted - gold))
            for dependency in sorted(some)
        ]
        if changes:
            lines.append(f"{entry.parse.id}\t{entry.parse.text}\t{' '.join(changes)}")
    return "\n".join(lines)
