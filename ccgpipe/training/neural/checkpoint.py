"""The file from which a stopped run of training carries on."""

import hashlib
import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from ccgpipe.storage.arrays import is_intact
from ccgpipe.support.progress import log

Position = tuple[int, int]  # a window, and how many of its steps are done


class Checkpoint:
    """The state of one run, which is known by its first weights and by `recipe`: its settings and data."""

    def __init__(
        self,
        path: Path,
        recipe: object,
        weights: Mapping[str, torch.Tensor],
        optimisers: Sequence[torch.optim.Optimizer],
    ) -> None:
        self._path, self._weights, self._optimisers = path, weights, optimisers
        self.snapshot: list[torch.Tensor] = []  # earlier weights, for the final average
        digest = hashlib.sha256(repr(recipe).encode())
        for values in weights.values():
            digest.update(values.detach().cpu().numpy().tobytes())
        self._fingerprint = digest.hexdigest()

    def resume(self) -> Position:
        """Restore the state from the file, if that is whole and of this run, and return its position."""
        if not self._path.exists():
            return 0, 0
        if not is_intact(self._path):
            log.warning("%s is a damaged checkpoint; starting afresh", self._path)
            return 0, 0
        saved = torch.load(self._path, map_location="cpu", weights_only=True)
        if saved["fingerprint"] != self._fingerprint:
            log.warning("%s is a checkpoint for other data or settings; starting afresh", self._path)
            return 0, 0
        for name, values in self._weights.items():
            values.data.copy_(saved["weights"][name])
        for optimiser, state in zip(self._optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        self.snapshot = saved["snapshot"]
        log.info("carrying on from %s", self._path)
        return saved["position"]

    def save(self, position: Position) -> None:
        """Write the state. The earlier file stays until the new one is on the disk."""
        state = {"weights": self._weights, "optimisers": [optimiser.state_dict() for optimiser in self._optimisers]}
        content, draft = io.BytesIO(), self._path.with_suffix(".draft")  # torch's own writer hides a full disk
        torch.save(
            {"fingerprint": self._fingerprint, "position": position, "snapshot": self.snapshot, **state}, content
        )
        try:
            with open(draft, "wb") as file:
                file.write(content.getbuffer())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)
