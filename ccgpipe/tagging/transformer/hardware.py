"""Where the network runs, and in which number format."""

import os

import torch

# OpenMP's threads do not survive a fork, and a worker of --jobs has one core to itself.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def best_device() -> torch.device:
    """A GPU, if torch finds one."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_vnni() -> bool:
    """Whether the CPU has one instruction for a sum of products of bytes."""
    return bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def number_formats(device: torch.device) -> list[torch.dtype]:
    """Those that the device has instructions for, fastest first. Without them a format is far slower than float32."""
    cpu = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    on_gpu = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    is_fast = {torch.int8: cpu.get("avx2"), torch.bfloat16: on_gpu or cpu.get("avx512_bf16")}
    return [*filter(is_fast.get, is_fast), torch.float32]
