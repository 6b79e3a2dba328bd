"""An ONNX graph under construction, whose linear layers are quantised to int8 as they are added."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

MICROSOFT = "com.microsoft"  # the domain of onnxruntime's own operators
_OPSETS, _IR_VERSION = {"": 20, MICROSOFT: 1}, 10
_LARGEST_INPUT, _ZERO = 127, 128  # an input is an unsigned byte
_LARGEST_WEIGHT = 63  # with AVX2 alone, two products share 16 bits, and weights of 8 bits would saturate them
_LEAST_SIZE = 0.02  # of an input that the sample hardly used
_TINY = 1e-6

Arrays = Mapping[str, np.ndarray]


class Linear(NamedTuple):
    """A linear layer's parameters."""

    weight: np.ndarray  # [outputs, inputs]
    bias: np.ndarray | None

    @staticmethod
    def stacked(layers: Sequence["Linear"]) -> "Linear":
        """One layer for several that read the same input."""
        biases = [layer.bias for layer in layers if layer.bias is not None]
        return Linear(np.concatenate([layer.weight for layer in layers]), np.concatenate(biases) if biases else None)


class Session:
    """A graph that is ready to run, on the thread that calls it. With no threads of its own, it survives a fork."""

    def __init__(
        self,
        nodes: Sequence[onnx.NodeProto],
        inputs: Arrays,
        outputs: Sequence[str],
        constants: Sequence[onnx.TensorProto] = (),
    ) -> None:
        used = {name for node in nodes for name in node.input}
        self._inputs = [name for name in inputs if name in used]
        typed = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(inputs[name].dtype), None)
            for name in self._inputs
        ]
        graph = helper.make_graph(nodes, "graph", typed, list(map(helper.make_empty_tensor_value_info, outputs)))
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(graph, ir_version=_IR_VERSION, opset_imports=opsets)
        model.graph.initializer.extend(constants)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4  # errors are raised, and need not be printed
        options.enable_mem_pattern = False  # every batch has another shape
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def __call__(self, inputs: Arrays) -> list[np.ndarray]:
        return self._session.run(None, {name: inputs[name] for name in self._inputs})


class Graph:
    """A graph whose values are known by name. It is run on a `sample` of its inputs as it grows, in float32."""

    def __init__(self, sample: Arrays, quantised: bool) -> None:
        self._inputs, self._quantised = sample, quantised
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._values = dict(sample)
        self._pending: list[onnx.NodeProto] = []  # the nodes that the sample has not yet been through
        self._names = map("v{}".format, count())

    def op(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Add a node, and name its output. An array among its inputs is a constant."""
        return self._add(operator, inputs, 1, attributes, is_sampled=True)[0]

    def split(self, vectors: str, parts: int) -> list[str]:
        """Equal parts of the last axis."""
        return self._add("Split", [vectors], parts, {"axis": -1, "num_outputs": parts}, is_sampled=True)

    def linear(self, rows: str, layer: Linear) -> str:
        """The layer's outputs for [rows, inputs]."""
        sample = self.sampled(rows)
        if self._quantised:
            outputs = self._int8_product(rows, layer.weight, _sizes(sample))
        else:
            outputs = self._unsampled("MatMul", rows, layer.weight.T)
        self._values[outputs] = sample @ layer.weight.T
        return outputs if layer.bias is None else self.op("Add", outputs, layer.bias)

    def sampled(self, name: str) -> np.ndarray:
        """A value for the sample."""
        if self._pending:
            names = [output for node in self._pending for output in node.output]
            self._values.update(zip(names, Session(self._pending, self._values, names)(self._values), strict=True))
            self._pending = []
        return self._values[name]

    def session(self, *outputs: str) -> Session:
        return Session(self._nodes, self._inputs, outputs, self._constants)

    def _int8_product(self, rows: str, weight: np.ndarray, input_sizes: np.ndarray) -> str:
        """A product with a scale for each row of the weights, and for each vector, so that none depends on another.

        A few of an encoder's dimensions are far larger than the rest, and would use up the 8 bits. So each input is
        scaled down, and its weights up, until the two are alike in size (SmoothQuant; Xiao and others 2023).
        """
        balance = np.sqrt(np.maximum(_sizes(weight), _TINY) / (input_sizes + _LEAST_SIZE))
        weight = weight / balance
        weight_scales = np.maximum(np.maximum(weight.max(1), -weight.min(1)), _TINY) / _LARGEST_WEIGHT
        weight /= weight_scales[:, None]
        integers = np.rint(weight, out=weight).astype(np.int8).T
        op, last = self._unsampled, np.array([1])
        rows = op("Mul", rows, balance)
        largest = op("Max", op("ReduceMax", op("Abs", rows), last), np.array(_TINY, np.float32))
        scales = op("Div", largest, np.array(_LARGEST_INPUT, np.float32))
        flat, zero = op("Squeeze", scales, last), np.array(_ZERO, np.uint8)
        inputs = op("QuantizeLinear", rows, flat, op("Expand", zero, op("Shape", flat)), axis=0)
        one = np.array(1, np.float32)
        return op(
            "Mul", op("MatMulIntegerToFloat", inputs, integers, one, weight_scales, zero, domain=MICROSOFT), scales
        )

    def _unsampled(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self._add(operator, inputs, 1, attributes, is_sampled=False)[0]

    def _add(
        self,
        operator: str,
        inputs: Sequence[str | np.ndarray],
        parts: int,
        attributes: dict[str, Any],
        is_sampled: bool,
    ) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(each, is_sampled) for each in inputs]
        outputs = [next(self._names) for _ in range(parts)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        if is_sampled:
            self._pending.append(self._nodes[-1])
        return outputs

    def _constant(self, values: np.ndarray, is_sampled: bool) -> str:
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(values, name))
        if is_sampled:
            self._values[name] = values
        return name


def _sizes(rows: np.ndarray) -> np.ndarray:
    """The root mean square of each column."""
    return np.sqrt(np.einsum("ij,ij->j", rows, rows) / len(rows))
