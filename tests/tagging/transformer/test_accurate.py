import os

import pytest

import ccgpipe
from ccgpipe.pipeline.model import ACCURATE, Model
from tests.conftest import SAMPLE
from tests.pipeline.test_steering import check_steering

needs_encoder = pytest.mark.skipif(
    "CCGPIPE_TEST_ENCODER" not in os.environ, reason="downloads the real encoder; set CCGPIPE_TEST_ENCODER"
)


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


@pytest.fixture(scope="module")
def accurate():
    return ccgpipe.load("accurate")


def test_it_is_small_and_whole_and_credits_its_encoder(run):
    assert 1 < megabytes(ACCURATE) < 27 and megabytes(ACCURATE.parent) < 70
    assert set(Model("accurate").stages) == {"splitter", "super", "parser", "chunk", "ner"}
    code, printed, _ = run("info", "--model", "accurate")
    assert code == 0 and "RoBERTa" in printed and "CRAFT" in printed


@needs_encoder
def test_it_parses_the_sample_treebank(accurate):
    assert ccgpipe.evaluate(SAMPLE, accurate).f1 > 95


@needs_encoder
@pytest.mark.parametrize(
    ("text", "head", "argument"),
    [
        ("The lock that the burglar forced will be replaced next week.", "forced", "lock"),
        ("Which letter did the clerk say he had posted?", "posted", "letter"),
        ("Maria painted, and her brother framed, the portrait.", "painted", "portrait"),
        ("Pipe warm water to the greenhouse.", "Pipe", "water"),
        ("The old ferry docks every evening.", "docks", "ferry"),
    ],
)
def test_it_finds_dependencies(accurate, text, head, argument):
    parse = accurate.parse(text)
    assert (head, argument) in [(parse.words[each.head], parse.words[each.argument]) for each in parse.dependencies]


@needs_encoder
def test_a_sentence_longer_than_the_real_window(accurate):
    parse = accurate.parse(["We", "met", *["Xhqzv", "Kwpjt", "and"] * 70, "Rome", "."])
    assert parse.pos[:2] == ["PRP", "VBD"] and parse.pos[-2:] == ["NNP", "."]


@needs_encoder
def test_it_can_be_steered():
    check_steering("accurate")
