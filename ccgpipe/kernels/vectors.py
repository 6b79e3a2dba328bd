"""The CPU's vector registers: their size, memory that suits them, and what the compiler cannot vectorise unaided."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, codegen, types

from ccgpipe.kernels import config, float32, inner_kernel, int64, kernel, machine_code

_FEATURES = (codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
REGISTER_BYTES = 64 if "+avx512bw" in _FEATURES else 32 if "+avx2" in _FEATURES else 16
SCANNED = 32  # floats that `highest` and `at_least` read at once
_CACHE_LINE = 64
_FLOATS = ir.VectorType(ir.FloatType(), SCANNED)
_LOG2_E, _LOWEST_POWER, _ROUNDER = float32(1 / math.log(2)), float32(-126), float32(127.5)
_EXP2 = tuple(map(float32, [1.0, 0.6931472, 0.2402212, 0.0555025, 0.0096760, 0.0013400]))  # within ±1/2
_LOG1P = tuple(
    map(float32, [0.9999964, -0.4998741, 0.3317990, -0.2407338, 0.1676541, -0.0953294, 0.0360885, -0.0064535])
)


def aligned(shape: tuple[int, ...], dtype: Any = np.float32) -> np.ndarray:
    """An uninitialised array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = np.empty(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % _CACHE_LINE)


@kernel
def new_rows(rows: int, columns: int) -> np.ndarray:
    """An uninitialised float32 matrix that starts on a cache line, for kernels."""
    buffer = np.empty(rows * columns + _CACHE_LINE // 4, np.float32)
    first = -int64(buffer.ctypes.data) % _CACHE_LINE // 4
    return buffer[first : first + rows * columns].reshape(rows, columns)


def vector_address(context: Any, builder: Any, kind: Any, array: Any, indices: Sequence[Any], vector: Any) -> Any:
    """A pointer to the LLVM type `vector` at array[indices]. `kind` is the array's type."""
    address = cgutils.get_item_pointer(
        context, builder, kind, context.make_array(kind)(context, builder, array), indices
    )
    return builder.bitcast(address, vector.as_pointer())


def load_vector(context: Any, builder: Any, kind: Any, array: Any, indices: Sequence[Any], vector: Any) -> Any:
    return builder.load(vector_address(context, builder, kind, array, indices, vector), align=1)


def repeated(builder: Any, value: Any, lanes: int) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, lanes)(None))


@machine_code
def highest(_: Any, values: Any) -> Any:
    """The maximum of a contiguous row of float32, whose length is a multiple of SCANNED."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def larger(one: Any, other: Any) -> Any:
            return builder.select(builder.fcmp_ordered(">", one, other), one, other)

        row = (context, builder, signature.args[0], arguments[0])
        length = context.make_array(row[2])(context, builder, row[3]).nitems
        best = cgutils.alloca_once_value(builder, _FLOATS(-math.inf))
        with cgutils.for_range_slice(builder, length.type(0), length, length.type(SCANNED)) as (place, _):
            builder.store(larger(load_vector(*row, [place], _FLOATS), builder.load(best)), best)
        vector = builder.load(best)
        while half := vector.type.count // 2:
            masks = (ir.VectorType(cgutils.int32_t, half)(list(range(first, first + half))) for first in (0, half))
            vector = larger(*(builder.shuffle_vector(vector, vector, mask) for mask in masks))
        return builder.extract_element(vector, cgutils.int32_t(0))

    return types.float32(values), generate


@machine_code
def at_least(_: Any, values: Any, first: Any, floor: Any) -> Any:
    """A bit for each of SCANNED values from `first` on, lowest first: whether it reaches the floor."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = load_vector(context, builder, signature.args[0], arguments[0], [arguments[1]], _FLOATS)
        flags = builder.fcmp_ordered(">=", vector, repeated(builder, arguments[2], SCANNED))
        return builder.zext(builder.bitcast(flags, ir.IntType(SCANNED)), ir.IntType(64))

    return types.int64(values, types.int64, types.float32), generate


@machine_code
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.cttz(arguments[0], cgutils.true_bit)


@machine_code
def _power_of_two(_: Any, biased: Any) -> Any:
    """A power of two, from its exponent as a float32 stores it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.shl(arguments[0], cgutils.int32_t(23)), ir.FloatType())

    return types.float32(types.int32), generate


@inner_kernel
def exp(value: float) -> float:
    """The exponential of a float32 that is 0 or less, to five digits. Unlike the library's, it runs on vectors."""
    power = max(value * _LOG2_E, _LOWEST_POWER)
    biased = np.int32(power + _ROUNDER)
    rest, c = power - (float32(biased) - float32(127)), _EXP2
    return _power_of_two(biased) * (c[0] + rest * (c[1] + rest * (c[2] + rest * (c[3] + rest * (c[4] + rest * c[5])))))


@inner_kernel
def log_sigmoid(value: float) -> float:
    """The log-sigmoid of any float32, which also runs on vectors. The series is Abramowitz and Stegun's 4.1.44."""
    x, c = exp(-abs(value)), _LOG1P
    tail = c[4] + x * (c[5] + x * (c[6] + x * c[7]))
    return min(value, float32(0)) - x * (c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * tail))))
