import doctest
import pickle
from pathlib import Path

import pytest

from ccgpipe.formats import Format
from ccgpipe.integrations.nltk import Parser, Tagger

WORDS = ["She", "reads", "books", "."]


def test_nltk():
    assert Tagger().tag(WORDS) == list(zip(WORDS, ["PRP", "VBZ", "NNS", "."], strict=True))
    assert Tagger("super").accuracy([[("She", "NP"), ("left", "S[dcl]\\NP"), (".", ".")]]) == 1
    tree = Parser().parse_one(WORDS)
    assert (tree.label(), tree.leaves()) == ("S[dcl]", WORDS)


def test_lambeq_makes_diagrams(awkward, sample):
    lambeq = pytest.importorskip("lambeq")
    from ccgpipe.integrations.lambeq import CcgpipeParser, to_ccg_tree

    assert CcgpipeParser().sentence2diagram("She reads books.").cod == lambeq.AtomicType.SENTENCE
    assert CcgpipeParser().sentences2trees([WORDS, []], tokenised=True, suppress_exceptions=True)[1] is None
    for parse in [*sample, *(parse for parse in awkward if parse.status == "ok")]:
        assert to_ccg_tree(parse).to_diagram().boxes


def test_a_bare_s_in_lambeqs_root_cats_is_any_clause():
    lambeq = pytest.importorskip("lambeq")
    from ccgpipe.integrations.lambeq import CcgpipeParser

    assert CcgpipeParser(root_cats=["S"]).sentence2diagram("She reads books.").cod == lambeq.AtomicType.SENTENCE


def test_lambeq_can_give_every_sentence_one_type(awkward):
    lambeq = pytest.importorskip("lambeq")
    from ccgpipe.integrations.lambeq import CcgpipeParser, to_ccg_tree

    texts = [
        "She reads books.",
        "A very good film.",
        "Go home!",
        "In the morning",
        "And tea",
        "[ ]",
        "of of the , , and",
    ]
    plain = CcgpipeParser(fragments=True).sentences2diagrams(texts)
    closed = CcgpipeParser(one_type=True).sentences2diagrams(texts)
    assert len({diagram.cod for diagram in plain}) > 2 and closed[0] == plain[0]
    closed += [to_ccg_tree(parse, one_type=True).to_diagram() for parse in awkward]
    assert {diagram.cod for diagram in closed} == {lambeq.AtomicType.SENTENCE}
    ansatz = lambeq.IQPAnsatz({lambeq.backend.Ty(name): 1 for name in ("n", "s", "p", "conj")}, n_layers=1)
    assert len({ansatz(diagram).cod for diagram in closed[:6]}) == 1


def test_lambeq_takes_a_token_with_a_space():
    pytest.importorskip("lambeq")
    from ccgpipe.integrations.lambeq import CcgpipeParser

    diagram = CcgpipeParser().sentence2diagram(["She", " ", "loves", "New York"], tokenised=True)
    assert [box.name for box in diagram.boxes[:3]] == ["She", "loves", "New York"] and str(diagram.cod) == "s"


def test_lambeq_reads_our_auto(awkward, sample, tmp_path):
    lambeq = pytest.importorskip("lambeq")
    (tmp_path / "data/AUTO/00").mkdir(parents=True)
    (tmp_path / "data/AUTO/00/wsj_0001.auto").write_text(
        Format("auto", quotes=False).document([*sample, *awkward]), "utf-8"
    )
    assert len(lambeq.CCGBankParser(tmp_path).section2trees(0)) == len(sample) + len(awkward)


def parse_lines(lines, pipeline):
    return [parse.format("json") for parse in pipeline.pipe(lines)]


def test_a_pipeline_pickles_cheaply_and_runs_on_dask(pipeline, sample):
    assert len(pickle.dumps(pipeline)) < 1000
    distributed, bag = pytest.importorskip("distributed"), pytest.importorskip("dask.bag")
    lines = [parse.text for parse in sample]
    expected = parse_lines(lines, pipeline)
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        cluster.get_client(),
    ):
        assert bag.from_sequence(lines, npartitions=4).map_partitions(parse_lines, pipeline).compute() == expected


def test_the_manuals_examples_run():
    pytest.importorskip("lambeq"), pytest.importorskip("spacy")
    page = (Path(__file__).parents[2] / "docs/integrations.md").read_text("utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "integrations", None, 0))
    assert results.attempted and not results.failed
