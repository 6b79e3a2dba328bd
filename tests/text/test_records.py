import csv
import io
import json
from argparse import Namespace
from itertools import count, islice

import pytest

from ccgpipe import InputError
from ccgpipe.cli.sentences import input_stream
from ccgpipe.pipeline.model import Model
from ccgpipe.support.files import numbered_lines
from ccgpipe.text.reading import read_sentences
from ccgpipe.text.records import Fields, read_records
from ccgpipe.text.tables import SEPARATORS

RECORDS = [("a1", 'She said "no", then; left.'), ("007", " Two\nlines\n\nand a gap | here."), ("c", "")]
STRAY_MARKS = 'id\ttext\n1\t"Hello, he said.\n2\tShe left.\n3\tIt is 15"\n'


def read(kind, content, **fields):
    lines = numbered_lines(io.StringIO(content, newline=""))
    return [each[:2] for each in read_records(kind, lines, "in", Fields(**fields))]


def table(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "rows",
    [
        [("id", "text"), *RECORDS],
        [("Reviews, May; all",), (), ("", ""), (" ID", "Text "), *RECORDS, ("", ""), ()],
        [("Text", ""), ("id", "text"), RECORDS[0], ("id", "text"), *RECORDS[1:]],
        [("", "text", "a\nnote", "id", ""), *(("", text, "1,5", name) for name, text in RECORDS)],
    ],
    ids=["clean", "title", "joined", "wider"],
)
def test_a_table_however_it_is_saved(rows, separator, quoting):
    assert read("csv", table(rows, delimiter=separator, quoting=quoting)) == RECORDS


@pytest.mark.parametrize("separator", SEPARATORS)
def test_a_separator_at_the_end_of_each_row_is_padding(separator):
    rows = [("1", "She left.", "a", ""), ("2", f"Yes{separator} twice", "b", "", ""), ("3", "No stop", "", "")]
    assert read("csv", table([("id", "text", "note"), *rows], delimiter=separator)) == [row[:2] for row in rows]


@pytest.mark.parametrize("separator", ",;|")
def test_a_header_inside_a_rows_first_cell_is_text(separator):
    text = f"Dogs bark.\nid{separator}text\nCats purr."
    assert read("csv", table([("text", "size"), (text, 1)], delimiter=separator)) == [("in:2", text)]


def test_tables_that_are_typed():
    assert read("csv", 'sep=,\nid, text\n1, "Yes, she did."\n2\n') == [("1", "Yes, she did."), ("2", "")]
    assert read("csv", 'text\nYes, she did.\n"No; ""never""."\n') == [
        ("in:2", "Yes, she did."),
        ("in:3", 'No; "never".'),
    ]
    assert read("csv", "Reviews,,\nstars,text,day\n5,Good,text\n") == [("in:3", "Good")]
    assert read("csv", f"key,body\n1,{'a' * 200_000}\n", text="body", id="key") == [("1", "a" * 200_000)]


def test_json_ids_keep_their_type_and_missing_ones_are_counted(caplog):
    content = '{"id": 0, "text": "A"}\r\n\n {"text": "B", "id": null}\n{"id": "x"}'
    assert read("jsonl", content) == [(0, "A"), ("in:3", "B"), ("x", None)]
    assert "records with no 'id', named by file and line: 1" in caplog.text


def test_tab_separated_text_has_no_quoting():
    rows = [("1", '"Hello, he said.'), ("2", "She left."), ("3", 'It is 15"'), ("4", '"No," I said.'), ("5", '"Go."')]
    content = STRAY_MARKS + '4\t"No," I said.\r\n\n5\t"Go."\t'
    assert read("tsv", content) == read("tsv", f'"A title\n\n{content}') == rows


def test_a_quoted_cell_may_hold_tabs_and_lines():
    rows = [("1", "A list:\n\tone\n\ttwo"), ("2", "a\tb")]
    assert read("csv", table([("id", "text"), *rows], delimiter="\t")) == rows


@pytest.mark.parametrize("inner", ["id,text", "id;text"])
@pytest.mark.parametrize("length", [1, 80])
@pytest.mark.parametrize("header", [("text",), ("key", "text")])
def test_a_line_inside_a_cell_is_no_header(header, inner, length):
    text = f"The file was:\n{inner}\n" + "1,Hello\n" * length
    assert read("csv", table([header, ("k", text)[-len(header) :]])) == [("in:2", text)]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("1e400", "1e400"),
        ("1e-400", "1e-400"),
        ("-Infinity", "-Infinity"),
        ("[1e400]", ["1e400"]),
        ("2.5", 2.5),
        ("9007199254740993.0", "9007199254740993.0"),
        ("NaN", "in:1"),
    ],
)
def test_an_id_is_never_another_number(typed, name):
    assert read("jsonl", f'{{"id": {typed}, "text": "A"}}') == [(name, "A")]


@pytest.mark.parametrize(
    ("kind", "content"), [("jsonl", '{"id": 1, "body": "A"}\n'), ("csv", "id,body\n1,A\n"), ("tsv", "id\tbody\n1\tA\n")]
)
def test_a_wrong_text_field_keeps_the_old_output(run, tmp_path, kind, content):
    (tmp_path / "in").write_text(content)
    (tmp_path / "out").write_text("old")
    code, _, messages = run("parse", tmp_path / "in", "-i", kind, "--text-field", "bdy", "-o", tmp_path / "out")
    assert code == 1 and "--text-field from 'id', 'body'" in messages and (tmp_path / "out").read_text() == "old"


