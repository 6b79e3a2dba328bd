import os
import subprocess
import sys

import numpy as np
import pytest

try:
    from ccgpipe.tagging.transformer.runtime.graph import Graph, Linear  # before any other import of onnxruntime
except ModuleNotFoundError:
    pytest.skip("needs the extra [accurate]", allow_module_level=True)


def product(layer, sample, rows):
    graph = Graph({"rows": sample}, quantised=True)
    return graph.session(graph.linear("rows", layer))({"rows": rows})[0]


@pytest.mark.parametrize("has_bias", [True, False])
def test_integer_products_survive_an_input_that_dwarfs_the_others(has_bias):
    rng = np.random.default_rng(0)
    weight, rows = (rng.standard_normal((count, 256), np.float32) for count in (64, 40))
    rows[:, 7] *= 100
    weight[:, 7] /= 100
    layer = Linear(weight, 10 * weight[:, 0] if has_bias else None)
    exact = rows @ weight.T + (layer.bias if has_bias else 0)

    def error(sample):
        return (product(layer, sample, rows) - exact).std() / exact.std()

    assert error(rows) < 0.025 < error(weight)


def test_the_largest_products_do_not_saturate_and_a_row_of_zeros_stays_so():
    weight, rows = np.outer(np.float32([1, -1]), np.ones(256, np.float32)), np.float32([[1], [-1], [0]]).repeat(256, 1)
    assert product(Linear(weight, None), rows, rows) == pytest.approx(rows @ weight.T, rel=1e-5)


def test_telemetry_is_off_before_onnxruntime_is_imported():
    script = (
        "import os, sys\n"
        "def watch(event, details):\n"
        "    if event == 'import' and details[0] == 'onnxruntime':\n"
        "        sys.exit(f\"telemetry off: {os.environ.get('ORT_DISABLE_TELEMETRY')}\")\n"
        "sys.addaudithook(watch)\n"
        "import ccgpipe.tagging.transformer.runtime.graph"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.stderr == "telemetry off: 1\n"
