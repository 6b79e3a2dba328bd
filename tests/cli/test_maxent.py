import math
from xml.etree import ElementTree

import pytest

from ccgpipe.cli.main import main
from ccgpipe.maxent import METHODS

BIASED_DIE = "6\n" + "2 0\n" * 5 + "5 1 0 1\n"


@pytest.fixture
def die(tmp_path):
    (tmp_path / "die.events").write_text(BIASED_DIE)
    return str(tmp_path / "die.events")


def table(text):
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in text.splitlines()]
    return {row[0]: dict(zip(rows[0], row, strict=True)) for row in rows[2:]}


@pytest.mark.parametrize("method", METHODS)
def test_fit_gives_the_biased_die(method, die, tmp_path, capsys):
    weights = tmp_path / "weights"
    assert main(["maxent", "fit", die, "--method", method, "--tolerance", "0", "--output", str(weights)]) == 0
    assert float(weights.read_text()) == pytest.approx(math.log(2.5), abs=1e-7)
    assert "did not converge" not in capsys.readouterr().err


@pytest.mark.parametrize("options", [["--cutoff", "6"], ["--l1", "3"], ["--sigma", "1e-9"]])
def test_smoothing_can_make_the_die_fair(options, die, capsys):
    assert main(["maxent", "fit", die, *options]) == 0
    assert float(capsys.readouterr().out) == pytest.approx(0, abs=1e-15)


def test_an_unfinished_fit_says_so_even_when_quiet(die, capsys):
    assert main(["maxent", "fit", die, "--max-iterations", "1", "--quiet"]) == 0
    assert "lbfgs did not converge in 1 iterations" in capsys.readouterr().err


def test_a_bad_file_leaves_the_old_weights(die, tmp_path, capsys):
    (tmp_path / "bad.events").write_text("2\n1 0\n1 1 0\n")
    assert main(["maxent", "fit", str(tmp_path / "bad.events"), "--output", die]) == 1
    assert "bad.events, line 3: " in capsys.readouterr().err
    assert main(["maxent", "fit", die, "--output", die]) == 1
    assert (tmp_path / "die.events").read_text() == BIASED_DIE


def test_compare_has_a_row_for_each_method(die, tmp_path, capsys):
    (tmp_path / "test.events").write_text("2\n1 1 0 1\n0 1 7 1\n" * 3 + "2\n0 1 0 1\n1 0\n")
    assert main(["maxent", "compare", die, "--held-out", str(tmp_path / "test.events")]) == 0
    rows = table(capsys.readouterr().out)
    assert list(rows) == [*METHODS, "lbfgs, preconditioned"]
    for row in rows.values():
        assert (row["accuracy"], row["ended by"]) == ("75.00", "convergence")
        assert float(row["KL divergence"]) < 1e-6


def test_compare_marks_capped_runs(die, capsys):
    assert main(["maxent", "compare", die, "--method", "gis", "--max-seconds", "1e-9"]) == 0
    assert table(capsys.readouterr().out)["gis"]["ended by"] == "TIME CAP"


def test_compare_leaves_out_scaling_when_a_value_is_negative(tmp_path, capsys):
    (tmp_path / "signed.events").write_text("2\n1 1 0 -1\n2 0\n")
    assert main(["maxent", "compare", str(tmp_path / "signed.events")]) == 0
    printed = capsys.readouterr()
    assert next(iter(table(printed.out))) == "steepest"
    assert "line 2: iterative scaling needs" in printed.err


def test_the_plot_shows_the_file_name_as_text(tmp_path):
    pytest.importorskip("matplotlib")
    events, plot = tmp_path / "$a$ & b.events", tmp_path / "plot.svg"
    events.write_text(BIASED_DIE)
    assert main(["maxent", "compare", str(events), "--method", "gis", "--plot", str(plot)]) == 0
    assert {"$a$ & b.events", "gis"} <= set(ElementTree.parse(plot).getroot().itertext())