def test_a_nul_in_a_record_is_a_space(run, tmp_path):
    (tmp_path / "in").write_text(json.dumps({"id": "a\0", "text": "She\0left \0."}))
    assert run("parse", tmp_path / "in", "-i", "jsonl", "-f", "auto", "-o", tmp_path / "out")[0] == 0
    assert json.loads(run("export", tmp_path / "out", "-f", "json")[1])["text"] == "She left ."


@pytest.mark.parametrize(
    ("kind", "content", "fields", "line", "cause"),
    [
        ("csv", "A title\nkey;body\n1;Hello\n", {}, 2, "--text-field from 'key', 'body'"),
        ("csv", "id,text\n1,Hello\n", {"id": "key"}, 1, "--id-field from 'id', 'text'"),
        ("csv", "id,text,text\n1,a,b\n", {}, 1, "repeats 'text'"),
        ("csv", "key,type,body\n1,image,\n2,link,a\n3,text,Hello\n", {}, 1, "--text-field from 'key', 'type', 'body'"),
        ("csv", 'id,text\n1,"a\nb"\n2,Yes, she did\n', {}, 4, "3 cells, and the header 2"),
        ("csv", 'id,text\n1,a\n2,"Open\n3,b\n', {}, 3, "is not CSV"),
        ("csv", "id,text,note\n1,She left, he said.,\n", {}, 2, "4 cells, and the header 3"),
        ("csv", "id,text,note\n1,It costs 1,500.,\n", {}, 2, "4 cells, and the header 3"),
        ("csv", "id,text,note\n1,We met Bo Jr., and left.,\n", {}, 2, "4 cells, and the header 3"),
        ("csv", "id,text,\n1,She left, he said.\n", {}, 2, "'he said.' is in a column with no name"),
        ("csv", STRAY_MARKS, {}, 2, "--input tsv"),
        ("csv", 'text\tid\n"Hello.\t1\nIt is 15"\t2\n', {}, 2, "--input tsv"),
        ("csv", 'id\ttext\tsize\n1\t"Hello.\t15"\n', {}, 2, "--input tsv"),
        ("csv", 'id\ttext\n1\t"Hello," he said.\n', {}, 2, "--input tsv"),
        ("csv", 'text\n"Hello," he said.\n', {}, 2, "--input tsv"),
        ("tsv", "id\ttext\n1\ta\tb\n", {}, 2, "3 cells, and the header 2; no cell may hold a tab"),
        ("tsv", '"id"\t"text"\n1\t"a"\n', {}, 1, "--input csv"),
        ("tsv", 'id\ttext\n1\t"Two\nlines"\n', {}, 3, "--input csv"),
        ("tsv", "id,text\n1,a\n", {}, 1, "--input csv"),
        ("jsonl", '{"text": "a"}\n{"text": "b\n', {}, 2, "whole JSON object"),
        ("jsonl", '[\n {"text": "a"}\n]', {}, 1, "on each line"),
        ("jsonl", '[{"text": "a"}]', {}, 1, "one JSON object"),
        ("jsonl", "[" * 100_000, {}, 1, "too large"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_ambiguous_is_refused_with_its_line(kind, content, fields, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(kind, content, **fields)
    assert refusal.value.line == line


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_records_come_before_their_file_ends(kind):
    def line(n):
        return json.dumps({"id": str(n), "text": "Hi"}) if kind == "jsonl" else f"{n},Hi\n" if n > 1 else "id,text\n"

    endless = ((n, line(n)) for n in count(1))
    assert next(islice(read_records(kind, endless, "in", Fields()), 500, None)).text == "Hi"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a", '{"id": 1, "text": "Hi."}\n', "jsonl"),
        ("a", "# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n", "conllu"),
        ("a", "id;text\n1;Hi.\n", "csv"),
        ("a", "id\ttext\n1\tHi.\n", "tsv"),
        ("a.csv", "key,body\n1,Hi.\n", "csv"),
        ("a", "Hi|UH .|.\n", "pos"),
        ("a", "Hi|UH|S[intj]\n", "supertags"),
        ("a", "Hi\tUH\t1\tS[intj]\t0.9\n", "multitags"),
        ("a", "Well, text is {easy} for a|b.\n", None),
        ("a", "1 The first of ten words in a numbered line\n", None),
    ],
)
def test_another_kind_of_file_read_as_text_names_its_input(tmp_path, caplog, name, content, kind):
    (tmp_path / name).write_text(content * 2)
    assert list(read_sentences(tmp_path / name, splitter=Model().splitter))
    assert [each.rpartition("--input ")[2] for each in caplog.messages] == ([kind] if kind else [])


@pytest.mark.parametrize(
    ("kind", "content", "expected"),
    [
        ("csv", "id,text\na,Hi. Go.\na,\n", ["Hi.", "Go.", ("a",), ("a",)]),
        ("text", "Hi. Go.\n", ["Hi.", "Go.", ("in",)]),
        ("text", "", [("in",)]),
        ("lines", "Hi.\n\nGo.\n", ["Hi.", ("in",), "Go.", ("in",)]),
    ],
)
def test_each_document_has_its_end(tmp_path, monkeypatch, kind, content, expected):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").write_text(content)
    arguments = Namespace(files=["in"], input=kind, text_field=None, id_field=None, encoding="utf-8")
    assert [getattr(item, "text", item) for item in input_stream(arguments, Model())] == expected
