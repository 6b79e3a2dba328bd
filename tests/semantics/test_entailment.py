import json
import pickle
import shutil
import sys
from itertools import pairwise

import pytest

import ccgpipe
from tests.semantics.sentences import parsed

pytest.importorskip("z3")
PROBLEMS = {
    "every dog barked; Rex is a dog; Rex barked": "entailment",
    "every dog barked; every big dog barked": "entailment",
    "every big dog barked; every dog barked": "neutral",
    "a big dog barked loudly; a dog barked": "entailment",
    "no dog barked; a big dog barked": "contradiction",
    "no big dog barked; a dog barked": "neutral",
    "Rex is a fake doctor; Rex is a doctor": "contradiction",
    "most big dogs barked; most dogs barked": "neutral",
    "three dogs barked; two dogs barked": "entailment",
    "two dogs barked; three dogs barked": "neutral",
    "Ann thought Bob left; Bob left": "neutral",
    "Ann knew Bob left; Bob left": "entailment",
    "Ann can leave; Ann left": "neutral",
    "Ann must leave; Ann can leave": "entailment",
    "Ann managed to leave; Ann failed to leave": "contradiction",
    "if Ann left , Bob slept; Bob slept": "neutral",
    "if Ann left , Bob slept; Ann left; Bob slept": "entailment",
    "Bob will not sleep if|UNLESS Ann left; Ann left": "neutral",
    "Bob will sleep if|UNLESS Ann left; Ann left; Bob will sleep": "entailment",
    "only Ann left; Ann left": "entailment",
    "Ann left; nobody left": "contradiction",
    "Ann saw Bob; Bob saw Ann": "neutral",
    "Ann left; Ann did not leave; Bob slept": "neutral",
}
# Each synset's words, and its pointers: @ to a hypernym and ! to an antonym.
SYNSETS = {
    "noun": [("animal", ""), ("dog hound", "@0"), ("poodle", "@1")],
    "adj": [("tame", "!1"), ("wild", "!0")],
    "verb": [],
    "adv": [],
}


def entails(problem, **options):
    *premises, hypothesis = map(parsed, problem.split(";"))
    return ccgpipe.entails(premises, hypothesis, **{"seconds": 60, **options})


@pytest.fixture
def wordnet(tmp_path):
    folder = tmp_path / "wordnet"
    folder.mkdir()
    for name, synsets in SYNSETS.items():
        pos, index, data = name[0], ["  1 A licence\n"], []
        for offset, (words, pointers) in enumerate(synsets):
            words, links = words.split(), [f"{each[0]} {each[1:]:0>8} {pos} 0000" for each in pointers.split()]
            index += [f"{word} {pos} 1 0 1 0 {offset:08}\n" for word in words]
            data += [
                f"{offset:08} 00 {pos} {len(words):02x} {' 0 '.join(words)} 0 {len(links):03} {' '.join(links)} |\n"
            ]
        (folder / f"index.{name}").write_text("".join(index))
        (folder / f"data.{name}").write_text("".join(data))
    return folder


@pytest.mark.parametrize("problem", PROBLEMS)
def test_what_follows(problem):
    assert entails(problem) == PROBLEMS[problem]


@pytest.mark.parametrize("problem", ["a dog barked; a dog did not bark", "two dogs did not bark; two dogs barked"])
def test_two_indefinites_are_one_thing_only_in_one_scene(problem):
    assert (entails(problem), entails(problem, strict=False)) == ("neutral", "contradiction")


def test_one_scene_may_have_a_dog_that_barks_and_one_that_does_not():
    assert entails("a dog barked; a dog did not bark; Ann left", strict=False) == "neutral"


