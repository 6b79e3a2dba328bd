import os
import subprocess
import sys

import pytest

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


def runs(cache, count=1, script=SCRIPT):
    settings = {"env": {**os.environ, "NUMBA_CACHE_DIR": str(cache)}, "stdout": subprocess.PIPE, "text": True}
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
