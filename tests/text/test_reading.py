import unicodedata

import pytest

from ccgpipe import InputError
from ccgpipe.pipeline.model import Model
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.text.reading import read_sentences, sentences_in
from ccgpipe.text.tagged_files import read_tagged

SPLITTER = Model().splitter
CLEAN = "Mr. Noé didn't say \"no\". It's Tom's car -- a red one.\n"


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\xa0"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace('"no"', "“no”").replace("'", "’").replace(" -- ", "—"),
    ],
)
def test_ways_of_typing_give_the_same_forms_with_offsets_into_the_original(typed):
    sentences = list(sentences_in(typed, splitter=SPLITTER))
    assert [each.forms for each in sentences] == [each.forms for each in sentences_in(CLEAN, splitter=SPLITTER)]
    for each in sentences:
        assert [typed[each.offset + start : each.offset + end] for start, end in each.spans] == each.words


@pytest.mark.parametrize(
    "token", ["https://example.org/a?b=1", "ann@example.org", "3,500.25", "e.g.", "👩‍👩‍👧", "well-known"]
)
def test_tokens_that_stay_whole(token):
    assert next(sentences_in(f"see {token} now", splitter=SPLITTER)).words == ["see", token, "now"]


def test_undecodable_bytes_name_the_file_line_and_flag(tmp_path):
    (tmp_path / "old.txt").write_bytes("Fine.\nCafé.\n".encode("latin-1"))
    with pytest.raises(InputError, match=r"old.txt, line 2: .*--encoding"):
        list(read_sentences(tmp_path / "old.txt", splitter=SPLITTER))
    assert list(read_sentences(tmp_path / "old.txt", encoding="latin-1", splitter=SPLITTER))[-1].words == ["Café", "."]


def test_lines_keep_their_numbers():
    assert [each.line for each in sentences_in("one\n\n  \nfour\n", "lines")] == [1, 4]


@pytest.mark.parametrize(
    "case",
    [
        *("went VBD go", "mice NNS mouse", "running VBG run", "'s VBZ be", "Paris NNP Paris", "hoped VBD hope"),
        *("relying VBG rely", "trousers NNS trousers", "Congressmen NNPS Congressman", "Yemen NNP Yemen"),
    ],
)
def test_lemmas(case):
    word, tag, lemma = case.split()
    assert lemmatise(word, tag) == lemma


@pytest.mark.parametrize(
    "content",
    [
        "Dogs|NNS bark|VBP\n",
        "\ufeffDogs NNS\r\nbark VBP\r\n\r\n",
        "# text = Dogs bark\n1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n",
    ],
)
def test_layouts_of_tagged_files(tmp_path, content):
    (tmp_path / "tagged").write_bytes(content.encode())
    assert [(each.words, each.tags) for each in read_tagged(tmp_path / "tagged")] == [
        (["Dogs", "bark"], ["NNS", "VBP"])
    ]


def test_a_malformed_tagged_file_names_its_line(tmp_path):
    (tmp_path / "tagged").write_text("a|DT dog|NN\na|DT cat\n")
    with pytest.raises(InputError, match="line 2"):
        list(read_tagged(tmp_path / "tagged"))
