"""What a shop has said that its tables' columns hold."""

from sqlalchemy import delete, insert, select

from bot.ledger.database import Tx
from bot.ledger.schema import column_choices


def of_shop(tx: Tx, shop_id: int) -> dict[str, str]:
    """For each header, the facet that it gives, or "" where it is left out."""
    ours = select(column_choices).where(column_choices.c.shop_id == shop_id).order_by(column_choices.c.header)
    return {row.header: row.facet for row in tx.sql.execute(ours)}


def save(tx: Tx, shop_id: int, header: str, facet: str) -> None:
    row = {"shop_id": shop_id, "header": header, "facet": facet}
    tx.sql.execute(insert(column_choices).prefix_with("OR REPLACE"), row)


def remove(tx: Tx, shop_id: int, header: str) -> None:
    tx.sql.execute(delete(column_choices).where(column_choices.c.shop_id == shop_id, column_choices.c.header == header))
