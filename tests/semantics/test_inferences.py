"""Meanings, judged by what they prove. Run this module to freeze the parses of new sentences."""

from functools import cache
from pathlib import Path

import pytest

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.formats.auto_reader import read_auto

PROBLEMS, PARSES = (Path(__file__).with_name(f"inferences.{ending}") for ending in ("txt", "auto"))
LABELS = {"yes": "entailment", "no": "contradiction", "open": "neutral"}
LINES = [line for line in PROBLEMS.read_text("utf-8").splitlines() if line and not line.startswith("#")]


def sentences(line):
    return [
        sentence for text in line.split(" | ")[1].split(" ; ") for sentence in text.replace(". ", ".\n").split("\n")
    ]


def key(text):
    return "".join(text.split())


@cache
def frozen():
    return {key(parse.text): parse for parse in read_auto(PARSES)}


@pytest.mark.parametrize("line", LINES)
def test_what_a_meaning_proves(line):
    pytest.importorskip("z3")
    *premises, hypothesis = (frozen()[key(sentence)] for sentence in sentences(line))
    assert ccgpipe.entails(premises, hypothesis, strict=True, seconds=60) == LABELS[line.split()[0]]


if __name__ == "__main__":
    known = frozen() if PARSES.exists() else {}
    texts = dict.fromkeys(sentence for line in LINES for sentence in sentences(line))
    parses = [known.get(key(text)) or ccgpipe.load().parse(text) for text in texts]
    PARSES.write_text(Format("auto").document(parses), "utf-8")
