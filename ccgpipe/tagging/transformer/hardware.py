"""The device on which torch runs the network, and its number format."""

import os

import torch
from torch.nn import functional

from ccgpipe.errors import InputError
from ccgpipe.support.progress import log
from ccgpipe.tagging.transformer.extra import first_line

# OpenMP's threads do not survive a fork, and a worker of --jobs has one core to itself.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def chosen_device(name: str | None = None) -> torch.device:
    """The device of this name. By default, a GPU if torch can compute on one, and else the CPU."""
    if name is not None:
        if fault := _fault(name):
            raise InputError(f"torch cannot use the device {name!r:.40} ({fault}); try cpu")
        return torch.device(name)
    gpu = torch.accelerator.current_accelerator(check_available=True)
    if gpu and (fault := _fault(gpu)):
        log.warning("torch cannot use this machine's GPU (%s); using the CPU", fault)
        gpu = None
    return gpu or torch.device("cpu")


def _fault(device: str | torch.device) -> str | None:
    """The reason why a small computation fails there. torch lists a card even if it has no kernels for it."""
    try:
        square = torch.ones(2, 2, device=device)
        functional.embedding_bag(square.long(), square @ square).sum().item()
    except Exception as error:  # each backend raises its own kinds
        return first_line(error)
    return None


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device has instructions for bfloat16. Without them it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
