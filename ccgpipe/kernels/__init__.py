"""How numba kernels are compiled and cached, and the small ones that the taggers and the parser share."""

from ccgpipe.kernels.cache import config
from ccgpipe.kernels.compiler import (
    float32,
    float64,
    inner_kernel,
    int64,
    kernel,
    machine_code,
    prefetch,
    uint32,
    uint64,
    with_fixed_types,
)

__all__ = [
    "config",
    "float32",
    "float64",
    "inner_kernel",
    "int64",
    "kernel",
    "machine_code",
    "prefetch",
    "uint32",
    "uint64",
    "with_fixed_types",
]
