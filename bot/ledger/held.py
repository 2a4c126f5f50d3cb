"""Texts that may be a request or a review. They count for nothing until their sender says which."""

from dataclasses import asdict, dataclass, fields

from sqlalchemy import delete, func, insert, select

from bot.domain.shops import Actor
from bot.ledger.database import Tx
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
    last = tx.sql.scalar(select(func.max(held_texts.c.number)).where(held_texts.c.shop_id == actor.shop_id))
    held = HeldText((last or 0) + 1, actor.chat.id, actor.member.id, message_id, tx.now, text)
    tx.sql.execute(insert(held_texts), {"shop_id": actor.shop_id, **asdict(held)})
    return held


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
