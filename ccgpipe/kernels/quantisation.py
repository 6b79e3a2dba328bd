"""Int8 quantisation: the matrix products of a trained network, in bytes.

A column of weights and a row of inputs are each scaled to so small a length that, by Cauchy and Schwarz, the sum of
their products fits in 16 bits. (There are two such sums: of the first two of every four places, and of the others.)
So one multiplication and one addition serve a whole register of bytes, even on a CPU with no dot product. The sums
are exact, and a row's result depends on no other row.
"""

import math
from typing import Any

import numpy as np
from numba.core import cgutils, types

from ccgpipe.kernels import kernel, machine_code
from ccgpipe.kernels.products import (
    BLOCK_COLUMNS,
    CODES_AT,
    GROUP,
    LINE,
    TINY,
    ZERO,
    Arguments,
    Path,
    best_path,
    product_function,
)
from ccgpipe.kernels.vectors import CPU_FEATURES, aligned

PATH = best_path(CPU_FEATURES)
_WEIGHT_LENGTH = 176  # times INPUT_LENGTH, it is under 2 ** 15
_LARGEST_WEIGHT = 63  # x86 would clip a larger pair of products


@kernel
def new_buffer(rows: int, inputs: int) -> np.ndarray:
    """A buffer for quantised rows of inputs."""
    return np.empty((rows, CODES_AT + inputs), np.uint8)


def quantise(weights: np.ndarray, biases: np.ndarray | float = 0.0, path: Path = PATH) -> np.ndarray:
    """Quantise `weights` (..., inputs, outputs), and pack them with `biases` (..., outputs) for `multiply`."""
    *stack, depth, width = weights.shape
    groups = weights.reshape(*stack, depth // GROUP, 2, 2, width).astype(np.float32)
    lengths = np.sqrt(np.square(groups).sum((-4, -2)).max(-2)) / (_WEIGHT_LENGTH - math.sqrt(depth / 8))
    scales = np.maximum(lengths, np.abs(weights).max(-2) / _LARGEST_WEIGHT).clip(TINY).astype(np.float32)
    codes = np.rint(groups / scales[..., None, None, None, :]).astype(np.int8)
    halves = -ZERO * codes.sum((-4, -2)).swapaxes(-1, -2)
    first_sums = halves.sum(-1).astype(np.int32) if path.is_dot else halves.astype(np.int16)  # which wrap, as sums do
    lines = np.moveaxis(codes.reshape(*stack, -1, GROUP, width), -1, -2)
    last = (first_sums, scales, np.broadcast_to(np.float32(biases), scales.shape))
    blocks = [np.ascontiguousarray(part).view(np.int8).reshape(*stack, -1, width // BLOCK_COLUMNS, LINE)
              for part in (lines, *last)]  # fmt: skip
    matrix = aligned((*stack, width // BLOCK_COLUMNS, depth // GROUP + len(last), LINE), np.int8)
    matrix[:] = np.concatenate(blocks, -3).swapaxes(-2, -3)
    return matrix


@machine_code
def multiply(_: Any, out: Any, inputs: Any, matrix: Any, buffer: Any, adds: Any) -> Any:
    """Set the first rows of `out` to `inputs` @ weights + biases. With `adds`, its old values stand for the biases.

    The matrix and each row must be contiguous, but the rows may lie any way. The matrix says how much of each is used.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = [context.make_array(signature.args[n])(context, builder, arguments[n]) for n in range(4)]
        out, inputs, matrix, buffer = arrays
        given = Arguments._make(
            [
                *(builder.bitcast(array.data, cgutils.voidptr_t) for array in arrays),
                *(builder.extract_value(array.strides, 0) for array in (out, inputs, buffer)),
                builder.extract_value(inputs.shape, 0),
                *(builder.extract_value(matrix.shape, axis) for axis in range(2)),
                builder.zext(arguments[4], cgutils.intp_t),
            ]
        )
        builder.call(product_function(builder.module, PATH), given)
        return context.get_dummy_value()

    return types.void(out, inputs, matrix, buffer, types.boolean), generate
