import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import ccgpipe
from ccgpipe.pipeline.model import EMBEDDED, Model
from ccgpipe.storage.arrays import load_stage, save_stage
from ccgpipe.storage.manifest import checksum, read_manifest, write_model

FORMAT_1 = Path(__file__).parents[1] / "models" / "format-1"


def test_a_model_of_format_1_opens_whole():
    """Never train this model again: it stands for those that users have stored."""
    pipeline = ccgpipe.load(FORMAT_1, chunks=True, entities=True, probabilities=True)
    expected = json.loads((FORMAT_1.parent / "format-1.json").read_text())
    for text, stored in expected.items():
        parse = pipeline.parse(text)
        assert [f"{t.pos} {t.category} {t.chunk} {t.entity}" for t in parse.tokens] == stored["tags"]
        assert parse.probability == pytest.approx(stored["probability"], rel=0.01)  # its network runs in bytes
        assert Model(FORMAT_1).questions.classify(parse) == stored["class"]


@pytest.mark.parametrize("size", ["whole", "small"])
@pytest.mark.parametrize(("kind", "tolerance"), [("joint", 0.02), ("transformer", 0.05)])
def test_a_stored_neural_model_opens_whole(kind, tolerance, size):
    """78cc777 made these models and their outputs, the transformer's in float32. Never train them again.

    Its joint network and today's round differently, and each is within 0.01 of float32.
    """
    folder, encoder = FORMAT_1.with_name(f"format-1-{kind}"), None
    if kind == "transformer":
        pytest.importorskip("onnxruntime")
        encoder = FORMAT_1.with_name("format-1-encoder")
    pipeline = ccgpipe.load(folder, encoder=encoder, probabilities=True, small_network=size == "small")
    supertagger = Model(folder, encoder).scorer(size == "small")
    for text, stored in json.loads(folder.with_suffix(".json").read_text())[size].items():
        parse, scored = pipeline.parse(text.split()), supertagger.score([text.split()], [None], 1.0)
        assert " ".join(f"{token.pos}|{token.category}" for token in parse.tokens) == stored["tags"]
        assert parse.probability == pytest.approx(stored["probability"], abs=tolerance)
        scores = scored.distribution.log_probabilities, scored.heads[0].max(1), np.diagonal(scored.spans[0], 1)
        for name, logs in zip(("categories", "heads", "spans"), scores, strict=True):
            assert np.exp(logs) == pytest.approx(list(map(float, stored[name].split())), abs=tolerance), name


def test_a_joint_model_that_follows_a_pos_tagger_opens(tmp_path):
    """As 78cc777 stored it after `train pos`."""
    stages = read_manifest(FORMAT_1.with_name("format-1-joint")) | {"pos": read_manifest(FORMAT_1)["pos"]}
    stages["super"].settings["model"] = "joint-after-pos"
    write_model(tmp_path / "model", stages)
    words = ["Who", "sold", "the", "old", "boats", "?"]
    parse, tagged = ccgpipe.load(tmp_path / "model").parse(words), next(ccgpipe.load(FORMAT_1).tag([words]))
    assert list(zip(words, parse.pos, strict=True)) == tagged and parse.category.text == "S[wq]"


def test_the_default_model_is_small():
    assert sum(path.stat().st_size for path in EMBEDDED.rglob("*") if path.is_file()) < 30_000_000


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "model")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    "file",
    ["manifest.json", "pos/pos.npz", "super/super.npz", "parser/parser.npz", "parser/grammar/roots.txt"],
)
def test_a_truncated_file_is_reported(copy, file):
    (copy / file).write_bytes((copy / file).read_bytes()[:100])
    with pytest.raises(ccgpipe.ModelError, match=Path(file).name):
        ccgpipe.load(copy).parse("Dogs bark.")


def test_a_newer_model_is_reported(copy):
    edit_manifest(copy, lambda manifest: manifest.update(version=99))
    with pytest.raises(ccgpipe.ModelError, match="upgrade"):
        ccgpipe.load(copy)


@pytest.mark.parametrize(
    ("part", "array"), [("pos", "tags"), ("pos", "sizes"), ("super", "words"), ("parser", "rules")]
)
def test_indices_are_checked_even_when_the_checksum_is_right(copy, part, array):
    settings, arrays = load_stage(copy / part, part)
    save_stage(copy / part, part, settings, arrays | {array: arrays[array] + 30_000})
    files = {f"{part}.npz": checksum(copy / part / f"{part}.npz")}
    edit_manifest(copy, lambda manifest: manifest["parts"][part]["files"].update(files))
    with pytest.raises(ccgpipe.ModelError, match="damaged"):
        ccgpipe.load(copy).parse("Dogs bark.")
