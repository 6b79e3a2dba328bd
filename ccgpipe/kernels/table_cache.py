"""The disk cache of the tables that are derived from a model. They are memory-mapped, so processes share them."""

import contextlib
import hashlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ccgpipe.errors import InputError
from ccgpipe.kernels.cache import build_digest, cache_root
from ccgpipe.support.files import output_folder
from ccgpipe.support.numpy_files import map_npy

Arrays = Mapping[str, np.ndarray]
_KEPT_ENTRIES = 40  # a model has about ten
_IN_USE_SECONDS = 3600  # so recent an entry always stays, or many models in use at once would evict each other
_CHECKSUMS = "checksums.json"
_OURS = "*-" + "[0-9a-f]" * 16


@dataclass(frozen=True)
class TableCache:
    """The cached tables of one stage, whose checksums are its `key`. With no key, nothing is kept."""

    key: str = ""

    def __call__(self, name: str, build: Callable[[], Arrays], module: str = "") -> Arrays:
        """Load the arrays called `name`, or else `build` and store them. Writing to one does not change the cache.

        They may depend only on the stage, the CPU, and the code that `module` can see: by default, `build`'s module.
        """
        if not self.key:
            return build()
        digest = hashlib.sha256(f"{self.key} {build_digest(module or build.__module__)}".encode()).hexdigest()
        folder = cache_root() / "tables" / f"{name}-{digest[:16]}"
        with contextlib.suppress(OSError, ValueError):  # it is absent, or damaged
            os.utime(folder)
            stored = json.loads((folder / _CHECKSUMS).read_bytes())
            if stored == _checksums(folder, stored):
                return {array: map_npy(folder / f"{array}.npy") for array in stored}
        arrays = build()
        with contextlib.suppress(OSError, InputError):  # the disk is full, or another process was first
            _evict(folder.parent)
            _store(folder, arrays)
        return arrays


NO_CACHE = TableCache()


def _checksums(folder: Path, names: Iterable[str]) -> dict[str, int]:
    return {name: zlib.crc32(np.memmap(folder / f"{name}.npy", mode="r").data) for name in names}


def _evict(root: Path) -> None:
    by_age = sorted(((entry.stat().st_mtime, entry) for entry in root.glob(_OURS)), reverse=True)
    for last_used, entry in by_age[_KEPT_ENTRIES - 1 :]:
        if time.time() - last_used > _IN_USE_SECONDS:
            shutil.rmtree(entry, ignore_errors=True)


def _store(folder: Path, arrays: Arrays) -> None:
    with output_folder(folder) as draft:
        for name, array in arrays.items():
            np.save(draft / f"{name}.npy", array)
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft, arrays)), "utf-8")
