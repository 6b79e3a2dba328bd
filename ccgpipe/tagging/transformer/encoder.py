"""The pretrained encoder in torch, as transformers loads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
import transformers
from torch import nn

from ccgpipe.errors import ModelError
from ccgpipe.tagging.transformer.hub import EncoderIdentity, Location, digest, find_encoder
from ccgpipe.tagging.transformer.pieces import Marks, WordPieces


class LoadedEncoder(NamedTuple):
    """A pretrained transformer with its tokenizer."""

    module: nn.Module
    pieces: WordPieces
    identity: EncoderIdentity


def load_encoder(source: str, layers: int, revision: str | None = None) -> LoadedEncoder:
    """Load an encoder's lowest `layers` layers."""
    return encoder_at(find_encoder(source, revision), layers)


def encoder_at(location: Location, layers: int) -> LoadedEncoder:
    folder = location.folder
    try:
        with _quiet():
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            if getattr(config, "layer_types", None):  # ModernBERT's
                config.layer_types = config.layer_types[:layers]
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
        positions, rows = config.max_position_embeddings, config.vocab_size
    except Exception as error:  # transformers, tokenizers and safetensors each raise their own kinds
        raise location.unreadable(error) from None
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
        raise ModelError(f"{location.source}: this is not an encoder of BERT's, RoBERTa's or ModernBERT's kind")
    # transformers makes up whatever a folder lacks: a tokenizer of five marks, or random weights.
    location.check_vocabulary(len(tokenizer), rows)
    if missing := sorted(name for name in loading["missing_keys"] if not name.startswith("pooler.")):
        raise location.lacking(missing[0])
    module.pooler = None  # unused, and random where the published weights lack it
    identity = location.identity((digest(each.detach().numpy()) for each in module.parameters()), tokenizer.get_vocab())

    def cut(text: str) -> list[int]:
        return tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]

    marks = Marks(tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id, tokenizer.unk_token_id)
    return LoadedEncoder(module.eval(), WordPieces(cut, marks, positions), identity)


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
