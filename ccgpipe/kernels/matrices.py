"""A matrix product in float32, to train the recurrent network and to score pairs of words.

BLAS would start threads of its own, and rounds a row differently according to the rows beside it. This
product stays on one core, and a sentence gets the same scores in any batch.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from ccgpipe.kernels import inner_kernel, kernel, machine_code
from ccgpipe.kernels.products import repeated
from ccgpipe.kernels.vectors import CPU_FEATURES

# A tile of sums stays in vector registers: twelve of them, which leaves room for the operands.
_LANES = 16 if "avx512bw" in CPU_FEATURES else 8
TILE_ROWS, _TILE_VECTORS = 6, 2
TILE_COLUMNS = _LANES * _TILE_VECTORS
_DEPTH = 192  # of the part of the right matrix that stays in the nearest cache


@machine_code
def add_tile(_: Any, out: Any, left: Any, right: Any, row: Any, column: Any, first: Any, end: Any) -> Any:
    """Add left[rows, first:end] @ right[first:end, columns] to the tile of `out` at (row, column)."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = [context.make_array(signature.args[n])(context, builder, arguments[n]) for n in range(3)]
        row, column, first, end = arguments[3:]
        vector = ir.VectorType(ir.FloatType(), _LANES)

        def address(matrix: int, down: Any, across: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, signature.args[matrix], arrays[matrix], [down, across])

        def vector_address(matrix: int, down: Any, number: int) -> Any:
            across = builder.add(column, column.type(number * _LANES))
            return builder.bitcast(address(matrix, down, across), vector.as_pointer())

        # Rows past the end repeat the last one, and so store the same sums again.
        last = builder.sub(builder.extract_value(arrays[0].shape, 0), row.type(1))
        rows = [builder.add(row, row.type(step)) for step in range(TILE_ROWS)]
        rows = [builder.select(builder.icmp_signed("<", down, last), down, last) for down in rows]
        targets = [[vector_address(0, down, number) for number in range(_TILE_VECTORS)] for down in rows]
        sums = [[cgutils.alloca_once_value(builder, builder.load(t, align=4)) for t in line] for line in targets]
        with cgutils.for_range(builder, end, start=first) as loop:
            parts = [builder.load(vector_address(2, loop.index, n), align=4) for n in range(_TILE_VECTORS)]
            for down, line in zip(rows, sums, strict=True):
                factor = repeated(builder, builder.load(address(1, down, loop.index)), _LANES)
                for part, total in zip(parts, line, strict=True):
                    product = builder.fmul(factor, part, flags=["contract"])
                    builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for target_line, line in zip(targets, sums, strict=True):
            for target, total in zip(target_line, line, strict=True):
                builder.store(builder.load(total), target, align=4)
        return context.get_dummy_value()

    return types.void(out, left, right, *[types.int64] * 4), generate


@inner_kernel
def accumulate(out: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """Add left @ right to `out`, in float32. The rows of `out` and `right` are contiguous, and whole tiles long."""
    depth = len(right)
    for first in range(0, depth, _DEPTH):
        for column in range(0, out.shape[1], TILE_COLUMNS):
            for row in range(0, len(out), TILE_ROWS):
                add_tile(out, left, right, row, column, first, min(first + _DEPTH, depth))


@kernel
def add_product(out: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """Add left (m, k) @ right (k, n) to `out` (m, n), for callers in Python. See `accumulate`."""
    accumulate(out, left, right)
