import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ccgpipe.formats.triples import HEADER

PAGE = (Path(__file__).parents[2] / "docs/triples.md").read_text("utf-8")


def test_a_folder_of_texts_becomes_a_table_and_a_graph(tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    pytest.importorskip("networkx")
    monkeypatch.chdir(tmp_path)
    script = "".join(re.findall(r"^\$ (.*\n)", PAGE, re.MULTILINE)).replace("ccgpipe", '"$PYTHON" -m ccgpipe')
    subprocess.run(["sh", "-ec", script], env={**os.environ, "PYTHON": sys.executable}, check=True)
    examples = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "triples.md", "triples.md", 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted and not results.failed


def test_every_column_is_in_the_manual():
    listed = set(re.findall(r"`([\w…]+)`", "".join(re.findall(r"^\| (`.*?) \|", PAGE, re.MULTILINE))))
    assert {re.sub(r"^(subject|object)_", "…_", column) for column in HEADER.split()} <= listed
