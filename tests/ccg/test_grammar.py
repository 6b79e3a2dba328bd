import pickle

import pytest

from ccgpipe import Category, InputError
from ccgpipe.ccg.dependencies import find_dependencies
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import Grammar, default_grammar
from ccgpipe.ccg.punctuation import reattach_marks
from ccgpipe.ccg.rules import Rule
from ccgpipe.ccg.signature import format_signature, parse_signature
from tests.conftest import checks_file, needs_data
from tests.oracles import all_derivations

GRAMMAR = default_grammar()


def test_categories_are_values():
    category = Category("((S[dcl]\\NP))/NP")
    assert category is Category("S[dcl]\\NP/NP") is pickle.loads(pickle.dumps(category))
    assert (category.text, category.arity, category.target.feature) == ("(S[dcl]\\NP)/NP", 2, "dcl")


@pytest.mark.parametrize("text", ["", "S/", "(S\\NP", "S NP", "S[dcl", "(" * 10_000])
def test_a_malformed_category_is_refused(text):
    with pytest.raises(InputError):
        Category(text)


@pytest.mark.parametrize(
    "step",
    [
        r"fa NP[nb]/N N NP",
        r"ba S[dcl]\NP (S\NP)\(S\NP) S[dcl]\NP",
        r"fc S/(S\NP) (S[dcl]\NP)/NP S[dcl]/NP",
        r"bx (S[dcl]\NP)/(S[b]\NP) (S\NP)\(S\NP) (S[dcl]\NP)/(S[b]\NP)",
        r"gfc (S[dcl]\NP)/(S[b]\NP) ((S[b]\NP)/PP)/NP ((S[dcl]\NP)/PP)/NP",
        r"fx S/S S[b]\NP S[b]\NP",
        r"conj , NP NP[conj]",
        r"coord NP NP[conj] NP",
        r"rp S[q] . S[q]",
        r"tr NP S/(S\NP)",
        r"lex S[pss]\NP NP\NP",
    ],
)
def test_rules(step):
    rule, *children, result = step.split()
    assert GRAMMAR.identify(Category(result), *map(Category, children)) == rule


@pytest.mark.parametrize(
    "pair", [r"(S[dcl]\NP)/(S[b]\NP) S[ng]\NP", r"N/N N\N", r"NP/NP NP\NP", r"NP[thr] S[dcl]\NP[expl]"]
)
def test_pairs_that_do_not_combine(pair):
    assert GRAMMAR.binary(*map(Category, pair.split())) == ()


def test_any_category_is_coindexed_and_written_back():
    for text in (r"((S[dcl]\NP)/(S[to]\NP))/NP", r"(Foo\Bar)/(Foo\Bar)", r"((NP\NP)/(S[dcl]/NP))/N"):
        signature = GRAMMAR.coindexation(Category(text))
        assert parse_signature(format_signature(signature)) == signature


def test_a_fault_in_a_grammar_file_has_its_line():
    with pytest.raises(InputError, match=r"roots.txt, line 2"):
        Grammar(GRAMMAR.texts | {"roots.txt": "NP\nS[\n"})


def dependencies_of(sentence):
    words, categories = zip(*(token.split("|") for token in sentence.split()), strict=True)
    trees = all_derivations(GRAMMAR, [[Category(text)] for text in categories])
    tree = min(trees, key=lambda tree: len(tree.steps()))  # with no change of type
    return {f"{words[d.head]}:{d.slot}:{words[d.argument]}" for d in find_dependencies(tree.steps(), GRAMMAR, words)}


@pytest.mark.parametrize(("verb", "controller"), [("promised", "we"), ("Promises", "we"), ("persuaded", "him")])
def test_the_verb_decides_who_is_controlled(verb, controller):
    found = dependencies_of(rf"we|NP {verb}|((S[dcl]\NP)/(S[to]\NP))/NP him|NP to|(S[to]\NP)/(S[b]\NP) go|S[b]\NP")
    assert found == {f"{verb}:1:we", f"{verb}:2:to", f"{verb}:3:him", "to:2:go", f"go:1:{controller}"}


@pytest.mark.parametrize(
    ("phrase", "heads"),
    [
        (r"be|(S[b]\NP)/(S[adj]\NP) calm|S[adj]\NP", "calm"),
        (r"stay|(S[b]\NP)/(S[adj]\NP) calm|S[adj]\NP", "stay calm"),
        (r"’ve|(S[b]\NP)/(S[pt]\NP) been|(S[pt]\NP)/(S[pss]\NP) seen|S[pss]\NP", "seen"),
        (r"have|(S[b]\NP)/NP it|NP", "have"),
        (r"be|(S[b]\NP)/NP it|NP", "be"),
    ],
)
def test_a_non_finite_auxiliary_has_no_subject(phrase, heads):
    found = dependencies_of(rf"we|NP may|(S[dcl]\NP)/(S[b]\NP) {phrase}")
    assert {each.split(":")[0] for each in found if each.endswith(":we")} == {"may", *heads.split()}


def test_a_cleft_gives_the_relative_clause_its_subject():
    cleft = r"it|NP[expl] was|((S[dcl]\NP[expl])/(NP\NP))/NP she|NP who|(NP\NP)/(S[dcl]\NP) won|S[dcl]\NP"
    assert "won:1:she" in dependencies_of(cleft)


def test_a_mark_moves_to_the_largest_constituent():
    noun, stop, verb = (Derivation(Category(text), index=at) for at, text in ((0, "NP"), (2, "."), (1, "S[dcl]\\NP")))
    low = Derivation(Category("S[dcl]"), Rule.BA, [noun, Derivation(verb.category, Rule.RP, [verb, stop])])
    assert [step.rule for step in reattach_marks(low, GRAMMAR).steps()] == [
        "word",
        "word",
        "ba",
        "word",
        "rp",
    ]


@needs_data
def test_the_reference_constructions_give_their_dependencies():
    lines = [line for line in checks_file("constructions.txt").read_text().splitlines() if line and line[0] != "#"]
    assert len(lines) >= 66
    for name, sentence, expected in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        words, _, categories = zip(*(token.split("|") for token in sentence.split()), strict=True)
        readings = (
            {f"{words[d.head]}:{d.slot}:{words[d.argument]}" for d in find_dependencies(tree.steps(), GRAMMAR)}
            for tree in all_derivations(GRAMMAR, [[Category(text)] for text in categories])
        )
        assert any(reading >= set(expected.split()) for reading in readings), name
