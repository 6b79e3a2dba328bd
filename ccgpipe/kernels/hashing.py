"""Integer hashing for kernels. Stored models depend on these exact functions."""

from ccgpipe.kernels import inner_kernel, int64, uint64

_MULTIPLIER = uint64(0x9E3779B97F4A7C15)
_SHIFT = uint64(32)


@inner_kernel
def mix(seed: int, value: int) -> int:
    """A signed 64-bit hash of two integers, whose low bits are fit to index a table. Chain it for more."""
    spread = uint64(seed) * _MULTIPLIER
    product = ((spread ^ (spread >> _SHIFT)) + uint64(value)) * _MULTIPLIER
    return int64(product ^ (product >> _SHIFT))
