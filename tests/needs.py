"""What some tests need beyond the package."""

import os
import shutil
import socket
from pathlib import Path

import pytest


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
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
