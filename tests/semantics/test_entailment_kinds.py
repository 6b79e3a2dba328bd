"""What the prover knows of degrees, times and presuppositions. Run this module to freeze new sentences' parses."""

from functools import cache
from pathlib import Path

import pytest

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.formats.auto_reader import read_auto
from tests.semantics.test_inferences import LABELS, key, sentences

PROBLEMS, PARSES = (Path(__file__).with_name(f"entailment.{ending}") for ending in ("txt", "auto"))
LINES = [line for line in PROBLEMS.read_text("utf-8").splitlines() if line and not line.startswith("#")]


@cache
def frozen():
    return {key(parse.text): parse for parse in read_auto(PARSES)}


@pytest.mark.parametrize("line", LINES)
def test_what_is_proved(line):
    pytest.importorskip("z3")
    *premises, hypothesis = (frozen()[key(sentence)] for sentence in sentences(line))
    verdict, label = ccgpipe.entails(premises, hypothesis, seconds=60), LABELS[line.split()[0]]
    assert (verdict, verdict.reason) == (label, "not provable" if label == "neutral" else None)


if __name__ == "__main__":
    known = frozen() if PARSES.exists() else {}
    texts = dict.fromkeys(sentence for line in LINES for sentence in sentences(line))
    parses = [known.get(key(text)) or ccgpipe.load().parse(text) for text in texts]
    PARSES.write_text(Format("auto").document(parses), "utf-8")
