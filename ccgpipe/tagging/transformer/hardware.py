"""Where the network runs, and in which number format."""

import os

import torch

# OpenMP's threads do not survive a fork, and a worker of --jobs has one core to itself.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def best_device() -> torch.device:
    """A GPU, if torch finds one."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device has instructions for products in bfloat16. Without them it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
