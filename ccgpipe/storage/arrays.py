"""One stage of a model on disk: JSON settings and named arrays, with nothing pickled."""

import json
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ccgpipe.errors import ModelError
from ccgpipe.support.numpy_files import read_npz


def save_stage(folder: Path, name: str, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Write `name.npz`. The settings may hold anything that JSON can, long word lists too."""
    encoded = np.frombuffer(json.dumps(settings, sort_keys=True).encode(), dtype=np.uint8)
    contents: dict[str, Any] = {"settings": encoded, **arrays}
    np.savez_compressed(folder / f"{name}.npz", **contents)


def load_stage(
    folder: Path, name: str, kept: Callable[..., Mapping[str, np.ndarray]] = lambda _, unpack: unpack()
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Read the settings and arrays of `name.npz`. `kept` is a cache for the unpacked arrays."""
    path = folder / f"{name}.npz"
    try:
        arrays = dict(kept(name, lambda: read_npz(path)))
        return json.loads(arrays.pop("settings").tobytes()), arrays
    except Exception as error:  # zipfile, zlib, numpy and json each raise their own kinds
        raise ModelError(f"{path}: cannot read this stage of the model ({error})") from None


def is_intact(path: Path) -> bool:
    """Whether an archive of numpy's or torch's is there and matches its checksums. A crash may have cut it short."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except Exception:  # zipfile and zlib each raise their own kinds
        return False


def require(condition: object, what: str) -> None:
    """Check loaded arrays before a kernel trusts them: kernels have no bounds checks."""
    if not condition:
        raise ModelError(f"the model is damaged: {what}")


def require_indices(indices: np.ndarray, limit: int, what: str, lowest: int = 0) -> None:
    in_range = indices.dtype.kind in "iu" and ((indices >= lowest) & (indices < limit)).all()
    require(in_range, f"{what} out of range")
