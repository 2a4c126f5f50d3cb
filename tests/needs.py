"""What some tests need beyond the package."""

import os
import shutil
import socket
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

_PORTS = iter(range(20_000, 32_000))  # the system hands out no port this low
_reservations = []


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
    """A TCP port that no other test process is given while this one lives, however late a server binds it.

    Holding the UDP port of the same number is the reservation.
    """
    for port in _PORTS:
        with ExitStack() as held, socket.socket() as probe, suppress(OSError):
            held.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
            probe.bind(("127.0.0.1", port))
            _reservations.append(held.pop_all())
            return port
    raise OSError("no port is free")
