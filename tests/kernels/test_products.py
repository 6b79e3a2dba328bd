"""Every path of the int8 product against its naive twin, on this CPU or an emulated one."""

import platform
import shutil
import sys

import numpy as np
import pytest
from llvmlite import binding

from ccgpipe.kernels.products import INPUT_LENGTH, PATHS, best_path
from ccgpipe.kernels.quantisation import quantise
from ccgpipe.kernels.vectors import CPU_FEATURES
from tests.kernels.emulators import bochs_cpus, program, run_here, run_on_arm, run_on_bochs

NAMED = {path.name: path for path in PATHS}
DEPTH, WIDTH = 96, 64


def check(path, triple, run, adds):
    """Each sum must be the twin's. The rows fill tall tiles and flat ones, and give the largest sums that can be."""
    rng = np.random.default_rng(0)
    weights, biases = rng.normal(size=(DEPTH, WIDTH)), rng.normal(size=WIDTH)
    weights[:, 0], weights[:, 17], weights[:, 63] = 1, np.arange(DEPTH) < 2, np.arange(DEPTH) % 4 < 2
    aligned = weights.T[[0, 17, 63, 5]]
    inputs = np.float32(np.vstack([aligned, rng.normal(size=(6, DEPTH)), np.zeros((1, DEPTH)), -aligned]))
    out, matrix = np.float32(rng.normal(size=(len(inputs), WIDTH))), quantise(weights, biases, path)

    codes = matrix[:, :-3].reshape(len(matrix), -1, 32, 4).transpose(1, 3, 0, 2).reshape(DEPTH, WIDTH)
    halves = np.square(inputs, dtype=float).reshape(len(inputs), -1, 2, 2).sum((1, 3)).max(1, keepdims=True)
    units = np.maximum(np.sqrt(halves) / (INPUT_LENGTH - np.sqrt(DEPTH / 8)), 1e-20)
    sums = np.floor(inputs / units + 0.5).clip(-128, 127).astype(int) @ codes.astype(int)
    assert sums.max() > 2**15 and sums.min() < -(2**15)
    sizes = units * matrix[:, -2].copy().view(np.float32).ravel()

    found = np.frombuffer(run(program(path, triple, out, inputs, matrix, adds), out.nbytes), np.float32)
    errors = found.reshape(out.shape) - (out if adds else np.float32(biases)) - sums * sizes
    assert np.all(np.abs(errors) <= 0.05 * sizes)


@pytest.mark.parametrize("adds", [False, True])
@pytest.mark.parametrize("name", [path.name for path in PATHS if CPU_FEATURES.issuperset(path.features)])
def test_each_path_that_this_cpu_has(name, adds):
    path = NAMED[name]
    check(path, binding.get_process_triple(), lambda module, size: run_here(module, path.features, size), adds)


def check_emulated(path, triple, emulator, features, folder, cpu, instruction):
    def run(module, size):
        result, assembly = emulator(module, features, size, folder, cpu)
        assert instruction in " ".join(assembly.split())
        return result

    check(path, triple, run, adds=False)


@pytest.mark.skipif(not all(map(shutil.which, ["qemu-aarch64", "aarch64-linux-gnu-ld"])), reason="needs qemu-user")
@pytest.mark.parametrize(
    ("name", "cpu", "instruction"), [("ARM dot product", "neoverse-n1", "sdot"), ("portable", "cortex-a53", "smlal")]
)
def test_arm_under_qemu(name, cpu, instruction, tmp_path):
    features = ["neon", *NAMED[name].features]
    check_emulated(NAMED[name], "aarch64-linux-gnu", run_on_arm, features, tmp_path, cpu, instruction)


@pytest.mark.skipif(
    not shutil.which("bochs") or (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="needs Bochs"
)
@pytest.mark.parametrize(
    ("name", "features", "cpu", "instruction"),
    [
        ("AVX-512 VNNI", ["avx512bw", "avx512vnni"], "tigerlake", "vpdpbusd %zmm"),
        ("AVX-512", ["avx512bw"], "corei7_skylake_x", "vpmaddubsw %zmm"),
        ("AVX-VNNI", ["avx512vl", "avx512vnni"], "tigerlake", "vpdpbusd %ymm"),  # in AVX-512's encoding
        ("AVX-VNNI", ["avx2", "fma", "avxvnni"], "arrow_lake", "{vex} vpdpbusd %ymm"),
    ],
)
def test_newer_x86_under_bochs(name, features, cpu, instruction, tmp_path):
    if cpu not in bochs_cpus():
        pytest.skip(f"this Bochs has no {cpu}")
    check_emulated(NAMED[name], "x86_64-linux-gnu", run_on_bochs, features, tmp_path, cpu, instruction)


@pytest.mark.parametrize(
    ("features", "name"),
    [
        ("ssse3 avx2 avxvnni avx512bw avx512vnni", "AVX-512 VNNI"),
        ("ssse3 avx2 avxvnni", "AVX-VNNI"),
        ("ssse3 avx2", "AVX2"),
        ("neon dotprod", "ARM dot product"),
        ("neon", "portable"),
    ],
)
def test_a_cpu_gets_its_quickest_path(features, name):
    assert best_path(features.split()).name == name
