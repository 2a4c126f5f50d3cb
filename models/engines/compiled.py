"""Keeps compiled networks in the user's cache, so that each is compiled once."""

import logging
import os
import platform
import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from models.errors import ModelError
from models.fingerprints import compiler_code, digest

log = logging.getLogger(__name__)

_UNUSED_SECONDS = 30 * 24 * 3600


def compiled_network(folder: Path, base: Path, identity: str) -> Path:
    """The compiled network's folder. `identity` is a digest of the model's weights, its shape and its base."""
    target = user_cache_path("tingke") / "compiled" / digest(identity, compiler_code(), platform.machine())[:24]
    try:
        target.mkdir(parents=True, exist_ok=True)
        with FileLock(target / "lock"):  # workers that start together compile once
            os.utime(target)
            finished = [path for path in (target / "int8", target / "float32") if path.exists()]
            return finished[0] if finished else _compile(folder, base, target)
    except OSError as error:
        raise ModelError(f"Cannot write the compiled model to {target.parent}: {error.strerror}.") from error


def _compile(folder: Path, base: Path, target: Path) -> Path:
    from models.engines.compiler import compile_model

    log.warning("Compiling the model for this processor. This happens once, and takes a few seconds.")
    _remove_leftovers(target)
    return compile_model(folder, base, target)


def _remove_leftovers(target: Path) -> None:
    """Each upgrade leaves a compiled network behind, and a compiler that was killed leaves its drafts."""
    with suppress(OSError):
        unused = [path for path in target.parent.iterdir() if path.stat().st_mtime < time.time() - _UNUSED_SECONDS]
        for path in (*unused, *target.glob("*/")):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
