import json
import shutil

import pytest

pytest.importorskip("transformers")

import huggingface_hub
from huggingface_hub import errors

import ccgpipe
from ccgpipe.pipeline.model import Model
from ccgpipe.tagging.transformer.encoder import load_encoder
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER, DEFAULT_REVISION
from tests.conftest import SAMPLE
from tests.storage.test_models import FORMAT_1


class Hub:
    """A cache that the hub's own code reads, and a stand-in for its downloads."""

    def __init__(self, cache, published):
        self._cache, self._published, self._real = cache, published, huggingface_hub.snapshot_download
        self.folder = cache / f"models--{DEFAULT_ENCODER.replace('/', '--')}" / "snapshots" / DEFAULT_REVISION
        self.downloads, self.error = [], None

    def __call__(self, name, revision, **options):
        if options.get("local_files_only"):
            return self._real(name, revision=revision, cache_dir=self._cache, **options)
        if options.get("dry_run"):
            return []
        self.downloads.append(revision)
        return shutil.copytree(self._published, self.folder, dirs_exist_ok=True)

    def model_info(self, name, revision):
        if self.error:
            raise self.error


@pytest.fixture
def hub(encoder, tmp_path, monkeypatch):
    hub = Hub(tmp_path / "hub", encoder)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", hub)
    monkeypatch.setattr(huggingface_hub, "model_info", hub.model_info)
    return hub


def test_training_takes_the_commit_that_the_accurate_model_has():
    stored = Model("accurate").stages["super"].settings["encoder"]
    assert (stored["source"], stored["revision"]) == (DEFAULT_ENCODER, DEFAULT_REVISION)


@pytest.mark.parametrize("missing", ["tokenizer*", "tokenizer.json", "tokenizer_config.json", "model.*", "*"])
def test_what_the_cache_lacks_is_fetched_once(hub, encoder, missing):
    shutil.copytree(encoder, hub.folder, ignore=shutil.ignore_patterns(missing))
    fingerprints = {load_encoder(source, 1).identity.fingerprint for source in (DEFAULT_ENCODER, str(encoder)) * 2}
    assert len(fingerprints) == 1 and hub.downloads == [DEFAULT_REVISION]


def test_offline_a_cached_encoder_serves_unless_it_has_no_tokenizer(hub, encoder):
    hub.error = OSError("no route")
    shutil.copytree(encoder, hub.folder, ignore=shutil.ignore_patterns("tokenizer_config.json"))
    assert load_encoder(DEFAULT_ENCODER, 1).identity.revision == DEFAULT_REVISION
    (hub.folder / "tokenizer.json").unlink()
    with pytest.raises(ccgpipe.ModelError, match=r"cannot download .*no route"):
        load_encoder(DEFAULT_ENCODER, 1)


def test_a_mistyped_name_is_called_that(hub):
    hub.error = errors.RepositoryNotFoundError.__new__(errors.RepositoryNotFoundError)
    for name in ("FacebookAI/roberta-bsae", "roberta base"):
        with pytest.raises(ccgpipe.ModelError, match=f"^{name}: no such encoder"):
            load_encoder(name, 1)


def test_a_folder_with_no_tokenizer_trains_nothing(encoder, run, tmp_path):
    bare = shutil.copytree(encoder, tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    code, _, messages = run("train", SAMPLE, "--tagger", "transformer", "--encoder", bare, "-o", tmp_path / "model")
    assert code == 1 and "tokenizer files" in messages and [path.name for path in tmp_path.iterdir()] == ["bare"]


def test_another_encoders_tokenizer_is_refused(encoder, tmp_path):
    other = shutil.copytree(FORMAT_1.with_name("format-1-encoder"), tmp_path / "other")
    shutil.copy(encoder / "tokenizer.json", other)
    with pytest.raises(ccgpipe.ModelError, match="its weights are for 500"):
        load_encoder(str(other), 1)


def test_layers_that_the_weights_lack_are_not_made_up(encoder, tmp_path):
    config = shutil.copytree(encoder, tmp_path / "deep") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 3}))
    with pytest.raises(ccgpipe.ModelError, match=r"they lack encoder\.layer\.2"):
        load_encoder(str(config.parent), 3)
