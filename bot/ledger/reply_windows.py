"""How many more messages each chat may be sent, and until when, on a platform with a reply quota."""

from sqlalchemy import ColumnElement, delete, insert, select, update

from bot.domain.messages import Address
from bot.ledger.database import Tx
from bot.ledger.schema import reply_windows


def _of(chat: Address) -> ColumnElement[bool]:
    return (reply_windows.c.platform == chat.platform) & (reply_windows.c.address == chat.id)


def open_window(tx: Tx, chat: Address, *, replies: int, closes_at: float) -> None:
    window = {"opened_at": tx.now, "closes_at": closes_at, "replies_left": replies}
    tx.sql.execute(
        insert(reply_windows).prefix_with("OR REPLACE").values(platform=chat.platform, address=chat.id, **window)
    )


def replies_left(tx: Tx, chat: Address) -> int:
    is_open = reply_windows.c.closes_at > tx.now
    return tx.sql.scalar(select(reply_windows.c.replies_left).where(_of(chat), is_open)) or 0


def spend_reply(tx: Tx, chat: Address) -> None:
    tx.sql.execute(update(reply_windows).where(_of(chat)).values(replies_left=reply_windows.c.replies_left - 1))


def close(tx: Tx, chat: Address, *, opened_by: float) -> None:
    """Closes the chat's window, unless a new one has opened since that moment."""
    tx.sql.execute(delete(reply_windows).where(_of(chat), reply_windows.c.opened_at <= opened_by))


def prune(tx: Tx) -> None:
    tx.sql.execute(delete(reply_windows).where(reply_windows.c.closes_at <= tx.now))
