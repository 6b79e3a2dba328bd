import json

import numpy as np
import pytest

from ccgpipe import InputError
from tests.conftest import SAMPLE
from tests.text.test_records import table
from tests.training.test_data import CONLLU

TEXTS = {"a": "  It rained.\r\n\r\nRenée left 🎈. We stayed.", "b": "", "c": " \n", "d": "Dogs bark"}


def test_each_document_parses_as_it_would_alone(pipeline, caplog):
    parses = list(pipeline.parse_documents(TEXTS.items()))
    alone = [(name, parse) for name, text in TEXTS.items() for parse in pipeline.parse_text(text)]
    assert [json.loads(parse.format("json")) for parse in parses] == [
        json.loads(parse.format("json")) | {"document": name} for name, parse in alone
    ]
    for parse in parses:
        assert [TEXTS[parse.document][parse.offset :][t.start : t.end] for t in parse.tokens] == parse.words
    assert caplog.messages == ["documents with no text: 2 of 4; the first is 'b'"]


def test_documents_share_a_batch(pipeline, monkeypatch):
    sizes, parse_batch = [], pipeline._parse_batch
    monkeypatch.setattr(pipeline, "_parse_batch", lambda batch: sizes.append(len(batch)) or parse_batch(batch))
    assert [each.document for each in pipeline.parse_documents(enumerate(["Hi."] * 20))] == list(range(20))
    assert sizes == [20]


def test_cells_as_data_frames_and_json_give_them(pipeline):
    texts = [None, float("nan"), 1984, "Cut \ud83d", "None"]
    results = [json.loads(p.format("json")) for p in pipeline.parse_documents(zip(np.arange(5), texts, strict=True))]
    assert [(each["document"], each["text"]) for each in results] == [(2, "1984"), (3, "Cut \ufffd"), (4, "None")]


@pytest.mark.parametrize("given", [None, "ab", TEXTS, ["ab"], [{"id": 1, "text": "Hi"}], [(1, 2, 3)], [(1, ["Hi"])]])
def test_what_is_not_pairs_is_refused(pipeline, given):
    with pytest.raises(InputError, match=r"pair|must be a string"):
        list(pipeline.parse_documents(given))


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_the_command_gives_what_python_gives(pipeline, run, tmp_path, kind):
    lines = "".join(json.dumps({"key": name, "body": text}) + "\n" for name, text in TEXTS.items())
    content = lines if kind == "jsonl" else table([("key", "body"), *TEXTS.items()])
    (tmp_path / "in").write_bytes(content.encode("utf-16"))
    words = ("parse", tmp_path / "in", "-i", kind, "--text-field", "body", "--id-field", "key")
    code, output, messages = run(*words, "-f", "json")
    assert output == "".join(parse.format("json") for parse in pipeline.parse_documents(TEXTS.items()))
    assert code == 0 and "in: documents with no text: 2 of 4" in messages
    assert run(*words)[1].startswith("ID=a:2 ")


def test_a_file_is_a_document(run, tmp_path):
    paths = [tmp_path / "one", tmp_path / "two"]
    for path in paths:
        path.write_text("It rained.")
    results = map(json.loads, run("parse", *paths, "-f", "json")[1].splitlines())
    assert [(each["document"], each["offset"]) for each in results] == [(str(path), 0) for path in paths]
    assert json.loads(run("export", SAMPLE, "-f", "json")[1].splitlines()[0])["document"] == str(SAMPLE)


@pytest.mark.parametrize("ending", ["\n", "\r\r\n"])
@pytest.mark.parametrize(
    ("kind", "content", "text"),
    [("conllu", CONLLU, "Dogs do n't bark"), ("multitags", "We PRP 1 NP 1\nwon VBD 1 S[dcl]\\NP 1\n\n", "We won")],
)
def test_a_word_a_line(run, tmp_path, kind, content, text, ending):
    (tmp_path / "in").write_bytes((content * 2).replace("\n", ending).encode())
    results = map(json.loads, run("parse", tmp_path / "in", "-i", kind, "-f", "json")[1].splitlines())
    assert [(each["text"], each["line"]) for each in results] == [(text, 1), (text, content.count("\n") + 1)]
