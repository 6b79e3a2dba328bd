"""The decorators that compile kernels with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ccgpipe.kernels.backend import InnerCompiler, KernelCompiler
from ccgpipe.kernels.cache import KernelCache, config

Function = TypeVar("Function", bound=Callable[..., Any])
# Everything but the assumption that no value is infinite: log 0 is a normal score here.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp", "afn"}
# Casts for kernels, in which every number is a machine number whatever its annotation says.
int64 = cast(Callable[[Any], int], np.int64)
uint64 = cast(Callable[[Any], int], np.uint64)
uint32 = cast(Callable[[Any], int], np.uint32)
float32 = cast(Callable[[Any], float], np.float32)
float64 = cast(Callable[[Any], float], np.float64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls or that allocates: cached on disk, and free of the GIL."""
    options: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True, "pipeline_class": KernelCompiler}
    dispatcher: Any = numba.njit(function, error_model="numpy", fastmath=_FAST_MATH, **options)
    if not config.DISABLE_JIT and not config.BOUNDSCHECK:
        dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def with_fixed_types(function: Function) -> Function:
    """Wrap a kernel to check its arguments' types only once, which saves 60 µs a call on tuples of many arrays.

    Every later call must give the same types, and contiguous arrays.
    """
    dispatcher: Any = function
    entry_points: list[Callable[..., Any]] = []

    def call(*arguments: Any) -> Any:
        if entry_points:
            return entry_points[0](*arguments)
        result = function(*arguments)
        entry_points.extend(overload.entry_point for overload in getattr(dispatcher, "overloads", {}).values())
        return result

    return cast(Function, call)


def inner_kernel(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    It counts no references and is inlined, so passing it a tuple of arrays is free. It must not return an array.
    """
    options: dict[str, Any] = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(
        Function,
        numba.njit(function, error_model="numpy", fastmath=_FAST_MATH, pipeline_class=InnerCompiler, **options),
    )


def machine_code(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Define a function for kernels in LLVM's instructions: a numba intrinsic."""
    return cast(Callable[..., Any], intrinsic(definition))


@machine_code
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for array[index] to be brought into the cache. An index out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read; keep it; data
        return context.get_dummy_value()

    return types.void(array, types.int64), generate
