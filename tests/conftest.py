import os
from pathlib import Path

import pytest

import ccgpipe
from ccgpipe.cli.main import main
from ccgpipe.formats.auto_reader import read_auto
from ccgpipe.support.files import packaged

SAMPLE = packaged("corpora") / "sample.auto"
# Sentences of the kinds that break printers and tokenisers.
AWKWARD = [
    "He said “it’s fine”—and left.",
    "The test g(x) gives p|q when a < b & c > 2.",
    "<b onclick='f()'>Bold</b> stays text, as does \\end{document} at 50%.",
    "# A hash opens this line",
    "Renée saw 東京 🎈 [twice] {really}.",
    "A word can end in a backslash\\",
    "of of the , , and",
    "?!",
    '"',
]
needs_data = pytest.mark.skipif("CCGPIPE_DATA" not in os.environ, reason="needs the corpora in CCGPIPE_DATA")


def checks_file(name):
    path = Path(os.environ["CCGPIPE_DATA"]).parent / "checks" / name
    if not path.is_file():
        pytest.skip(f"needs {name} beside the corpora")
    return path


@pytest.fixture(scope="session")
def sample():
    return list(read_auto(SAMPLE))


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "tiny"
    ccgpipe.train(SAMPLE, folder, folds=0)
    return folder


@pytest.fixture(scope="session")
def pipeline():
    return ccgpipe.load()


@pytest.fixture(scope="session")
def awkward():
    """With n-best lists, chunks, entities and fragments."""
    parser = ccgpipe.load(nbest=2, probabilities=True, chunks=True, entities=True)
    broken = [("in", "IN", "PP/NP"), ("went", "VBD", "S[dcl]\\NP"), ("the", "DT", "NP[nb]/N")]
    return list(parser.pipe([*AWKWARD, broken]))


@pytest.fixture
def run(capsys):
    """Run a command in this process, and give its exit code, output and messages."""

    def run_command(*words):
        code = main(list(map(str, words)))
        return code, *capsys.readouterr()

    return run_command


@pytest.fixture
def pipe_of():
    """Give the name of a pipe that holds a short text, as a shell's `<(…)` does."""
    if not os.path.isdir("/dev/fd"):
        pytest.skip("needs /dev/fd")
    reader, writer = os.pipe()

    def filled(text):
        with open(writer, "w", encoding="utf-8") as stream:
            stream.write(text)
        return f"/dev/fd/{reader}"

    yield filled
    os.close(reader)
