"""The int8 product in LLVM's instructions, with a path for each kind of CPU. quantisation.py explains the numbers.

Every path gives the same sums. They differ in the instruction that multiplies bytes, and in how wide its sums are.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils

# A matrix is in blocks of columns. A block has a line of bytes for every four rows, and then these three lines.
BLOCK_COLUMNS, GROUP = 32, 4
FIRST_SUMS, SCALES, BIASES = -3, -2, -1
LINE = BLOCK_COLUMNS * GROUP
INPUT_LENGTH, ZERO, TINY = 186, 128, 1e-20
CODES_AT = 32  # in a rounded row, which starts with the size of its codes' unit
_BYTE, _SHORT, _INT, _LONG, _FLOAT = (*map(ir.IntType, (8, 16, 32, 64)), ir.FloatType())
_POINTER = _BYTE.as_pointer()
_READ_AT_ONCE = 32  # inputs; every depth is a multiple of it
_LINES_AT_ONCE = 2  # with more, LLVM reorders the sums and runs out of registers


class Path(NamedTuple):
    """One way to multiply bytes."""

    name: str
    features: tuple[str, ...]  # that the CPU needs, by LLVM's names
    register_bytes: int
    instruction: str  # with none, LLVM chooses
    tiles: tuple[tuple[int, int], ...]  # of sums in registers, as rows and vectors; each takes the rows that are left
    is_dot: bool = False  # whether it adds four products to a 32-bit sum; if not, sums have 16 bits
    is_signed: bool = False  # whether inputs are signed; if not, they are ZERO too large


# The quickest first. On ARM, LLVM makes NEON's `smlal` of the last.
_TILES_512, _TILES_256 = ((8, 2), (3, 2), (1, 2)), ((4, 2), (1, 4))
PATHS = (
    Path("AVX-512 VNNI", ("avx512bw", "avx512vnni"), 64, "llvm.x86.avx512.vpdpbusd.512", _TILES_512, is_dot=True),
    Path("AVX-VNNI", ("avx2", "avxvnni"), 32, "llvm.x86.avx512.vpdpbusd.256", _TILES_256, is_dot=True),
    Path("AVX-512", ("avx512bw",), 64, "llvm.x86.avx512.pmaddubs.w.512", _TILES_512),
    Path("AVX2", ("avx2",), 32, "llvm.x86.avx2.pmadd.ub.sw", _TILES_256),
    Path("SSSE3", ("ssse3",), 16, "llvm.x86.ssse3.pmadd.ub.sw.128", ((4, 2), (1, 8))),
    Path("ARM dot product", ("dotprod",), 16, "llvm.aarch64.neon.sdot.v4i32.v16i8", ((4, 4), (1, 8)), True, True),
    Path("portable", (), 16, "", ((4, 2), (1, 8)), is_signed=True),
)


def best_path(features: Collection[str]) -> Path:
    return next(path for path in PATHS if all(feature in features for feature in path.features))


def rounding_function(module: Any, path: Path) -> Any:
    """The function (codes, inputs, their two strides, rows, groups of inputs) that quantises rows of inputs."""
    return _Rounder.function(module, path, "int8_rounding", [_POINTER] * 2 + [_LONG] * 4)


def product_function(module: Any, path: Path) -> Any:
    """The function (out, codes, matrix, the first two's strides, rows, blocks, lines of a block, adds) that multiplies.

    A stride is the bytes from one row to the next. If `adds` is 1, the old values of `out` stand for the biases.
    """
    return _Multiplier.function(module, path, "int8_product", [_POINTER] * 3 + [_LONG] * 6)


def repeated(builder: Any, value: Any, lanes: int) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _INT(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, lanes)(None))


def lanes_of(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(list(lanes)))


def halves(builder: Any, vector: Any) -> tuple[Any, Any]:
    count = vector.type.count
    return lanes_of(builder, vector, range(count // 2)), lanes_of(builder, vector, range(count // 2, count))


class _Writer(ABC):
    """A writer of one function.

    Each float operation has a flag, or numba would add those that let LLVM reorder it, and paths would round apart.
    """

    def __init__(self, function: Any, path: Path) -> None:
        self._builder, self._path = ir.IRBuilder(function.append_basic_block()), path
        self._arguments, self._lanes = function.args, path.register_bytes // GROUP

    @classmethod
    def function(cls, module: Any, path: Path, name: str, kinds: Sequence[Any]) -> Any:
        """The module's function of this name, which is written if it is not there yet."""
        function = cgutils.get_or_insert_function(module, ir.FunctionType(ir.VoidType(), kinds), name)
        if function.is_declaration:
            function.linkage = "weak_odr"
            function.attributes.add("noinline")
            function.attributes.add("nounwind")
            writer = cls(function, path)
            writer._write()
            writer._builder.ret_void()
        return function

    @abstractmethod
    def _write(self) -> None: ...

    @contextmanager
    def _loop(self, first: Any, end: Any, step: int = 1) -> Iterator[Any]:
        with cgutils.for_range_slice(self._builder, first, end, _LONG(step)) as (index, _):
            yield index

    def _at(self, pointer: Any, index: Any, stride: Any = 1) -> Any:
        index, stride = (_LONG(value) if isinstance(value, int) else value for value in (index, stride))
        return self._builder.gep(pointer, [self._builder.mul(index, stride)])

    def _load(self, pointer: Any, kind: Any) -> Any:
        return self._builder.load(self._builder.bitcast(pointer, kind.as_pointer()), align=1)

    def _store(self, pointer: Any, value: Any) -> None:
        self._builder.store(value, self._builder.bitcast(pointer, value.type.as_pointer()), align=1)

    def _call(self, name: str, kind: Any, *values: Any) -> Any:
        signature = ir.FunctionType(kind, [value.type for value in values])
        function = cgutils.get_or_insert_function(self._builder.module, signature, name)
        return self._builder.call(function, values)

    def _float(self, operation: str, one: Any, other: Any) -> Any:
        return getattr(self._builder, operation)(one, other, flags=("nsz",))

    def _fused(self, one: Any, other: Any, added: Any) -> Any:
        return self._call(f"llvm.fmuladd.v{one.type.count}f32", one.type, one, other, added)


class _Rounder(_Writer):
    """The writer of the function that quantises."""

    def _write(self) -> None:
        codes, inputs, code_stride, input_stride, rows, self._groups = self._arguments
        for step in (self._find_scale, self._round_row):  # apart, so that no row waits for its square root
            with self._loop(_LONG(0), rows) as row:
                step(self._at(inputs, row, input_stride), self._at(codes, row, code_stride))

    def _larger(self, one: Any, other: Any) -> Any:
        return self._builder.select(self._builder.fcmp_ordered(">", one, other), one, other)

    def _root(self, value: Any) -> Any:
        return self._call("llvm.sqrt.f32", _FLOAT, value)

    def _find_scale(self, values: Any, row: Any) -> None:
        """Store the size of a unit, such that neither half of the rounded row is longer than INPUT_LENGTH."""
        builder, floats = self._builder, ir.VectorType(_FLOAT, _READ_AT_ONCE)
        squares = cgutils.alloca_once_value(builder, floats(None))
        with self._loop(_LONG(0), self._groups, _READ_AT_ONCE // GROUP) as group:
            read = self._load(self._at(values, group, 4 * GROUP), floats)
            builder.store(self._fused(read, read, builder.load(squares)), squares)
        sums = builder.load(squares)
        while sums.type.count > GROUP:
            sums = self._float("fadd", *halves(builder, sums))
        sums = self._float("fadd", lanes_of(builder, sums, (0, 2)), lanes_of(builder, sums, (1, 3)))
        length = self._root(self._larger(*(builder.extract_element(sums, _INT(half)) for half in range(2))))
        # The most that rounding can add to a length is the root of depth / 8.
        rounding = self._root(self._float("fmul", builder.sitofp(self._groups, _FLOAT), _FLOAT(GROUP / 8)))
        scale = self._float("fdiv", length, self._float("fsub", _FLOAT(INPUT_LENGTH), rounding))
        self._store(row, self._larger(scale, _FLOAT(TINY)))

    def _round_row(self, values: Any, row: Any) -> None:
        builder = self._builder
        floats, integers, codes = (ir.VectorType(kind, _READ_AT_ONCE) for kind in (_FLOAT, _INT, _BYTE))
        step = repeated(builder, self._float("fdiv", _FLOAT(1), self._load(row, _FLOAT)), _READ_AT_ONCE)
        with self._loop(_LONG(0), self._groups, _READ_AT_ONCE // GROUP) as group:
            read = self._load(self._at(values, group, 4 * GROUP), floats)
            whole = builder.fptosi(self._fused(read, step, floats(ZERO + 0.5)), integers)
            for name, limit in (("smax", 0), ("smin", 255)):
                whole = self._call(f"llvm.{name}.v{_READ_AT_ONCE}i32", integers, whole, integers(limit))
            rounded = builder.xor(builder.trunc(whole, codes), codes(-ZERO * self._path.is_signed))
            self._store(self._at(self._at(row, CODES_AT), group, GROUP), rounded)


class _Multiplier(_Writer):
    """The writer of the function that multiplies."""

    def _write(self) -> None:
        builder, zero = self._builder, _LONG(0)
        out, codes, matrix, self._out_stride, self._code_stride, rows, blocks, self._lines, self._adds = self._arguments
        builder.assume(builder.icmp_signed(">", self._lines, _LONG(-FIRST_SUMS)))  # or each tile is compiled twice
        shapes, left = [], rows
        for height, vectors in self._path.tiles:
            first, left = builder.sub(rows, left), builder.urem(left, _LONG(height))
            shapes.append((first, builder.sub(rows, left), height, vectors))
        with self._loop(zero, blocks) as block:
            weights = self._at(matrix, builder.mul(block, self._lines), LINE)
            for first, end, height, vectors in shapes:
                with (
                    self._loop(zero, _LONG(LINE), vectors * self._path.register_bytes) as across,
                    self._loop(first, end, height) as row,
                ):
                    corner = self._at(self._at(self._at(out, row, self._out_stride), block, LINE), across)
                    inputs = self._at(codes, row, self._code_stride)
                    self._tile(corner, inputs, self._at(weights, across), height, vectors)

    def _tile(self, out: Any, codes: Any, first: Any, height: int, vectors: int) -> None:
        """Work out `height` rows of a few columns, whose weights start at `first`."""
        builder, size = self._builder, self._path.register_bytes
        end, floats = self._at(first, self._lines, LINE), ir.VectorType(_FLOAT, self._lanes)
        rows = [self._at(codes, down, self._code_stride) for down in range(height)]
        starts = [self._first_sums(self._at(end, FIRST_SUMS * LINE + place * size)) for place in range(vectors)]
        sums = [[cgutils.alloca_once_value(builder, start) for start in starts] for _ in rows]
        with self._loop(_LONG(0), builder.add(self._lines, _LONG(FIRST_SUMS)), _LINES_AT_ONCE) as line:
            for step in range(_LINES_AT_ONCE):
                at, kind = self._at(self._at(first, line, LINE), step * LINE), ir.VectorType(_BYTE, size)
                weights = [self._load(self._at(at, place * size), kind) for place in range(vectors)]
                for row, totals in zip(rows, sums, strict=True):
                    four = self._load(self._at(self._at(row, line, GROUP), CODES_AT + step * GROUP), _INT)
                    inputs = builder.bitcast(repeated(builder, four, self._lanes), kind)
                    for part, total in zip(weights, totals, strict=True):
                        builder.store(self._add_products(builder.load(total), inputs, part), total)
        scales = [self._load(self._at(end, SCALES * LINE + place * size), floats) for place in range(vectors)]
        adds = builder.trunc(self._adds, ir.IntType(1))
        bases = builder.select(adds, out, self._at(end, BIASES * LINE))
        base_stride = builder.select(adds, self._out_stride, _LONG(0))
        for down, (row, totals) in enumerate(zip(rows, sums, strict=True)):
            target, base = self._at(out, down, self._out_stride), self._at(bases, down, base_stride)
            unit = repeated(builder, self._load(row, _FLOAT), self._lanes)
            for place, (scale, total) in enumerate(zip(scales, totals, strict=True)):
                whole = builder.sitofp(self._column_sums(builder.load(total)), floats)
                old = self._load(self._at(base, place * size), floats)
                self._store(self._at(target, place * size), self._fused(self._float("fmul", scale, unit), whole, old))

    def _first_sums(self, pointer: Any) -> Any:
        """What a register of sums starts at. An unsigned path thereby takes off what ZERO will add."""
        if self._path.is_dot:
            kind = ir.VectorType(_INT, self._lanes)
        else:
            kind = ir.VectorType(_SHORT, self._lanes * (2 if self._path.instruction else GROUP))
        return kind(None) if self._path.is_signed else self._load(pointer, kind)

    def _add_products(self, total: Any, inputs: Any, weights: Any) -> Any:
        builder, path, kind = self._builder, self._path, total.type
        if not path.instruction:
            return builder.add(total, builder.mul(builder.sext(inputs, kind), builder.sext(weights, kind)))
        if not path.is_dot:
            return builder.add(total, self._call(path.instruction, kind, inputs, weights))
        if not path.is_signed:  # VNNI's older signature, which every LLVM reads
            inputs, weights = builder.bitcast(inputs, kind), builder.bitcast(weights, kind)
        return self._call(path.instruction, kind, total, inputs, weights)

    def _column_sums(self, total: Any) -> Any:
        """A 32-bit sum for each column. Only the sums of the two halves fit in 16 bits."""
        builder = self._builder
        while (count := total.type.count) > self._lanes:
            if count == 2 * self._lanes:
                total = builder.sext(total, ir.VectorType(_INT, count))
            total = builder.add(*(lanes_of(builder, total, range(first, count, 2)) for first in range(2)))
        return total
