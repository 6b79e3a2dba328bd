"""The disk cache of the tables that are derived from a model. They are memory-mapped, so processes share them."""

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ccgpipe.kernels.cache import cache_root, source_digest

Arrays = Mapping[str, np.ndarray]
_KEPT_ENTRIES = 40  # a model has about ten
_CHECKSUMS = "checksums.json"
_OURS = "*-" + "[0-9a-f]" * 16


@dataclass(frozen=True)
class Derived:
    """The cache of one stage, whose checksums are its `key`. With no key, nothing is kept."""

    key: str = ""

    def __call__(self, name: str, build: Callable[[], Arrays], module: str = "") -> Arrays:
        """What `build` gives, which may depend only on the stage and on the code that `module` can see.

        By default that is the function's own module. Writing to an array does not change the cache.
        """
        if not self.key:
            return build()
        digest = hashlib.sha256(f"{self.key} {source_digest(module or build.__module__)}".encode()).hexdigest()
        folder = cache_root() / "tables" / f"{name}-{digest[:16]}"
        with contextlib.suppress(OSError, ValueError):  # it is absent, or damaged
            os.utime(folder)
            stored = json.loads((folder / _CHECKSUMS).read_bytes())
            if stored == _checksums(folder, stored):
                return {each: np.asarray(np.load(folder / f"{each}.npy", "c")) for each in stored}
        arrays = build()
        with contextlib.suppress(OSError):  # the disk is full, or another process was first
            _store(folder, arrays)
        return arrays


NOT_KEPT = Derived()


def _checksums(folder: Path, names: Iterable[str]) -> dict[str, int]:
    return {name: zlib.crc32((folder / f"{name}.npy").read_bytes()) for name in names}


def _store(folder: Path, arrays: Arrays) -> None:
    folder.parent.mkdir(exist_ok=True)
    by_age = sorted(folder.parent.glob(_OURS), key=os.path.getmtime, reverse=True)
    for old in (folder, *by_age[_KEPT_ENTRIES - 1 :]):
        shutil.rmtree(old, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as staging:
        draft = Path(staging, "draft")
        draft.mkdir()
        for name, array in arrays.items():
            np.save(draft / f"{name}.npy", array)
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft, arrays)), "utf-8")
        draft.rename(folder)
