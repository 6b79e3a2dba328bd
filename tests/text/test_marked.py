import pytest

from ccgpipe import InputError, marked
from ccgpipe.text.inputs import as_sentence
from ccgpipe.text.marked import read_marked


def demands(sentence):
    return [(kind, start, end, category and category.text) for kind, start, end, category, *_ in sentence.constraints]


def test_every_kind_of_mark():
    sentence = marked("I|PRP {S\\NP saw||!N!NP { her duck|NN|N } } .")
    assert (sentence.words, sentence.pos) == (["I", "saw", "her", "duck", "."], ["PRP", "", "", "NN", ""])
    assert demands(sentence) == [
        ("forbidden", 1, 2, "N"),
        ("forbidden", 1, 2, "NP"),
        ("category", 3, 4, "N"),
        ("constituent", 2, 4, None),
        ("constituent", 1, 4, "S\\NP"),
    ]
    assert [sentence.text[start:end] for start, end in sentence.spans] == sentence.words


def test_keywords_say_the_same():
    words, marks = ["I", "saw", "it"], {"pos": {1: "VBD"}, "categories": {0: "NP"}, "forbidden": {2: ["N", "PP"]}}
    one, other = marked(words, **marks, constituents=[(1, 3, "S\\NP")]), marked("I||NP {S\\NP saw|VBD it||!N!PP }")
    assert (one.pos, one.constraints) == (other.pos, other.constraints)


def test_tuples_with_gaps_are_marks():
    assert as_sentence([("a", None), ("b", "NN")]).pos == ["", "NN"]
    assert demands(as_sentence([("a", None, "N/N"), ("b", "NN", None)])) == [("category", 0, 1, "N/N")]
    with pytest.raises(InputError, match="every word needs"):
        as_sentence([("a", None, {"N": 0.5}), ("b", None, None)])


def test_words_may_be_braces_and_bars():
    sentence = marked("{|| | p|q|| ||SYM }|-RRB-")
    assert (sentence.words, sentence.pos) == (["{", "|", "p|q", "|", "}"], ["", "", "", "SYM", "-RRB-"])
    assert marked(["{", "a|b"]).words == ["{", "a|b"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{ a b", "never closed"),
        ("{ a b}", "needs spaces"),
        ("a }", "closes no"),
        ("{dogs } bark", "encloses no word"),
        ("a||S[", "not a category"),
        ("a||!", "not a category"),
        ("a|S\\NP", "two bars"),
    ],
)
def test_a_fault_names_its_line(line, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        list(read_marked([(1, "fine\n"), (2, "\n"), (3, line)]))


@pytest.mark.parametrize(
    "marks",
    [
        {"pos": {2: "NN"}},
        {"pos": {0: "N N"}},
        {"categories": {-1: "N"}},
        {"constituents": [(1, 1)]},
        {"constituents": (0, 1)},
    ],
)
def test_marks_must_fit_the_sentence(marks):
    with pytest.raises(InputError):
        marked(["a", "b"], **marks)
