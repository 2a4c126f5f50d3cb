"""What some tests need beyond the package."""

import os
import shutil
import socket
from contextlib import suppress
from pathlib import Path

import pytest

_FIRST_PORT = 20_000 + 1_000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw11").removeprefix("gw")) % 12)
_PORTS = iter(range(_FIRST_PORT, _FIRST_PORT + 1_000))


def missing(what):
    """Skips on a machine that lacks a part. CI installs them all, so there it is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")


def program(name):
    return shutil.which(name) or missing(name)


def reference(relative):
    """A file of the reference data, which is not part of the project and may be absent anywhere."""
    path = Path(os.environ.get("REFERENCE_DATA", Path(__file__).parents[2] / "shared")) / relative
    if not path.exists():
        pytest.skip(f"needs {relative} in the folder that REFERENCE_DATA names")
    return path


def free_port():
    """It stays free until it is used: the system hands out no port this low, and each process has its own."""
    for port in _PORTS:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no port is free")
