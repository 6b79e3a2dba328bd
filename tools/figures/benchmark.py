"""The shipped models' accuracy and speed beside C&C's, after `train_baseline`. With no --candc, ours alone."""

import argparse
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import ccgpipe
from ccgpipe.evaluation import Scores, paired_test, score_parses
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.result import Parse
from tools.figures.candc import CandC, safe_word
from tools.figures.reporting import CCGPIPE, cost_of, print_table, run_tool
from tools.figures.train_baseline import add_candc_options, plain

BASELINE, DEFAULT = "C&C", "default"
_SAMPLE = 500  # sentences, for the accurate model
_OURS = {
    DEFAULT: ("default", "default"),
    "default, fast": ("default", "fast"),
    "classic": ("classic", "default"),
    "classic, fast": ("classic", "fast"),
}
_CANDC_SCHEDULES = {"0.3": "0.3 0.075 0.01 0.001", "0.01": "0.01 0.005 0.001"}  # by their first beta
_MULTITAG_BETA = 0.075  # C&C's first
Timer = Callable[[Path], float]  # the CPU seconds for a file of tokens


class Texts(NamedTuple):
    """The files to time. That of one sentence gives the start-up, which is taken off."""

    start: Path
    once: Path

    @staticmethod
    def of(sentences: list[list[str]], work: Path) -> "Texts":
        parts = (sentences[:1], sentences)
        return Texts(*(_write_tokens(part, work / f"{len(part)}.tokens") for part in parts))


def _write_tokens(sentences: Sequence[Sequence[str]], path: Path) -> Path:
    path.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")
    return path


def _ours(*command: object) -> Timer:
    return lambda path: cost_of(*CCGPIPE, *command, "-i", "tokens", path, "-q", OMP_NUM_THREADS="1").cpu_seconds


