"""The weights of an unfinished run on disk, so that a killed run can carry on."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ccgpipe.support.numpy_files import read_npz
from ccgpipe.support.progress import log


class Saved(NamedTuple):
    """The contents of a checkpoint."""

    weights: np.ndarray
    iterations: int
    met_tolerance: float  # the tolerance under which the run converged; infinite if it has not


class Checkpoint:
    """A checkpoint file. A hash of the arrays that describe the problem tells whether it is this run's."""

    def __init__(self, path: Path, *description: np.ndarray) -> None:
        self._path = path
        digest = hashlib.sha256()
        for array in description:
            # Single precision hides the order of summation, which changes with the number of ranks.
            digest.update(np.asarray(array, dtype=np.float32).tobytes())
        self._fingerprint = digest.hexdigest()

    def load(self) -> Saved | None:
        if not self._path.exists():
            return None
        try:
            archive = read_npz(self._path)
            if archive["fingerprint"] == self._fingerprint:
                return Saved(archive["weights"], int(archive["iterations"]), float(archive["met_tolerance"]))
            log.warning("%s is a checkpoint for other data or settings; starting afresh", self._path)
        except Exception as error:  # zipfile and numpy each raise their own kinds
            log.warning("%s is a damaged checkpoint (%s); starting afresh", self._path, error)
        return None

    def save(self, state: Saved) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._path.with_name(f"{self._path.name}.draft")
        with open(draft, "wb") as file:
            np.savez(file, fingerprint=self._fingerprint, **state._asdict())
        draft.replace(self._path)
