"""The default model's speed, memory, start-up and worst cases, and where its time goes. Run it on a quiet machine."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.parsing.grammar.replay import Plans
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.pipeline.model import NAMED_MODELS
from ccgpipe.tagging.recurrent.network import RecurrentNetwork
from ccgpipe.tagging.recurrent.structure import StructureLayers
from ccgpipe.text.batches import batches
from ccgpipe.text.reading import read_sentences
from tools.reporting import CCGPIPE, Cost, cost_of, print_table

_COPIES = 5
_STAGES = {
    "the network's layers": (RecurrentNetwork, "vectors"),
    "its categories": (RecurrentNetwork, "entries"),
    "its heads, spans and POS tags": (StructureLayers, "score"),
    "both passes of the parser": (TwoPassSearch, "best_derivations"),
    "dependencies": (Plans, "dependencies"),
    "printing": (Format, "entry"),
}


def _median(repeats: int, *command: object) -> Cost:
    runs = [cost_of(*CCGPIPE, *command) for _ in range(repeats)]
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


def commands(lines: list[str], folder: Path, repeats: int) -> Iterator[Sequence[object]]:
    for name, content in (
        ("one", lines[:1]),
        ("short", lines),
        ("long", lines * _COPIES),
        ("longer", lines * 10),
    ):
        (folder / name).write_text("\n\n".join(content) + "\n", "utf-8")
    parse = ("parse", "-q", "-f", "deps")
    start = _median(repeats, *parse, folder / "one")
    yield "one sentence from the shell (s)", start.seconds
    yield "`--help` (s)", _median(repeats, "parse", "--help").seconds
    yield (
        "the very first run (s)",
        cost_of(*CCGPIPE, *parse, folder / "one", NUMBA_CACHE_DIR=str(folder)).seconds,
    )
    for name, options in (
        ("from tokens", ("-i", "tokens")),
        ("from raw text", ()),
        ("`--preset fast`", ("-i", "tokens", "--preset", "fast")),
        ("`--jobs 2`", ("-i", "tokens", "--jobs", 2)),
    ):
        seconds = _median(repeats, *parse, folder / "long", *options).seconds - start.seconds
        yield f"sentences a second, {name}", len(lines) * _COPIES / seconds
    for name, count in (("short", len(lines)), ("longer", 10 * len(lines))):
        yield (
            f"peak memory for {count:,} sentences (MB)",
            cost_of(*CCGPIPE, *parse, folder / name, "-i", "tokens").megabytes,
        )


def models(tokens: Path, lines: list[str], folder: Path) -> Iterator[Sequence[object]]:
    """One pass through the text with each named model."""
    (folder / "one").write_text(lines[0] + "\n", "utf-8")
    for name in NAMED_MODELS:
        parse = (*CCGPIPE, "parse", "-q", "-i", "tokens", "-f", "deps", "--model", name)
        start, whole = min(cost_of(*parse, folder / "one") for _ in range(2)), cost_of(*parse, tokens)
        yield f"`{name}`", round(len(lines) / (whole.seconds - start.seconds)), start.seconds, whole.megabytes


def _seconds(pipeline: ccgpipe.Pipeline, sentences: Sequence[Sequence[str]]) -> float:
    started = time.perf_counter()
    list(pipeline.pipe(sentences))
    return time.perf_counter() - started


def worst_cases(pipeline: ccgpipe.Pipeline, sentences: list[list[str]]) -> Iterator[Sequence[object]]:
    running = [word for words in sentences[:800] for word in words if word != "."]
    cases = {
        "250 commas": [[","] * 250],
        "250 nouns": [["dog"] * 250],
        "a list of 125 nouns": [["cats", ","] * 124 + ["dogs"]],
        "80 prepositional phrases": [["We", "met", *["in", "the", "park"] * 80]],
        "the slowest of 40 runs of 250 words of news": [running[at : at + 250] for at in range(0, 10_000, 250)],
    }
    for name, examples in cases.items():
        yield f"{name} (s)", max(_seconds(pipeline, [words]) for words in examples)
    yield "spanning analyses (%)", 100 * statistics.mean(p.status == "ok" for p in pipeline.pipe(sentences))


def profile(pipeline: ccgpipe.Pipeline, tokens: Path) -> Iterator[Sequence[object]]:
    spent = dict.fromkeys(_STAGES, 0.0)

    def timed(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            started = time.perf_counter()
            result = method(*arguments)
            spent[name] += time.perf_counter() - started
            return result

        return run

    for name, (owner, method) in _STAGES.items():
        setattr(owner, method, timed(name, getattr(owner, method)))
    started, count = time.perf_counter(), 0
    for batch in batches(read_sentences(tokens, "tokens")):
        Format("deps").document(pipeline.pipe(batch))
        count += len(batch)
    spent["the rest: reading, hard sentences, Python"] = time.perf_counter() - started - sum(spent.values())
    yield from ((name, round(1e6 * seconds / count)) for name, seconds in spent.items())


def plot_lengths(pipeline: ccgpipe.Pipeline, sentences: list[list[str]], picture: Path) -> None:
    from matplotlib.figure import Figure

    groups = {length: [words for words in sentences if len(words) // 5 == length // 5] for length in range(2, 50, 5)}
    points = [(length, 1e3 * _seconds(pipeline, own) / len(own)) for length, own in groups.items() if len(own) >= 10]
    figure = Figure(figsize=(5, 3.2), layout="constrained")
    figure.add_subplot(xlabel="words", ylabel="milliseconds a sentence").plot(*zip(*points, strict=True), marker="o")
    figure.savefig(picture, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", type=Path, help="the text to time: a sentence a line")
    parser.add_argument("--repeats", type=int, default=3, help="0 leaves the whole commands out")
    parser.add_argument("--plot", type=Path, default=Path("docs/images/lengths.png"))
    parser.add_argument("--models", action="store_true", help="compare the named models instead")
    arguments = parser.parse_args()
    lines = [line for line in arguments.tokens.read_text("utf-8").splitlines() if line.strip()]
    if arguments.models:
        with tempfile.TemporaryDirectory() as folder:
            headings = ("model", "sentences a second", "seconds to start", "peak MB")
            print_table(headings, models(arguments.tokens, lines, Path(folder)))
        return
    if arguments.repeats:
        with tempfile.TemporaryDirectory() as folder:
            print_table(("measure", "result"), commands(lines, Path(folder), arguments.repeats))
    pipeline, sentences = ccgpipe.load(), [line.split() for line in lines]
    _seconds(pipeline, sentences)
    print_table(("sentence", "result"), worst_cases(pipeline, sentences))
    plot_lengths(pipeline, sentences, arguments.plot)
    print_table(("stage", "µs a sentence"), profile(pipeline, arguments.tokens))


if __name__ == "__main__":
    main()
