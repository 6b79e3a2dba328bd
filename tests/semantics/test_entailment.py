import shutil
import sys
from dataclasses import replace

import pytest

import ccgpipe
from ccgpipe.semantics.inference.readings import agreeing
from tests.semantics.sentences import parsed

pytest.importorskip("z3")
PROBLEMS = {
    "every dog barked; Rex is a dog; Rex barked": "entailment",
    "every dog barked; every big dog barked": "entailment",
    "every big dog barked; every dog barked": "neutral",
    "a big dog barked loudly; a dog barked": "entailment",
    "no dog barked; a big dog barked": "contradiction",
    "no big dog barked; a dog barked": "neutral",
    "Rex is a fake doctor; Rex is a doctor": "neutral",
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


def test_two_indefinites_may_be_different_things():
    assert entails("a dog barked; a dog did not bark", strict=True) == "neutral"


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
    with pytest.raises(ccgpipe.InputError, match="not WordNet's database"):
        entails("Ann left; Ann left", wordnet=tmp_path)


def test_like_phrases_get_like_readings():
    def readings(text, probabilities):
        best, other = (parsed(text.format(kind)) for kind in ("PREP", "NOUN_PREP"))
        return [replace(each, probability=own) for each, own in zip((best, other), probabilities, strict=True)]

    on_verb, on_noun = readings("Ann saw a big dog in|{} Paris", (0.05, 0.95))
    premise = replace(on_noun, alternatives=[on_verb])
    first, second = readings("Ann saw a dog in|{} Paris", (0.6, 0.4))
    chosen = agreeing([premise, replace(first, alternatives=[second])])
    assert [each.steps for each in chosen] == [on_noun.steps, second.steps]


def test_the_command_answers_line_for_line(run, tmp_path):
    problems = 'Every dog is happy.\tRex is a dog.\tRex is happy.\n\n"Nobody is\thappy."\tShe is happy.\r\n'
    (tmp_path / "problems").write_text(problems)
    code, out, said = run("entails", tmp_path / "problems", "--seconds", 60)
    assert (code, out) == (0, "entailment\n\ncontradiction\n") and "(0 out of time)" in said
    code, out, said = run("entails", tmp_path / "problems", "--seconds", 1e-9)
    assert (code, out) == (0, "neutral\n\nneutral\n") and "2 neutral (2 out of time)" in said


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
