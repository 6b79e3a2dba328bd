"""Vectors of float32 for kernels, and memory that suits them.

`Floats` has the same lanes on every CPU, so sums are made in the same order. It takes + - * /, with a number too.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from ccgpipe.kernels import inner_kernel, int64, kernel, machine_code
from ccgpipe.kernels.cache import cpu
from ccgpipe.kernels.products import halves, repeated

Floats = Any  # in annotations
LANES = 16
CPU_FEATURES = {feature[1:] for feature in cpu()[1].split(",") if feature.startswith("+")}
if cpu()[0].startswith("apple-m"):  # on a Mac, LLVM gives the CPU's name and no features
    CPU_FEATURES.add("dotprod")
_CACHE_LINE = 64
_VECTOR, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(cgutils.int32_t, LANES)
_IN_ORDER = ("contract",)  # in place of fastmath's flags
_LOG2_E, _LOWEST_POWER = 1 / math.log(2), -120.0
_ROUNDER = 2.0**23 + 127  # adding it leaves a whole number in the lowest bits, with an exponent's bias
_EXP2 = (1.0, 0.6931472, 0.2402212, 0.0555025, 0.0096760, 0.0013400)  # within ±1/2
_LOG1P = (0.9999964, -0.4998741, 0.3317990, -0.2407338, 0.1676541, -0.0953294, 0.0360885, -0.0064535)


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


class _FloatsType(types.Type):
    """numba's type for Floats."""


