import pickle
from dataclasses import replace

import pytest

import ccgpipe
from ccgpipe.formats import Format
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.formats.shared.quotes import without_quotes

QUOTED = '"We saw the man with a telescope," she said.'


@pytest.fixture(scope="module")
def ranking():
    return ccgpipe.load(nbest=2, probabilities=True, chunks=True)


def has_marginals(parse):
    return all(each.dependencies and all(d.probability is not None for d in each.dependencies) for each in parse.ranked)


def test_copies_keep_the_parsers_dependencies(ranking):
    parse = ranking.parse(QUOTED)
    assert len(parse.ranked) == 2
    for copy in (replace(parse, id="7"), replace(pickle.loads(pickle.dumps(parse)), id="7"), without_quotes(parse)):
        assert has_marginals(copy)


def test_a_copy_with_other_steps_has_their_dependencies(pipeline):
    parse, other = pipeline.pipe(["She reads books", "The dog barked"])
    assert replace(parse, steps=other.steps).dependencies == other.dependencies != parse.dependencies


def test_its_owner_can_set_its_fields(pipeline):
    parse = pipeline.parse("She left")
    parse.id, parse.words, parse.dependencies = "mine", ["He", "went"], []
    assert parse.format("parg") == '<s id="mine"> 1\n<\\s>\n' and parse.tokens[1].lemma == "go"


def test_a_parse_pickles_without_its_batch(pipeline):
    first, *_ = pipeline.pipe(["She reads books.", *["The dog barked at the zebra."] * 20])
    stored = pickle.dumps(first)
    assert type(first) is ccgpipe.Parse
    assert len(stored) == pytest.approx(len(pickle.dumps(pipeline.parse("She reads books."))), abs=20)
    assert pickle.loads(stored).format("json") == first.format("json")


def test_no_field_is_written_twice(ranking, monkeypatch, tmp_path):
    def set_once(parse, name, value):
        assert vars(parse).get(name) in ("", None), name  # the text and the chunks are filled in
        vars(parse)[name] = value

    monkeypatch.setattr(ccgpipe.Parse, "__setattr__", set_once)
    parses = list(ranking.pipe([QUOTED, "It rained , " * 90]))
    (tmp_path / "out").write_text(Format("auto", quotes=False).document(parses))
    assert [len(parse.ranked) for parse in read_auto(tmp_path / "out")] == [2, 1]
