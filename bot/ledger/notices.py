"""Notices that have yet to be worded."""

from collections.abc import Collection, Iterable
from typing import Any, get_args

from pydantic import TypeAdapter
from sqlalchemy import delete, exists, insert, select

from bot.domain.notices import Notice
from bot.ledger.database import Tx, Work
from bot.ledger.schema import chats, notices

_KINDS: dict[str, TypeAdapter[Any]] = {kind.__name__: TypeAdapter(kind) for kind in get_args(Notice)}


def leave(tx: Tx, chat_ids: Iterable[int], notice: Notice) -> None:
    kind = type(notice).__name__
    fields = {"kind": kind, "body": _KINDS[kind].dump_json(notice).decode()}
    for chat_id in sorted(set(chat_ids)):
        tx.sql.execute(insert(notices).values(chat_id=chat_id, **fields))
        tx.left.add(Work.NOTICES)


def waiting(tx: Tx, platforms: Collection[str]) -> list[tuple[int, int, Notice]]:
    """The notices to be worded, each with its id and its chat's, the oldest first."""
    rows = tx.sql.execute(select(notices).join(chats).where(chats.c.platform.in_(platforms)).order_by(notices.c.id))
    return [(row.id, row.chat_id, _KINDS[row.kind].validate_json(row.body)) for row in rows]


def remove(tx: Tx, notice_id: int) -> None:
    tx.sql.execute(delete(notices).where(notices.c.id == notice_id))


def has_notice(tx: Tx, chat_id: int) -> bool:
    return bool(tx.sql.scalar(select(exists().where(notices.c.chat_id == chat_id))))
