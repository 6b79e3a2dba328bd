"""The network's int8 arithmetic, and the most that this CPU could do."""

import time
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from ccgpipe.kernels import kernel, machine_code
from ccgpipe.kernels.products import repeated
from ccgpipe.kernels.quantisation import PATH
from ccgpipe.tagging.joint import JointTagger

_CHAINS, _TURNS = 12, 2_000_000  # so many chains hide any multiplier's latency, and still fit in the registers


def products_per_word(joint: JointTagger, types_per_word: float) -> int:
    """The multiplications of bytes for one word. A matrix's last row, if it has biases, needs none.

    The first layer multiplies a word's vector once for each type in a batch.
    """
    gates, merges, scores = joint.network.layers
    every = sum(m[..., :-1, :].size for m in (gates, scores, joint.layers.hidden, joint.layers.outputs)) + merges.size
    return round(every - (1 - types_per_word) * gates[0, :, : merges.shape[-1]].size)


@machine_code
def _multiply(_: Any, turns: Any) -> Any:
    """Run the path's multiplying instruction and nothing else, on registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        size = PATH.register_bytes
        sums = ir.VectorType(ir.IntType(32), size // 4) if PATH.is_dot else ir.VectorType(ir.IntType(16), size // 2)
        operand = sums if PATH.is_dot and not PATH.is_signed else ir.VectorType(ir.IntType(8), size)
        kind = ir.FunctionType(sums, [sums] * PATH.is_dot + [operand] * 2)
        instruction = cgutils.get_or_insert_function(builder.module, kind, PATH.instruction)
        seeds = [repeated(builder, builder.add(arguments[0], cgutils.intp_t(n)), size // 8) for n in range(_CHAINS)]
        chains = [cgutils.alloca_once_value(builder, builder.bitcast(seed, sums)) for seed in seeds]
        with cgutils.for_range(builder, arguments[0]):
            for chain in chains:
                last = builder.load(chain)
                operands = [last] * PATH.is_dot + [builder.bitcast(last, operand), builder.bitcast(seeds[0], operand)]
                builder.store(builder.call(instruction, operands), chain)
        result = cgutils.intp_t(0)
        for chain in chains:
            whole = builder.bitcast(builder.load(chain), seeds[0].type)
            for lane in range(size // 8):
                result = builder.xor(result, builder.extract_element(whole, cgutils.int32_t(lane)))
        return result

    return types.int64(types.int64), generate


@kernel
def _spin(turns: int) -> int:
    return int(_multiply(turns))


def peak_rate() -> float:
    """The products a second of one core's multipliers, at the best of several tries. PATH must name an instruction."""

    def seconds() -> float:
        started = time.process_time()
        _spin(_TURNS)
        return time.process_time() - started

    return _TURNS * _CHAINS * PATH.register_bytes / min(seconds() for _ in range(20))
