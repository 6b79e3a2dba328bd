"""Accuracy and speed beside C&C, each on one core, after `tools.train_baseline`. With no --candc, ours alone."""

import argparse
import statistics
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ccgpipe
from ccgpipe.evaluation import Scores, paired_test, score_parses
from ccgpipe.formats.auto import read_auto
from ccgpipe.result import Parse
from tools.candc import CandC, safe_word
from tools.reporting import CCGPIPE, cost_of, print_table
from tools.train_baseline import add_candc_options, plain

_COPIES = 5
_CANDC_SCHEDULES = ("0.3 0.075 0.01 0.001", "0.075 0.03 0.01 0.005 0.001", "0.01 0.005 0.001")
_HEADINGS = ("system", "labelled F1", "unlabelled F1", "supertags", "spanning")


def _write_tokens(sentences: Sequence[Sequence[str]], path: Path) -> Path:
    path.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")
    return path


def _row(name: str, scores: Scores, chosen: Sequence[bool]) -> tuple[object, ...]:
    counts = scores.among(chosen)
    return name, counts.labelled.f1, counts.unlabelled.f1, counts.category_accuracy, counts.coverage


def _our_scores(gold: list[Parse], model: Path, preset: str) -> Scores:
    return score_parses(gold, ccgpipe.load(model, preset=preset).pipe(parse.words for parse in gold))


def accuracy(gold: list[Parse], work: Path, candc: CandC | None) -> None:
    scores = {
        f"ccgpipe, {preset}": _our_scores(gold, work / "model", preset) for preset in ("default", "exact", "fast")
    }
    if candc:
        tokens = _write_tokens([parse.words for parse in gold], work / "gold.tokens")
        scores["C&C"] = score_parses(gold, candc.derivations(tokens, len(gold)))
    print_table(_HEADINGS, (_row(name, own, [True] * len(gold)) for name, own in scores.items()))
    if candc:
        ours, theirs, known = scores["ccgpipe, default"], scores["C&C"], candc.known_categories()
        shared = [
            bool(one.parsed_sentences and other.parsed_sentences and known.issuperset(parse.categories))
            for one, other, parse in zip(ours.sentences, theirs.sentences, gold, strict=True)
        ]
        print(f"\n{paired_test(ours.matches, theirs.matches)}\nBoth parse, and C&C knows: {sum(shared)} of {len(gold)}")
        print_table(_HEADINGS, [_row("ccgpipe", ours, shared), _row("C&C", theirs, shared)])


def _ours(command: Sequence[object], path: Path) -> float:
    return cost_of(*CCGPIPE, *command, path, "-q").cpu_seconds


def _multitag(candc: CandC, path: Path) -> float:
    return candc.tag(path) + candc.multitag(0.075)


def speed(sentences: list[list[str]], work: Path, candc: CandC | None, repeats: int) -> Iterator[Sequence[object]]:
    """The systems take turns. Start-up is the time for one sentence, and is taken off."""
    model, words = ("--model", work / "model", "-i", "tokens"), sum(map(len, sentences)) * _COPIES
    long, short = (
        _write_tokens(sentences * _COPIES, work / "long.tokens"),
        _write_tokens(sentences[:1], work / "one.tokens"),
    )
    measures: dict[str, list[Any]] = {
        "sentences parsed": [
            partial(_ours, ("parse", *model, "-f", "deps")),
            candc and partial(candc.parse, printer="deps"),
        ],
        "words POS-tagged": [partial(_ours, ("tag", "pos", *model)), candc and candc.tag],
        "words multitagged": [
            partial(_ours, ("tag", "super", "--beta", 0.075, *model)),
            candc and partial(_multitag, candc),
        ],
    }
    for name, systems in measures.items():
        runs = [[(run(short), run(long)) for run in filter(None, systems)] for _ in range(repeats)]
        starts, totals = (
            [statistics.median(pair[at] for pair in own) for own in zip(*runs, strict=True)] for at in (0, 1)
        )
        count = words if name.startswith("words") else len(sentences) * _COPIES
        rates = [count / (total - start) for start, total in zip(starts, totals, strict=True)]
        yield name, rates[0], starts[0], *((rates[1], starts[1], rates[0] / rates[1]) if candc else "---")


def trade_off(gold: list[Parse], sentences: list[list[str]], work: Path, candc: CandC | None, picture: Path) -> None:
    from matplotlib.figure import Figure

    news, short = (
        _write_tokens(sentences, work / "news.tokens"),
        _write_tokens(sentences[:1], work / "one.tokens"),
    )
    curves: dict[str, list[tuple[float, float]]] = {"ccgpipe": []}
    for preset in ("fast", "default", "exact"):
        run = partial(_ours, ("parse", "--model", work / "model", "-i", "tokens", "-f", "deps", "--preset", preset))
        curves["ccgpipe"].append(
            (len(sentences) / (run(news) - run(short)), _our_scores(gold, work / "model", preset).f1)
        )
    tokens = _write_tokens([parse.words for parse in gold], work / "gold.tokens")
    for betas in _CANDC_SCHEDULES if candc else ():
        assert candc
        options = ("--betas", betas, "--dict_cutoffs", "20 " * betas.count(" ") + "150")
        seconds = candc.parse(news, "deps", *options) - candc.parse(short, "deps", *options)
        f1 = score_parses(gold, candc.derivations(tokens, len(gold), *options)).f1
        curves.setdefault("C&C", []).append((len(sentences) / seconds, f1))
    print_table(("system", "sentences a second", "labelled F1"), ((n, *point) for n in curves for point in curves[n]))
    figure = Figure(figsize=(5, 3.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="sentences a second", ylabel="labelled F1")
    for name, points in curves.items():
        axes.plot(*zip(*points, strict=True), marker="o", label=name)
    axes.legend()
    figure.savefig(picture, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=("accuracy", "speed", "trade-off"))
    add_candc_options(parser)
    parser.add_argument("--tokens", type=Path, required=True, help="the text to time: a sentence a line")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/trade-off.png"))
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    candc = CandC(arguments.candc.resolve(), work / "candc", arguments.python2) if arguments.candc else None
    gold = plain(read_auto(arguments.treebank / f"masc.{arguments.split}.auto"))
    gold = [parse for parse in gold if len(parse.words) > 1]  # C&C garbles these, and they have no dependencies
    lines = arguments.tokens.read_text("utf-8").splitlines()
    sentences = [[safe_word(word) for word in line.split() if word not in ('"', "``", "''")] for line in lines]
    sentences = list(filter(None, sentences))
    if "accuracy" in arguments.measures:
        accuracy(gold, work, candc)
    if "speed" in arguments.measures:
        headings = ("a second", "ccgpipe", "its start-up (s)", "C&C", "its start-up (s)", "ratio")
        print_table(headings, speed(sentences, work, candc, arguments.repeats))
    if "trade-off" in arguments.measures:
        trade_off(gold, sentences, work, candc, arguments.plot)


if __name__ == "__main__":
    main()
