"""Rewritten derivations say what their sources said, in another form, and are lawful."""

import pytest

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.parsing.training.gold import canonical_steps
from ccgpipe.result import Parse
from ccgpipe.training.neural.targets import Targets
from ccgpipe.training.rewriting import rewritten
from tools.data.construction_bank.deriving import derive
from tools.data.construction_bank.sampling import Constituent, Draft
from tools.data.construction_bank.words import BankWord

CATEGORIES = {
    "DT": "NP[nb]/N",
    "JJ": "N/N",
    "NN": "N",
    "NNS": "N",
    "PRP": "NP",
    "CC": "conj",
    "VBD": r"(S[dcl]\NP)/NP",
    ".": ".",
}


def parsed(text):
    """The simplest derivation of words that are written word|POS, or word|POS|category."""
    fields = [token.split("|") for token in text.split()]
    words = [BankWord(word, pos, Category.parse(own[0] if own else CATEGORIES[pos])) for word, pos, *own in fields]
    tree = derive(Draft(words, Constituent(Category.parse("S[dcl]"), list(range(len(words))), [])), default_grammar())
    return Parse.from_tree([word.text for word in words], [word.pos for word in words], tree)


SOURCES = [
    parsed("The|DT clerk|NN filed|VBD the|DT forms|NNS .|."),
    parsed("The|DT cooks|NNS sliced|VBD the|DT bread|NN and|CC boiled|VBD an|DT egg|NN .|."),
    parsed("A|DT storm|NN broke|VBD the|DT garden|NN|N/N fences|NNS .|."),
    parsed("The|DT boy|NN lost|VBD the|DT files|NNS .|."),
    parsed("She|PRP had|VBD a|DT plan|NN .|."),
    parsed("He|PRP hurt|VBD himself|PRP .|."),
    parsed("We|PRP sold|VBD a|DT few|JJ books|NNS .|."),
]


@pytest.fixture(scope="module")
def copies():
    return {copy.text: copy for seed in range(40) for copy in rewritten(SOURCES, seed)}


def links(parse):
    return {f"{parse.words[link.head]}:{link.slot}:{parse.words[link.argument]}" for link in parse.dependencies}


@pytest.mark.parametrize(
    ("text", "root", "pos", "dependencies"),
    [
        ("File forms .", r"S[b]\NP", "VB NNS .", "File:2:forms"),
        ("Slice bread and boil egg .", r"S[b]\NP", "VB NN CC VB NN .", "Slice:2:bread boil:2:egg"),
        ("Clerk Files Forms", "S[dcl]", "NN VBZ NNS", "Files:1:Clerk Files:2:Forms"),
        ("Clerk filed forms .", "S[dcl]", "NN VBD NNS .", "filed:1:Clerk filed:2:forms"),
        (
            "Cooks slice bread and boil egg",
            "S[dcl]",
            "NNS VBP NN CC VBP NN",
            "slice:1:Cooks slice:2:bread boil:1:Cooks boil:2:egg",
        ),
        ("Garden fences", "NP", "NN NNS", "Garden:1:fences"),
    ],
)
def test_each_kind_keeps_its_sources_dependencies(copies, text, root, pos, dependencies):
    copy = copies[text]
    assert (copy.category.text, " ".join(copy.pos), links(copy)) == (root, pos, set(dependencies.split()))


def test_every_verb_of_a_list_has_the_subject(copies):
    lists = [copy for copy in copies.values() if "," in copy.words]
    assert lists
    for copy in lists:
        assert {f"{verb}:1:{copy.words[1]}" for verb in ("filed", "broke", "lost")} <= links(copy)


def test_what_would_be_bad_english_is_not_made(copies):
    for text in copies:
        assert not text.startswith(("Have", "Hurt")), text
        assert "few" not in text or "a few" in text, text
        assert "Storm break" not in text, text  # no source has "breaks"


def test_the_copies_are_lawful_and_can_be_learnt_from(copies):
    for copy in copies.values():
        assert canonical_steps(copy.steps, copy.grammar) == list(copy.steps), copy.text
    assert len(Targets.of_treebank(list(copies.values())).heads) == sum(len(copy.words) for copy in copies.values())


def test_the_seed_decides_the_copies():
    first, again, other = ([copy.text for copy in rewritten(SOURCES, seed)] for seed in (0, 0, 1))
    assert first == again != other
    assert rewritten([]) == []
