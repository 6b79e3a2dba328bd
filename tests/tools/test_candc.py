import shutil
import sys
from contextlib import nullcontext

import pytest

from ccgpipe import CcgpipeError
from tools.figures.candc import CandC

SCRIPTS = {
    "convert_auto": '#!/nowhere/bash\ncat "$1"',
    "convert_brackets": "#!/usr/bin/env sed -f\ns/one/two/",
    "extract_sequences": '#!/bin/sh\ncat "$2"',
}
PARSER_SCRIPTS = ("distribute", "count_features", "lexicon_features", "extract_rules")


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("sed")), reason="needs bash and sed")
@pytest.mark.parametrize("suffix", ["", ".sh"])
def test_the_scripts_are_found_with_or_without_suffixes(tmp_path, suffix):
    (tmp_path / "src/scripts/ccg").mkdir(parents=True)
    for name, text in SCRIPTS.items():
        (tmp_path / "src/scripts/ccg" / f"{name}{suffix}").write_text(text)
    (tmp_path / "in.auto").write_text("one\n")
    CandC(tmp_path, tmp_path).prepare(tmp_path / "in.auto")
    assert (tmp_path / "train.pos").read_text() == "two\n"


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("sed")), reason="needs bash and sed")
def test_a_script_that_names_no_interpreter_is_run_by_its_suffix(tmp_path):
    folder = tmp_path / "src/scripts/ccg"
    folder.mkdir(parents=True)
    for name in ("convert_auto", "convert_brackets"):
        (folder / name).write_text(SCRIPTS[name])
    (folder / "extract_sequences.py").write_text("# a licence\nimport sys\nprint(sys.argv[1])")
    (tmp_path / "in.auto").write_text("one\n")
    CandC(tmp_path, tmp_path, sys.executable).prepare(tmp_path / "in.auto")
    assert (tmp_path / "train.stagged").read_text() == "-s\n"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("written", [None, "# a preface alone\n\n", "# a preface\n\n0.5\n"])
@pytest.mark.parametrize("stage", ["parser", "super"])
def test_an_estimator_that_exits_with_0_must_have_written_weights(tmp_path, stage, written):
    estimator = "tree_gis" if stage == "parser" else "train_super"
    programs = {f"bin/{name}": "" for name in ("generate", "forests")}
    programs |= {f"src/scripts/ccg/{name}": "" for name in PARSER_SCRIPTS}
    programs[f"bin/{estimator}"] = f"printf '{written}' > {stage}/weights" if written else ""
    for folder in ("bin", "src/scripts/ccg", "src/data/ccg/cats", stage):
        (tmp_path / folder).mkdir(parents=True)
    for name, command in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{command}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / stage / "weights").write_text("0.1\n")  # an earlier run's
    candc = CandC(tmp_path, tmp_path)
    is_trained = written and "0.5" in written
    with nullcontext() if is_trained else pytest.raises(CcgpipeError, match=f"{estimator} wrote no weights"):
        assert (candc.train_parser(1, [0.1]) if stage == "parser" else candc.train_tagger(stage)) >= 0


def test_a_missing_script_is_named(tmp_path):
    with pytest.raises(CcgpipeError, match="has no script convert_auto"):
        CandC(tmp_path, tmp_path).prepare(tmp_path / "in.auto")
