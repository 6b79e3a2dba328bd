"""The pretrained encoder, from the Hugging Face hub or from a folder, and its fingerprint."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
import torch
import transformers
from huggingface_hub import errors
from huggingface_hub.utils import disable_progress_bars
from torch import nn

from ccgpipe.errors import ModelError
from ccgpipe.support.progress import log
from ccgpipe.tagging.transformer.extra import first_line
from ccgpipe.tagging.transformer.pieces import WordPieces
from ccgpipe.tagging.transformer.settings import DEFAULT_ENCODER, DEFAULT_REVISION

_NEEDED, _TOKENIZER_SETTINGS = {"config.json", "model.safetensors"}, "tokenizer_config.json"
_VOCABULARIES = [{"tokenizer.json"}, {"vocab.txt"}, {"vocab.json", "merges.txt"}]
_FILES = [*_NEEDED, "tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt", "*.model"]
_USED_ROWS = 0.9  # the least share of the embeddings that a tokenizer uses; some encoders have spare ones
_RESERVED_POSITIONS = 2  # RoBERTa's family numbers its pieces from 2


class EncoderIdentity(NamedTuple):
    """What a model stores of its encoder."""

    source: str  # a name on the hub, or a folder
    revision: str | None  # the hub's commit
    fingerprint: str  # of the weights that are used, and the vocabulary


class LoadedEncoder(NamedTuple):
    """A pretrained transformer with its tokenizer."""

    module: nn.Module
    pieces: WordPieces
    identity: EncoderIdentity


def load_encoder(source: str, layers: int, revision: str | None = None) -> LoadedEncoder:
    """Load an encoder's lowest `layers` layers. A folder of that name wins over the hub."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        source, revision = str(folder.absolute()), None
    elif folder.is_absolute() or source.startswith(".") or source.count("/") > 1:
        raise ModelError(f"{source}: no such encoder folder; name the encoder's folder with --encoder")
    else:
        folder = _from_hub(source, revision or (DEFAULT_REVISION if source == DEFAULT_ENCODER else None))
        revision = folder.name
    try:
        with _quiet():
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            module, loading = transformers.AutoModel.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                attn_implementation="eager",  # the fastest on sequences as short as sentences
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
        window, rows = config.max_position_embeddings - _RESERVED_POSITIONS, config.vocab_size
    except Exception as error:  # transformers, tokenizers and safetensors each raise their own kinds
        raise ModelError(f"{source}: cannot read this as an encoder ({first_line(error)})") from None
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
        raise ModelError(f"{source}: this is not an encoder of BERT's or RoBERTa's kind")
    # transformers makes up whatever a folder lacks: a tokenizer of five marks, or random weights.
    if not _USED_ROWS * rows <= len(tokenizer) <= rows:
        raise ModelError(
            f"{source}: its tokenizer has {len(tokenizer):,} pieces, and its weights are for {rows:,}; "
            f"put the encoder's own tokenizer files in {folder}"
        )
    if missing := sorted(name for name in loading["missing_keys"] if not name.startswith("pooler.")):
        raise ModelError(f"{source}: its weights do not fit its config.json (they lack {missing[0]})")
    module.pooler = None  # unused, and random where the published weights lack it
    identity = EncoderIdentity(source, revision, _fingerprint(module, tokenizer))
    return LoadedEncoder(module.eval(), WordPieces(tokenizer, window), identity)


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


def _fingerprint(module: nn.Module, tokenizer: Any) -> str:
    """A hash of the weights and the vocabulary. It ignores their names and order, which transformers changes."""
    digests = sorted(
        hashlib.sha256(values.detach().contiguous().numpy().data).hexdigest() for values in module.parameters()
    )
    return hashlib.sha256(json.dumps([digests, tokenizer.get_vocab()], sort_keys=True).encode()).hexdigest()


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence transformers, which would report every layer that is dropped on purpose."""
    logging = transformers.utils.logging
    level, has_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if has_bar:
            logging.enable_progress_bar()
