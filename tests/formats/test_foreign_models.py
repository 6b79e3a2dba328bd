"""A model, lexicon or treebank whose atoms or tags the templates do not know is refused in every meaning format."""

import re

import pytest

import ccgpipe
from ccgpipe.formats import FORMATS, Format
from ccgpipe.formats.auto_reader import read_auto
from tests.conftest import SAMPLE

MEANINGS = [["-f", name] for name in FORMATS if Format(name).needs_meanings]
MEANINGS += [["-f", name, "--terms"] for name in ("draw", "svg", "latex", "html")]
MEANINGS += [["-f", "json", "--triples"]]
CHANGES = {"atoms": (r"(?<=[ (/\\])PP\b(?! PP)", "Obl"), "tags": (r"(<L \S+) ([A-Z]+) \2 ", r"\1 Z\2Z Z\2Z ")}


@pytest.fixture(scope="module", params=CHANGES)
def foreign(request, tmp_path_factory):
    """A folder with a treebank, a model of it and a text, and a word of the refusal."""
    folder = tmp_path_factory.mktemp(request.param)
    (folder / "auto").write_text(re.sub(*CHANGES[request.param], SAMPLE.read_text("utf-8")), "utf-8")
    (folder / "text").write_text("The dog chased the cat.")
    ccgpipe.train(folder / "auto", folder / "model", folds=0)
    return folder, request.param


@pytest.mark.parametrize("options", MEANINGS, ids=" ".join)
def test_nothing_is_written(run, foreign, options):
    folder, cause = foreign
    code, output, messages = run("parse", folder / "text", "--model", folder / "model", *options)
    assert code and not output and cause in messages and messages.count("\n") == 1
    (folder / "old").write_text("old")
    code, _, messages = run("export", folder / "auto", "-o", folder / "old", *options)
    assert code and (folder / "old").read_text() == "old" and re.search(f"sentence .*{cause}", messages)


def test_the_page_still_has_the_derivations(run, foreign):
    code, page, _ = run("export", foreign[0] / "auto", "-f", "html")
    assert code == 0 and "No box for" in page and page.endswith("</html>\n")


@pytest.mark.parametrize("view", ["drs", "logic", "chains"])
def test_python_gets_the_error(foreign, view):
    with pytest.raises(ccgpipe.InputError, match=foreign[1]):
        getattr(ccgpipe.Document(read_auto(foreign[0] / "auto")), view)


def test_a_lexicon_is_refused_by_name_but_a_word_that_it_lacks_stops_nothing(run, tmp_path):
    (tmp_path / "text").write_text("Ann sleeps\nAnn snores\n")
    command = "parse", tmp_path / "text", "-i", "lines", "--lexicon", tmp_path / "lexicon", "--lexicon-only"
    (tmp_path / "lexicon").write_text("Ann NP\nsleeps S\\NP\n")
    code, output, _ = run(*command, "-f", "logic")
    assert code == 0 and ["Fragments" in line for line in output.splitlines()] == [False, True]
    (tmp_path / "lexicon").write_text("Ann NP\nsleeps S\\NP\nsnores VP\\NP\n")
    code, output, messages = run(*command, "-f", "logic")
    assert code and not output and "lexicon has VP" in messages
