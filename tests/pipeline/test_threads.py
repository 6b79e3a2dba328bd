import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ccgpipe
from ccgpipe.parsing.search.passes import TwoPassSearch


@pytest.fixture
def held(monkeypatch):
    """The first sentence to reach the parser stays there until the test is over."""
    arrived, free, start = threading.Event(), threading.Event(), TwoPassSearch.start

    def waiting(*arguments):
        if not arrived.is_set():
            arrived.set()
            free.wait(60)
        return start(*arguments)

    pipeline = ccgpipe.load()
    pipeline.parse("The kernels are loaded.")
    monkeypatch.setattr(TwoPassSearch, "start", waiting)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(pipeline.parse, "One thread waits.")
        assert arrived.wait(60)
        yield pipeline, first
        free.set()
        assert first.result().status == "ok"


def test_threads_parse_side_by_side(held):
    pipeline, first = held
    assert pipeline.parse("Another goes on.").status == "ok" and not first.done()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_while_a_thread_parses_does_not_hang(held):
    child = multiprocessing.get_context("fork").Process(target=held[0].parse, args=["A child goes on."], daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0
