"""Rows of order tables, which give their facets to the reviews with the same order numbers."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Select, insert, select

from bot.domain.batches import Batch
from bot.domain.facets import Facets
from bot.domain.parts import digest
from bot.domain.submissions import Order, order_facets
from bot.ledger.columns import dump_facets, listed
from bot.ledger.database import Tx
from bot.ledger.schema import orders, parts


def add(tx: Tx, batch: Batch, rows: Sequence[Order], first_position: int) -> list[int]:
    """Stores rows of an order table, and returns the ids of the reviews that have those orders."""
    shared = {"batch_id": batch.id, "shop_id": batch.shop_id}
    keys = [digest(order.number) for order in rows]
    tx.sql.execute(
        insert(orders).prefix_with("OR REPLACE"),
        [
            shared | {"position": position, "order_key": key, "facets": dump_facets(order.facets)}
            for position, (key, order) in enumerate(zip(keys, rows, strict=True), first_position)
        ],
    )
    return _reviews_with(tx, batch.shop_id, listed(keys))


def reviews_of_batch(tx: Tx, batch: Batch) -> list[int]:
    return _reviews_with(tx, batch.shop_id, select(orders.c.order_key).where(orders.c.batch_id == batch.id))


def by_number(tx: Tx, shop_id: int, numbers: Collection[str]) -> dict[str, Facets]:
    """Each order's facets, from all the tables that have it."""
    wanted = {digest(number): number for number in numbers}
    query = select(orders).where(orders.c.shop_id == shop_id, orders.c.order_key.in_(listed(wanted)))
    tables: defaultdict[str, defaultdict[int, list[Facets]]] = defaultdict(lambda: defaultdict(list))
    for row in tx.sql.execute(query) if wanted else ():
        tables[wanted[row.order_key]][row.batch_id].append(json.loads(row.facets))
    return {number: order_facets(rows for _, rows in sorted(found.items())) for number, found in tables.items()}


def _reviews_with(tx: Tx, shop_id: int, keys: Select[tuple[str]]) -> list[int]:
    found = select(parts.c.review_id).where(parts.c.shop_id == shop_id, parts.c.order_key.in_(keys))
    return list(set(tx.sql.scalars(found.where(parts.c.order_key.is_not(None), ~parts.c.forgotten))))
