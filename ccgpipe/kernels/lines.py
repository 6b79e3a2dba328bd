"""Vector instructions on the integers of one cache line, for the linear taggers' tables."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from ccgpipe.kernels import machine_code
from ccgpipe.kernels.products import repeated
from ccgpipe.kernels.vectors import address_of

BUCKET = 8  # integers of 32 bits
SUMMED = 32  # integers of 16 bits
_BUCKET, _SHORTS = ir.VectorType(ir.IntType(32), BUCKET), ir.VectorType(ir.IntType(16), SUMMED)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, first: int, kind: Any) -> Any:
    """A pointer to a vector, from the arguments `first` and the next: an array and an index."""
    address = address_of(context, builder, signature.args[first : first + 2], arguments[first : first + 2])
    return builder.bitcast(address, kind.as_pointer())


@machine_code
def matches(_: Any, array: Any, index: Any, value: Any) -> Any:
    """A bit for each of the BUCKET integers from array[index] on, lowest first: whether it is this value."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bucket = builder.load(_pointer(context, builder, signature, arguments, 0, _BUCKET), align=4)
        flags = builder.icmp_unsigned("==", bucket, repeated(builder, arguments[2], BUCKET))
        return builder.zext(builder.bitcast(flags, ir.IntType(BUCKET)), cgutils.intp_t)

    return types.int64(array, index, types.uint32), generate


@machine_code
def copy_bucket(_: Any, target: Any, place: Any, source: Any, index: Any) -> Any:
    """Copy the bytes of BUCKET integers from source[index] on to target[place] on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        written, read = (_pointer(context, builder, signature, arguments, first, _BUCKET) for first in (0, 2))
        builder.store(builder.load(read, align=1), written, align=1)
        return context.get_dummy_value()

    return types.void(target, place, source, index), generate


@machine_code
def sum_rows(_: Any, sums: Any, first: Any, cells: Any, starts: Any, count: Any, unit: Any) -> Any:
    """Set SUMMED float32 `sums` from `first` on to the sums, times `unit`, of those columns of some rows of int16.

    The rows begin in `cells` at the first `count` of the `starts`. A sum saturates at 16 bits.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats, total = ir.VectorType(ir.FloatType(), SUMMED), cgutils.alloca_once_value(builder, _SHORTS(None))
        cells, starts = (context.make_array(signature.args[n])(context, builder, arguments[n]).data for n in (2, 3))
        add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_SHORTS, [_SHORTS] * 2), f"llvm.sadd.sat.v{SUMMED}i16"
        )
        with cgutils.for_range(builder, arguments[4]) as loop:
            cell = builder.gep(cells, [builder.add(builder.load(builder.gep(starts, [loop.index])), arguments[1])])
            row = builder.load(builder.bitcast(cell, _SHORTS.as_pointer()), align=2)
            builder.store(builder.call(add, [builder.load(total), row]), total)
        scaled = builder.fmul(builder.sitofp(builder.load(total), floats), repeated(builder, arguments[5], SUMMED))
        builder.store(scaled, _pointer(context, builder, signature, arguments, 0, floats), align=4)
        return context.get_dummy_value()

    return types.void(sums, types.int64, cells, starts, types.int64, types.float32), generate
