import conllu
import numpy as np
import pytest

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.storage.arrays import load_stage, save_stage
from ccgpipe.storage.manifest import EMBEDDED, read_manifest
from ccgpipe.ud.model import UdModel
from tests.conftest import AWKWARD, checks_file, needs_data

ODD_TEXT = (
    "* A bullet, a cafe\u0301 and a\xa0space\x07.\n> It's\n> quoted, isn't it?\n\n"
    "A hyphen-\nated word.\n\n1. I'd've gone"
)


def arcs(parse):
    words = parse.ud
    return {f"{word.deprel}({words[word.head - 1].form}, {word.form})" for word in words if word.head}


def edges(parse):
    words = parse.ud
    return {f"{label}({words[head - 1].form}, {word.form})" for word in words for head, label in word.deps if head}


def check_valid(text, folder):
    pytest.importorskip("udtools")
    from tools.figures.ud import is_valid

    (folder / "out.conllu").write_bytes(text.encode())
    assert is_valid(folder / "out.conllu")


def test_the_columns_and_comments(pipeline):
    (sentence,) = conllu.parse(pipeline.parse("She doesn't read books.").format("conllu"))
    assert sentence.metadata == {"newdoc id": "1", "sent_id": "1", "text": "She doesn't read books.", "status": "ok"}
    assert [(word["id"], word["form"]) for word in sentence][1:4] == [((2, "-", 3), "doesn't"), (2, "does"), (3, "n't")]
    assert [word["lemma"] for word in sentence.filter(id=lambda id: isinstance(id, int))][1:5] == [
        *("do", "not", "read", "book")
    ]
    assert dict(sentence[5]) == {
        **{"id": 5, "form": "books", "lemma": "book", "upos": "NOUN", "xpos": "NNS", "feats": {"Number": "Plur"}},
        **{"head": 4, "deprel": "obj", "deps": [("obj", 4)], "misc": {"CCG": "N", "SpaceAfter": "No"}},
    }


@pytest.mark.parametrize(
    ("token", "words"),
    [
        ("well-known", "well - known"),
        ("e-mail", "e-mail"),
        ("anti-tax-cut", "anti-tax - cut"),
        ("tea/coffee", "tea / coffee"),
        ("3-5pm", "3 - 5 pm"),
        ("555-0199", "555-0199"),
        ("12/03/2019", "12/03/2019"),
        ("jo-ann@mail.example", "jo-ann@mail.example"),
    ],
)
def test_tokens_are_cut_as_in_the_english_treebanks(pipeline, token, words):
    parse = pipeline.parse(["See", token, "here"])
    assert [word.form for word in parse.ud if word.token == 1] == words.split()
    assert all(parse.text[word.start : word.end] == word.form for word in parse.ud)


@pytest.mark.parametrize("model", ["default", "classic"])
def test_content_words_are_heads(model):
    assert arcs(ccgpipe.load(model).parse("The old house on the hill has been empty for years.")) == {
        *("det(house, The)", "amod(house, old)", "nsubj(empty, house)", "case(hill, on)", "det(hill, the)"),
        *("nmod(house, hill)", "aux(empty, has)", "cop(empty, been)", "case(years, for)", "obl(empty, years)"),
        "punct(empty, .)",
    }


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("Ann persuaded Joe to stay.", {"nsubj:xsubj(stay, Joe)"}, "nsubj:xsubj(stay, Ann)"),
        ("Ann promised Joe to stay.", {"nsubj:xsubj(stay, Ann)"}, "nsubj:xsubj(stay, Joe)"),
        ("I met the man who left.", {"nsubj(left, man)", "ref(man, who)"}, "nsubj(left, who)"),
        ("I liked the book she wrote.", {"obj(wrote, book)"}, "nsubj(wrote, book)"),
        ("She buys and sells cars.", {"nsubj(sells, She)", "obj(buys, cars)", "obj(sells, cars)"}, "conj(buys, sells)"),
        ("He sang and was arrested.", {"nsubj:pass(arrested, He)"}, "nsubj(arrested, He)"),
        ("We saw cats, dogs or mice.", {"obj(saw, dogs)", "conj:or(cats, dogs)"}, "conj(cats, mice)"),
        ("We left because of the rain.", {"obl:because_of(left, rain)"}, "obl(left, rain)"),
    ],
)
def test_the_enhanced_graph(pipeline, text, wanted, unwanted):
    found = edges(pipeline.parse(text))
    assert wanted <= found and unwanted not in found


