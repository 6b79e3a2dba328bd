"""Run much raw text through the splitter and tokeniser, or through `ccgpipe parse`.

It fails unless every character is accounted for and memory is flat. The files may be compressed with xz.
Memory is read from /proc, so this needs Linux.
"""

import argparse
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from ccgpipe.pipeline.model import Model
from ccgpipe.support.files import ENCODING, read_lines
from ccgpipe.text.reading import read_sentences

Span = tuple[int, int]
Result = tuple[int, str, Sequence[str], Sequence[Span]]  # a sentence's offset, text, words and spans

# Written apart from the reader's own patterns, so that a fault in those shows.
_LAYOUT = re.compile(r"[\s>]*(?:#+|[^\w\s]|[oØüv]|\(?\w{1,4}[.)])?\s*(?:\[[ xX]\])?\s*")
_ITEM = re.compile(r"\s+(?:[^\w\s\x00-\x7f]|\(?\w{1,4}[.)])\s*")
_BROKEN_LINE = re.compile(r"[-‐]?[ \t]*[\r\n][\s>]*")
_SAMPLES = 20
_TURNS = 500  # to go through the files once
_MOST_GROWTH = 1.1  # of memory, from the first half of the run to the second


def _visible(text: str) -> str:
    return text if text.isascii() else "".join(c for c in text if unicodedata.category(c) != "Cf" and c != "\u034f")


class Ledger:
    """An account of what became of each character of the input, kept beside the results."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.counts: Counter[str] = Counter()
        self._lines = iter(lines)
        self._held, self._start = "", 0  # the input that has been read, from this offset
        self._done = 0

    def enter(self, offset: int, text: str, words: Sequence[str], spans: Sequence[Span]) -> None:
        while self._start + len(self._held) < offset + len(text) and (line := next(self._lines, "")):
            self._held += line
        self._require(offset >= self._start and self._typed(offset, offset + len(text)) == text, "not the input's text")
        for word, (start, end) in zip(words, spans, strict=True):
            self._require(
                self._done <= offset + start < offset + end <= offset + len(text), f"{word!r} is out of order"
            )
            self._pass_to(offset + start, is_first=self._done <= offset)
            if (typed := text[start:end]) != word:
                mended = _visible(_BROKEN_LINE.sub("", typed)).replace("-", "").replace("‐", "")
                self._require(mended == _visible(word).replace("-", "").replace("‐", ""), f"{typed!r} became {word!r}")
                self.counts["mended words"] += 1
            self._done = offset + end
            self.counts["characters in tokens"] += end - start
        self.counts["sentences"] += 1
        if self._done - self._start > len(self._held) // 2:  # keep the last character, to know a line's start
            self._held, self._start = self._held[self._done - 1 - self._start :], self._done - 1

    def close(self) -> None:
        self._held += "".join(self._lines)
        self._pass_to(self._start + len(self._held))

    def _typed(self, start: int, end: int) -> str:
        return self._held[start - self._start : end - self._start]

    def _pass_to(self, place: int, is_first: bool = False) -> None:
        """Account for the gap before a token: only white space, invisible characters and a line's layout marks."""
        between = self._typed(self._done, place)
        if between.strip():
            visible = _visible(between)
            first, *others = re.split(r"[\r\n]", visible if self._done else f"\n{visible}")
            is_item = is_first and _ITEM.fullmatch(first)  # of a list that is run together on a line
            self._require(
                bool(is_item or not first.strip()) and all(map(_LAYOUT.fullmatch, others)), f"{between!r} was lost"
            )
            self.counts["invisible characters"] += len(between) - len(visible)
            self.counts["characters of layout marks"] += len("".join(visible.split()))
        self.counts["characters of white space"] += sum(map(str.isspace, between))

    def _require(self, condition: bool, fault: str) -> None:
        if not condition:
            raise ValueError(f"after offset {self._done}: {fault}")


def _lines(path: Path) -> Iterator[str]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding=ENCODING) as lines:
        yield from lines


def _mixed(paths: Sequence[Path]) -> Iterator[str]:
    """Endless lines, a share of each file in turn, so that every part of a run sees the same mix."""

    def endless(path: Path) -> Iterator[str]:
        while True:
            yield from _lines(path)

    shares = [(endless(path), -(-sum(1 for _ in _lines(path)) // _TURNS)) for path in paths]
    for lines, share in cycle([(lines, share) for lines, share in shares if share]):
        yield from islice(lines, share)


def _split(path: Path) -> Iterator[Result]:
    for sentence in read_sentences(path, splitter=Model().splitter):
        yield sentence.offset, sentence.text, sentence.words, sentence.spans


def _parsed(process: "subprocess.Popen[bytes]") -> Iterator[Result]:
    for result in map(json.loads, process.stdout or ()):
        tokens = result["tokens"]
        yield result["offset"], result["text"], [t["word"] for t in tokens], [(t["start"], t["end"]) for t in tokens]
    if process.wait():
        sys.exit(f"ccgpipe parse exited with {process.returncode}")


def _megabytes(pid: int) -> float:
    """The resident memory of a process and its children. One that has just ended has none."""
    try:
        children = [
            int(c) for task in Path(f"/proc/{pid}/task").iterdir() for c in (task / "children").read_text().split()
        ]
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except OSError:
        return 0.0
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(_megabytes, children))


def check(path: Path, results: Iterable[Result], pid: int, characters: int) -> None:
    ledger, memory = Ledger(line for _, line in read_lines(path)), list[float]()
    for result in results:
        ledger.enter(*result)
        if result[0] >= characters * (len(memory) + 0.5) / _SAMPLES:
            memory.append(_megabytes(pid))
    ledger.close()
    for name, count in sorted(ledger.counts.items()):
        print(f"{count:>12,} {name}")
    print(f"{characters:>12,} characters of input\nmemory in MB:", *(f"{megabytes:.0f}" for megabytes in memory))
    if sum(count for name, count in ledger.counts.items() if "characters" in name) != characters:
        sys.exit("the characters do not add up")
    if max(memory[len(memory) // 2 :]) > _MOST_GROWTH * max(memory[: len(memory) // 2]):
        sys.exit("memory is not flat")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--lines", type=int, default=1_000_000, help="the files are repeated to make this many")
    parser.add_argument("--parse", type=int, metavar="JOBS", help="run `ccgpipe parse` with this many jobs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "input.txt"
        with open(path, "w", encoding=ENCODING, newline="") as file:
            lines = islice(_mixed(arguments.files), arguments.lines)
            characters = sum(file.write(line.removeprefix("\ufeff")) for line in lines)
        if arguments.parse:
            command = [
                sys.executable,
                "-m",
                "ccgpipe",
                "parse",
                str(path),
                "--format=json",
                f"--jobs={arguments.parse}",
            ]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                check(path, _parsed(process), process.pid, characters)
        else:
            check(path, _split(path), os.getpid(), characters)
    print(f"{time.process_time():.0f} s of CPU in this process")


if __name__ == "__main__":
    main()
