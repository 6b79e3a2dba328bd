"""The pretrained encoder, from the Hugging Face hub or from a folder, and its fingerprint."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
import torch
import transformers
from huggingface_hub.utils import disable_progress_bars
from torch import nn

from ccgpipe.errors import ModelError
from ccgpipe.support.progress import log
from ccgpipe.tagging.transformer.extra import first_line
from ccgpipe.tagging.transformer.pieces import WordPieces

_WEIGHTS = "model.safetensors"
_FILES = ["config.json", _WEIGHTS, "tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt", "*.model"]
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
    """Its lowest `layers` layers. A folder of that name wins over the hub."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        source, revision = str(folder.absolute()), None
    elif folder.is_absolute() or source.startswith(".") or source.count("/") > 1:
        raise ModelError(f"{source}: no such encoder folder; name the encoder's folder with --encoder")
    else:
        folder = _from_hub(source, revision)
        revision = folder.name
    try:
        with _quiet():
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            module = transformers.AutoModel.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                attn_implementation="eager",  # the fastest on sequences as short as sentences
                use_safetensors=True,
                trust_remote_code=False,
            )
        window = config.max_position_embeddings - _RESERVED_POSITIONS
    except Exception as error:  # transformers, tokenizers and safetensors each raise their own kinds
        raise ModelError(f"{source}: cannot read this as an encoder ({first_line(error)})") from None
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
        raise ModelError(f"{source}: this is not an encoder of BERT's or RoBERTa's kind")
    module.pooler = None  # unused, and random where the published weights lack it
    identity = EncoderIdentity(source, revision, _fingerprint(module, tokenizer))
    return LoadedEncoder(module.eval(), WordPieces(tokenizer, window), identity)


def _from_hub(name: str, revision: str | None) -> Path:
    """The folder in the hub's cache. The network is used only if the files are not there yet."""
    try:
        try:
            return _cached(name, revision)
        except FileNotFoundError:
            with disable_progress_bars():
                files = huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=_FILES, dry_run=True)
        if size := sum(file.file_size or 0 for file in files if file.will_download) / 1e6:
            message = "downloading the encoder %s (%.0f MB) from Hugging Face to %s; this happens once"
            log.warning(message, name, size, huggingface_hub.constants.HF_HUB_CACHE)
        return Path(huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except Exception as error:  # the hub and its HTTP client each raise their own kinds
        raise ModelError(
            f"cannot download the encoder {name} ({first_line(error)}); go online, or copy "
            f"https://huggingface.co/{name} to a folder and name that with --encoder"
        ) from None


def _cached(name: str, revision: str | None) -> Path:
    folder = Path(
        huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=_FILES, local_files_only=True)
    )
    (folder / _WEIGHTS).stat()  # the largest file comes last, so an interrupted download lacks it
    return folder


def _fingerprint(module: nn.Module, tokenizer: Any) -> str:
    """It ignores the parameters' names and order, which change between releases of transformers."""
    digests = sorted(
        hashlib.sha256(each.detach().contiguous().numpy().data).hexdigest() for each in module.parameters()
    )
    return hashlib.sha256(json.dumps([digests, tokenizer.get_vocab()], sort_keys=True).encode()).hexdigest()


@contextmanager
def _quiet() -> Iterator[None]:
    """transformers would report every layer that is dropped on purpose."""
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
