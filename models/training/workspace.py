"""Where a run keeps its unfinished work, so that the model's own folder is whole or is no model."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from models.card import CARD_FILE, MODEL_FILES
from models.errors import ModelError

WORKSPACE = "tingke-unfinished"


def check_free(folder: Path) -> None:
    guarded = [CARD_FILE] if (folder / WORKSPACE).exists() else MODEL_FILES  # a killed run may have moved the others
    if taken := [name for name in guarded if (folder / name).exists()]:
        raise ModelError(f"{folder} already holds {taken[-1]}. Choose another folder, or add --overwrite.")


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """Lock and yield a folder inside `folder`. The model left in it moves up if the block ends without an error."""
    work = folder / WORKSPACE
    try:
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / "lock", timeout=0):
            yield work
            (folder / CARD_FILE).unlink(missing_ok=True)
            for name in MODEL_FILES:
                (work / name).replace(folder / name)
        shutil.rmtree(work)
    except Timeout:
        raise ModelError(f"Another run is training into {folder}.") from None
    except OSError as error:
        raise ModelError(f"Cannot write to {error.filename or folder}: {error.strerror}.") from error
