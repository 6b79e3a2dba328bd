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

from ccgpipe.kernels import inner_kernel, machine_code
from ccgpipe.kernels.products import (
    BLOCK_COLUMNS,
    CODES_AT,
    GROUP,
    LINE,
    TINY,
    ZERO,
    Path,
    best_path,
    product_function,
    rounding_function,
)
from ccgpipe.kernels.vectors import CPU_FEATURES, LANES, aligned

PATH = best_path(CPU_FEATURES)
_WEIGHT_LENGTH = 176  # times INPUT_LENGTH, it is under 2 ** 15
_LARGEST_WEIGHT = 63  # x86 would clip a larger pair of products


@inner_kernel
def code_columns(depth: int) -> int:
    """The columns of float32 in which `round_rows` keeps a row of this many inputs. They are whole Floats."""
    return -(-(CODES_AT + depth) // (4 * LANES)) * LANES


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


def _arrays(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    pairs = zip(signature.args, arguments, strict=True)
    return [context.make_array(kind)(context, builder, value) for kind, value in pairs if isinstance(kind, types.Array)]


def _addresses(builder: Any, arrays: list[Any]) -> list[Any]:
    """The arrays' pointers, and then the first two's strides."""
    pointers = [builder.bitcast(array.data, cgutils.voidptr_t) for array in arrays]
    return pointers + [builder.extract_value(array.strides, 0) for array in arrays[:2]]


@machine_code
def round_rows(_: Any, codes: Any, inputs: Any) -> Any:
    """Quantise `inputs`, each row of which is contiguous, into the first rows of `codes`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = _arrays(context, builder, signature, arguments)
        rows, depth = cgutils.unpack_tuple(builder, arrays[1].shape)
        sizes = [rows, builder.udiv(depth, cgutils.intp_t(GROUP))]
        builder.call(rounding_function(builder.module, PATH), _addresses(builder, arrays) + sizes)
        return context.get_dummy_value()

    return types.void(codes, inputs), generate


@machine_code
def multiply(_: Any, out: Any, codes: Any, matrix: Any, adds: Any) -> Any:
    """Set the first rows of `out` to `codes` @ weights + biases. With `adds`, its old values stand for the biases.

    The matrix and each row must be contiguous, but the rows may lie any way. The matrix says how much of each is used.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = _arrays(context, builder, signature, arguments)
        rows, [blocks, lines, _] = (
            builder.extract_value(arrays[1].shape, 0),
            cgutils.unpack_tuple(builder, arrays[2].shape),
        )
        sizes = [rows, blocks, lines, builder.zext(arguments[3], cgutils.intp_t)]
        builder.call(product_function(builder.module, PATH), _addresses(builder, arrays) + sizes)
        return context.get_dummy_value()

    return types.void(out, codes, matrix, types.boolean), generate
