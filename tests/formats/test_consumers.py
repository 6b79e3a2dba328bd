"""The real programs that read our output. Each test is skipped where its program is not installed."""

import json
import shutil
import subprocess

import pytest

from ccgpipe.formats import Format
from tests.conftest import SAMPLE
from tests.semantics.sentences import parsed


def output_of(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    ended = subprocess.run([program, *map(str, arguments)], cwd=folder, capture_output=True, timeout=120)
    assert ended.returncode == 0, ended.stdout[-2000:] + ended.stderr[-2000:]
    return ended.stdout.decode(errors="replace"), ended.stderr.decode(errors="replace")


@pytest.fixture
def write(awkward, sample, tmp_path):
    def write_file(name, file):
        (tmp_path / file).write_text(Format(name).document([*awkward, *sample]), "utf-8")
        return tmp_path / file

    return write_file


def test_swi_prolog_loads_without_a_warning(write, awkward, sample, tmp_path):
    goal = "aggregate_all(count, ccg(_, _), N), write(N), "
    goal += "ccg(5, T), sub_term(W, T), atom(W), atom_codes(W, [26481, 20140])"
    found = output_of("swipl", "-q", "-g", goal, "-t", "halt", write("prolog", "out.pl"), folder=tmp_path)
    assert found == (str(sum(len(parse.ranked) for parse in [*awkward, *sample])), "")


def test_the_e_prover_reads_tptp_and_proves_from_it(write, tmp_path):
    with open(write("tptp", "out.p"), "a") as problem:
        problem.write(parsed("Rex was seen by Ann").format("tptp").replace("sentence_1", "premise"))
        problem.write(parsed("Ann saw Rex").format("tptp").replace("sentence_1, axiom", "goal, conjecture"))
    assert "SZS status Theorem" in output_of("eprover", "--auto", "--cpu-limit=60", "out.p", folder=tmp_path)[0]


def test_latex_compiles(write, tmp_path):
    output_of("pdflatex", "-halt-on-error", "-interaction=nonstopmode", write("latex", "out.tex"), folder=tmp_path)
    assert (tmp_path / "out.pdf").stat().st_size > 10_000


def test_latex_compiles_with_terms(awkward, tmp_path):
    (tmp_path / "out.tex").write_text(Format("latex", terms=True).document(awkward), "utf-8")
    output_of("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "out.tex", folder=tmp_path)
    assert "lambda" in (tmp_path / "out.tex").read_text("utf-8")


def test_chromium_renders_without_a_console_message(write, awkward, sample, tmp_path):
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
    ]
    options = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--enable-logging=stderr",
        f"--user-data-dir={tmp_path}/profile",
    ]
    page, log = output_of(
        "chromium", *options, *quiet, "--dump-dom", write("html", "out.html").as_uri(), folder=tmp_path
    )
    assert page.count("<section") == len(awkward) + len(sample) and "CONSOLE" not in log


def test_catgram_gives_our_scores(run, sample, tmp_path):
    (tmp_path / "gold.parg").write_text(Format("parg").document(sample))
    (tmp_path / "tokens").write_text("".join(f"{parse.text}\n" for parse in sample))
    run(
        "parse",
        tmp_path / "tokens",
        "-i",
        "tokens",
        "--roots",
        "NP",
        "-f",
        "deps",
        "-o",
        tmp_path / "out.deps",
    )
    ours = json.loads(run("evaluate", SAMPLE, "--system", tmp_path / "out.deps", "--json")[1])["all"]
    theirs, _ = output_of("ccg_depeval", "--std", "gold.parg", "out.deps", folder=tmp_path)
    assert 20 < ours["labelled_f1"] < 95 and f"F1: {ours['labelled_f1']:.1f}%" in theirs
