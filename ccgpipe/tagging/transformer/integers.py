"""Linear layers whose products are in 8-bit integers."""

from collections.abc import Callable

import torch
from torch import nn

_LARGEST = 127
_LEAST_SIZE = 0.02  # of an input that the sample hardly used


class IntegerLinear(nn.Module):
    """A linear layer with a scale for each row of its weights, and for each vector that it is given.

    A few of an encoder's dimensions are far larger than the rest, and would use up the 8 bits. So each input is
    scaled down, and its weights up, until the two are alike in size (SmoothQuant; Xiao and others 2023).
    """

    def __init__(self, layer: nn.Linear, input_sizes: torch.Tensor) -> None:
        super().__init__()
        self._balance = (_sizes(layer.weight).clamp_min(1e-6) / (input_sizes + _LEAST_SIZE)).sqrt()
        weights, scales = _rounded(layer.weight / self._balance)
        self._weights, self._scales = weights.T.contiguous(), scales.T
        self._bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        rows, scales = _rounded(vectors.flatten(0, -2) * self._balance)
        outputs = torch._int_mm(rows, self._weights).float().mul_(scales).mul_(self._scales).add_(self._bias)
        return outputs.unflatten(0, vectors.shape[:-1])


@torch.no_grad()
def use_integers(network: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace the network's linear layers. `run_sample` runs it on some text, to show how large their inputs are."""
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
        network.set_submodule(name, IntegerLinear(layer, sizes.pop(layer)))


def _sizes(rows: torch.Tensor) -> torch.Tensor:
    """The root mean square of each column."""
    return rows.square().mean(0).sqrt()


def _rounded(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows as int8, and the [rows, 1] scales that restore them. `rows` is overwritten."""
    scales = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-6).div_(_LARGEST)
    return rows.div_(scales).round_().to(torch.int8), scales
