"""Backs the ledger up, and restores it. Each works on a draft, so that half a copy never passes for a whole one."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast

from bot.errors import OperatorError
from bot.ledger.database import BUSY_SECONDS, LEDGER_FILE, Tx, known_formats, refuse_stray_log

_LEDGER_FILES = (LEDGER_FILE, f"{LEDGER_FILE}-wal", f"{LEDGER_FILE}-shm")


Identity = tuple[str, str]  # a platform, and a person's id there


@dataclass(frozen=True, slots=True)
class ShopState:
    """What a restore carries over from the ledger that it replaces."""

    last_number: int
    active_at: float
    chat_ids: frozenset[int]
    non_admins: frozenset[Identity]
    owner: Identity | None
    forgotten: frozenset[int]  # reviews' numbers


def back_up(home: Path, target: Path) -> None:
    """It migrates nothing, so the copy suits the version that wrote the ledger."""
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
    """A draft that is fit to become the ledger. Raises OSError."""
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
    """The present ledger, if any, moves into the new folder `aside`, with its log: that suits no other ledger."""
    if present := [name for name in _LEDGER_FILES if (home / name).exists()]:
        aside.mkdir(mode=0o700)
        for name in present:
            (home / name).rename(aside / name)
    _rename(draft, home / LEDGER_FILE)


def shop_states(tx: Tx) -> dict[tuple[int, float], ShopState]:
    """By each shop's id and time of creation: a shop of another ledger may have the same id."""
    return _states(cast("sqlite3.Connection", tx.sql.connection.dbapi_connection))


def replaced_shop_states(home: Path) -> dict[tuple[int, float], ShopState] | None:
    """The same of the ledger that is about to be replaced, in whichever format. None where it cannot be read."""
    try:
        refuse_stray_log(home / LEDGER_FILE)
        with closing(sqlite3.connect(f"{(home / LEDGER_FILE).absolute().as_uri()}?mode=ro", uri=True)) as ledger:
            return _states(ledger)
    except (sqlite3.Error, OSError, OperatorError):
        return None


def _states(ledger: sqlite3.Connection) -> dict[tuple[int, float], ShopState]:
    has_acts = ledger.execute("SELECT 1 FROM sqlite_master WHERE name = 'acts'").fetchone()
    person = "SELECT platform, address FROM people WHERE shop_id = ? AND "
    active = "SELECT max(active_at) FROM chats WHERE shop_id = shops.id"
    states = {}
    for shop_id, created_at, last_number, active_at in ledger.execute(
        f"SELECT id, created_at, last_number, ({active}) FROM shops"
    ).fetchall():
        forgot = "SELECT value FROM acts WHERE shop_id = ? AND kind = 'forgot'"
        numbers = " ".join(value for (value,) in ledger.execute(forgot, [shop_id])) if has_acts else ""
        states[shop_id, created_at] = ShopState(
            last_number,
            active_at or created_at,
            chat_ids=frozenset(key for (key,) in ledger.execute("SELECT id FROM chats WHERE shop_id = ?", [shop_id])),
            non_admins=frozenset(ledger.execute(person + "NOT is_admin", [shop_id])),
            owner=ledger.execute(person + "is_owner", [shop_id]).fetchone() if has_acts else None,
            forgotten=frozenset(map(int, numbers.split())),
        )
    return states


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
