"""Reading NumPy's files safely from any thread.

NumPy parses each header with `ast`, which in Python 3.11.5 to 3.12.1 raises SystemError if two threads use it at once.
"""

from pathlib import Path

import numpy as np

from ccgpipe.support.locks import fork_safe_lock

_READING = fork_safe_lock()


def read_npz(path: Path) -> dict[str, np.ndarray]:
    """Read every array of an archive. Nothing is unpickled."""
    with _READING, open(path, "rb") as file, np.load(file, allow_pickle=False) as archive:
        return dict(archive)


def map_npy(path: Path) -> np.ndarray:
    """Map one array into memory. Writing to it does not change the file."""
    with _READING:
        return np.asarray(np.load(path, mmap_mode="c"))
