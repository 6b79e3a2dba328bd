import pytest

from ccgpipe import InputError
from ccgpipe.training.data import read_examples
from tests.conftest import SAMPLE

CONLLU = """# text = Dogs don't bark
1\tDogs\tdog\tNOUN\tNNS\t_\t4\tnsubj\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdo\tdo\tAUX\tVBP\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tbark\tbark\tVERB\tVB\t_\t0\troot\t_\t_

"""
COLUMNS = "Dogs\tNNS\ndo\tVBP\nn't\tRB\nbark\tVB\n\n"
PIPES = "Dogs|NNS do|VBP n't|RB bark|VB\n"
SAVED = {
    "clean": lambda text: text.encode(),
    "spaces": lambda text: text.replace("\t", " ").encode(),
    "aligned": lambda text: text.expandtabs(8).encode(),
    "two tabs": lambda text: text.replace("\t", "\t\t").encode(),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


def read(tmp_path, content, task="pos", name="data", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(list(each.words), list(each.tags)) for each in read_examples([tmp_path / name], task, **options)]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize(
    ("name", "content"), [("a.conllu", CONLLU), ("a.conll", CONLLU), ("a", CONLLU), ("a", COLUMNS), ("a", PIPES)]
)
def test_each_layout_however_it_is_saved(tmp_path, name, content, way):
    expected = [(["Dogs", "do", "n't", "bark"], ["NNS", "VBP", "RB", "VB"])] * 2
    assert read(tmp_path, SAVED[way](content * 2), name=name) == expected


@pytest.mark.parametrize(
    ("task", "content", "message"),
    [
        ("pos", "She reads books\nThey like cars\n" * 20, "not plain text.*--layout columns"),
        ("pos", "She reads books .\nDo they drive ?\n", "not plain text"),
        ("pos", "SHE LEFT\nTHEY STAYED\n", "not plain text"),
        ("pos", "Dogs\tdog\tNNS\nchased\tchase\tVBD\n", "not lemmas.*--tag-column"),
        ("pos", "1\tDogs\tdog\tNNS\n2\tchased\tchase\tVBD\n", "not lemmas"),
        ("pos", "a1\tShe reads books.\na2\tThey left.\n", "not lemmas or text"),
        ("pos", "Mia NNP B-NP B-PER\nleft VBD B-VP O\n", "expected POS tags, but found 'B-PER O'"),
        ("pos", "a|DT dog|NN\nHello|UH|S[intj]\n", "line 2: .* more fields"),
        ("pos", CONLLU.replace("\tbark\tbark", "\tbark on\tbark").replace("\t", " "), "line 6: expected CoNLL-U"),
        ("super", PIPES, "expected categories"),
    ],
)
def test_what_is_not_the_tasks_tags_is_refused(tmp_path, task, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, task)


@pytest.mark.parametrize("choice", [{"name": "a.conllu"}, {"layout": "conllu"}])
def test_a_file_must_fit_its_suffix_or_flag(tmp_path, choice):
    with pytest.raises(InputError, match="line 1: expected CoNLL-U"):
        read(tmp_path, COLUMNS, **choice)


@pytest.mark.parametrize(
    ("gap", "choice"), [(" ", {"name": "a.conll"}), (" ", {"layout": "columns"}), (" ", {"tag_column": 2}), ("\t", {})]
)
def test_tags_that_look_like_words_need_a_sign(tmp_path, gap, choice):
    assert read(tmp_path, f"Dogs{gap}noun\nbark{gap}verb\n", **choice) == [(["Dogs", "bark"], ["noun", "verb"])]


def test_lower_case_tags_that_recur_need_none(tmp_path, sample):
    rows = ["".join(f"{token.word} {token.pos.lower()}\n" for token in parse.tokens) for parse in sample]
    assert [tags for _, tags in read(tmp_path, "\n".join(rows))] == [[t.lower() for t in each.pos] for each in sample]


def test_derivations_may_come_through_a_pipe(pipe_of, sample):
    examples = read_examples([pipe_of("".join(SAMPLE.read_text().splitlines(True)[:4]))], "pos")
    assert [each.tags for each in examples] == [parse.pos for parse in sample[:2]]