def test_a_proof_names_the_words_and_axioms_that_it_needs(wordnet):
    verdict = entails("Ann left; a big poodle barked loudly; a dog barked", wordnet=wordnet)
    assert [(used.source, used.text, [word.word for word in used.words]) for used in verdict.proof] == [
        ("premise", "a big poodle barked loudly", ["poodle", "barked"]),
        ("wordnet", "'poodle' implies 'dog'.", ["poodle", "dog"]),
    ]
    assert [formula.source for formula in verdict.formulas] == ["premise", "premise", "hypothesis"]
    assert verdict.explain().splitlines()[:2] == ["entailment: a dog barked", "  premise: a big poodle barked loudly"]


def test_a_proof_names_the_antecedent_that_it_chose():
    proof = entails("Ann left; she slept; Ann slept").proof
    assert [(used.source, used.text) for used in proof] == [
        ("premise", "she slept"),
        ("convention", "'she' refers to 'Ann'."),
    ]


def test_a_document_may_be_the_premises():
    assert (
        ccgpipe.entails(ccgpipe.Document([parsed("Ann left"), parsed("she slept")]), parsed("Ann slept"))
        == "entailment"
    )


def test_in_one_scene_a_thing_is_a_piece_of_it():
    problem = "Ann saw a bone; Ann saw a piece|N of|NOUN_PREP a bone"
    assert (entails(problem), entails(problem, strict=False)) == ("neutral", "entailment")


def test_a_verdict_is_its_label_and_keeps_its_proof_when_pickled():
    verdict = pickle.loads(pickle.dumps(entails("Ann left; nobody left")))
    assert (verdict, repr(verdict), json.dumps(verdict)) == ("contradiction", "'contradiction'", '"contradiction"')
    assert verdict.reason is None and verdict.proof[0].text == "Ann left"


def test_a_neutral_has_its_reason():
    assert entails("Ann left; Bob left").reason == "not provable"
    assert entails("Ann left; Ann left", seconds=1e-9).reason == "out of time"
    assert entails("Ann left; to leave").reason == "no analysis"
    verdict = entails("Ann left; Bob slept; Ann did not leave; Rex barked")
    assert verdict.reason == "inconsistent premises"
    assert [used.text for used in verdict.proof] == ["Ann left", "Ann did not leave"]


def test_knowledge_holds_in_other_worlds_too():
    knowledge = parsed("every poodle is a dog")
    for problem in ("Ann saw a poodle; Ann saw a dog", "Ann can see a poodle; Ann can see a dog"):
        verdict = entails(problem, knowledge=[knowledge])
        assert (entails(problem), verdict) == ("neutral", "entailment")
        assert ("knowledge", knowledge.text) in [used[:2] for used in verdict.proof]


def test_a_users_postulates_chain(tmp_path):
    lines = ["postulate : poodle : all x.(poodle(x) -> hound(x))", "postulate : hound : all x.(hound(x) -> dog(x))"]
    (tmp_path / "templates").write_text("\n".join(lines))
    assert entails("a poodle barked; a dog barked", templates=tmp_path / "templates") == "entailment"


def test_a_long_chain_of_rules_is_followed_and_a_gap_in_it_is_found():
    nouns = [f"{letter}orp|N" for letter in "bcdfghjklmnpqrstvwz"]
    rules = [f"every {first} is a {second}" for first, second in pairwise(nouns)]
    ends = [f"Rex is a {nouns[0]}", f"Rex is a {nouns[-1]}"]
    assert entails("; ".join(rules + ends)) == "entailment"
    assert entails("; ".join(rules[:7] + rules[8:] + ends)).reason == "not provable"


@pytest.mark.parametrize(
    ("problem", "label"),
    [
        ("a poodle barked; a animal barked", "entailment"),
        ("a hound|N barked; a dog barked", "entailment"),
        ("a dog barked; a poodle barked", "neutral"),
        ("Rex is|IS_ADJ tame|PRED; Rex is|IS_ADJ wild|PRED", "contradiction"),
        ("Ann left; Ann saw a tame|ADJ and wild|ADJ dog", "neutral"),
    ],
)
def test_wordnet(wordnet, problem, label):
    assert (entails(problem), entails(problem, wordnet=wordnet)) == ("neutral", label)


