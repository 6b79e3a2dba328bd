import pickle

import pytest

from ccgpipe import InputError
from ccgpipe.semantics.lexicon.templates import load_templates
from tests.semantics.sentences import parsed


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "mine.txt").write_bytes(text.encode())
        return tmp_path / "mine.txt"

    return write


def test_a_users_entry_comes_first_and_the_rest_stay(file):
    path = file("\ufeff# mine\r\n$VP : bark\r\n  | howl\r\n  : \\x F.(noisy(x) & F(x))\r\n")
    assert parsed("every dog barked").format("logic", templates=path) == "all x.(dog(x) -> noisy(x))\n"
    assert pickle.loads(pickle.dumps(load_templates(path))).path == path


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("N : dog : \\x y.dog(x)", "has the type <e,<.*>>, where <e,t> is needed"),
        ("N : dog : \\x.dog(x) & pet(x)", "a binder's scope needs brackets|side of &"),
        ("N : dog : \\x.dog(y)", "y is not bound"),
        ("N : dog : \\x.dog(x", "expected '\\)'"),
        ("N : dog : \\x.__import__('os')", "expected a term"),
        ("N: dog: \\x.dog(x)", "spaces around each colon"),
        ("$NOUN : dog : default", "NOUN is not defined"),
        ("N : dog : default loud", "unknown option 'loud'"),
        ("* : dog : \\x.dog(x)", "name the categories"),
        ("N : dog : \\x." + "-" * 5000 + "dog(x)", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_entry_is_named_with_its_line(file, entry, cause):
    with pytest.raises(InputError, match=f"mine.txt, line 2: .*(?:{cause})"):
        load_templates(file(f"# first\n{entry}\n"))


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("NP/N : three : \\N R P.exists x.(N(x) & R(x) & mine(x) & P(x))", "three dogs barked"),
        ("($VP)/NP : sell : \\Q x F.Q(Any,\\y.exists e.(mine(e) & F(e)))", "Ann sold up a book"),
        ("N : kilo : \\x.mine(x)", "Ann bought two kilos|NS"),
    ],
)
def test_a_word_with_a_users_entry_is_not_joined_to_others(file, entry, text):
    assert "mine(" in parsed(text).format("logic", templates=file(entry))
