"""The shards that the fast models learn from: the treebanks, and the accurate model's analyses of raw text."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from ccgpipe.errors import InputError
from ccgpipe.result import Parse
from ccgpipe.training.neural.targets import SHARD_WORDS, Targets, treebank_shards
from tools.data import raw_text
from tools.data.construction_bank import building as bank
from tools.data.ud_corrections import in_conventions

UD, RAW = "ud-train", raw_text.NAME
CONVENTIONS = "conventions.json"  # beside UD's shards
_BANK_SHARD_WORDS = 6000  # the bank is small and repetitive
_LONGEST_GOLD = 128


def gold_shards(name: str, gold: Sequence[Parse], folder: Path) -> list[Path]:
    """A treebank's shards, without its longest sentences."""
    size = _BANK_SHARD_WORDS if name == bank.NAME else SHARD_WORDS
    return treebank_shards([parse for parse in gold if len(parse.words) <= _LONGEST_GOLD], folder / name, size)


def shards_in(folder: Path) -> list[Path]:
    if not (paths := sorted(folder.glob("*.npz"))):
        raise InputError("this folder has no labelled text", folder)
    return paths


def conventional(paths: Iterable[Path], ud_labels: Path, folder: Path) -> list[Path]:
    """Copies of shards in `folder`, with the POS conventions that were found with UD's labels."""
    conventions, copies = json.loads((ud_labels / CONVENTIONS).read_bytes()), []
    for number, path in enumerate(paths):
        copies.append(folder / f"{number}.npz")
        in_conventions(Targets.load(path), conventions).save(copies[-1])
    return copies
