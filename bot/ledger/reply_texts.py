"""A shop's own remedies and templates for draft replies."""

from sqlalchemy import delete, insert, select

from bot.domain.reply_texts import TextKind
from bot.ledger.database import Tx
from bot.ledger.schema import reply_texts


def of_shop(tx: Tx, shop_id: int, kind: TextKind) -> dict[str, str]:
    """The shop's texts of one kind, by topic."""
    ours = (reply_texts.c.shop_id == shop_id, reply_texts.c.kind == kind)
    return dict(tx.sql.execute(select(reply_texts.c.topic, reply_texts.c.text).where(*ours)).all())


def save(tx: Tx, shop_id: int, kind: TextKind, topic: str, text: str) -> None:
    tx.sql.execute(
        insert(reply_texts).prefix_with("OR REPLACE").values(shop_id=shop_id, kind=kind, topic=topic, text=text)
    )


def remove(tx: Tx, shop_id: int, kind: TextKind, topic: str) -> bool:
    this = (reply_texts.c.shop_id == shop_id, reply_texts.c.kind == kind, reply_texts.c.topic == topic)
    return tx.sql.execute(delete(reply_texts).where(*this)).rowcount > 0
