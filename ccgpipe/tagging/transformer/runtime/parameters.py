"""One network's parameters: the pretrained encoder's, as fine-tuning has changed them, and the output layers'."""

from typing import Protocol

import numpy as np

from ccgpipe.tagging.transformer.runtime.graph import Linear
from ccgpipe.tagging.transformer.weights import require_fit


class Tensors(Protocol):
    def __contains__(self, name: str, /) -> bool: ...
    def __getitem__(self, name: str, /) -> np.ndarray: ...


class Parameters:
    """The parameters in float32, by the names of torch's modules. What was learnt is checked as it is taken."""

    def __init__(self, pretrained: Tensors, learnt: dict[str, np.ndarray]) -> None:
        self._pretrained, self._learnt = pretrained, dict(learnt)

    def vector(self, name: str) -> np.ndarray | None:
        """A bias or a normalisation's gains in the encoder, if it has them."""
        if name not in self._pretrained:
            return None
        values, adapted = self._pretrained[name], name.removesuffix("bias") + "base.bias"
        for key in (f"encoder.{name}", f"encoder.{adapted}"):
            if key in self._learnt:
                return self._take(key, *values.shape)
        return values

    def linear(self, name: str) -> Linear:
        """A layer of the encoder, with its adapter merged."""
        weight = self._pretrained[f"{name}.weight"]
        if f"encoder.{name}.down" in self._learnt:
            down = self._take(f"encoder.{name}.down", -1, weight.shape[1])
            weight += self._take(f"encoder.{name}.up", len(weight), len(down)) @ down
        return Linear(weight, self.vector(f"{name}.bias"))

    def output_layer(self, name: str, outputs: int, inputs: int) -> Linear:
        return Linear(self._take(f"{name}.weight", outputs, inputs), self._take(f"{name}.bias", outputs))

    def check_all_taken(self) -> None:
        require_fit(not self._learnt)

    def _take(self, name: str, *shape: int) -> np.ndarray:
        """A learnt array. In its shape, -1 stands for any size."""
        require_fit(name in self._learnt and self._learnt[name].ndim == len(shape))
        values = self._learnt.pop(name)
        require_fit(all(size in (-1, found) for size, found in zip(shape, values.shape, strict=True)))
        return values.astype(np.float32)
