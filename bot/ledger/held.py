"""Texts that may be a request or a review. They count for nothing until their sender says which."""

from dataclasses import asdict, dataclass, fields

from sqlalchemy import delete, func, insert, select

from bot.domain.shops import Actor
from bot.ledger.database import Tx
from bot.ledger.replaced import skip_ids
from bot.ledger.schema import held_texts


@dataclass(frozen=True, slots=True)
class HeldText:
    number: int  # in its shop
    chat_id: int | None
    person_id: int
    message_id: str
    held_at: float
    text: str  # masked


def add(tx: Tx, actor: Actor, message_id: str, text: str) -> HeldText:
    held = HeldText(_new_number(tx, actor.shop_id), actor.chat.id, actor.member.id, message_id, tx.now, text)
    tx.sql.execute(insert(held_texts), {"shop_id": actor.shop_id, **asdict(held)})
    return held


def counter_name(shop_id: int) -> str:
    """Where the shop's last number is kept among SQLite's own counters, as the format has no column for it."""
    return f"{held_texts.name}/{shop_id}"


def _new_number(tx: Tx, shop_id: int) -> int:
    """A number that the shop has never used, so that an old button cannot settle a newer text."""
    counter = counter_name(shop_id)
    used = tx.sql.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = ?", (counter,)).scalar()
    highest = tx.sql.scalar(select(func.max(held_texts.c.number)).where(held_texts.c.shop_id == shop_id))
    number: int = max(used or 0, highest or 0) + 1
    skip_ids(tx, counter, number)
    return number


def of_shop(tx: Tx, shop_id: int) -> list[HeldText]:
    """The shop's held texts, newest first."""
    query = select(*(held_texts.c[field.name] for field in fields(HeldText))).where(held_texts.c.shop_id == shop_id)
    return [HeldText(*row) for row in tx.sql.execute(query.order_by(held_texts.c.number.desc()))]


def remove(tx: Tx, shop_id: int, number: int) -> None:
    tx.sql.execute(delete(held_texts).where(held_texts.c.shop_id == shop_id, held_texts.c.number == number))


def remove_message(tx: Tx, chat_id: int, message_id: str) -> None:
    tx.sql.execute(delete(held_texts).where(held_texts.c.chat_id == chat_id, held_texts.c.message_id == message_id))


def remove_older(tx: Tx, shop_id: int, moment: float) -> int:
    older = (held_texts.c.shop_id == shop_id, held_texts.c.held_at < moment)
    return tx.sql.execute(delete(held_texts).where(*older)).rowcount
