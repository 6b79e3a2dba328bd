import json

import pytest

from ccgpipe.formats import Format
from ccgpipe.support.files import packaged
from ccgpipe.treebank.chunks import chunk_tags
from ccgpipe.treebank.conversion.cleaning import clean
from ccgpipe.treebank.conversion.converter import Tally, convert_files, convert_tree
from ccgpipe.treebank.conversion.frames import learn_frames
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.treebank.trees import parse_tree
from tests.conftest import SAMPLE, needs_data

TREES = packaged("corpora") / "sample.mrg"


def test_the_sample_derivations_are_those_of_the_sample_trees(run):
    assert run("convert", TREES)[:2] == (0, SAMPLE.read_text())


def test_convert_counts_and_lists_failures(run, tmp_path):
    (tmp_path / "trees").write_text("(NP (NN tea))\n(S (NP-SBJ -NONE- *) (VP (VB go)))\n")
    code, output, messages = run("convert", tmp_path / "trees", "--failures", tmp_path / "failed")
    assert (code, output.count("ID=")) == (0, 1) and "1 of 2 trees" in messages
    assert (tmp_path / "failed").read_text().split("\t")[1:3] == ["2", "a word has no tag of its own"]


def test_arguments_are_restored_from_another_corpus():
    tree = parse_tree("(S (NP-SBJ (PRP We)) (VP (VBP rely) (PP (IN on) (NP (NNS maps)))))")
    assert [convert_tree(tree, frames)[0].categories[2].text for frames in (None, learn_frames([TREES]))] == [
        "((S\\NP)\\(S\\NP))/NP",
        "PP/NP",
    ]


def test_chunks():
    tree = "(S (NP-SBJ (NP (NNP Tom) (POS 's)) (NN cat)) "
    tree += "(VP (MD will) (VP (VB sit) (PP (IN on) (NP (DT the) (NN mat))))) (. .))"
    assert " ".join(chunk_tags(clean(parse_tree(tree)))) == "B-NP B-NP I-NP B-VP I-VP B-PP B-NP I-NP O"


def test_training_and_evaluating_on_a_folder_laid_out_as_ccgbank(run, tmp_path, sample):
    for kind in ("auto", "parg"):
        for section in ("00", "02"):
            path = tmp_path / "bank/data" / kind.upper() / section / f"wsj_{section}01.{kind}"
            path.parent.mkdir(parents=True)
            path.write_text(Format(kind, quotes=False).document(sample))
    bank, model = ("--ccgbank", tmp_path / "bank"), tmp_path / "model"
    assert run("train", *bank, "--sections", "02", "--folds", 0, "-o", model)[0] == 0
    assert (
        run(
            "train",
            "parser",
            *bank,
            "--sections",
            "02",
            "--folds",
            0,
            "--parser-model",
            "hybrid",
            "-o",
            model,
        )[0]
        == 0
    )
    assert json.loads(run("evaluate", *bank, "--model", model, "--json")[1])["all"]["labelled_f1"] > 95
    (tmp_path / "quoted").write_text('"We won," Tom said.')
    parse = json.loads(run("parse", tmp_path / "quoted", "--model", model, "-f", "json")[1])
    assert parse["status"] == "ok" and [parse["tokens"][at]["category"] for at in (0, 4)] == ["LQU", "RQU"]


@needs_data
@pytest.mark.parametrize("corpus", ["masc", "craft"])
def test_conversion_rate(corpus):
    tally = Tally()
    parses = list(convert_files(corpus_files(corpus, "dev"), tally))
    assert tally.rate >= 0.97
    assert all(p.grammar.identify(s.category, *s.children) for p in parses for s in p.steps if s.children)
