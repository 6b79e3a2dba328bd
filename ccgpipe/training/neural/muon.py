"""Muon (Jordan et al. 2024): momentum whose matrices are made orthogonal, so that rare directions are learnt too.

torch's own takes no stacks of matrices, and always works in bfloat16, which is slow on most CPUs.
"""

from collections.abc import Iterable
from typing import Any

import torch

_MOMENTUM = 0.9
_POLYNOMIAL, _ITERATIONS = (3.4445, -4.775, 2.0315), 4  # Newton and Schulz's iteration, with the authors' terms
_ADAMS_STEP = 0.2  # the usual size of one, so that rates mean what they do there


class Muon(torch.optim.Optimizer):
    """The Muon optimiser, for matrices and stacks of them."""

    def __init__(
        self, matrices: Iterable[torch.Tensor], rate: float, decay: float, precision: torch.dtype | None = None
    ) -> None:
        self._precision = precision
        super().__init__(matrices, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        [group] = self.param_groups
        for weights in group["params"]:
            if weights.grad is None:  # another task's
                continue
            velocity = self.state[weights].setdefault("velocity", torch.zeros_like(weights))
            direction = weights.grad.lerp(velocity.lerp_(weights.grad, 1 - _MOMENTUM), _MOMENTUM)
            size = _ADAMS_STEP * max(weights.shape[-2:]) ** 0.5
            direction = orthogonal(direction.to(dtype=self._precision))
            weights.mul_(1 - group["lr"] * group["decay"]).sub_(direction, alpha=group["lr"] * size)


def orthogonal(matrices: torch.Tensor) -> torch.Tensor:
    """Matrices with the same singular vectors, and with singular values near 1."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return orthogonal(matrices.mT).mT
    stack = matrices.reshape(-1, *matrices.shape[-2:])
    stack = stack / (stack.norm(dim=(1, 2), keepdim=True) + 1e-7)
    first, second, third = _POLYNOMIAL
    for _ in range(_ITERATIONS):
        square = stack @ stack.mT
        stack = stack.baddbmm(square.baddbmm(square, square, beta=second, alpha=third), stack, beta=first)
    return stack.view(matrices.shape)
