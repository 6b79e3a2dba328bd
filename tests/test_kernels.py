import os
import subprocess
import sys

import pytest

SCRIPT = "from ccgpipe.parsing.lookup import Table; t = Table(); t.add({3: 4}); print(t.slots.max())"


def runs(cache, count=1):
    settings = {"env": {**os.environ, "NUMBA_CACHE_DIR": str(cache)}, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", SCRIPT], **settings) for _ in range(count)]
    return [process.communicate()[0] for process in processes]


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="checked kernels are never cached")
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
