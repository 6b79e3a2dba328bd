import pickle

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


def test_lambeq_reads_our_auto(awkward, sample, tmp_path):
    lambeq = pytest.importorskip("lambeq")
    (tmp_path / "data/AUTO/00").mkdir(parents=True)
    (tmp_path / "data/AUTO/00/wsj_0001.auto").write_text(
        Format("auto", quotes=False).document([*sample, *awkward]), "utf-8"
    )
    assert len(lambeq.CCGBankParser(tmp_path).section2trees(0)) == len(sample) + len(awkward)


def test_spacy():
    spacy = pytest.importorskip("spacy")
    import ccgpipe.integrations.spacy  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("ccgpipe")
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp("She reads  books. We left.").to_bytes())
    assert [sentence._.ccg.category.text for sentence in doc.sents] == ["S[dcl]", "S[dcl]"]
    assert [token._.ccg_category for token in doc][1:4] == ["(S[dcl]\\NP)/NP", None, "N"]
    texts = ["She reads  books. We left.", " ", "Go home!"]
    together, alone = list(nlp.pipe(texts, batch_size=2)), list(map(nlp, texts))
    assert [each.user_data for each in together] == [each.user_data for each in alone]
    assert together[2][0]._.ccg_category.startswith(("S[b]", "(S[b]"))


def test_a_subclass_of_the_spacy_component_sees_each_document():
    spacy = pytest.importorskip("spacy")
    from ccgpipe.integrations.spacy import Component

    class Shortening(Component):
        def __call__(self, doc):
            return super().__call__(doc)[:1].as_doc()

    assert [doc.text for doc in Shortening(None, "default").pipe([spacy.blank("en")("Go!")])] == ["Go"]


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