_FLOATS = _FloatsType("Floats")
register_model(_FloatsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operands(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments as vectors: a number fills every lane."""
    return [
        value if kind == _FLOATS else repeated(builder, context.cast(builder, value, kind, types.float32), LANES)
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _define(functions: tuple[Any, Any], instruction: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*_operands(context, builder, signature, arguments), flags=_IN_ORDER)

    for function in functions:
        type_callable(function)(lambda _: lambda one, other: _FLOATS if _FLOATS in (one, other) else None)
        for kinds in ((_FloatsType, _FloatsType), (_FloatsType, types.Number), (types.Number, _FloatsType)):
            lower_builtin(function, *kinds)(generate)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub, operator.isub), "fsub")
_define((operator.mul, operator.imul), "fmul")
_define((operator.truediv, operator.itruediv), "fdiv")


def _on_vectors(result: Any, write: Callable[..., Any], *kinds: Any) -> Any:
    """An intrinsic's signature and code, from a function of a builder and vectors."""
    return result(*kinds), lambda context, builder, *call: write(builder, *_operands(context, builder, *call))


def _chosen(comparison: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, one, other), one, other)


def _folded(combine: Callable[..., Any], builder: Any, vector: Any) -> Any:
    while vector.type.count > 1:
        vector = combine(builder, *halves(builder, vector))
    return builder.extract_element(vector, cgutils.int32_t(0))


def address_of(context: Any, builder: Any, argument_kinds: Any, arguments: Any) -> Any:
    """The address of an element, from an intrinsic's arguments that start with an array and an index."""
    (kind, index_kind, *_), (array, index, *_) = argument_kinds, arguments
    is_tuple = isinstance(index_kind, types.BaseTuple)
    indices = cgutils.unpack_tuple(builder, index) if is_tuple else [index]
    kinds = index_kind if is_tuple else [index_kind]
    indices = [context.cast(builder, *pair, types.intp) for pair in zip(indices, kinds, strict=True)]
    return cgutils.get_item_pointer(context, builder, kind, context.make_array(kind)(context, builder, array), indices)


@machine_code
def load(_: Any, array: Any, index: Any) -> Any:
    """The Floats from array[index] on, in a contiguous row of float32, int8 or int16. No index may be negative."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = address_of(context, builder, signature.args, arguments)
        kind = ir.VectorType(context.get_data_type(array.dtype), LANES)
        vector = builder.load(builder.bitcast(address, kind.as_pointer()), align=1)
        return vector if kind == _VECTOR else builder.sitofp(vector, _VECTOR)

    return (_FLOATS(array, index), generate) if array.dtype in (types.float32, types.int8, types.int16) else None


@machine_code
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write Floats from array[index] on, in a contiguous row of float32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(address_of(context, builder, signature.args, arguments), _VECTOR.as_pointer())
        builder.store(arguments[2], address, align=1)
        return context.get_dummy_value()

    return (types.void(array, index, _FLOATS), generate) if array.dtype == types.float32 else None


@machine_code
def filled(_: Any, number: Any) -> Any:
    """Floats with this number in every lane."""
    return _on_vectors(_FLOATS, lambda _, vector: vector, number)


@machine_code
def larger(_: Any, one: Any, other: Any) -> Any:
    """The maximum in each lane."""
    return _on_vectors(_FLOATS, partial(_chosen, ">"), one, other)


@machine_code
def smaller(_: Any, one: Any, other: Any) -> Any:
    """The minimum in each lane."""
    return _on_vectors(_FLOATS, partial(_chosen, "<"), one, other)


@machine_code
def largest(_: Any, vector: Any) -> Any:
    """The maximum of the lanes."""
    return _on_vectors(types.float32, partial(_folded, partial(_chosen, ">")), vector)


@machine_code
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""
    return _on_vectors(types.float32, partial(_folded, partial(ir.IRBuilder.fadd, flags=_IN_ORDER)), vector)


@machine_code
def at_least(_: Any, vector: Any, floor: Any) -> Any:
    """A bit for each lane, lowest first: whether it reaches the floor."""

    def write(builder: Any, vector: Any, floor: Any) -> Any:
        flags = builder.bitcast(builder.fcmp_ordered(">=", vector, floor), ir.IntType(LANES))
        return builder.zext(flags, ir.IntType(64))

    return _on_vectors(types.int64, write, vector, floor)


@machine_code
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.cttz(arguments[0], cgutils.true_bit)


@machine_code
def bit_count(_: Any, bits: Any) -> Any:
    """The number of bits that are set."""
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@machine_code
def _as_exponent(_: Any, vector: Any) -> Any:
    """The powers of two whose stored exponents are the lowest bits of each lane."""

    def write(builder: Any, vector: Any) -> Any:
        return builder.bitcast(builder.shl(builder.bitcast(vector, _INTEGERS), _INTEGERS(23)), _VECTOR)

    return _on_vectors(_FLOATS, write, vector)


@inner_kernel
def exp(value: Floats) -> Floats:
    """The exponentials of numbers that are 0 or less, to five digits."""
    power = larger(value * _LOG2_E, _LOWEST_POWER)
    rounded = power + _ROUNDER
    rest, c = power - (rounded - _ROUNDER), _EXP2
    return _as_exponent(rounded) * (c[0] + rest * (c[1] + rest * (c[2] + rest * (c[3] + rest * (c[4] + rest * c[5])))))


@inner_kernel
def log_sigmoid(value: Floats) -> Floats:
    """The log-sigmoids of any numbers. The series is Abramowitz and Stegun's 4.1.44."""
    x, c = exp(smaller(value, 0.0 - value)), _LOG1P
    tail = c[4] + x * (c[5] + x * (c[6] + x * c[7]))
    return smaller(value, 0.0) - x * (c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * tail))))


@inner_kernel
def highest(values: np.ndarray) -> float:
    """The maximum of a contiguous row of float32, which is whole Floats long."""
    best = load(values, 0)
    for place in range(LANES, len(values), LANES):
        best = larger(load(values, place), best)
    return largest(best)


@inner_kernel
def log_total(values: np.ndarray, top: float) -> float:
    """The logarithm of the sum of the exponentials of such a row, whose maximum is `top`."""
    sums = filled(0.0)
    for place in range(0, len(values), LANES):
        sums += exp(load(values, place) - top)
    return top + math.log(total(sums))


@inner_kernel
def copy_row(target: np.ndarray, source: np.ndarray) -> None:
    """Fill such a row from the start of another."""
    for place in range(0, len(target), LANES):
        store(target, place, load(source, place))
