"""Integer hashing for kernels. Stored models depend on these exact functions."""

import numpy as np

from ccgpipe.kernels import inner_kernel

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(32)


@inner_kernel
def mix(seed: int, value: int) -> int:
    """A signed 64-bit hash of two integers, whose low bits are fit to index a table. Chain it for more."""
    spread = np.uint64(seed) * _MULTIPLIER
    product = ((spread ^ (spread >> _SHIFT)) + np.uint64(value)) * _MULTIPLIER
    return np.int64(product ^ (product >> _SHIFT))  # type: ignore[return-value]
