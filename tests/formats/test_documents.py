"""Formats that print whole documents, shown with one that lists what it is given."""

import json
import os
import sys
from itertools import islice
from types import ModuleType

import pytest

from ccgpipe import InputError, formats
from ccgpipe.cli import document_tasks as tasks
from ccgpipe.formats import Format, Option
from ccgpipe.support import workers
from ccgpipe.text.documents import DocumentEnd
from ccgpipe.text.sentence import Sentence
from tests.storage.test_models import FORMAT_1

JOBS = [1, pytest.param(2, marks=pytest.mark.skipif(workers.START_METHOD != "fork", reason="the format is patched in"))]


def document_entry(document, most=None):
    texts = [" ".join(parse.words) for parse in islice(document.parses, most)]
    yield json.dumps([document.id, document.number, document.first, texts, os.getpid()])
    yield "\n"


@pytest.fixture(autouse=True)
def listing(monkeypatch):
    module = ModuleType("listing")
    module.document_entry = document_entry
    monkeypatch.setitem(sys.modules, "ccgpipe.formats.listing", module)
    monkeypatch.setitem(formats.FORMATS, "listing", "a document a line")
    monkeypatch.setitem(formats.OPTIONS, "most", Option(("listing",), {"type": int}))
    monkeypatch.setattr(tasks, "BATCH_SENTENCES", 4)


@pytest.fixture
def listed(run):
    def rows(*words):
        code, output, _ = run(*words, "-f", "listing", *(["--model", FORMAT_1] * (words[0] == "parse")))
        assert code == 0
        return list(map(json.loads, output.splitlines()))

    return rows


@pytest.fixture
def records(tmp_path):
    texts = [("a", "It rained. We left."), ("a", "Dogs bark."), ("b", ""), ("c", "We left. " * 9), (7, None)]
    (tmp_path / "records").write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts))
    return tmp_path / "records"


@pytest.mark.parametrize("jobs", JOBS)
def test_every_record_is_printed_once_and_whole(listed, records, jobs):
    rows = listed("parse", records, "-i", "jsonl", "--jobs", jobs)
    assert [row[:4] for row in rows] == [
        ["a", 1, 1, ["It rained .", "We left ."]],
        ["a", 2, 3, ["Dogs bark ."]],
        ["b", 3, 4, []],
        ["c", 4, 4, ["We left ."] * 9],
        [7, 5, 13, []],
    ]
    assert [row[4] == os.getpid() for row in rows] == [jobs == 1] * 3 + [True, jobs == 1]


def test_a_file_of_text_is_one_document_and_so_is_a_line(listed, tmp_path):
    paths = [tmp_path / "text", tmp_path / "empty"]
    paths[0].write_text('It rained.\n\n"We left."\n')
    paths[1].write_text("")
    assert [row[3] for row in listed("parse", *paths, "--no-quotes")] == [["It rained .", "We left ."], []]
    assert [row[1:3] for row in listed("parse", *paths, "-i", "lines")] == [[1, 1], [2, 2]]


def test_a_printer_takes_its_option_and_need_not_read_to_the_end(listed, records, run):
    assert [len(row[3]) for row in listed("parse", records, "-i", "jsonl", "--most", 1)] == [1, 1, 0, 1, 0]
    code, _, messages = run("export", records, "-f", "auto", "--most", 1)
    assert code and "auto has no option 'most'" in messages


def test_export_finds_the_records_again(listed, records, run, tmp_path):
    assert run("parse", records, "-i", "jsonl", "--model", FORMAT_1, "-o", tmp_path / "auto")[0] == 0
    assert [(row[0], row[2], len(row[3])) for row in listed("export", tmp_path / "auto")] == [
        ("a", 1, 2),
        ("a", 3, 1),
        ("c", 4, 9),
    ]


def test_parses_from_python_fall_into_their_documents(pipeline):
    parses = [*pipeline.parse_text("It rained. We left."), *pipeline.pipe(["Yes.", "No."])]
    assert [len(json.loads(line)[3]) for line in Format("listing").document(parses).splitlines()] == [2, 1, 1]
    assert json.loads(parses[0].format("listing", most=0))[3] == []
    with pytest.raises(InputError, match="no option"):
        parses[0].format("listing", least=0)


def test_a_long_document_is_passed_on_as_it_is_read():
    read = 0

    def endless():
        nonlocal read
        while True:
            read += 1
            yield Sentence.from_words(["Go"])

    parts = (tasks.Part(task.extents[0], task.sentences) for task in tasks.document_tasks(endless()))
    chunks = tasks.joined(parts, lambda document: (parse.text for parse in document.parses))
    assert len(list(islice(chunks, 100))) == 100 and read <= 105


def test_a_pause_or_a_fault_passes_on_what_has_been_read():
    def stream():
        yield from (Sentence.from_words(["Go"]), DocumentEnd("a"), Sentence.from_words(["On"]), None)
        yield from (DocumentEnd("b"), Sentence.from_words(["Up"]), DocumentEnd("c"))
        raise InputError("broken")

    seen = []
    with pytest.raises(InputError):
        for task in tasks.document_tasks(stream()):
            seen.append(task and (task.is_whole, [extent[1:] for extent in task.extents]))
    assert seen == [
        (True, [(1, 1, 1, True)]),
        (False, [(2, 2, 1, False)]),
        None,
        (False, [(2, 3, 0, True)]),
        (True, [(3, 3, 1, True)]),
    ]
