"""When each rise was last seen, so that it is told once."""

from sqlalchemy import insert, select

from bot.ledger.database import Tx
from bot.ledger.schema import rises
from lexicons.labels import Attribute


def note_rise(tx: Tx, shop_id: int, attribute: Attribute) -> float | None:
    """Returns when this rise was last seen, if ever."""
    seen_at: float | None = tx.sql.scalar(
        select(rises.c.seen_at).where(rises.c.shop_id == shop_id, rises.c.attribute == attribute)
    )
    tx.sql.execute(insert(rises).prefix_with("OR REPLACE").values(shop_id=shop_id, attribute=attribute, seen_at=tx.now))
    return seen_at
