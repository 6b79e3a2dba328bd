"""Malouf's comparison of the estimators, on four problems shaped like his. A stopped run resumes from WORK."""

import argparse
import pickle
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

import ccgpipe
from ccgpipe.evaluation import score_parses
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.maxent import Events, Settings, comparison
from ccgpipe.maxent.classifier import ClassFeatures
from ccgpipe.questions import read_questions
from ccgpipe.questions.predicates import question_predicates
from ccgpipe.result import Parse
from ccgpipe.tagging.sentences import Example
from ccgpipe.training.data import read_examples
from ccgpipe.treebank.corpora.catalogue import corpus_files

Problem = tuple[Events, Events]  # to train on, and held out


def _parse_features(parse: Parse, is_lexical: bool) -> Counter[object]:
    features: Counter[object] = Counter((step.rule, step.category) for step in parse.steps)
    for dependency in parse.dependencies if is_lexical else ():
        head, argument = parse.words[dependency.head].lower(), parse.words[dependency.argument].lower()
        features.update(
            (dependency.category, dependency.slot, *words) for words in ((head, ""), ("", argument), (head, argument))
        )
    return features


def parse_selection(treebank: Path) -> dict[str, Problem]:
    """Two problems of choosing, among the classic model's 10 best parses of a sentence, the one with the best F1."""
    gold = [parse for name in ("masc", "craft") for parse in read_auto(treebank / f"{name}.dev.auto")]
    best_parses = ccgpipe.load("classic", nbest=10).pipe(parse.words for parse in gold)
    contexts = []
    for expected, parse in zip(gold, best_parses, strict=True):
        f1 = np.array([score_parses([expected], [candidate]).f1 for candidate in parse.ranked])
        if f1.min() < f1.max():
            contexts.append((parse.ranked, (f1 == f1.max()) / (f1 == f1.max()).sum()))
    train, held_out = [context for at, context in enumerate(contexts) if at % 5], contexts[::5]
    problems = {}
    for name, is_lexical in (("parse selection, rules", False), ("parse selection, lexical", True)):
        seen = (feature for parses, _ in train for parse in parses for feature in _parse_features(parse, is_lexical))
        numbers = {feature: number for number, feature in enumerate(dict.fromkeys(seen))}
        problems[name] = (
            _selection_events(train, numbers, is_lexical),
            _selection_events(held_out, numbers, is_lexical),
        )
    return problems


def _selection_events(
    contexts: Sequence[tuple[list[Parse], np.ndarray]], numbers: dict[object, int], is_lexical: bool
) -> Events:
    rows = [_parse_features(parse, is_lexical) for parses, _ in contexts for parse in parses]
    cells = [
        (row, numbers[name], count)
        for row, counts in enumerate(rows)
        for name, count in counts.items()
        if name in numbers
    ]
    at, columns, values = zip(*cells, strict=True)
    matrix = sparse.csr_array((np.array(values, float), (at, columns)), (len(rows), len(numbers)))
    return Events(matrix, np.concatenate([shares for _, shares in contexts]), [len(parses) for parses, _ in contexts])


def _classification(train: tuple[list[set[str]], list[str]], test: tuple[list[set[str]], list[str]]) -> Problem:
    features = ClassFeatures(*train)
    return features.events(*train), features.events(*test)


def question_classes() -> Problem:
    def read(split: str) -> tuple[list[set[str]], list[str]]:
        questions = read_questions(corpus_files("trec-qc", split)[0], "latin-1")
        parses = ccgpipe.load("classic").pipe(question.sentence for question in questions)
        return list(map(question_predicates, parses)), [question.label for question in questions]

    return _classification(read("train"), read("test"))


def _chunk_predicates(example: Example) -> list[set[str]]:
    words, tags = (["", "", *column, "", ""] for column in (example.words, example.pos or ()))
    return [
        {
            f"{kind}{offset} {column[at + offset]}"
            for kind, column in (("w", words), ("p", tags))
            for offset in range(-2, 3)
        }
        for at in range(2, len(words) - 2)
    ]


def chunking() -> Problem:
    def read(split: str) -> tuple[list[set[str]], list[str]]:
        examples = read_examples(corpus_files("conll2000", split), "chunk")
        return [predicates for e in examples for predicates in _chunk_predicates(e)], [
            tag for e in examples for tag in e.tags
        ]

    return _classification(read("train"), read("test"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="+", choices=("parses", "questions", "chunks"))
    parser.add_argument("--treebank", type=Path, required=True, help="what `ccgpipe corpora build` wrote")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--max-seconds", type=float, default=600.0, help="for each method on each problem")
    parser.add_argument("--plot", type=Path, help="an SVG file for the curves of convergence")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    problems = parse_selection(arguments.treebank) if "parses" in arguments.problems else {}
    if "questions" in arguments.problems:
        problems["question classes"] = question_classes()
    if "chunks" in arguments.problems:
        problems["chunking"] = chunking()
    settings, trials = Settings(sigma=1.0, max_iterations=1_000_000, max_seconds=arguments.max_seconds), {}
    for name, (train, held_out) in problems.items():
        finished = arguments.work / f"{name}, {arguments.max_seconds:g} seconds.pickle"
        if not finished.exists():
            finished.write_bytes(pickle.dumps(list(comparison.compare(train, held_out, None, settings))))
        trials[name] = pickle.loads(finished.read_bytes())
        print(
            f"\n### {name}: {train.feature_count:,} features\n\n{comparison.format_table(trials[name])}",
            flush=True,
        )
    if arguments.plot:
        with open(arguments.plot, "w", encoding="utf-8") as picture:
            comparison.plot_convergence(trials, picture)


if __name__ == "__main__":
    main()
