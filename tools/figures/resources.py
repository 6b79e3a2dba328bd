"""The default model's speed, memory, start-up and worst cases, and where its time goes. Run it on a quiet machine."""

import argparse
import gc
import re
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.parsing.grammar.replay import Plans
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.pipeline.model import NAMED_MODELS
from ccgpipe.pipeline.pipeline import parse_batch
from ccgpipe.tagging import joint
from ccgpipe.tagging.features.contexts import ContextReader
from ccgpipe.tagging.recurrent.network import RecurrentNetwork
from ccgpipe.text.batches import batches
from ccgpipe.text.reading import read_sentences
from tools.figures.reporting import CCGPIPE, Cost, cost_of, print_table

_COPIES = 5
_TRANSCRIPT_CHARACTERS = 100_000
_ADDED_SPACE = re.compile(r" (?=[,.;:%?!)]|'s |n't |' )|(?<=[($]) ")
_SPACED_QUOTATION = re.compile(r'" (.*?) "')
_STAGES = {
    "words to predicates": (ContextReader, "read"),
    "the network's layers": (RecurrentNetwork, "vectors"),
    "its categories": (RecurrentNetwork, "entries"),
    "its heads, spans and POS tags": (joint, "score_structure"),
    "both passes of the parser": (TwoPassSearch, "best_derivations"),
    "dependencies": (Plans, "dependencies"),
    "printing": (Format, "entries"),
}


def _median(repeats: int, *command: object) -> Cost:
    runs = [cost_of(*CCGPIPE, *command) for _ in range(repeats)]
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


def _as_typed(lines: Sequence[str]) -> str:
    """Join tokens into running text, in paragraphs of four sentences."""
    typed = [_SPACED_QUOTATION.sub(r'"\1"', _ADDED_SPACE.sub("", line)) for line in lines]
    return "".join(" ".join(typed[first : first + 4]) + "\n\n" for first in range(0, len(typed), 4))


def commands(lines: list[str], folder: Path, repeats: int) -> Iterator[Sequence[object]]:
    tokens, text = "\n".join(lines) + "\n", _as_typed(lines)
    punctuated = text[:_TRANSCRIPT_CHARACTERS]
    files = {
        "one": _as_typed(lines[:1]),
        "tokens": tokens * _COPIES,
        "text": text * _COPIES,
        "punctuated": punctuated,
        "transcript": " ".join(re.findall(r"\w+(?:['-]\w+)*", punctuated.lower())),
        "short": tokens,
        "long": tokens * 10,
    }
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")
    parse, deps = ("parse", "-q"), ("-i", "tokens", "-f", "deps")
    first = cost_of(*CCGPIPE, *parse, folder / "one", NUMBA_CACHE_DIR=str(folder))
    yield "the very first run (s)", first.seconds
    start = _median(3 * repeats, *parse, folder / "one").seconds
    yield "one sentence from the shell (s)", start
    options = {
        "from tokens to dependencies": (folder / "tokens", *deps),
        "from raw text to JSON": (folder / "text", "-f", "json"),
        "with `--jobs 2`": (folder / "tokens", *deps, "--jobs", 2),
    }
    runs = [[_median(1, *parse, *flags).seconds for flags in options.values()] for _ in range(repeats)]  # in turn
    for name, seconds in zip(options, zip(*runs, strict=True), strict=True):
        yield f"sentences a second, {name}", len(lines) * _COPIES / (statistics.median(seconds) - start)
    for name in ("punctuated", "transcript"):
        yield f"100 KB, {name}, less start-up (s)", _median(repeats, *parse, folder / name).seconds - start
    for name, count in (("short", len(lines)), ("long", 10 * len(lines))):
        yield f"peak memory for {count:,} sentences (MB)", cost_of(*CCGPIPE, *parse, folder / name, *deps).megabytes


def calls(pipeline: ccgpipe.Pipeline, sentences: list[list[str]], repeats: int) -> Iterator[Sequence[object]]:
    """The speed of each way to call a pipeline from Python. They take turns."""

    def in_threads() -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda half: list(pipeline.pipe(half)), (sentences[::2], sentences[1::2])))

    ways: dict[str, Callable[[], object]] = {
        "`pipe`": lambda: list(pipeline.pipe(sentences)),
        "`pipe` in two threads": in_threads,
        "`parse` in a loop": lambda: list(map(pipeline.parse, sentences)),
    }
    if find_spec("spacy"):
        spacy = import_module("spacy")
        nlp = spacy.blank("en")
        component = import_module("ccgpipe.integrations.spacy").Component(None, "default")
        docs = [
            spacy.tokens.Doc(nlp.vocab, words, sent_starts=[at == 0 for at in range(len(words))]) for words in sentences
        ]
        ways["the spaCy component, through `nlp.pipe`"] = lambda: list(component.pipe(docs))
        ways["… called on each sentence"] = lambda: list(map(component, docs))
    runs = [[timeit.timeit(way, gc.enable, number=1) for way in ways.values()] for _ in range(1 + repeats)]
    for name, seconds in zip(ways, zip(*runs[1:], strict=True), strict=True):
        yield name, len(sentences) / statistics.median(seconds)


def models(tokens: Path, lines: list[str], folder: Path) -> Iterator[Sequence[object]]:
    """Each named model's speed, start-up and memory, for one pass through the text."""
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
        Format("deps").entries(parse_batch(pipeline, batch), 1)
        count += len(batch)
    spent["the rest: reading, hard sentences, Python"] = time.perf_counter() - started - sum(spent.values())
    yield from ((name, round(1e6 * seconds / count)) for name, seconds in spent.items())


def plot_lengths(pipeline: ccgpipe.Pipeline, sentences: list[list[str]], picture: Path) -> None:
    from matplotlib.figure import Figure

    groups = {length: [words for words in sentences if len(words) // 5 == length // 5] for length in range(2, 50, 5)}
    points = [
        (length, 1e3 * _seconds(pipeline, group) / len(group)) for length, group in groups.items() if len(group) >= 10
    ]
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
    print_table(("from Python", "sentences a second"), calls(pipeline, sentences, max(arguments.repeats, 1)))
    print_table(("sentence", "result"), worst_cases(pipeline, sentences))
    plot_lengths(pipeline, sentences, arguments.plot)
    print_table(("stage", "µs a sentence"), profile(pipeline, arguments.tokens))


if __name__ == "__main__":
    main()
