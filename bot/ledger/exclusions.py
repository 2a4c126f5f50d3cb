"""Groups of reviews that an admin has left out of the figures. A group goes by the number of its first review."""

from collections.abc import Collection

from sqlalchemy import delete, func, insert, literal, select

from bot.ledger.columns import listed
from bot.ledger.database import Tx
from bot.ledger.schema import exclusions, reviews


def add(tx: Tx, shop_id: int, numbers: Collection[int]) -> None:
    chosen = (reviews.c.shop_id == shop_id, reviews.c.number.in_(listed(numbers)))
    rows = select(reviews.c.id, reviews.c.shop_id, literal(min(numbers))).where(*chosen)
    tx.sql.execute(insert(exclusions).prefix_with("OR REPLACE").from_select(exclusions.c.keys(), rows))


def remove(tx: Tx, shop_id: int, number: int) -> int:
    """Puts back the group with that number, or with that review in it. Returns its size."""
    ours = exclusions.c.shop_id == shop_id
    its_group = select(exclusions.c.group_number).join(reviews).where(ours, reviews.c.number == number)
    group = tx.sql.scalar(its_group) or number
    return tx.sql.execute(delete(exclusions).where(ours, exclusions.c.group_number == group)).rowcount


def groups(tx: Tx, shop_id: int) -> dict[int, int]:
    """Each group's size, by its number."""
    sizes = select(exclusions.c.group_number, func.count()).where(exclusions.c.shop_id == shop_id)
    return dict(tx.sql.execute(sizes.group_by(exclusions.c.group_number)).all())
