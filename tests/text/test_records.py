import csv
import io
import json
from itertools import count, islice

import pytest

from ccgpipe import InputError
from ccgpipe.support.files import numbered_lines
from ccgpipe.text.reading import read_sentences
from ccgpipe.text.records import SEPARATORS, Fields, read_records

RECORDS = [("a1", 'She said "no", then; left.'), ("007", " Two\nlines\n\nand a gap | here."), ("c", "")]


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


def test_a_text_field_that_no_record_has_is_named(caplog):
    read("jsonl", '{"id": 1, "body": "A"}\n')
    assert "--text-field from 'id', 'body'" in caplog.text


@pytest.mark.parametrize(
    ("kind", "content", "fields", "line", "cause"),
    [
        ("csv", "A title\nkey;body\n1;Hello\n", {}, 2, "--text-field from 'key', 'body'"),
        ("csv", "id,text\n1,Hello\n", {"id": "key"}, 1, "--id-field from 'id', 'text'"),
        ("csv", "id,text,text\n1,a,b\n", {}, 1, "repeats 'text'"),
        ("csv", "key,type,body\n1,image,\n2,link,a\n3,text,Hello\n", {}, 1, "--text-field from 'key', 'type', 'body'"),
        ("csv", 'id,text\n1,"a\nb"\n2,Yes, she did\n', {}, 4, "3 cells, and the header 2"),
        ("csv", 'id,text\n1,a\n2,"Open\n3,b\n', {}, 3, "is not CSV"),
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
    assert list(read_sentences(tmp_path / name))
    assert [each.rpartition("--input ")[2] for each in caplog.messages] == ([kind] if kind else [])
