"""Low-rank adapters (LoRA; Hu and others 2022): all that fine-tuning changes in the encoder's matrices."""

import torch
from torch import nn


class AdaptedLinear(nn.Module):
    """A frozen linear layer W, which acts as W + up · down."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.empty(rank, base.in_features))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        nn.init.uniform_(self.down, -(base.in_features**-0.5), base.in_features**-0.5)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        rows = vectors.flatten(0, -2)
        outputs = self.base(rows)
        return outputs.addmm_(rows @ self.down.T, self.up.T.to(outputs.dtype)).unflatten(0, vectors.shape[:-1])


def add_adapters(layers: nn.Module, rank: int) -> None:
    """Give every linear layer an adapter. The biases and normalisation gains are few, so they learn directly."""
    for parameter in layers.parameters():
        parameter.requires_grad_(parameter.ndim == 1)
    for name, module in list(layers.named_modules()):
        if isinstance(module, nn.Linear):
            layers.set_submodule(name, AdaptedLinear(module, rank))


@torch.no_grad()
def merge_adapters(network: nn.Module) -> None:
    """Add each adapter to its matrix, after which it costs nothing."""
    for name, module in list(network.named_modules()):
        if isinstance(module, AdaptedLinear):
            module.base.weight.addmm_(module.up, module.down)
            network.set_submodule(name, module.base)
