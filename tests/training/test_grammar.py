"""Treebanks whose rules or indices are not ours. The derivations are model-labelled."""

import pytest

import ccgpipe
from ccgpipe import Category
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.ccg.signature import format_signature, parse_signature
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.training.grammar import chosen_grammar, learn_grammar
from tests.conftest import SAMPLE

RULE = r"S[pss]\NP => N\N"
CONTROL = Category(r"((S[dcl]\NP)/(S[to]\NP))/NP")
SUBJECT = r"((S[dcl]\NP_1)/(S[to]_2\NP_1:B)_2)/NP_3"
OBJECT = r"((S[dcl]\NP_1)/(S[to]_2\NP_3:B)_2)/NP_3"


def leaf(word, pos, category, indexed=None):
    return f"(<L {category} {pos} {pos} {word} {indexed or category}>)"


def node(category, *children):
    return f"(<T {category} 0 {len(children)}> {' '.join(children)} )"


def rebanked(noun):
    modifier = node(r"N\N", leaf("stolen", "VBN", r"S[pss]\NP"))
    subject = node("NP", node("N", leaf(noun, "NNS", "N"), modifier))
    return node("S[dcl]", subject, leaf("vanished", "VBD", r"S[dcl]\NP"))


def control(verb, indexed):
    infinitive = node(r"S[to]\NP", leaf("to", "TO", r"(S[to]\NP)/(S[b]\NP)"), leaf("stay", "VB", r"S[b]\NP"))
    with_object = node(CONTROL.result, leaf(verb, "VBD", CONTROL, indexed), leaf("him", "PRP", "NP"))
    return node("S[dcl]", leaf("We", "PRP", "NP"), node(r"S[dcl]\NP", with_object, infinitive))


@pytest.fixture
def treebank(tmp_path):
    def write(*derivations):
        path = tmp_path / "bank.auto"
        path.write_text("".join(f"ID={at}\n{each}\n" for at, each in enumerate(derivations)))
        return path

    return write


def given(model, *tokens):
    return ccgpipe.load(model).parse([tuple(token.split("|")) for token in tokens])


def assert_uses_the_rule(model):
    parse = given(model, "maps|NNS|N", r"stolen|VBN|S[pss]\NP", r"vanished|VBD|S[dcl]\NP")
    assert Category(r"N\N") in [step.category for step in parse.steps]
    assert [(each.head, each.argument) for each in parse.dependencies] == [(1, 0), (2, 0)]


def test_a_common_rule_is_learnt_and_stored(treebank, tmp_path, run):
    path = treebank(*map(rebanked, ["cars", "coins", "bags"]))
    code, _, messages = run("train", path, "--folds", 0, "-o", tmp_path / "model")
    assert code == 0 and f"learnt {RULE} (uses: 3)" in messages and "3 of 3 sentences are usable" in messages
    assert_uses_the_rule(tmp_path / "model")


def test_a_rare_rule_is_offered_and_can_be_given(treebank, tiny_model, tmp_path, run):
    command = ("train", "parser", SAMPLE, treebank(rebanked("cars")), "--model", tiny_model, "--folds", 0)
    messages = run(*command, "-o", tmp_path / "ours")[2]
    assert f"no rule {RULE} (uses: 1)" in messages and "a step is no rule" in messages
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/type_changing.txt").write_text(f"{default_grammar().texts['type_changing.txt']}{RULE}\n")
    code, _, messages = run(*command, "--grammar", tmp_path / "rules", "-o", tmp_path / "own")
    assert code == 0 and "no rule" not in messages
    assert RULE in (tmp_path / "own/parser/grammar/type_changing.txt").read_text()


def test_the_users_rules_are_not_added_to(treebank, tmp_path):
    (tmp_path / "type_changing.txt").write_text("\ufeffN => NP\r\n", newline="")
    grammar = chosen_grammar(tmp_path)
    learnt = learn_grammar(grammar, list(read_auto(treebank(*[rebanked("cars")] * 20), grammar=grammar)))
    assert len(learnt.listed_steps) == 1 and learnt.roots == default_grammar().roots


def test_faults_in_the_users_grammar_are_named(tmp_path, run):
    command = ("train", SAMPLE, "--grammar", tmp_path, "-o", tmp_path / "model")
    assert "expected a folder with one or more of type_changing.txt" in run(*command)[2]
    (tmp_path / "type_changing.txt").write_text("N => NP\nN -> NP\n")
    assert f"{tmp_path / 'type_changing.txt'}, line 2: expected one or two categories" in run(*command)[2]


def test_our_own_treebank_changes_nothing(sample):
    assert learn_grammar(default_grammar(), sample) is default_grammar()


@pytest.mark.parametrize(
    ("leaves", "expected"),
    [
        ({"urged": SUBJECT, "asked": SUBJECT, "told": OBJECT}, {"urged": SUBJECT, "new": SUBJECT, "told": OBJECT}),
        ({"urged": OBJECT, "swore": SUBJECT, "#{%41": SUBJECT, "told": OBJECT}, {"new": OBJECT, "#{%41": SUBJECT}),
        ({"promised": OBJECT}, {"promised": OBJECT, "new": OBJECT}),
        ({"promised": SUBJECT}, {"promised": SUBJECT, "new": OBJECT}),
        ({"promised": None}, {"promised": SUBJECT, "new": OBJECT}),
    ],
)
def test_indices_are_learnt_by_category_and_by_word(treebank, leaves, expected):
    grammar = learn_grammar(default_grammar(), list(read_auto(treebank(*map(control, leaves, leaves.values())))))
    assert {word: format_signature(grammar.coindexation(CONTROL, word)) for word in expected} == expected


def test_the_users_indices_win_over_the_treebanks(treebank, tmp_path):
    (tmp_path / "coindexation.txt").write_text(f"{SUBJECT} for urged\n")
    grammar = learn_grammar(chosen_grammar(tmp_path), list(read_auto(treebank(control("urged", OBJECT)))))
    assert grammar.coindexation(CONTROL, "urged") == parse_signature(SUBJECT)


@pytest.mark.parametrize("kind", ["normal-form", "dependency"])
def test_a_model_gives_the_dependencies_of_its_treebank(treebank, tmp_path, kind):
    path = treebank(control("promised", OBJECT), control("swore", SUBJECT), control("told", OBJECT))
    ccgpipe.train(path, tmp_path / "model", folds=0, parser_model=kind)
    assert ccgpipe.evaluate(path, ccgpipe.load(tmp_path / "model"), given="supertags").f1 == 100


def test_an_unreadable_derivation_does_not_end_training(treebank, tmp_path, run):
    broken = rebanked("cars").replace(r"N\N", r"(N\N")
    path = treebank(control("told", OBJECT), broken, broken, control("urged", OBJECT))
    code, _, messages = run("train", path, "--folds", 0, "-o", tmp_path / "model")
    assert code == 0 and f"no readable derivation, skipped: 2; the first is in {path}, line 4" in messages
    assert "2 of 2 sentences are usable" in messages
