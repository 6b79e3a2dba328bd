import os
import subprocess
import sys

import pytest

from ccgpipe.kernels import cache, kernel
from ccgpipe.kernels.cache import sources_seen_by

SCRIPT = "from ccgpipe.kernels.table import HashTable; print(HashTable().add([3], [4]).slots['value'].max())"
TOY = {
    "__init__.py": "",
    "unrelated.py": "",
    "deep/__init__.py": "",
    "deep/constants.py": "BITS = 3",
    "deep/middle.py": "from toy.deep import (\n    constants,\n)\nBITS = constants.BITS",
    "top.py": "from ccgpipe.kernels import kernel\nfrom toy.deep.middle import BITS\n@kernel\ndef bits(): return BITS",
}
needs_cache = pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="checked kernels are never cached")


def runs(folder, count=1, script=SCRIPT):
    settings = {"env": {**os.environ, "NUMBA_CACHE_DIR": str(folder)}, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-B", "-c", script], **settings) for _ in range(count)]
    return [process.communicate()[0] for process in processes]


@needs_cache
def test_first_runs_at_once_and_then_a_damaged_cache(tmp_path):
    assert runs(tmp_path, 3) == ["4\n"] * 3
    files = list(tmp_path.rglob("*.nb?"))
    assert files
    for path in files:
        path.write_bytes(path.read_bytes()[:50])
    assert runs(tmp_path) == ["4\n"]


def toy_runner(monkeypatch, folder):
    """A function that compiles or loads a toy kernel, and gives its result and whether it was loaded."""
    monkeypatch.setattr(cache, "_cache_folder", lambda _: folder)

    def run(number):
        fresh = kernel(twice)
        return fresh(number), bool(fresh.stats.cache_hits)

    return run


def twice(number):
    return 2 * number


@needs_cache
@pytest.mark.parametrize("share", [0.0, 0.1, 0.5, 0.9])
def test_code_that_is_damaged_in_place_is_never_loaded(tmp_path, monkeypatch, share):
    run = toy_runner(monkeypatch, tmp_path)
    assert [run(2), run(2)] == [(4, False), (4, True)]
    [path] = tmp_path.iterdir()
    contents = bytearray(path.read_bytes())
    contents[int(share * len(contents))] ^= 1
    path.write_bytes(contents)
    assert [run(2), run(2)] == [(4, False), (4, True)]


@needs_cache
def test_code_for_other_types_is_never_loaded(tmp_path, monkeypatch):
    run = toy_runner(monkeypatch, tmp_path)
    run(2), run(0.25)
    one, other = tmp_path.iterdir()
    for path, contents in ((one, other.read_bytes()), (other, one.read_bytes())):
        path.write_bytes(contents)
    assert [run(2), run(0.25)] == [(4, False), (0.5, False)]


@pytest.mark.parametrize("setting", ["CPU_NAME", "CPU_FEATURES"])
def test_each_kind_of_cpu_has_its_own_entries(monkeypatch, setting):
    monkeypatch.setattr(cache, "_target", cache._target.__wrapped__)
    here = cache.build_digest.__wrapped__("ccgpipe.kernels.table")
    assert here == cache.build_digest("ccgpipe.kernels.table")
    monkeypatch.setattr(cache.config, setting, "another")
    assert cache.build_digest.__wrapped__("ccgpipe.kernels.table") != here


def test_a_cache_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert runs(tmp_path / "file" / "cache") == ["4\n"]


@needs_cache
def test_an_edit_recompiles_just_the_kernels_that_can_see_it(tmp_path):
    (tmp_path / "toy" / "deep").mkdir(parents=True)
    for name, source in TOY.items():
        (tmp_path / "toy" / name).write_text(source)
    script = f"""
import sys; sys.path.append({str(tmp_path)!r})
from toy.top import bits
print(bits(), "cached" if bits.stats.cache_hits else "compiled")"""

    def after_writing(name, source):
        (tmp_path / "toy" / name).write_text(source)
        return runs(tmp_path / "cache", script=script)[0].strip()

    assert after_writing("unrelated.py", "") == "3 compiled"
    assert after_writing("unrelated.py", "BITS = 9") == "3 cached"
    assert after_writing("deep/constants.py", "BITS = 4") == "4 compiled"


def test_the_chart_sees_its_constants_and_no_format():
    seen = {"/".join(path.parts[-2:]) for path in sources_seen_by("ccgpipe.parsing.search.chart")}
    assert {"grammar/tables.py", "parsing/settings.py", "scores/distribution.py", "kernels/compiler.py"} <= seen
    assert not any(name.startswith(("formats/", "tagging/", "result/")) for name in seen)


@needs_cache
@pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2, reason="needs a second core"
)
@pytest.mark.parametrize(
    ("warm_up", "expected"), [("from toy.top import bits; bits()", "3 cached"), ("raise SystemExit(1)", "3 compiled")]
)
def test_a_second_process_compiles_ahead_or_is_done_without(tmp_path, warm_up, expected):
    (tmp_path / "toy" / "deep").mkdir(parents=True)
    for name, source in (TOY | {"warm_up.py": warm_up}).items():
        (tmp_path / "toy" / name).write_text(source)
    script = f"""
import sys; sys.path.append({str(tmp_path)!r})
from ccgpipe.kernels.cache import compile_ahead
from toy.top import bits
compile_ahead("toy.warm_up", unless_cached="toy.top")
print(bits(), "cached" if bits.stats.cache_hits else "compiled")"""
    assert runs(tmp_path / "cache", script=script) == [f"{expected}\n"]
