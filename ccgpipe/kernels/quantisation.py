"""Int8 quantisation: the matrix products of a trained network, in bytes.

A column of weights and a row of inputs are each scaled to so small a length that, by Cauchy and Schwarz, the sum of
their products fits in 16 bits. (There are two such sums: of the first two of every four places, and of the others.)
So one multiplication and one addition serve a whole register of bytes. The sums are exact, and a row's result
depends on no other row.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from ccgpipe.kernels import float32, inner_kernel, kernel, machine_code, uint32, uint64
from ccgpipe.kernels.vectors import REGISTER_BYTES, aligned, load_vector, repeated, vector_address

# A matrix is in blocks of columns. A block has a line of bytes for every four rows, and then these three lines.
BLOCK_COLUMNS, _GROUP = 32, 4
_FIRST_SUMS, _SCALES, _BIASES = -3, -2, -1
_LINE = BLOCK_COLUMNS * _GROUP
_WEIGHT_LENGTH, _INPUT_LENGTH = 176, 186  # their product is under 2 ** 15
_LARGEST_WEIGHT, _ZERO = 63, 128  # inputs are unsigned, and x86 would clip a larger pair of products
TILE_ROWS, _TILE_VECTORS = 4, 2
_LANES = REGISTER_BYTES // _GROUP
_TINY = float32(1e-20)
_IN_ORDER = ("contract",)  # in place of fastmath's flags, under which tiles of two heights would round differently
_X86_PRODUCTS = {64: "llvm.x86.avx512.pmaddubs.w.512", 32: "llvm.x86.avx2.pmadd.ub.sw"}


class Buffer(NamedTuple):
    """A buffer for quantised rows of inputs."""

    codes: np.ndarray  # (rows, inputs) uint8
    scales: np.ndarray  # (rows,): the size of a code's unit


@kernel
def new_buffer(rows: int, inputs: int) -> Buffer:
    return Buffer(np.empty((rows, inputs), np.uint8), np.empty(rows, np.float32))


def quantise(weights: np.ndarray, biases: np.ndarray | float = 0.0) -> np.ndarray:
    """Quantise `weights` (..., inputs, outputs), and pack them with `biases` (..., outputs) for `multiply`."""
    *stack, depth, width = weights.shape
    groups = weights.reshape(*stack, depth // _GROUP, 2, 2, width).astype(np.float32)
    lengths = np.sqrt(np.square(groups).sum((-4, -2)).max(-2)) / (_WEIGHT_LENGTH - math.sqrt(depth / 8))
    scales = np.maximum(lengths, np.abs(weights).max(-2) / _LARGEST_WEIGHT).clip(_TINY).astype(np.float32)
    codes = np.rint(groups / scales[..., None, None, None, :]).astype(np.int8)
    first_sums = (-_ZERO * codes.sum((-4, -2))).astype(np.int16).swapaxes(-1, -2)  # these wrap round, as the sums do
    lines = np.moveaxis(codes.reshape(*stack, -1, _GROUP, width), -1, -2)
    last = (first_sums, scales, np.broadcast_to(np.float32(biases), scales.shape))
    blocks = [np.ascontiguousarray(part).view(np.int8).reshape(*stack, -1, width // BLOCK_COLUMNS, _LINE)
              for part in (lines, *last)]  # fmt: skip
    matrix = aligned((*stack, width // BLOCK_COLUMNS, depth // _GROUP + len(last), _LINE), np.int8)
    matrix[:] = np.concatenate(blocks, -3).swapaxes(-2, -3)
    return matrix


def _tile(height: int) -> Any:
    """The function that gives `height` rows of a few columns of a product."""

    def typed(_: Any, out: Any, codes: Any, scales: Any, matrix: Any, row: Any, column: Any, adds: Any) -> Any:
        return types.void(out, codes, scales, matrix, types.int64, types.int64, types.boolean), generate

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        out, codes, scales, matrix = ((context, builder, signature.args[n], arguments[n]) for n in range(4))
        row, column, adds = arguments[4:]
        rows = [builder.add(row, row.type(step)) for step in range(height)]
        columns = [builder.add(column, row.type(number * _LANES)) for number in range(_TILE_VECTORS)]
        lines = builder.extract_value(context.make_array(matrix[2])(context, builder, matrix[3]).shape, 1)
        floats, is_x86 = ir.VectorType(ir.FloatType(), _LANES), REGISTER_BYTES in _X86_PRODUCTS
        bytes_, pairs = ir.VectorType(ir.IntType(8), REGISTER_BYTES), ir.VectorType(ir.IntType(16), 2 * _LANES)
        products = pairs if is_x86 else ir.VectorType(ir.IntType(16), REGISTER_BYTES)

        def load_line(line: Any, across: Any, kind: Any) -> Any:
            line = builder.add(lines, row.type(line)) if isinstance(line, int) else line
            block, place = builder.udiv(across, row.type(BLOCK_COLUMNS)), builder.urem(across, row.type(BLOCK_COLUMNS))
            return load_vector(*matrix, [block, line, builder.mul(place, row.type(_GROUP))], kind)

        def times(inputs: Any, weights: Any) -> Any:
            if not is_x86:
                return builder.mul(builder.zext(inputs, products), builder.sext(weights, products))
            kind, name = ir.FunctionType(pairs, [bytes_] * 2), _X86_PRODUCTS[REGISTER_BYTES]
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [inputs, weights])

        def in_pairs(vector: Any) -> Any:
            lanes = ir.VectorType(ir.IntType(32), vector.type.count // 2)
            halves = (lanes(list(range(first, vector.type.count, 2))) for first in range(2))
            return builder.add(*(builder.shuffle_vector(vector, vector, half) for half in halves))

        sums = [[cgutils.alloca_once_value(builder, products(None)) for _ in columns] for _ in rows]
        with cgutils.for_range(builder, builder.add(lines, row.type(_FIRST_SUMS))) as loop:
            weights = [load_line(loop.index, across, bytes_) for across in columns]
            for down, totals in zip(rows, sums, strict=True):
                four = load_vector(*codes, [down, builder.mul(loop.index, row.type(_GROUP))], ir.IntType(32))
                inputs = builder.bitcast(repeated(builder, four, _LANES), bytes_)
                for part, total in zip(weights, totals, strict=True):
                    builder.store(builder.add(builder.load(total), times(inputs, part)), total)
        for place, across in enumerate(columns):
            first, scale = load_line(_FIRST_SUMS, across, pairs), load_line(_SCALES, across, floats)
            bias = load_line(_BIASES, across, floats)
            for down, totals in zip(rows, sums, strict=True):
                total = builder.load(totals[place])
                total = builder.add(first, total if is_x86 else in_pairs(total))
                total = in_pairs(builder.sext(total, ir.VectorType(ir.IntType(32), 2 * _LANES)))
                unit = repeated(builder, load_vector(*scales, [down], ir.FloatType()), _LANES)
                size = builder.fmul(scale, unit, flags=_IN_ORDER)
                product = builder.fmul(size, builder.sitofp(total, floats), flags=_IN_ORDER)
                target = vector_address(*out, [down, across], floats)
                base = builder.select(adds, builder.load(target, align=4), bias)
                builder.store(builder.fadd(base, product, flags=_IN_ORDER), target, align=4)
        return context.get_dummy_value()

    return machine_code(typed)


_tall_tile, _flat_tile = _tile(TILE_ROWS), _tile(1)


@inner_kernel
def _quantise_row(values: np.ndarray, codes: np.ndarray) -> float:
    """Quantise a row of inputs into `codes`, and return the size of their unit."""
    whole = half = float32(0)
    for place in range(uint64(len(values))):
        square = values[place] * values[place]
        whole += square
        half += square if uint32(place) & uint32(2) else float32(0)
    rounding = math.sqrt(float32(len(values)) / float32(8))  # the most that it can add to a length
    scale = max(math.sqrt(max(half, whole - half)) / (float32(_INPUT_LENGTH) - rounding), _TINY)
    step = float32(1) / scale
    for place in range(uint64(len(values))):
        codes[place] = min(max(np.int32(values[place] * step + float32(_ZERO + 0.5)), np.int32(0)), np.int32(255))
    return scale


@inner_kernel
def multiply(out: np.ndarray, inputs: np.ndarray, matrix: np.ndarray, buffer: Buffer, adds: np.bool_) -> None:
    """Set the first rows of `out` to `inputs` @ weights + biases. With `adds`, its old values stand for the biases.

    Each row of `out` must be contiguous, but the rows may lie any way.
    """
    codes, scales = buffer
    for row in range(len(inputs)):
        scales[row] = _quantise_row(inputs[row], codes[row])
    tall = len(inputs) - len(inputs) % TILE_ROWS
    for column in range(0, len(matrix) * BLOCK_COLUMNS, _LANES * _TILE_VECTORS):
        for row in range(0, tall, TILE_ROWS):
            _tall_tile(out, codes, scales, matrix, row, column, adds)
        for row in range(tall, len(inputs)):
            _flat_tile(out, codes, scales, matrix, row, column, adds)