def _schedules(first_betas: Sequence[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The name and the options of C&C with each of these first betas."""
    for first in first_betas:
        betas = _CANDC_SCHEDULES[first]
        yield f"{BASELINE}, beta {first}", ("--betas", betas, "--dict_cutoffs", "20 " * betas.count(" ") + "150")


def accuracy(
    gold: list[Parse], work: Path, candc: CandC | None, accurate: bool, betas: Sequence[str]
) -> dict[str, Scores]:
    settings = _OURS | ({"accurate": ("accurate", "default")} if accurate else {})
    if (work / "model").is_dir():
        settings["trained on C&C's file"] = (str(work / "model"), "default")
    scores = {
        name: score_parses(gold, ccgpipe.load(model, preset=preset).pipe(parse.words for parse in gold))
        for name, (model, preset) in settings.items()
    }
    if candc:
        tokens = _write_tokens([parse.words for parse in gold], work / "gold.tokens")
        for name, options in ((BASELINE, ()), *_schedules(betas)):
            scores[name] = score_parses(gold, candc.derivations(tokens, len(gold), *options))
    headings = ("system", "labelled F1", "unlabelled F1", "supertags", "spanning")
    print_table(headings, _rows(scores, [True] * len(gold)))
    if candc:
        ours, theirs, known = scores[DEFAULT], scores[BASELINE], candc.known_categories()
        shared = [
            bool(one.parsed_sentences and other.parsed_sentences and known.issuperset(parse.categories))
            for one, other, parse in zip(ours.sentences, theirs.sentences, gold, strict=True)
        ]
        print(f"\n{paired_test(ours.matches, theirs.matches)}\nBoth parse, and C&C knows: {sum(shared)} of {len(gold)}")
        print_table(headings, _rows(scores, shared))
    return scores


def _rows(scores: Mapping[str, Scores], chosen: Sequence[bool]) -> Iterator[tuple[object, ...]]:
    for name, system_scores in scores.items():
        counts = system_scores.among(chosen)
        yield name, counts.labelled.f1, counts.unlabelled.f1, counts.category_accuracy, counts.coverage


def _seconds(timers: Mapping[str, Timer], texts: Texts, repeats: int) -> dict[str, float]:
    """Each system's median CPU seconds, less start-up. The systems take turns."""
    runs = [[(timer(texts.start), timer(texts.once)) for timer in timers.values()] for _ in range(repeats)]
    medians = ([*map(statistics.median, zip(*system_runs, strict=True))] for system_runs in zip(*runs, strict=True))
    return {name: whole - start for name, (start, whole) in zip(timers, medians, strict=True)}


def rates(unit: str, count: int, timers: Mapping[str, Timer], texts: Texts, repeats: int) -> dict[str, float]:
    """Print and return each system's rate, for one pass through the text."""
    for timer in timers.values():
        timer(texts.start)  # fills the caches on disk
    speeds = {name: count / seconds for name, seconds in _seconds(timers, texts, repeats).items()}
    rows = (
        (name, round(speeds[name]), speeds[name] / speeds[BASELINE] if BASELINE in speeds else "-") for name in speeds
    )
    print_table(("system", f"{unit} a second", "times C&C"), rows)
    return speeds


def parsing(
    sentences: list[list[str]], work: Path, candc: CandC | None, repeats: int, accurate: bool, betas: Sequence[str]
) -> dict[str, float]:
    """Each system's sentences a second, in one pass."""
    texts = Texts.of(sentences, work)
    timers = {
        name: _ours("parse", "-f", "deps", "--model", model, "--preset", preset)
        for name, (model, preset) in _OURS.items()
    }
    others: dict[str, Timer] = {}
    if candc:
        timers[BASELINE] = partial(candc.parse, "deps", ())
        others = {name: partial(candc.parse, "deps", options) for name, options in _schedules(betas)}
    speeds = rates("sentences", len(sentences), timers, texts, repeats)
    more = {name: len(sentences) / seconds for name, seconds in _seconds(others, texts, 1).items()}
    if accurate:
        timer, sample = _ours("parse", "-f", "deps", "--model", "accurate"), Texts.of(sentences[:_SAMPLE], work)
        more["accurate"] = len(sentences[:_SAMPLE]) / _seconds({"": timer}, sample, 1)[""]
    if more:
        print_table(("sentences a second", "one pass, timed once"), more.items())
    return speeds | more


def tagging(sentences: list[list[str]], work: Path, candc: CandC | None, repeats: int) -> None:
    texts, words = Texts.of(sentences, work), sum(map(len, sentences))
    for unit, command, theirs in (
        ("words POS-tagged", ("pos",), candc and candc.tag),
        ("words multitagged", ("super", "--beta", _MULTITAG_BETA), candc and partial(candc.multitag, _MULTITAG_BETA)),
    ):
        timers = {model: _ours("tag", *command, "--model", model) for model in ("default", "classic")}
        rates(unit, words, timers | ({BASELINE: theirs} if theirs else {}), texts, repeats)


def plot(speeds: Mapping[str, float], scores: Mapping[str, Scores], picture: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="sentences a second on one core", ylabel="labelled F1")
    for family in dict.fromkeys(name.partition(",")[0] for name in speeds):
        points = sorted((speeds[name], scores[name].f1) for name in speeds if name.startswith(family))
        axes.plot(*zip(*points, strict=True), marker="o", label=family)
    axes.legend()
    figure.savefig(picture, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "measures", nargs="+", choices=("accuracy", "parsing", "tagging"), help="the first two give a plot"
    )
    add_candc_options(parser)
    parser.add_argument("--tokens", type=Path, required=True, help="the text to time: a sentence a line")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--accurate", action="store_true", help="measure that model too")
    parser.add_argument(
        "--other-betas",
        nargs="*",
        choices=_CANDC_SCHEDULES,
        default=[*_CANDC_SCHEDULES],
        help="first betas for C&C besides its default",
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/trade-off.png"))
    arguments = parser.parse_args()
    work, measures = arguments.work.resolve(), arguments.measures
    accurate, betas = arguments.accurate, arguments.other_betas
    candc = CandC(arguments.candc.resolve(), work / "candc", arguments.python2) if arguments.candc else None
    gold = plain(read_auto(arguments.treebank / f"masc.{arguments.split}.auto"))
    gold = [parse for parse in gold if len(parse.words) > 1]  # C&C garbles these, and they have no dependencies
    lines = dict.fromkeys(arguments.tokens.read_text("utf-8").splitlines())  # no sentence is timed twice
    sentences = [[safe_word(word) for word in line.split() if word not in ('"', "``", "''")] for line in lines]
    sentences = list(filter(None, sentences))
    speeds = parsing(sentences, work, candc, arguments.repeats, accurate, betas) if "parsing" in measures else {}
    if "tagging" in measures:
        tagging(sentences, work, candc, arguments.repeats)
    scores = accuracy(gold, work, candc, accurate, betas) if "accuracy" in measures else {}
    if speeds and scores:
        plot(speeds, scores, arguments.plot)


if __name__ == "__main__":
    run_tool(main)
