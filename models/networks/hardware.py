"""The device at hand, and the precision that is fast on it."""

import ctypes
import logging
import platform

import torch

log = logging.getLogger(__name__)

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # malloc.h


def best_device() -> torch.device:
    """Return the GPU if this build of torch can run on it, else the CPU."""
    if not torch.cuda.is_available():
        return torch.device("cpu")
    try:
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:  # torch sees a card even where it has no kernels for it
        log.warning("Using the CPU, since this build of torch cannot run on the GPU: %s", error)
        return torch.device("cpu")
    return torch.device("cuda")


def training_precision(device: torch.device) -> torch.dtype:
    """Return bf16 where the hardware has it. Emulated, it is up to fifty times slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(torch.cpu.get_capabilities().get(flag) for flag in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native else torch.float32


def keep_freed_memory() -> None:
    """Stop glibc from handing each large tensor back to the system, which every step would then fault in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 2**30)
        mallopt(_M_MMAP_THRESHOLD, 2**25)  # the most that every version accepts
