"""What Windows does differently, tried on any system."""

import errno
import gc
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

import ccgpipe
from ccgpipe.support import files, workers
from ccgpipe.training import api
from tests.conftest import SAMPLE
from tests.storage.test_models import FORMAT_1

ROOT = Path(__file__).parents[1]
MAPS = Path("/proc/self/maps")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_checkout_with_autocrlf_changes_no_byte(tmp_path):
    names = [".gitattributes", ".ci/run", "grammar/roots.txt", "ccgpipe/models/en/parser/grammar/roots.txt"]
    git = ["git", "-c", "core.autocrlf=true", f"--git-dir={tmp_path / 'git'}", f"--work-tree={ROOT}"]
    for words in (["init"], ["add", *names], ["checkout-index", "--all", f"--prefix={tmp_path}/clone/"]):
        subprocess.run([*git, *words], cwd=ROOT, check=True, capture_output=True)
    for name in names:
        assert (tmp_path / "clone" / name).read_bytes() == (ROOT / name).read_bytes()


def test_a_model_whose_text_files_got_crlf_parses_as_before(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    for path in (*folder.rglob("*.txt"), folder / "manifest.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    before, after = (ccgpipe.load(each).parse("The dog chased the cat.").format("json") for each in (FORMAT_1, folder))
    assert before == after


def test_spawned_workers_parse_as_one_process_does(run, monkeypatch, tmp_path, sample):
    monkeypatch.setattr(workers, "START_METHOD", "spawn")
    monkeypatch.setenv("COLUMNS", "100")
    (tmp_path / "input").write_text("".join(f"{parse.text}\n" for parse in sample), "utf-8")
    one, two = (run("parse", tmp_path / "input", "-i", "tokens", "--terms", "-q", "-j", jobs) for jobs in "12")
    assert one == two and "courier" in one[1]


def test_spawned_workers_train_as_one_process_does(monkeypatch, tmp_path, tiny_model):
    monkeypatch.setattr(workers, "START_METHOD", "spawn")
    ccgpipe.train(SAMPLE, tmp_path / "model", folds=0, jobs=2)
    assert (tmp_path / "model/manifest.json").read_text() == (tiny_model / "manifest.json").read_text()


@pytest.mark.skipif(not MAPS.exists(), reason="needs a list of memory maps")
def test_no_file_is_mapped_when_training_deletes_it(run, monkeypatch, tmp_path, tiny_model):
    write_model, mapped = api.write_model, []

    def look_then_write(*arguments):
        mapped.append(str(tmp_path / "model.work") in MAPS.read_text())
        write_model(*arguments)

    monkeypatch.setattr(api, "write_model", look_then_write)
    gc.disable()
    try:
        run("train", "parser", SAMPLE, "--folds", 0, "--model", tiny_model, "-o", tmp_path / "model")
    finally:
        gc.enable()
    assert mapped == [False]


@pytest.mark.skipif(os.name == "nt", reason="reads POSIX modes")
@pytest.mark.parametrize("output", [files.output_file, files.output_folder])
@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_an_output_is_drafted_in_a_private_folder_except_on_windows(monkeypatch, tmp_path, output, platform):
    """There the mode 0o700 makes an access list that names the owner alone, and that the output would inherit."""
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform=platform))
    (tmp_path / "usual").mkdir()
    with output(tmp_path / "usual" / "output"):
        [staging] = (tmp_path / "usual").iterdir()
        usual = (tmp_path / "usual").stat().st_mode
        assert staging.stat().st_mode & 0o777 == (usual & 0o777 if platform == "win32" else 0o700)


def test_an_invalid_argument_is_a_closed_pipe_only_when_windows_writes_to_one(monkeypatch, tmp_path):
    def is_closed(platform, stdout, *details):
        monkeypatch.setattr(files, "sys", SimpleNamespace(platform=platform, stdout=stdout))
        return files.is_closed_pipe(OSError(*details))

    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe, open(tmp_path / "file", "w") as file:
        assert is_closed("win32", pipe, errno.EINVAL, "") and is_closed("linux", pipe, errno.EPIPE, "")
        assert not is_closed("linux", pipe, errno.EINVAL, "")
        assert not is_closed("win32", file, errno.EINVAL, "")
        assert not is_closed("win32", pipe, errno.EINVAL, "", "what?.txt")
        assert not is_closed("win32", pipe, errno.ENOSPC, "")


@pytest.mark.parametrize(("platform", "started"), [("win32", 61), ("linux", 128)])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, platform, started):
    sizes = []
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(workers, "ProcessPoolExecutor", lambda jobs, *_: sizes.append(jobs) or ThreadPoolExecutor(1))
    monkeypatch.setattr(workers, "_function", abs, raising=False)
    assert list(workers.ordered_map(abs, [-1, -2], 128)) == [1, 2] and sizes == [started]
