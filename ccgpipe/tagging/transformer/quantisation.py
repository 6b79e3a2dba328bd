"""Int8 quantisation of the network's linear layers."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from ccgpipe.kernels import float32, kernel
from ccgpipe.tagging.transformer.hardware import has_vnni

_LARGEST = 127
_LEAST_SIZE = 0.02  # of an input that the sample hardly used
_ZERO = 128  # as an unsigned byte
_ROW_STEP = 16  # oneDNN writes new code for each number of rows


class QuantisedLinear(nn.Module):
    """A linear layer with a scale for each row of its weights, and for each vector that it is given.

    A few of an encoder's dimensions are far larger than the rest, and would use up the 8 bits. So each input is
    scaled down, and its weights up, until the two are alike in size (SmoothQuant; Xiao and others 2023).
    """

    largest_weight = _LARGEST

    def __init__(self, layer: nn.Linear, input_sizes: torch.Tensor) -> None:
        super().__init__()
        self._balance = (_sizes(layer.weight).clamp_min(1e-6) / (input_sizes + _LEAST_SIZE)).sqrt()
        weights, scales = _rounded(layer.weight / self._balance, self.largest_weight)
        self._weights, self._scales = self._packed(weights), scales[:, 0]
        self._bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias

    def _packed(self, weights: torch.Tensor) -> torch.Tensor:
        return weights.T.contiguous()

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        rows, scales = _rounded(vectors.flatten(0, -2) * self._balance, _LARGEST)
        outputs = torch._int_mm(rows, self._weights).float().mul_(scales).mul_(self._scales).add_(self._bias)
        return outputs.unflatten(0, vectors.shape[:-1])


class SevenBitLinear(QuantisedLinear):
    """A quantised layer for a CPU without VNNI, where `_int_mm` is a plain loop and two products share 16 bits."""

    largest_weight = _LARGEST // 2

    def _packed(self, weights: torch.Tensor) -> torch.Tensor:
        return torch.ops.onednn.qlinear_prepack(weights, None)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        inputs = vectors.flatten(0, -2).contiguous().numpy()
        rows = np.zeros((-(-len(inputs) // _ROW_STEP) * _ROW_STEP, inputs.shape[1]), np.uint8)
        scales, zeros = (
            _quantise_rows(inputs, self._balance.numpy(), rows),
            torch.zeros(len(self._scales), dtype=torch.long),
        )
        outputs = torch.ops.onednn.qlinear_pointwise(
            torch.from_numpy(rows), 1.0, _ZERO, self._weights, self._scales, zeros, None, 1.0, 0, torch.float32,
            "none", [], "",
        )[: len(inputs)]  # fmt: skip
        _dequantise(outputs.numpy(), scales, self._bias.detach().numpy())
        return outputs.unflatten(0, vectors.shape[:-1])


@kernel
def _quantise_rows(inputs: np.ndarray, balance: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Write `inputs` (vectors, width) times `balance` to `rows`, and return each vector's scale."""
    scales, balanced = np.empty(len(inputs), np.float32), np.empty(len(balance), np.float32)
    bits, scale_bits = balanced.view(np.int32), scales.view(np.int32)
    for row in range(len(inputs)):
        largest = np.int32(0)
        for place in range(len(balance)):
            balanced[place] = inputs[row, place] * balance[place]
        for place in range(len(balance)):  # sizes rank as their bits do, and a maximum of integers runs on vectors
            largest = max(largest, np.int32(bits[place] & 0x7FFFFFFF))
        scale_bits[row] = largest
        scales[row] = max(scales[row], float32(1e-6)) / float32(_LARGEST)
        inverse = float32(1) / scales[row]
        for place in range(len(balance)):
            rows[row, place] = np.int32(balanced[place] * inverse + float32(_ZERO + 0.5))
    return scales


@kernel
def _dequantise(outputs: np.ndarray, scales: np.ndarray, bias: np.ndarray) -> None:
    """Multiply each row of `outputs` by its scale, and add the bias."""
    for row in range(len(outputs)):
        scale = scales[row]
        for place in range(len(bias)):
            outputs[row, place] = outputs[row, place] * scale + bias[place]


@torch.no_grad()
def quantise_layers(network: nn.Module, run_sample: Callable[[], object]) -> None:
    """Quantise the network's linear layers. `run_sample` runs it on some text, to show how large their inputs are."""
    sizes: dict[nn.Module, torch.Tensor] = {}

    def measure(layer: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        sizes[layer] = _sizes(inputs[0].flatten(0, -2))

    names = [name for name, module in network.named_modules() if isinstance(module, nn.Linear)]
    for name in names:
        network.get_submodule(name).register_forward_pre_hook(measure)
    run_sample()
    for name in names:
        layer = network.get_submodule(name)
        assert isinstance(layer, nn.Linear)
        network.set_submodule(name, (QuantisedLinear if has_vnni() else SevenBitLinear)(layer, sizes.pop(layer)))


def _sizes(rows: torch.Tensor) -> torch.Tensor:
    """The root mean square of each column."""
    return rows.square().mean(0).sqrt()


def _rounded(rows: torch.Tensor, largest: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows as int8, and the [rows, 1] scales that restore them. `rows` is overwritten."""
    scales = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-6).div_(largest)
    return rows.div_(scales).round_().to(torch.int8), scales
