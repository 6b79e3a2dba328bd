import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import ccgpipe
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.rules import Rule
from ccgpipe.formats.auto_reader import read_auto
from tests.conftest import AWKWARD, SAMPLE
from tools.figures.check_text import Ledger

PIECES = [
    *" ".join(AWKWARD).split(),
    *["the", "dog", "saw", "that", "and", "who", "to", ",", ".", "(", ")", "\n", "\n\n", "\t", "-", "3.5"],
    "\u200b",
    "e\u0301",
]


def assert_valid(parse):
    grammar = parse.grammar
    steps = [step for step in parse.steps if step.children]
    assert all(
        step in grammar.binary(*step.children) for step in steps if len(step.children) == 2 and step.rule != Rule.GLUE
    )
    assert all(step in grammar.unary(*step.children) for step in steps if len(step.children) == 1)
    assert parse.status == "fragments" or (grammar.is_root(parse.category) and Rule.GLUE not in [s.rule for s in steps])
    assert len(parse.categories) == len(parse.words)
    assert parse.dependencies == find_dependencies(parse.steps, grammar, parse.words)


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gets_valid_parses_that_lose_nothing_and_are_read_back(pipeline, tmp_path, seed):
    rng = random.Random(seed)
    text = "".join(rng.choice(PIECES) + rng.choice(["", " ", " "]) for _ in range(1500))
    parses = list(pipeline.parse_text(text))
    ledger = Ledger(text.splitlines(keepends=True))  # it refuses any loss but layout marks and invisible characters
    for parse in parses:
        ledger.enter(parse.offset, parse.text, parse.words, [(token.start, token.end) for token in parse.tokens])
    ledger.close()
    assert sum(count for name, count in ledger.counts.items() if "characters" in name) == len(text)
    for parse in parses:
        assert_valid(parse)
        assert text[parse.offset :].startswith(parse.text)
    (tmp_path / "out").write_text(
        "".join(parse.format("auto").replace("ID=1", f"ID={at}") for at, parse in enumerate(parses)), "utf-8"
    )
    read = read_auto(tmp_path / "out", grammar=parses[0].grammar)
    assert [parse.dependencies for parse in read] == [parse.dependencies for parse in parses]


@pytest.mark.parametrize(
    ("sentence", "root"),
    [
        ("Shut the window.", "S[b]\\NP"),
        ("A small green boat", "NP"),
        ("Did they win the match?", "S[q]"),
        ("What did she buy?", "S[wq]"),
        ("THE TRAIN HAS BEEN DELAYED", "S[dcl]"),
        ("we dont like it here", "S[dcl]"),
        ("Senate Approves New Budget", "S[dcl]"),
    ],
)
def test_kinds_of_sentence(pipeline, sentence, root):
    parse = pipeline.parse(sentence)
    assert (parse.status, parse.category.text) == ("ok", root)


@pytest.mark.parametrize("words", [[","] * 250, ["dog"] * 250, ["cats", ","] * 199 + ["and", "dogs"], ["("] * 600])
def test_extreme_sentences_get_one_result(pipeline, words):
    parse = pipeline.parse(words)
    assert_valid(parse)
    assert parse.words == words and (len(words) <= 250 or parse.status == "fragments")


def test_a_parse_does_not_depend_on_its_batch_or_thread(pipeline, sample):
    texts = [*(parse.text for parse in sample), *AWKWARD]
    with ThreadPoolExecutor(4) as pool:
        assert [parse.steps for parse in pool.map(pipeline.parse, texts)] == [
            parse.steps for parse in pipeline.pipe(texts)
        ]


def test_the_embedded_model_parses_the_sample_well(pipeline):
    assert ccgpipe.evaluate(SAMPLE, pipeline).f1 > 91


@pytest.mark.parametrize("given", ["", [], ["two words"], 3, [("a",)], [("a", "DT", {"NP": 2})]])
def test_what_is_no_sentence_is_refused(pipeline, given):
    with pytest.raises(ccgpipe.InputError):
        pipeline.parse(given)


def test_one_value_serves_for_a_list_of_settings():
    assert ccgpipe.load(roots="NP", betas=0.1, cutoffs=20).parse("the dog in the park").status == "ok"


@pytest.mark.parametrize("settings", [{"nbest": "2"}, {"max_edges": 1e6}, {"cutoffs": 10**20}, {"betas": "0.1"}])
def test_a_setting_of_the_wrong_type_is_refused(settings):
    with pytest.raises(ccgpipe.InputError, match="numbers"):
        ccgpipe.load(**settings)


def test_a_bad_sentence_among_many_is_numbered(pipeline):
    with pytest.raises(ccgpipe.InputError, match="sentence 2"):
        list(pipeline.pipe(["She left.", "\n"]))
