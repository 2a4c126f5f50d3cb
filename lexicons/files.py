"""Atomic file writes. This lies in the lowest layer so that every other can use it."""

from collections.abc import Callable
from pathlib import Path


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    """Write a file atomically, so that a full disk or a killed process leaves it as it was."""
    draft = path.parent / f"{path.name}.part"
    try:
        write(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
