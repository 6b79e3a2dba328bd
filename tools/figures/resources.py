"""The models' speed, memory, start-up and worst cases, and where the time goes. Run it on a quiet machine.

Each figure comes from a process of its own, which has seen none of the text.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.kernels.quantisation import PATH
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.pipeline.model import Model
from ccgpipe.pipeline.pipeline import parse_batch
from ccgpipe.tagging import joint
from ccgpipe.tagging.features.contexts import ContextReader
from ccgpipe.tagging.recurrent import network
from ccgpipe.tagging.recurrent.network import RecurrentNetwork
from ccgpipe.text.batches import batches
from ccgpipe.text.reading import sentences_in
from tools.figures.arithmetic import peak_rate, products_per_word
from tools.figures.reporting import Cost, cost_of, print_table

Rows = Iterator[Sequence[object]]
_HERE = Path(ccgpipe.__file__).parents[1]
_DEPS = "parse -i tokens -f deps"
# The commands that are timed, and whether each is also timed in the release.
_COMMANDS = {
    "`default`, from tokens to dependencies": (_DEPS, True),
    "… `--preset fast`": (f"{_DEPS} --preset fast", True),
    "… from raw text to JSON": ("parse -f json", True),
    "… `tag pos`": ("tag pos -i tokens", False),
    "`classic`, from tokens to dependencies": (f"{_DEPS} --model classic", True),
    "… and `--preset fast`": (f"{_DEPS} --model classic --preset fast", False),
    "… and `tag pos`": ("tag pos -i tokens --model classic", True),
    "… and `tag super --beta 0.075`": ("tag super -i tokens --model classic --beta 0.075", True),
}
_TABLES = ("commands", "first", "sizes", "python", "lengths", "profile")
_WAYS = ("`Pipeline.pipe`", "… in two threads", "`Pipeline.parse` in a loop")
_SPACY_WAYS = ("the spaCy component, through `nlp.pipe`", "… called on each sentence")
_WARM_UP = (["It", "is", "ready", "."], ["of", "of", "the", ",", ",", "and"])  # the second loads the other kernels
_TRANSCRIPT_CHARACTERS = 100_000
_ADDED_SPACE = re.compile(r" (?=[,.;:%?!)]|'s |n't |' )|(?<=[($]) ")
_SPACED_QUOTATION = re.compile(r'" (.*?) "')
_STAGES = {
    "words to predicates": (ContextReader, "read"),
    "the network's layers": (RecurrentNetwork, "vectors"),
    "its categories": (RecurrentNetwork, "entries"),
    "its heads, spans and POS tags": (joint, "score_structure"),
    "both passes of the parser": (TwoPassSearch, "best_derivations"),
    "dependencies": (TwoPassSearch, "replay"),
    "printing": (Format, "entries"),
}


def _run(command: str, path: Path, checkout: Path = _HERE, **environment: str) -> Cost:
    return cost_of(
        sys.executable, "-P", "-m", "ccgpipe", *command.split(), path, "-q", PYTHONPATH=str(checkout), **environment
    )


def _median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def _written(path: Path, text: str) -> Path:
    path.write_text(text, "utf-8")
    return path


def _afresh(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _ready() -> ccgpipe.Pipeline:
    pipeline = ccgpipe.load()
    list(pipeline.pipe(_WARM_UP))
    return pipeline


def _as_typed(lines: Sequence[str]) -> str:
    """Join tokens into running text, in paragraphs of four sentences."""
    typed = [_SPACED_QUOTATION.sub(r'"\1"', _ADDED_SPACE.sub("", line)) for line in lines]
    return "".join(" ".join(typed[first : first + 4]) + "\n\n" for first in range(0, len(typed), 4))


def commands(lines: list[str], folder: Path, repeats: int, beside: Path | None, accurate: bool) -> Rows:
    """Each command's speed by CPU time, less start-up. The checkouts take turns."""
    tokens = [_written(folder / f"{len(some)}.tokens", "\n".join(some) + "\n") for some in (lines[:1], lines)]
    typed = [_written(folder / f"{len(some)}.text", _as_typed(some)) for some in (lines[:1], lines)]
    chosen = {"`accurate`": (f"{_DEPS} --model accurate", False)} if accurate else _COMMANDS
    for name, (command, is_compared) in chosen.items():
        paths, checkouts = tokens if "tokens" in command else typed, [_HERE, *[beside] * bool(beside and is_compared)]
        turns = [(path, checkout) for checkout in checkouts if checkout for path in paths]
        runs = [[_run(command, *turn) for turn in turns] for _ in range(repeats)]
        start, whole, *theirs = map(_median, zip(*runs, strict=True))
        seconds = whole.cpu_seconds - start.cpu_seconds
        ratio = (theirs[1].cpu_seconds - theirs[0].cpu_seconds) / seconds if theirs else ""
        yield name, round(len(lines) / seconds), ratio, start.seconds, round(whole.megabytes)


