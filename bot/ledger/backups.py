"""Backs the ledger up, and restores it. Each works on a draft, so that half a copy never passes for a whole one."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from bot.errors import OperatorError
from bot.ledger.database import BUSY_SECONDS, LEDGER_FILE, known_formats, refuse_stray_log

_LEDGER_FILES = (LEDGER_FILE, f"{LEDGER_FILE}-wal", f"{LEDGER_FILE}-shm")


def back_up(home: Path, target: Path) -> None:
    """Copies the ledger. It migrates nothing, so the copy suits the version that wrote it."""
    try:
        refuse_stray_log(home / LEDGER_FILE)
        if target.exists():
            raise OperatorError(f"{target} exists. Name a new file, or a folder.")
        target.parent.mkdir(mode=0o700, exist_ok=True)
        with _draft_in(target.parent) as draft:
            with closing(sqlite3.connect(home / LEDGER_FILE, timeout=BUSY_SECONDS)) as ledger:
                ledger.execute("VACUUM INTO ?", (str(draft.resolve()),))
            _rename(draft, target)
    except (OSError, sqlite3.Error) as error:
        raise OperatorError(f"Cannot copy the ledger to {target}: {getattr(error, 'strerror', error)}.") from None


@contextmanager
def checked(backup: BinaryIO, home: Path) -> Iterator[Path]:
    """Copies a backup into a draft, and checks that it is fit to become the ledger. Raises OSError."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _draft_in(home) as draft:
        present = home / LEDGER_FILE
        if present.exists() and present.stat().st_uid != draft.stat().st_uid:
            raise OperatorError(f"{present} is another user's. Restore as that user, or the bot could not open it.")
        with draft.open("wb") as file:
            shutil.copyfileobj(backup, file)
        try:
            with closing(sqlite3.connect(draft)) as copy:
                (verdict,) = copy.execute("PRAGMA integrity_check").fetchone()
                written_in = {name for (name,) in copy.execute("SELECT version_num FROM alembic_version")}
        except sqlite3.Error:
            verdict, written_in = None, set()
        if verdict != "ok" or not written_in:
            raise OperatorError("That is not a whole copy made by `tingke backup`. Nothing was changed.")
        if not written_in <= known_formats():
            raise OperatorError("That copy was made by a newer tingke. Upgrade tingke to restore it.")
        yield draft


def put_in_place(draft: Path, home: Path, aside: Path) -> None:
    """Makes a draft the ledger.

    The present ledger, if any, moves into the new folder `aside`, with its log: that suits no other ledger.
    """
    if present := [name for name in _LEDGER_FILES if (home / name).exists()]:
        aside.mkdir(mode=0o700)
        for name in present:
            (home / name).rename(aside / name)
    _rename(draft, home / LEDGER_FILE)


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".tingke-draft-", dir=folder) as scratch:
        draft = Path(scratch) / LEDGER_FILE
        draft.touch(mode=0o600)
        yield draft


def _rename(draft: Path, target: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())  # older releases of SQLite do not sync what VACUUM INTO writes
    draft.replace(target)
