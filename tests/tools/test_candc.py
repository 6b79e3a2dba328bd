import shutil

import pytest

from ccgpipe import CcgpipeError
from tools.figures.candc import CandC

SCRIPTS = {
    "convert_auto": '#!/nowhere/bash\ncat "$1"',
    "convert_brackets": "#!/usr/bin/env sed -f\ns/one/two/",
    "extract_sequences": '#!/bin/sh\ncat "$2"',
}


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("sed")), reason="needs bash and sed")
@pytest.mark.parametrize("suffix", ["", ".sh"])
def test_the_scripts_are_found_with_or_without_suffixes(tmp_path, suffix):
    (tmp_path / "src/scripts/ccg").mkdir(parents=True)
    for name, text in SCRIPTS.items():
        (tmp_path / "src/scripts/ccg" / f"{name}{suffix}").write_text(text)
    (tmp_path / "in.auto").write_text("one\n")
    CandC(tmp_path, tmp_path).prepare(tmp_path / "in.auto")
    assert (tmp_path / "train.pos").read_text() == "two\n"


def test_a_missing_script_is_named(tmp_path):
    with pytest.raises(CcgpipeError, match="has no script convert_auto"):
        CandC(tmp_path, tmp_path).prepare(tmp_path / "in.auto")
