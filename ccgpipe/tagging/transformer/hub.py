"""A pretrained encoder's files, from the Hugging Face hub or from a folder, and its fingerprint."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
import numpy as np
from huggingface_hub import errors
from huggingface_hub.utils import disable_progress_bars

from ccgpipe.errors import ModelError
from ccgpipe.support.progress import log
from ccgpipe.tagging.transformer.extra import first_line
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER, DEFAULT_REVISION

_NEEDED, _TOKENIZER_SETTINGS = {"config.json", "model.safetensors"}, "tokenizer_config.json"
_VOCABULARIES = [{"tokenizer.json"}, {"vocab.txt"}, {"vocab.json", "merges.txt"}]
_FILES = [*_NEEDED, "tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt", "*.model"]
_USED_ROWS = 0.9  # the least share of the embeddings that a tokenizer uses; some encoders have spare ones


class EncoderIdentity(NamedTuple):
    """What a model stores of its encoder."""

    source: str  # a name on the hub, or a folder
    revision: str | None  # the hub's commit
    fingerprint: str  # of the weights that are used, and the vocabulary


class Location(NamedTuple):
    """Where an encoder's files are, and where they came from."""

    folder: Path
    source: str
    revision: str | None

    def identity(self, digests: Iterable[str], vocabulary: dict[str, int]) -> EncoderIdentity:
        """The identity, from each tensor's `digest`. It ignores their names and order, which transformers changes."""
        fingerprint = hashlib.sha256(json.dumps([sorted(digests), vocabulary], sort_keys=True).encode()).hexdigest()
        return EncoderIdentity(self.source, self.revision, fingerprint)

    def check_vocabulary(self, pieces: int, embeddings: int) -> None:
        if not _USED_ROWS * embeddings <= pieces <= embeddings:
            raise ModelError(
                f"{self.source}: its tokenizer has {pieces:,} pieces, and its weights are for {embeddings:,}; "
                f"put the encoder's own tokenizer files in {self.folder}"
            )

    def unreadable(self, error: Exception) -> ModelError:
        return ModelError(f"{self.source}: cannot read this as an encoder ({first_line(error)})")

    def lacking(self, tensor: str) -> ModelError:
        return ModelError(f"{self.source}: its weights do not fit its config.json (they lack {tensor})")


def digest(tensor: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(tensor, np.float32).data).hexdigest()


def find_encoder(source: str, revision: str | None = None) -> Location:
    """Find an encoder's files, and download them if need be. A folder of that name wins over the hub."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        return Location(folder, str(folder.absolute()), None)
    if folder.is_absolute() or source.startswith(".") or source.count("/") > 1:
        raise ModelError(f"{source}: no such encoder folder; name the encoder's folder with --encoder")
    folder = _from_hub(source, revision or (DEFAULT_REVISION if source == DEFAULT_ENCODER else None))
    return Location(folder, source, folder.name)


def _from_hub(name: str, revision: str | None) -> Path:
    """The encoder's folder in the hub's cache. The network is used only if some of the files are not there yet."""
    snapshot: Any = partial(huggingface_hub.snapshot_download, name, revision=revision, allow_patterns=_FILES)
    cached = None
    with suppress(FileNotFoundError, errors.HFValidationError):
        cached = Path(snapshot(local_files_only=True))
    # Another program may have fetched only the files that it needed.
    if cached and _has_essentials(cached) and (cached / _TOKENIZER_SETTINGS).exists():
        return cached
    try:
        huggingface_hub.model_info(name, revision=revision)  # unlike a download, it fails at once and gives the cause
        with disable_progress_bars():
            size = sum(file.file_size or 0 for file in snapshot(dry_run=True) if file.will_download) / 1e6
        if size:
            message = "downloading the encoder %s (%.0f MB) from Hugging Face to %s; this happens once"
            log.warning(message, name, size, huggingface_hub.constants.HF_HUB_CACHE)
        return Path(snapshot())
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise ModelError(f"{name}: no such encoder, as a folder or among Hugging Face's open models") from None
    except Exception as error:  # the hub and its HTTP client each raise their own kinds
        if cached and _has_essentials(cached):  # some encoders have no settings for their tokenizer
            return cached
        raise ModelError(
            f"cannot download the encoder {name} ({first_line(error)}); check its name and the "
            f"connection, or copy https://huggingface.co/{name} to a folder and name that with --encoder"
        ) from None


def _has_essentials(folder: Path) -> bool:
    names = {path.name for path in folder.iterdir()}
    return names >= _NEEDED and any(names >= files for files in _VOCABULARIES)
