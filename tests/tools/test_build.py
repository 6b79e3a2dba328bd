import json
import lzma
import os
import shutil
from itertools import chain, islice, pairwise
from pathlib import Path

import pytest

import ccgpipe
from ccgpipe.errors import InputError
from ccgpipe.storage.manifest import EMBEDDED, Stage, read_manifest
from ccgpipe.training.distillation import labelling
from ccgpipe.treebank.corpora.catalogue import corpus_files
from ccgpipe.treebank.trees import read_trees
from tests.conftest import needs_data
from tests.tagging.transformer.conftest import make_encoder

pytest.importorskip("transformers")

from tools.build.__main__ import STEPS, main
from tools.data.construction_bank import building as bank
from tools.data.construction_bank.building import generate

CORPORA = ("masc", "craft", "ud-train", "ud-ewt", "wikigold", "btc", "gmb")


def first_blocks(path, count):
    """A file's first sentences, which end at blank lines."""
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as file:
        return "\n\n".join("".join(islice(file, 20_000)).split("\n\n")[:count]) + "\n\n"


def short_trees(paths, count):
    """Some trees of a few words. Networks that have hardly learnt would make huge charts of longer ones."""

    def sources(path):
        trees, lines = list(read_trees(path)), path.read_text("utf-8").split("\n")
        for (start, tree), (end, _) in pairwise(trees):
            if 3 <= len(tree.words()) <= 9:
                yield "\n".join(lines[start - 1 : end - 1]) + "\n"

    return "".join(islice(chain.from_iterable(map(sources, paths)), count))


def toy_corpora(folder):
    """The real layout, with a little of each corpus."""
    source = Path(os.environ["CCGPIPE_DATA"])
    for name in CORPORA:
        is_trees = name in ("masc", "craft")
        parts = [corpus_files(name, split) for split in ("train", "dev", "test")] if is_trees else [corpus_files(name)]
        for part, paths in enumerate(parts):
            for path in paths:
                copy = folder / path.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if is_trees:
                    copy.write_text(
                        short_trees(paths, 200 if (name, part) == ("masc", 0) else 20) if path == paths[0] else "",
                        "utf-8",
                    )
                else:
                    content = first_blocks(path, 210 if name == "btc" else 20).encode()
                    copy.write_bytes(lzma.compress(content) if path.suffix == ".xz" else content)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The work folder of a whole run at toy size, and the options that made it."""
    folder = tmp_path_factory.mktemp("chain")
    toy_corpora(folder / "data")
    short = next(path for path in corpus_files("raw-text") if path.name.startswith("short-"))
    with lzma.open(short, "rt", encoding="utf-8") as lines:
        text = list(islice(lines, 300))
    (folder / "text").mkdir()
    (folder / "text" / "mine.txt").write_text("".join(text), "utf-8")
    encoder = make_encoder(folder / "encoder", text)
    options = [f"--{name}={folder / name}" for name in ("work", "data", "text")] + [f"--encoder={encoder}", "--toy"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CCGPIPE_DATA", os.environ["CCGPIPE_DATA"])  # which --data changes
        patch.setattr(labelling, "SHARD_WORDS", 1000)
        patch.setattr(bank, "generate", lambda *choice: islice(generate(*choice, per_frame=1), 150))
        embedded = Stage.verify

        def verify(stage):
            assert not stage.folder.is_relative_to(EMBEDDED.parent), "the chain must not need the shipped models"
            embedded(stage)

        patch.setattr(Stage, "verify", verify)
        main(options)
        yield folder / "work", options


@needs_data
def test_the_chain_builds_models_that_parse(built):
    work, _ = built
    for name in ("en", "accurate", "classic"):
        assert read_manifest(work / "models" / name).keys() == read_manifest(EMBEDDED.with_name(name)).keys()
    for folder in ("models/en", "models/accurate", "classic"):
        parse = ccgpipe.load(work / folder).parse("The mice were sold")
        assert list(parse.words) == ["The", "mice", "were", "sold"]


@needs_data
def test_a_manifest_records_how_each_stage_was_made(built):
    work, _ = built
    stages = read_manifest(work / "models" / "en")
    assert all(stage.training["build"]["command"].startswith("python -m tools.build ") for stage in stages.values())
    inputs = stages["super"].training["build"]["inputs"]
    assert inputs["hard-labels"]["inputs"]["labels"]["inputs"]["teacher"] == inputs["teacher"]
    assert inputs["ud-labels"]["inputs"]["ud-train"] == stages["ud"].training["build"]["inputs"]["ud-train"]
    assert str(work.parent) not in json.dumps([stage.training for stage in stages.values()])


@needs_data
def test_a_step_runs_again_only_if_it_is_missing_or_its_inputs_change(built, caplog, tmp_path):
    work, options = built

    def started(*words):
        caplog.clear()
        main([*words, *options])
        return [name for name in STEPS if f"{name}: starting" in caplog.messages]

    shutil.rmtree(work / "labels")
    assert started() == ["labels"]
    (tmp_path / "other.txt").write_text("Some other text stands here.\n")
    options = [option for option in options if not option.startswith("--text")]
    assert started("base", "labels", f"--text={tmp_path}", "--shards=5") == ["labels"]
    with pytest.raises(InputError, match="no sentence to label"):
        started("labels", f"--text={tmp_path}", f"--leave-out={tmp_path / 'other.txt'}")


def test_a_missing_input_is_named(tmp_path):
    with pytest.raises(InputError, match="needs this folder; make it, or give --treebank"):
        main(["base", "--work", str(tmp_path)])


def test_a_step_does_not_replace_its_own_input(tmp_path):
    for name in ("treebank", "refined"):
        (tmp_path / name).mkdir()
    with pytest.raises(InputError, match="would replace its own input"):
        main(["refined", f"--work={tmp_path}", f"--student={tmp_path / 'refined'}"])


@pytest.mark.parametrize("count", ["0", "-1"])
def test_the_number_of_shards_is_positive(tmp_path, capsys, count):
    with pytest.raises(SystemExit):
        main(["labels", f"--work={tmp_path}", f"--shards={count}"])
    assert "--shards" in capsys.readouterr().err.splitlines()[-1]
