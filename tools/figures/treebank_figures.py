"""The converted treebank's rules and categories, and a model's scores on it."""

import argparse
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import ccgpipe
from ccgpipe.ccg.rules import Rule
from ccgpipe.evaluation import score_parses, score_tags
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.training.data import read_examples
from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA
from tools.figures.reporting import print_table

_IRREGULAR = (Rule.LTC, Rule.RTC, Rule.UCP, Rule.APPO, Rule.FUNNY, Rule.OTHER)


def shape(folder: Path) -> Iterator[Sequence[object]]:
    steps = Counter(s for name in TREE_CORPORA for p in read_auto(folder / f"{name}.train.auto") for s in p.steps)
    binary = [step for step in steps if len(step.children) == 2]
    regular = sum(steps[step] for step in binary if step.rule not in _IRREGULAR) / sum(map(steps.__getitem__, binary))
    yield "binary steps that are plain combinators, coordination or absorption (%)", 100 * regular
    words: Counter = Counter()
    for step, count in steps.items():
        words[step.category] += count * (not step.children)
    common = {category for category, count in words.items() if count >= 10}
    yield "lexical categories", len(+words)
    yield "… seen 10 times or more", len(common)
    dev = [c for name in TREE_CORPORA for p in read_auto(folder / f"{name}.dev.auto") for c in p.categories]
    yield "dev tokens that those cover (%)", 100 * sum(category in common for category in dev) / len(dev)


def scores(pipeline: ccgpipe.Pipeline, folder: Path, split: str) -> Iterator[Sequence[object]]:
    for name in TREE_CORPORA:
        for given in ("tokens", "supertags"):
            counts = ccgpipe.evaluate(folder / f"{name}.{split}.auto", pipeline, given=given).all
            figures = (
                counts.unlabelled.f1,
                counts.long_range_f1,
                counts.category_accuracy,
                counts.pos_accuracy,
                counts.sentence_accuracy,
            )
            yield f"{name} {split}", given, counts.labelled.f1, *figures, counts.coverage


def reliability(model: str, gold: Path) -> Iterator[Sequence[object]]:
    """The share of best parses that are wholly right, by the probability that they are given."""
    sentences = list(read_auto(gold))
    parses = list(ccgpipe.load(model, probabilities=True).pipe(sentence.words for sentence in sentences))
    scores, probabilities = score_parses(sentences, parses), [parse.probability or 0.0 for parse in parses]
    for high, low in pairwise((math.inf, 0.9, 0.7, 0.5, 0.3, 0.0)):
        counts = scores.among(low <= probability < high for probability in probabilities)
        yield f"from {low}", counts.sentences, counts.sentence_accuracy


def supertagging(pipeline: ccgpipe.Pipeline, folder: Path, news: Path | None) -> None:
    dev = {name: read_examples([folder / f"{name}.dev.auto"], "super") for name in TREE_CORPORA}
    dev["masc questions"] = [example for example in dev["masc"] if "?" in example.words[-2:]]
    dev |= {"news": read_examples([news], "super")} if news else {}
    rows = []
    for name, examples in dev.items():
        words, gold = [example.words for example in examples], [example.tags for example in examples]
        alone = score_tags(gold, [[tag for _, tag in tagged] for tagged in pipeline.tag(words, "super")])
        rows.append((name, alone.accuracy, score_tags(gold, [p.categories for p in pipeline.pipe(words)]).accuracy))
    print_table(("supertag accuracy", "the supertagger alone", "after parsing"), rows)
    if news:
        print_table(
            ("the file's", "ours", "count"),
            ((*pair, n) for pair, n in alone.confusions.most_common(40)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="what `ccgpipe corpora build` wrote")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--news", type=Path, help="supertagged text from elsewhere, as word|POS|category")
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    pipeline = ccgpipe.load(arguments.model)
    print_table(("training data", "figure"), shape(arguments.treebank))
    headings = (
        "data",
        "given",
        "labelled F1",
        "unlabelled F1",
        "long-range F1",
        "supertags",
        "POS",
        "wholly right",
        "spanning",
    )
    print_table(headings, scores(pipeline, arguments.treebank, arguments.split))
    masc = arguments.treebank / f"masc.{arguments.split}.auto"
    print_table(("probability", "MASC's sentences", "wholly right"), reliability(arguments.model, masc))
    supertagging(pipeline, arguments.treebank, arguments.news)


if __name__ == "__main__":
    main()
