import json

import pytest

import ccgpipe
from ccgpipe.ccg.rules import Rule
from ccgpipe.formats import FORMATS
from tests.conftest import SAMPLE


def places(pattern, parses):
    return [(parses.index(parse), node.start, node.end) for parse, node in ccgpipe.search(pattern, parses)]


def words_where(holds, parses):
    return [(n, at, at + 1) for n, parse in enumerate(parses) for at in range(len(parse.words)) if holds(parse, at)]


@pytest.mark.parametrize(
    ("pattern", "holds"),
    [
        ("the", lambda parse, at: parse.words[at] == "the"),
        ('i@"the"', lambda parse, at: parse.words[at].lower() == "the"),
        ("lemma-be", lambda parse, at: parse.tokens[at].lemma == "be"),
        ("/^VB/", lambda parse, at: parse.pos[at].startswith("VB")),
        (r'"S[dcl]\NP" < /^VB/', lambda parse, at: parse.categories[at].text == "S[dcl]\\NP"),
        ("the . NN", lambda parse, at: parse.words[at] == "the" and parse.pos[at + 1] == "NN"),
        (
            "slot-2 < link-unbounded",
            lambda parse, at: any((each.head, each.slot, each.link) == (at, 2, "U") for each in parse.dependencies),
        ),
        (
            "fills-1 < head-be",
            lambda parse, at: any(
                (parse.tokens[each.head].lemma, each.slot, each.argument) == ("be", 1, at)
                for each in parse.dependencies
            ),
        ),
    ],
)
def test_words_are_found_as_a_loop_finds_them(sample, pattern, holds):
    assert places(pattern, sample) == words_where(holds, sample) != []


def test_rules_and_nesting(sample):
    expected = [
        (number, node.start, node.end)
        for number, parse in enumerate(sample)
        for node in parse.tree.postorder()
        if node.category.text == "NP" and any(each.rule is Rule.FC for each in node.postorder())
    ]
    assert sorted(places("NP << rule-fc", sample)) == sorted(expected) != []


@pytest.mark.parametrize(
    ("named", "plain"),
    [
        ("NP=a < (PRP > =a)", "NP < PRP"),
        ('"S[dcl]"=s << (/^NN/=n >> =s)', '"S[dcl]" << /^NN/'),
        ("NP|N=a < (PRP|NN > =a)", "NP|N < PRP|NN"),
        ("/^S/ << NP=a : =a < PRP", "/^S/ << (NP < PRP)"),
        ("/^S/ << NP=a << (PRP > =a)", "/^S/ << (NP < PRP)"),
        ("/^S/ << (NP=a << N=b) : =b < NNS", "/^S/ << (NP << (N < NNS))"),
        ("/^S/ !<< (NP=a < (PRP > =a))", "/^S/ !<< (NP < PRP)"),
        ("@ X NP; /^S/ << @X=a : =a < PRP", "/^S/ << (NP < PRP)"),
        ('NP=a !< "x=y" <1 PRP', "NP < PRP"),
    ],
)
def test_a_named_node_may_be_any_that_fits(sample, named, plain):
    assert places(named, sample) == places(plain, sample) != []


def test_the_command_prints_counts_lists_and_every_format(run, sample):
    count = len(places("NP < rule-lex", sample))
    assert run("search", "NP < rule-lex", SAMPLE, "--count")[1] == f"{count}\n"
    rows = [line.split("\t") for line in run("search", "NP < rule-lex", SAMPLE, "--list")[1].splitlines()]
    parts = run("search", "NP < rule-lex", SAMPLE, "--constituents", "-f", "json")[1].splitlines()
    assert [row[3] for row in rows] == [json.loads(line)["text"] for line in parts] and len(rows) == count
    for name in FORMATS:
        code, output, messages = run("search", "rule-tr", SAMPLE, "-f", name)
        assert code == 0 and output and f"of {len(sample)} sentences" in messages
    assert run("search", "zebra", SAMPLE, "-f", "auto")[:2] == (0, "")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("S[dcl]", "double quotes"), ("/(/", "cannot be read"), ("@x", "macro"), ("", "read"), ("NP < =a", "not bound")],
)
def test_a_bad_pattern_is_one_line(run, pattern, cause):
    code, _, messages = run("search", pattern, SAMPLE)
    assert code == 1 and cause in messages and len(messages.splitlines()) == 1