def test_wordnet_as_nltk_keeps_it_and_where_there_is_none(wordnet, tmp_path):
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "wordnet")
    assert entails("a poodle barked; a dog barked", wordnet=archive) == "entailment"
    later = shutil.make_archive(tmp_path / "later", "zip", tmp_path, wordnet.rename(tmp_path / "wordnet2021").name)
    assert entails("a poodle barked; a dog barked", wordnet=later) == "entailment"
    with pytest.raises(ccgpipe.InputError, match="not WordNet's database"):
        entails("Ann left; Ann left", wordnet=tmp_path)


def test_the_command_answers_line_for_line(run, tmp_path):
    problems = 'Every dog is happy.\tRex is a dog.\tRex is happy.\n\n"Nobody is\thappy."\tShe is happy.\r\n'
    (tmp_path / "problems").write_text(problems)
    code, out, said = run("entails", tmp_path / "problems", "--seconds", 60)
    assert (code, out) == (0, "entailment\n\ncontradiction\n") and "(0 out of time)" in said
    code, out, said = run("entails", tmp_path / "problems", "--seconds", 1e-9)
    assert (code, out) == (0, "neutral\n\nneutral\n") and "2 neutral (2 out of time)" in said


def test_the_command_prints_json_and_takes_knowledge(run, tmp_path):
    (tmp_path / "problems").write_text("p1\tRex is a poodle.\tRex is a dog.\n\nRex is a dog.\tRex is a poodle.\n")
    (tmp_path / "known").write_text("# breeds\n\nEvery poodle is a dog.\n")
    command = ("entails", tmp_path / "problems", "--knowledge", tmp_path / "known", "--seconds", 60)
    first, second = map(json.loads, run(*command, "--format", "json")[1].splitlines())
    assert (first["id"], first["label"], second["reason"]) == ("p1", "entailment", "not provable")
    assert [used["source"] for used in first["proof"]] == ["premise", "knowledge"]
    assert first["proof"][0]["words"][-1] == {"sentence": 0, "token": 3, "word": "poodle"}
    assert run(*command, "--output", tmp_path / "known")[0] == 1
    (tmp_path / "known").write_text("Every poodle is a dog.\nThe big red dog\n")
    code, _, said = run(*command)
    assert code == 1 and "known, line 2: knowledge must be a statement" in said


def test_the_command_passes_on_its_device(run, tmp_path, monkeypatch):
    def load(*_, device, **__):
        raise ccgpipe.InputError(f"asked for {device}")

    monkeypatch.setattr("ccgpipe.pipeline.entailment.load", load)
    assert "asked for cuda:1" in run("entails", tmp_path / "problems", "--device", "cuda:1")[2]


def test_a_line_with_no_tab_is_named(run, tmp_path):
    (tmp_path / "problems").write_text("She left. She left.\n")
    code, _, said = run("entails", tmp_path / "problems")
    assert code == 1 and "problems, line 1: expected one or more premises" in said


def test_a_hypothesis_with_no_words_is_named(run, tmp_path):
    (tmp_path / "problems").write_text("\nShe left.\t\u200b\n", "utf-8")
    code, _, said = run("entails", tmp_path / "problems")
    assert code == 1 and "problems, line 2: the hypothesis is empty" in said


def test_the_command_takes_the_users_words(run, tmp_path):
    (tmp_path / "problems").write_text("She saw the octopodes.\tShe saw the octopus.\n")
    (tmp_path / "words").write_text("[lemmas]\noctopodes octopus\n")
    command = ("entails", tmp_path / "problems", "--seconds", 60)
    assert run(*command)[1] == "neutral\n"
    assert run(*command, "--words", tmp_path / "words")[1] == "entailment\n"
    assert run(*command, "--words", tmp_path / "words", "--output", tmp_path / "words")[0] == 1


def test_without_the_prover_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    with pytest.raises(ccgpipe.CcgpipeError, match=r"ccgpipe\[prove\]"):
        entails("Ann left; Ann left")