def starts(lines: list[str], folder: Path, beside: Path | None) -> Rows:
    """The first run, with an empty cache."""
    one = _written(folder / "one", _as_typed(lines[:1]))
    for number, checkout in enumerate(filter(None, (_HERE, beside))):
        cost = _run("parse", one, checkout, NUMBA_CACHE_DIR=str(folder / f"cache-{number}"))
        yield "the release" if number else "today", cost.seconds, cost.cpu_seconds


def sizes(lines: list[str], folder: Path, long: Path | None) -> Rows:
    """Times from the wall, less start-up, for other shapes and sizes of text."""
    punctuated = _as_typed(lines)[:_TRANSCRIPT_CHARACTERS]
    texts = {
        "100 KB of running text": punctuated,
        "… in lower case with no punctuation": " ".join(re.findall(r"\w+(?:['-]\w+)*", punctuated.lower())),
    }
    if long:
        paragraphs = list(dict.fromkeys(filter(str.strip, long.read_text("utf-8").splitlines())))
        wanted = 10 * sum(len(line.split()) for line in lines)
        paragraphs = paragraphs[: sum(total <= wanted for total in accumulate(len(p.split()) for p in paragraphs))]
        for some in (paragraphs[::10], paragraphs):
            texts[f"{sum(len(p.split()) for p in some):,} words of other text"] = "\n\n".join(some)
    start = _median([_run("parse -f deps", _written(folder / "one", _as_typed(lines[:1]))) for _ in range(3)])
    for name, text in texts.items():
        cost = _run("parse -f deps", _written(folder / "text", text))
        yield name, cost.seconds - start.seconds, round(cost.megabytes)
    yield "… with `--jobs 2`", _run("parse -f deps --jobs 2", folder / "text").seconds - start.seconds, ""


def call_rate(way: str, sentences: list[list[str]]) -> float:
    """The sentences a second of one way to call a pipeline from Python."""
    items: list[Any] = sentences
    if way in _SPACY_WAYS:
        spacy = import_module("spacy")
        vocab, component = (
            spacy.blank("en").vocab,
            import_module("ccgpipe.integrations.spacy").Component(None, "default"),
        )
        first, *items = (
            spacy.tokens.Doc(vocab, words, sent_starts=[at == 0 for at in range(len(words))])
            for words in [_WARM_UP[0], *sentences]
        )
        one, many = component, component.pipe
        one(first)
    else:
        pipeline = _ready()
        one, many = pipeline.parse, pipeline.pipe
    started = time.perf_counter()
    if way == _WAYS[1]:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda half: sum(1 for _ in many(half)), (items[::2], items[1::2])))
    else:
        for _ in many(items) if way in (_WAYS[0], _SPACY_WAYS[0]) else map(one, items):
            pass
    return len(items) / (time.perf_counter() - started)


def _seconds(pipeline: ccgpipe.Pipeline, sentences: Sequence[Sequence[str]]) -> float:
    started = time.perf_counter()
    list(pipeline.pipe(sentences))
    return time.perf_counter() - started


