"""A pretrained encoder, read from its files one tensor at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from ccgpipe.errors import ModelError
from ccgpipe.tagging.transformer.hub import EncoderIdentity, Location, digest
from ccgpipe.tagging.transformer.pieces import Marks, WordPieces
from ccgpipe.tagging.transformer.runtime.families import Family, family_of
from ccgpipe.tagging.transformer.runtime.tokenizer import read_tokenizer

_WEIGHTS = "model.safetensors"


class Pretrained:
    """An encoder of a known family. Its tensors have the names of transformers' modules."""

    def __init__(self, location: Location, family: Family, tokenizer: Tokenizer, marks: Marks) -> None:
        self.family, self._location, self._vocabulary = family, location, tokenizer.get_vocab()
        location.check_vocabulary(len(self._vocabulary), family.config["vocab_size"])
        positions = family.config["max_position_embeddings"]
        self.pieces = WordPieces(lambda text: tokenizer.encode(text, add_special_tokens=False).ids, marks, positions)
        with safe_open(location.folder / _WEIGHTS, "numpy") as file:
            self._keys = {_current(key.removeprefix(family.prefix)): key for key in file.keys()}  # noqa: SIM118
        self._digests: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._keys

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self:
            raise self._location.lacking(name)
        # The file is mapped while it is open, so closing it keeps the whole from filling memory.
        with _reading(self._location), safe_open(self._location.folder / _WEIGHTS, "numpy") as file:
            return file.get_tensor(self._keys[name]).astype(np.float32, copy=False)

    def identity(self, layers: int) -> EncoderIdentity:
        """The identity of the lowest `layers` layers, with the embeddings."""
        parts = self.family.parts(layers)
        names = [name for name in self._keys if name.startswith(parts) and name.endswith((".weight", ".bias"))]
        self._digests |= {name: digest(self[name]) for name in names if name not in self._digests}
        return self._location.identity(map(self._digests.__getitem__, names), self._vocabulary)


def read_pretrained(location: Location) -> Pretrained | None:
    """The encoder, or None if only transformers can read it."""
    with _reading(location):
        config = json.loads((location.folder / "config.json").read_bytes())
        if (location.folder / f"{_WEIGHTS}.index.json").exists() or not (family := family_of(config)):
            return None
        tokenizer = read_tokenizer(location.folder, config)
        return Pretrained(location, family, *tokenizer) if tokenizer else None


def _current(name: str) -> str:
    """Today's name for a tensor. The first BERT models have older ones."""
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


@contextmanager
def _reading(location: Location) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # tokenizers and safetensors each raise their own kinds
        raise location.unreadable(error) from None
