"""Reads what a restore carries over from the ledger that it replaces. That may be of any format, or damaged."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from sqlalchemy import select

from bot.errors import OperatorError
from bot.ledger.database import LEDGER_FILE, Tx, insert_many, refuse_stray_log
from bot.ledger.schema import parts
from bot.ledger.shops import DELETED_SHOPS, ShopKey

PersonKey = tuple[str, str]  # a platform, and a person's id there


@dataclass(frozen=True, slots=True)
class ShopState:
    last_number: int
    keep_days: int | None
    active_at: float
    chat_ids: frozenset[int]
    non_admins: frozenset[PersonKey]
    owner: PersonKey | None
    forgotten_numbers: frozenset[int]
    forgotten_parts: Sequence[Mapping[str, Any]]  # rows of `parts`


@dataclass(frozen=True, slots=True)
class LedgerState:
    shops: Mapping[ShopKey, ShopState] = field(default_factory=dict)
    deleted_shops: frozenset[ShopKey] = frozenset()
    last_ids: Mapping[str, int] = field(default_factory=dict)  # by table


def state_of(tx: Tx) -> LedgerState:
    return _read(cast("sqlite3.Connection", tx.sql.connection.dbapi_connection))


def state_in(home: Path) -> LedgerState:
    """The state of the ledger in a folder. It is empty where there is none, or it cannot be read."""
    try:
        refuse_stray_log(home / LEDGER_FILE)
        with closing(sqlite3.connect(f"{(home / LEDGER_FILE).absolute().as_uri()}?mode=ro", uri=True)) as ledger:
            return _read(ledger)
    except (sqlite3.Error, OSError, OperatorError):
        return LedgerState()


def skip_ids(tx: Tx, table: str, last_used: int) -> None:
    last = tx.sql.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq", (table,)).scalar()
    tx.sql.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(last or 0, last_used)))


def add_forgotten_parts(tx: Tx, shop_id: int, rows: Sequence[Mapping[str, Any]]) -> None:
    """Adds the digests of forgotten reviews that this ledger has never held."""
    known = set(tx.sql.scalars(select(parts.c.review_id).where(parts.c.shop_id == shop_id))) if rows else set()
    insert_many(tx, parts, [{**row, "id": None} for row in rows if row["review_id"] not in known])


def _read(ledger: sqlite3.Connection) -> LedgerState:
    is_format_3 = bool(ledger.execute("SELECT 1 FROM sqlite_master WHERE name = 'acts'").fetchone())
    shops = ledger.execute("SELECT id, created_at FROM shops").fetchall()
    deleted = "SELECT name FROM adapter_state WHERE platform = ?"
    keys = ledger.execute(deleted, [DELETED_SHOPS]) if is_format_3 else ()
    return LedgerState(
        {key: _read_shop(ledger, key[0], is_format_3=is_format_3) for key in shops},
        frozenset(tuple(json.loads(key)) for (key,) in keys),
        dict(ledger.execute("SELECT name, seq FROM sqlite_sequence")),
    )


def _read_shop(ledger: sqlite3.Connection, shop_id: int, *, is_format_3: bool) -> ShopState:
    def rows(query: str, *, is_known: bool = True) -> list[Any]:
        return ledger.execute(query, [shop_id]).fetchall() if is_known else []

    active_at = "coalesce((SELECT max(active_at) FROM chats WHERE shop_id = shops.id), created_at)"
    person = "SELECT platform, address FROM people WHERE shop_id = ? AND "
    forgot = rows("SELECT value FROM acts WHERE shop_id = ? AND kind = 'forgot'", is_known=is_format_3)
    names = parts.c.keys()
    blank = rows(f"SELECT {', '.join(names)} FROM parts WHERE shop_id = ? AND forgotten", is_known=bool(forgot))
    ((last_number, keep_days, active),) = rows(f"SELECT last_number, keep_days, {active_at} FROM shops WHERE id = ?")
    return ShopState(
        last_number,
        keep_days,
        active,
        chat_ids=frozenset(key for (key,) in rows("SELECT id FROM chats WHERE shop_id = ?")),
        non_admins=frozenset(rows(person + "NOT is_admin")),
        owner=next(iter(rows(person + "is_owner", is_known=is_format_3)), None),
        forgotten_numbers=frozenset(int(number) for (numbers,) in forgot for number in numbers.split()),
        forgotten_parts=[dict(zip(names, row, strict=True)) for row in blank],
    )