def worst_cases(sentences: list[list[str]]) -> list[tuple[str, float]]:
    pipeline = _ready()
    running = [word for words in sentences[:800] for word in words if word != "."]
    cases = {
        "250 commas": [[","] * 250],
        "250 nouns": [["dog"] * 250],
        "a list of 125 nouns": [["cats", ","] * 124 + ["dogs"]],
        "80 prepositional phrases": [["We", "met", *["in", "the", "park"] * 80]],
        "the slowest of 40 runs of 250 words of news": [running[at : at + 250] for at in range(0, 10_000, 250)],
    }
    rows = [(f"{name} (s)", max(_seconds(pipeline, [words]) for words in some)) for name, some in cases.items()]
    return [*rows, ("spanning analyses (%)", 100 * statistics.mean(p.status == "ok" for p in pipeline.pipe(sentences)))]


def profile(lines: list[str]) -> list[tuple[str, object]]:
    """The microseconds that a sentence spends in each stage, and the network's rate of arithmetic."""
    pipeline = _ready()
    spent = dict.fromkeys(_STAGES, 0.0)

    def timed(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            started = time.process_time()
            result = method(*arguments)
            spent[name] += time.process_time() - started
            return result

        return run

    for name, (owner, method) in _STAGES.items():
        setattr(owner, method, timed(name, getattr(owner, method)))
    types, run_layers = [], network.run_layers

    def counting_types(embedded: Any, *arguments: Any) -> Any:
        types.append(len(embedded))
        return run_layers(embedded, *arguments)

    setattr(network, "run_layers", counting_types)  # noqa: B010
    started, count, words = time.process_time(), 0, 0
    for batch in batches(sentences_in("\n".join(lines), "tokens")):
        Format("deps").entries(parse_batch(pipeline, batch, packed=True), 1)
        count, words = count + len(batch), words + sum(len(sentence.words) for sentence in batch)
    spent["the rest: reading, hard sentences, Python"] = time.process_time() - started - sum(spent.values())
    rows: list[tuple[str, object]] = [(f"{name} (µs)", round(1e6 * spent[name] / count)) for name in spent]
    model = Model()
    tagger = joint.JointTagger.load(model.stages["super"].folder, model.tagger("super"))
    products = products_per_word(tagger, sum(types) / words)
    rate = products * words / sum(spent[name] for name in list(_STAGES)[1:4])
    rows += [("products a word", products), (f"billions a second, with {PATH.name}", round(rate / 1e9))]
    if PATH.instruction:
        peak = peak_rate()
        rows += [("the core's peak", round(peak / 1e9)), ("share of the peak (%)", round(100 * rate / peak))]
    return rows


def plot_lengths(sentences: list[list[str]], picture: Path) -> None:
    from matplotlib.figure import Figure

    pipeline = _ready()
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
    parser.add_argument("--only", nargs="+", choices=_TABLES, default=_TABLES, help="the tables to make")
    parser.add_argument("--beside", type=Path, help="a checkout of the last release, to compare with")
    parser.add_argument("--long", type=Path, help="running text, a paragraph a line, with ten times as many words")
    parser.add_argument("--accurate", action="store_true", help="time that model's command instead of the others")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/lengths.png"))
    arguments = parser.parse_args()
    lines = list(dict.fromkeys(filter(str.strip, arguments.tokens.read_text("utf-8").splitlines())))
    sentences, wanted, beside = [line.split() for line in lines], arguments.only, arguments.beside
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "commands" in wanted:
            headings = ("command", "sentences a second", "times the release", "seconds to start", "peak MB")
            print_table(headings, commands(lines, folder, arguments.repeats, beside, arguments.accurate))
        if "first" in wanted:
            print_table(("the first run", "seconds", "CPU seconds"), starts(lines, folder, beside))
        if "sizes" in wanted:
            print_table(("text", "seconds", "peak MB"), sizes(lines, folder, arguments.long))
    if "python" in wanted:
        ways = _WAYS + _SPACY_WAYS * bool(find_spec("spacy"))
        print_table(("from Python", "sentences a second"), ((way, _afresh(call_rate, way, sentences)) for way in ways))
    if "lengths" in wanted:
        print_table(("sentence", "result"), _afresh(worst_cases, sentences))
        _afresh(plot_lengths, sentences, arguments.plot)
    if "profile" in wanted:
        print_table(("stage", "result"), _afresh(profile, lines))


if __name__ == "__main__":
    main()
