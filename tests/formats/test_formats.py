import json
from dataclasses import replace
from xml.etree import ElementTree

import nltk
import pytest

import ccgpipe
from ccgpipe.ccg.category import Category
from ccgpipe.formats import FORMATS, Format
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.formats.shared.escaping import treebank_words
from ccgpipe.formats.shared.layout import cell_count
from ccgpipe.formats.shared.quotes import without_quotes
from ccgpipe.pipeline.pipeline import parse_batch
from ccgpipe.result.columns import columns_of
from ccgpipe.result.parse import Token
from ccgpipe.text.sentence import Sentence


@pytest.fixture(scope="module")
def parses(awkward, sample):
    return [*awkward, *sample]


def ranked(parses):
    return [each for parse in parses for each in parse.ranked]


def test_auto_is_read_back_the_same(parses, tmp_path):
    (tmp_path / "out").write_text(Format("auto").document(parses), "utf-8")
    for written, read in zip(ranked(parses), ranked(read_auto(tmp_path / "out")), strict=True):
        assert (list(written.words), written.status) == (read.words, read.status)
        assert [each[:5] for each in written.dependencies] == [each[:5] for each in read.dependencies]
        assert [step[:3] for step in written.steps] == [step[:3] for step in read.steps]


def test_json_keeps_the_contract(parses):
    for parse, line in zip(parses, Format("json").document(parses).splitlines(), strict=True):
        found = json.loads(line)
        assert [found["text"][t["start"] : t["end"]] for t in found["tokens"]] == list(parse.words)
        assert (found["status"], found["tree"]["category"]) == (parse.status, parse.category.text)
        assert len(found.get("alternatives", [])) == len(parse.alternatives)


def naive_tree(node):
    place = {"index": node.index} if node.is_leaf else {}
    return {"category": node.category.text, "rule": node.rule, **place, "children": [*map(naive_tree, node.children)]}


def naive_deps(parse):
    words = treebank_words(parse.words)
    names = [f"{word}_{number}" for number, word in enumerate(words, 1)]
    lines = [f"{names[arc.head]} {arc.category} {arc.slot} {names[arc.argument]}\n" for arc in parse.dependencies]
    return "".join(lines) + "<c> " + " ".join(map("{}|{}|{}".format, words, parse.pos, parse.categories)) + "\n\n"


@pytest.mark.parametrize("source", ["arrays", "objects"])
def test_printing_in_bulk_gives_each_parses_own_analysis(parses, sample, source):
    if source == "arrays":  # with fragments, and a sentence with no dependency
        batch = list(map(Sentence.from_words, [["Yes"], *(parse.words for parse in sample[:40])]))
        parses = parse_batch(ccgpipe.load(max_edges=60), batch, packed=True)
        assert {parse.status for parse in parses} == {"ok", "fragments"}
        assert columns_of(parses) is columns_of(parses)
        assert Format("deps").entries(parses[::-1], 1) == "".join(map(naive_deps, parses[::-1]))
    else:
        parses = [replace(parse, alternatives=()) for parse in ranked(parses)]
    deps, lines = (Format(name).entries(parses, 1) for name in ("deps", "json"))
    assert Format("deps").entries([], 1) == Format("json").entries([], 1) == ""
    assert deps == "".join(map(naive_deps, parses)).replace("\0", "\ufffd")
    for parse, found in zip(parses, map(json.loads, lines.splitlines()), strict=True):
        assert found["tree"] == naive_tree(parse.tree)
        assert [
            Token(**token)._replace(category=Category(token["category"])) for token in found["tokens"]
        ] == parse.tokens
        arcs = [
            (
                arc["head"],
                Category(arc["category"]),
                arc["slot"],
                arc["argument"],
                arc.get("link", ""),
                arc.get("probability"),
            )
            for arc in found["dependencies"]
        ]
        assert arcs == parse.dependencies


@pytest.mark.parametrize(
    ("name", "tag", "field", "lists"), [("xml", "lf", "word", ranked), ("jigg", "token", "surf", list)]
)
def test_words_stay_text_in_xml(parses, name, tag, field, lists):
    found = [element.get(field) for element in ElementTree.fromstring(Format(name).document(parses)).iter(tag)]
    assert found == [word for parse in lists(parses) for word in treebank_words(parse.words)]


def test_words_stay_text_in_pictures(parses):
    shown = {element.text for element in ElementTree.fromstring(Format("svg").document(parses)).iter()}
    assert {"<", "&", "東京"} <= shown
    page = Format("html").document(parses)
    assert "<b " not in page and "&lt;b onclick" in page and page.count("<section") == len(parses)
    assert Format("latex").document(parses).count("\\end{document}") == 1


def test_nltk_reads_the_bracketed_trees(parses):
    trees = map(nltk.Tree.fromstring, Format("ptb").document(parses).splitlines())
    assert [len(tree.leaves()) for tree in trees] == [len(parse.words) for parse in ranked(parses)]


def test_conll_heads(sample):
    parse = next(parse for parse in sample if parse.text.startswith("The dog chased"))
    assert [line.split("\t")[5] for line in parse.format("conll").splitlines()[3:-1]] == list("230533")


def test_a_long_drawing_fits_the_terminal(pipeline, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    drawing = pipeline.parse("We saw the old dog in the park and " * 6 + "left.").format("draw")
    assert "[1]" in drawing and max(map(cell_count, drawing.splitlines())) <= 80


@pytest.mark.parametrize("name", FORMATS)
def test_quotation_marks_can_be_left_out(pipeline, name):
    words = [("He", "PRP", "NP"), ("won", "VBD", "S[dcl]\\NP"), (".", ".", ".")]
    quoted = pipeline.parse([("``", "``", "LQU"), *words[:2], ("''", "''", "RQU"), words[2]])
    bare = replace(pipeline.parse(words), text=quoted.text, spans=[(3, 5), (6, 9), (13, 14)])
    assert quoted.format(name, quotes=False) == bare.format(name)
    if name != "triples":  # its own tests say what a quotation does to a row
        shows_only_meaning = name in ("drs", "sbn", "logic", "tptp")
        assert (quoted.format(name) == bare.format(name)) == shows_only_meaning


def test_no_quotation_mark_is_left_in_any_parse(parses):
    def quotes_in(listed):
        return [each for parse in ranked(listed) for each in parse.categories if each.text in ("LQU", "RQU")]

    assert quotes_in(parses) and not quotes_in(map(without_quotes, parses))


def test_jupyter_gets_a_picture(sample):
    assert ElementTree.fromstring(sample[0]._repr_svg_()).tag.endswith("svg")
