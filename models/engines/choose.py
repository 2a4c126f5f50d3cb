"""Picks the fastest engine for this machine."""

import ctypes.util
import hashlib
import logging
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from models.engines.engine import Engine
from models.errors import ModelError

log = logging.getLogger(__name__)

_GRAPH_VERSION = 2  # raise it whenever export.py or rounding.py would write another graph


def fastest_engine(folder: Path, base: Path, identity: str, threads: int) -> Engine:
    if _has_gpu():
        import torch

        from models.engines.torch_engine import TorchEngine, merged_network

        return TorchEngine(merged_network(folder, base), torch.device("cuda"), torch.float16)

    from models.engines.onnx_engine import OnnxEngine

    return OnnxEngine(_compiled(folder, base, identity), threads)


def exact_engine(folder: Path, base: Path) -> Engine:
    from models.engines.torch_engine import TorchEngine, merged_network
    from models.networks.hardware import best_device

    return TorchEngine(merged_network(folder, base), best_device())


def _has_gpu() -> bool:
    """Importing torch costs seconds and 300 MB, so it is asked only where a driver is installed."""
    if version("torch").endswith("+cpu") or not any(map(ctypes.util.find_library, ("cuda", "nvcuda"))):
        return False
    import torch

    return torch.cuda.is_available()


def _compiled(folder: Path, base: Path, identity: str) -> Path:
    recipe = f"{identity} {_GRAPH_VERSION} {version('onnxruntime')} {platform.machine()}"
    target = user_cache_path("tingke") / "compiled" / hashlib.sha256(recipe.encode()).hexdigest()[:24]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):  # workers that start together compile once
            if not any(target.parent.glob(f"{target.name}.*.onnx")):
                _export(folder, base, target)
    except OSError as error:
        raise ModelError(f"Cannot write the compiled model to {target.parent}: {error.strerror}.") from error
    return next(target.parent.glob(f"{target.name}.*.onnx"))


def _export(folder: Path, base: Path, target: Path) -> None:
    log.warning("Compiling the model for this processor. This happens once, and takes about 15 seconds.")
    # -P: a folder of the user's called `models` must not stand in for ours.
    command = [sys.executable, "-P", "-m", "models.engines.export", str(folder), str(base), str(target)]
    finished = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if finished.returncode:
        cause = finished.stderr.strip().rpartition("\n")[2].removeprefix("models.errors.ModelError: ")
        raise ModelError(f"Could not compile the model: {cause or 'the system stopped it, perhaps for lack of memory'}")
