import os
import signal
import subprocess
import sys
import time

import pytest

from ccgpipe.cli import maxent
from tests.cli.test_parse import COMMAND
from tests.conftest import SAMPLE


@pytest.mark.parametrize(
    ("stream", "words"), [("stdin", ["export"]), ("stdout", ["export", SAMPLE]), ("stdout", ["corpora"])]
)
def test_a_closed_stream_is_one_line(run, monkeypatch, stream, words):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        code, _, messages = run(*words)
    assert code == 1 and "is closed" in messages and messages.count("\n") == 1


def test_closed_streams_do_not_matter_to_a_command_that_needs_none(run, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        for stream in ("stdin", "stdout", "stderr"):
            patch.setattr(sys, stream, None)
        assert run("export", SAMPLE, "-o", tmp_path / "out")[0] == 0
    assert (tmp_path / "out").read_text("utf-8") == run("export", SAMPLE)[1]


@pytest.mark.parametrize(("step", "message"), [("estimate", "for 9,000,001 weights"), ("read_events", "")])
def test_running_out_of_memory_is_one_line(run, monkeypatch, tmp_path, step, message):
    def exhaust(*_, **__):
        raise MemoryError

    (tmp_path / "events").write_text("2\n1 1 9000000 1\n1 0\n")
    monkeypatch.setattr(maxent, step, exhaust)
    code, _, messages = run("maxent", "fit", tmp_path / "events")
    assert code == 1 and f"not enough memory {message}".strip() in messages and messages.count("\n") == 1


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_sigterm_leaves_only_the_old_output(tmp_path):
    (tmp_path / "out").write_text("old")
    pipes = dict.fromkeys(("stdin", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "export", "-o", tmp_path / "out"], **pipes) as process:
        while not list(tmp_path.glob(".out.*/out")) and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert (process.wait(30), process.stderr.read()) == (128 + signal.SIGTERM, b"")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
