"""Score `--format sbn` against the Parallel Meaning Bank, with the bank's own reader and Smatch.

    python -m tools.figures.pmb SCORER GOLD [--join N] [--every N] [--read FILE]

SCORER is the folder that has sbn_smatch.py. GOLD has a text, a tab and its SBN on each line.
"""

import argparse
import importlib
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

from ccgpipe.semantics.sbn.graph import SEGMENTS
from ccgpipe.support.files import read_lines
from tools.figures.reporting import CCGPIPE, print_table, run_tool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--join", type=int, default=1, metavar="N", help="join each N texts into one")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use only every Nth line")
    parser.add_argument("--read", type=Path, metavar="FILE", help="also check that these texts, one a line, are read")
    args = parser.parse_args()
    sys.path.insert(0, str(args.scorer))
    scorer = importlib.import_module("sbn_smatch")
    rows = [line.rstrip("\n").split("\t") for _, line in read_lines(args.gold)][:: args.every]
    groups = [rows[start : start + args.join] for start in range(0, len(rows), args.join)]
    texts = [" ".join(row[0] for row in group) for group in groups]
    golds = [penman(scorer, joined([row[-1] for row in group], scorer.SBNSpec.NEW_BOX_INDICATORS)) for group in groups]
    graphs = [penman(scorer, line) for line in sequences(texts)]
    smatch = 100 * sum(scores(scorer, golds, graphs)) / len(golds)
    table = [[args.gold.name, len(texts), golds.count(None), graphs.count(None), smatch]]
    if args.read:
        graphs = [penman(scorer, line) for line in sequences([line for _, line in read_lines(args.read)])]
        table.append([args.read.name, len(graphs), "", graphs.count(None), ""])
    print_table(["texts", "number", "gold unreadable", "ill-formed", "Smatch"], table)


def sequences(texts: Sequence[str]) -> list[str]:
    """What the command prints for each text."""
    records = "".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    command = [*CCGPIPE, "parse", "--input", "jsonl", "--format", "sbn"]
    lines = subprocess.run(
        command, input=records, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout.splitlines()
    if len(lines) != len(texts):
        raise SystemExit(f"{len(texts)} texts gave {len(lines)} lines")
    return lines


def joined(parts: Sequence[str], separators: set[str]) -> str:
    """The sequence of a text in which each part continues the last clause of the one before."""
    words: list[str] = []
    box = segment = 0
    for part in parts:
        if words:
            box += 1
            words += ["CONTINUATION", f"<{box - segment}"]
        segments, tokens = [box], part.split(" ")
        for token, index in zip(tokens, [*tokens[1:], ""], strict=True):
            if token in separators and index[1:].isdecimal():
                box += 1
                segments += [box] * (token in SEGMENTS and box - int(index[1:]) in segments)
        words, segment = words + tokens, segments[-1]
    return " ".join(words)


def penman(scorer: ModuleType, sequence: str) -> str | None:
    """The graph as the scorer reads it, or None if it is ill-formed."""
    try:
        return str(scorer.SBNGraph().from_string(sequence, is_single_line=True).to_penman_string())
    except (scorer.SBNError, IndexError, KeyError):
        return None


def scores(scorer: ModuleType, golds: Sequence[str | None], graphs: Sequence[str | None]) -> Iterator[float]:
    """Each text's F-score. As in the scorer's own script, one that cannot be read on either side scores nothing."""
    for gold, graph in zip(golds, graphs, strict=True):
        if gold and graph:
            yield from (f_score for _, _, f_score in scorer.score_amr_pairs([gold], [graph], remove_top=True))


if __name__ == "__main__":
    run_tool(main)