@pytest.mark.parametrize(
    ("text", "noun", "verb"),
    [
        ("She saw the man with a telescope", "nmod(man, telescope)", "obl(saw, telescope)"),
        ("He ate the pizza with a fork", "nmod(pizza, fork)", "obl(ate, fork)"),
        ("They bought a book about the war", "nmod(book, war)", "obl(bought, war)"),
    ],
)
def test_a_users_bracket_moves_the_head(pipeline, text, noun, verb):
    words = text.split()
    assert noun in arcs(pipeline.parse(ccgpipe.marked(words, constituents=[(2, 7)])))
    assert verb in arcs(pipeline.parse(ccgpipe.marked(words, constituents=[(1, 4)])))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Which film do you want to see?", {"obj(see, film)"}),
        ("I met the man whom she said you had hired.", {"obj(hired, whom)"}),
        ("The man whose car we borrowed lives in São Paulo.", {"obj(borrowed, car)"}),
        ("Who do you think won the race?", {"nsubj(won, Who)"}),
        ("What are you trying to look at?", {"obl(look, What)", "case(What, at)"}),
    ],
)
def test_a_fronted_phrase_hangs_where_its_gap_is(pipeline, text, wanted):
    assert wanted <= arcs(pipeline.parse(text))


def test_a_users_lemma_is_used(tmp_path):
    (tmp_path / "words.txt").write_text("[lemmas]\nkine cow\n", "utf-8")
    assert ccgpipe.load(words=tmp_path / "words.txt").parse("The kine graze.").ud[1].lemma == "cow"


def test_every_sentence_gets_one_valid_tree(pipeline, awkward, sample, tmp_path):
    long = pipeline.parse("the cat sat , " * 130)
    parses = [*awkward, *sample, long, *pipeline.parse_text(ODD_TEXT)]
    assert all([word.head for word in parse.ud].count(0) == 1 for parse in parses)
    check_valid(Format("conllu").document(parses), tmp_path)


def test_the_validator_can_fail(pipeline, tmp_path):
    with pytest.raises(AssertionError):
        check_valid(pipeline.parse("She left.").format("conllu").replace("SpaceAfter=No", "A=B"), tmp_path)


def test_no_character_of_the_text_is_lost(pipeline):
    forms = [word.form for parse in pipeline.parse_text(ODD_TEXT) for word in parse.ud]
    assert "".join(forms) == "".join(ODD_TEXT.split())


def test_the_command_marks_documents_and_leaves_out_given_tags(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(
        '{"id": "a", "text": "I left. It rained."}\n{"id": "b", "text": "Go."}\n', "utf-8"
    )
    sentences = conllu.parse(run("parse", "--input", "jsonl", "--format", "conllu", tmp_path / "in.jsonl")[1])
    assert [sentence.metadata.get("newdoc id") for sentence in sentences] == ["a", None, "b"]
    (tmp_path / "in.pos").write_text("She|PRP left|VBD\n", "utf-8")
    (sentence,) = conllu.parse(run("parse", "--input", "pos", "--format", "conllu", tmp_path / "in.pos")[1])
    assert sentence.metadata["text"] == "She left" and len(sentence) == 2


def test_a_model_without_the_stage_uses_the_default_models(tiny_model):
    assert "ud" not in read_manifest(tiny_model)
    assert [word.head for word in ccgpipe.load(tiny_model).parse(AWKWARD[0]).ud].count(0) == 1


def test_the_stage_is_small_and_credited():
    stage = read_manifest(EMBEDDED)["ud"]
    assert sum((stage.folder / name).stat().st_size for name in stage.files) < 5_000_000
    assert "Universal Dependencies contributors" in stage.credits[0]


@pytest.mark.parametrize("name", ["attacher_keys", "labeller_output", "allowed"])
def test_arrays_that_do_not_fit_are_refused(name, tmp_path):
    settings, arrays = load_stage(EMBEDDED / "ud", "ud")
    arrays = {key: np.zeros_like(array) for key, array in arrays.items()}  # quick to write
    save_stage(tmp_path, "ud", settings, arrays | {name: arrays[name][..., 1:]})
    with pytest.raises(ccgpipe.ModelError, match="fit"):
        UdModel.load(tmp_path)


@needs_data
def test_awkward_lines_are_valid(run, tmp_path):
    check_valid(run("parse", "--format", "conllu", "--input", "lines", checks_file("awkward.txt"))[1], tmp_path)


def test_one_relative_pronoun_serves_each_conjunct(pipeline):
    parse = pipeline.parse("The cake that I baked and you ate was good.")
    assert {"obj(baked, cake)", "obj(ate, cake)"} <= edges(parse)


def test_a_fixed_phrase_says_what_it_serves_as(pipeline):
    feats = {word.form: word.feats for word in pipeline.parse("We left because of the rain.").ud}
    assert (feats["because"], feats["of"]) == ("ExtPos=ADP", "_")
