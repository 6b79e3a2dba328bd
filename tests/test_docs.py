import doctest
import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from ccgpipe.parsing.settings import Search

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/api.md", "docs/entailment.md", "docs/semantics.md", "docs/tutorial.md"]
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "corpora").symlink_to(ROOT / "corpora")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text("utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert results.attempted and not results.failed


def test_the_tutorials_commands_print_what_it_shows(tmp_path):
    sessions = re.findall(r"```console\n\$ (.*?)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)
    settings = {"cwd": tmp_path, "env": {**os.environ, "COLUMNS": "80", "PYTHON": sys.executable}, "encoding": "utf-8"}
    for command, shown in sessions:
        printed = subprocess.check_output(command.replace("ccgpipe", '"$PYTHON" -m ccgpipe'), shell=True, **settings)
        assert printed.strip() == shown.strip()
    assert "liked" in (tmp_path / "derivation.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "page", ["docs/documents.md", "docs/steering.md", "docs/lexicons.md", "docs/search.md", "docs/ud.md"]
)
def test_a_worked_example_runs_from_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text("utf-8")
    settings = {"env": {**os.environ, "COLUMNS": "100", "PYTHON": sys.executable}, "encoding": "utf-8"}
    sessions = re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    for session in sessions:
        script = "".join(re.findall(r"^[$>] (.*\n)", session, re.MULTILINE)).replace("ccgpipe", '"$PYTHON" -m ccgpipe')
        printed = subprocess.check_output(["sh", "-ec", script], **settings)
        assert printed.strip() == re.sub(r"^[$>] .*\n", "", session, flags=re.MULTILINE).strip()
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page, page, 0)
    results = doctest.DocTestRunner().run(examples)
    assert sessions and results.attempted and not results.failed


def test_every_search_option_is_in_the_manual():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/parser.md").read_text("utf-8"), re.MULTILINE)
    assert {option.name for option in fields(Search)} <= set(re.findall(r"\w+", " ".join(rows)))


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (name or page.name)
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
