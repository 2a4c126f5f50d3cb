"""Picks the fastest engine that works on this machine."""

import logging
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

from models import extras
from models.card import Card
from models.engines import self_check
from models.engines.engine import Engine
from models.errors import DeviceLost
from models.tokens import Tokeniser

log = logging.getLogger(__name__)

_WSL_TOOLS = "/usr/lib/wsl/lib"  # a service's PATH lacks it


def fastest_engine(folder: Path, base: Path, identity: str, threads: int) -> Engine:
    """The GPU's engine if there is a card that works, and else the CPU's, with a warning if a card goes unused."""
    has_card, warning = has_nvidia_card(), ""
    if has_card and not extras.has_torch():
        warning = f"This machine's NVIDIA card is unused. To use it, run: {extras.install_command('gpu')}"
    elif has_card:
        try:
            return _gpu_engine(folder, base)
        # torch asserts in a build without CUDA, and fails to import if a CUDA library is missing.
        except (RuntimeError, AssertionError, ImportError, OSError, DeviceLost) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            warning = (
                f"The NVIDIA card cannot be used, so the CPU runs the model: {cause}. If the card is sound and "
                "has room, install a build of torch that suits it: https://pytorch.org/get-started/locally/"
            )
    if warning:
        log.warning(warning)

    from models.engines.compiled import compiled_network
    from models.engines.onnx_engine import OnnxEngine

    engine = OnnxEngine(compiled_network(folder, base, identity), Card.load(folder), threads)
    if engine.runtime.precision != "int8":
        warning = f"{warning} The model runs in fp32, which is slower: int8 failed its check on this processor.".strip()
    engine.runtime = replace(engine.runtime, warning=warning)
    return engine


def exact_engine(folder: Path, base: Path) -> Engine:
    extras.require("train", "The fp32 reference")
    from models.engines.torch_engine import TorchEngine, merged_network
    from models.networks.hardware import best_device

    return TorchEngine(merged_network(folder, base), best_device())


def has_nvidia_card() -> bool:
    """Asks the driver's own tool, as the Makefile does. Importing torch to ask would cost seconds and 300 MB."""
    tool = shutil.which("nvidia-smi") or shutil.which("nvidia-smi", path=_WSL_TOOLS)
    if tool is None or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    try:
        return b"GPU 0" in subprocess.run([tool, "-L"], capture_output=True, timeout=30, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False


def _gpu_engine(folder: Path, base: Path, device_name: str = "cuda") -> Engine:
    """In half precision if that agrees with fp32. Only real work shows whether this torch has kernels for the card."""
    import torch

    from models.engines.torch_engine import TorchEngine, merged_network

    device, tokeniser = torch.device(device_name), Tokeniser(base)
    windows = [window for text in self_check.SENTENCES for window in tokeniser.windows(text)]
    network = merged_network(folder, base)
    wanted = [scores._asdict() for scores in TorchEngine(network, device).run(windows)]
    engine = TorchEngine(network, device, torch.float16)
    if not self_check.agrees(wanted, [scores._asdict() for scores in engine.run(windows)]):
        engine = TorchEngine(merged_network(folder, base), device)
    engine.warm_up()
    return engine
