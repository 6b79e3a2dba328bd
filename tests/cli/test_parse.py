import json
import os
import signal
import subprocess
import sys

import pytest

from ccgpipe.formats import FORMATS
from tests.conftest import SAMPLE

COMMAND = [sys.executable, "-m", "ccgpipe"]


@pytest.fixture
def text(tmp_path):
    def write(content):
        (tmp_path / "input").write_text(content, "utf-8")
        return tmp_path / "input"

    return write


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("text", "She reads books."),
        ("lines", "She reads books."),
        ("tokens", "She reads books ."),
        ("pos", "She|PRP reads|VBZ books|NNS .|."),
        ("supertags", "She|PRP|NP reads|VBZ|(S[dcl]\\NP)/NP books|NNS|N .|.|."),
    ],
)
def test_each_kind_of_input(run, text, kind, content):
    code, output, messages = run("parse", text(content), "--input", kind, "--format", "deps")
    assert output.splitlines()[:2] == ["reads_2 (S[dcl]\\NP)/NP 1 She_1", "reads_2 (S[dcl]\\NP)/NP 2 books_3"]
    assert code == 0 and "1 sentence, 100.0%" in messages


def test_an_outside_supertagger_can_drive_the_parser(run, text, tmp_path):
    source = text("She reads old books in the park.")
    run("tag", "super", source, "--beta", 0.0001, "-o", tmp_path / "multitags")
    assert run("parse", tmp_path / "multitags", "-i", "multitags")[1] == run("parse", source)[1] != ""


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("pos", "lives|VBZ"),
        ("super", "Mary|NNP|N/N"),
        ("chunk", "Smith|I-NP"),
        ("ner", "London|B-LOC"),
    ],
)
def test_tag(run, text, task, expected):
    assert expected in run("tag", task, "-i", "lines", text("Mary Smith lives in London."))[1]


@pytest.mark.parametrize("name", FORMATS)
def test_export_and_parse_write_every_format(run, text, name):
    assert "courier" in run("export", SAMPLE, "-f", name)[1].lower()
    assert "book" in run("parse", text("She reads books."), "-f", name)[1]


@pytest.mark.parametrize(
    ("words", "content", "message"),
    [
        (["parse", "missing.txt"], "", "missing.txt: there is no such file"),
        (["parse", "-i", "pos"], "a|DT\nb\n", "line 2: expected word|POS"),
        (["parse", "-i", "supertags"], "a|DT|NP/\n", "line 1: 'NP/' is not a category"),
        (["parse", "--model", "nowhere"], "Hi.", "no such model folder"),
        (["parse", "--betas", "2"], "Hi.", "each beta must be"),
        (["export"], "(S (NP (NN tea)))", "expected an AUTO file"),
        (["convert"], "Plain text.", "expected Penn-style trees"),
        (["convert"], "(" * 10_000, "over 100 levels"),
        (["evaluate"], "Plain text.", "expected AUTO, PARG"),
    ],
)
def test_a_fault_is_one_line(run, text, words, content, message):
    code, _, messages = run(*words, text(content))
    assert code == 1 and message in messages and messages.count("\n") == 1


def test_the_output_never_replaces_its_input(run, text):
    source = text("She left.")
    assert run("parse", source, "-o", source)[0] == 1 and source.read_text() == "She left."


def test_jobs_give_the_same_output_in_the_same_order(text, sample):
    source = text("".join(f"{parse.text}\n" for parse in sample) * 12)
    outputs = [subprocess.check_output([*COMMAND, "parse", source, "-i", "tokens", "-j", jobs]) for jobs in "12"]
    assert outputs[0] == outputs[1] and outputs[0].count(b"ID=") == 12 * len(sample)


def test_a_line_is_answered_at_once_and_an_interrupt_ends_quietly():
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A test run in the background would pass on its own deafness to interrupts.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*COMMAND, "parse", "-q", "-i", "lines", "-f", "json"], text=True, **options) as process:
        for line in ("She left.", "He stayed."):
            print(line, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["text"] == line
        process.send_signal(signal.SIGINT)
        assert (process.wait(5), process.stderr.read()) == (130, "")


def test_a_closed_pipe_ends_quietly(text):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*COMMAND, "parse", "-q", text("She left. " * 500)], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_info_gives_credits_and_scores(run):
    output = run("info")[1]
    assert "CC BY" in output and "labelled_f1" in output


def test_no_output_replaces_standard_input_a_model_or_another_output(text, tiny_model, tmp_path, run):
    path = text("(S (NP (PRP I)) (VP (VBD ran)))")
    with open(path) as stream:
        assert subprocess.run([*COMMAND, "parse", "-o", path], stdin=stream, check=False).returncode == 1
    for words in (
        ("parse", path, "--model", tiny_model, "-o", tiny_model / "manifest.json"),
        ("convert", path, "-o", tmp_path / "same", "--failures", tmp_path / "same"),
    ):
        code, _, messages = run(*words)
        assert code == 1 and "would overwrite" in messages


def test_our_conll_columns_read_back_as_tags(text, tmp_path, run):
    run("parse", text("She reads books."), "-f", "conll", "-o", tmp_path / "columns")
    for stage in ("pos", "super"):
        assert json.loads(run("evaluate", stage, tmp_path / "columns", "--json")[1])["all"]["tag_accuracy"] == 100
