"""Rows of order tables, which give their facets to the reviews with the same order numbers."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Select, insert, select

from bot.domain.batches import Batch
from bot.domain.facets import Facets
from bot.domain.parts import digest
from bot.domain.submissions import Order
from bot.ledger.columns import dump_facets, listed
from bot.ledger.database import Tx
from bot.ledger.schema import orders, parts


def add(tx: Tx, batch: Batch, rows: Sequence[Order], first_position: int) -> list[int]:
    """Returns the ids of the reviews that they bear on."""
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


def by_number(tx: Tx, shop_id: int, numbers: Collection[str]) -> dict[str, list[Facets]]:
    """Each order's rows, from the latest table that has it."""
    wanted = {digest(number): number for number in numbers}
    query = select(orders).where(orders.c.shop_id == shop_id, orders.c.order_key.in_(listed(wanted)))
    tables: defaultdict[str, defaultdict[int, list[Facets]]] = defaultdict(lambda: defaultdict(list))
    for row in tx.sql.execute(query) if wanted else ():
        tables[wanted[row.order_key]][row.batch_id].append(json.loads(row.facets))
    return {number: by_batch[max(by_batch)] for number, by_batch in tables.items()}


def _reviews_with(tx: Tx, shop_id: int, keys: Select[tuple[str]]) -> list[int]:
    found = select(parts.c.review_id).where(parts.c.shop_id == shop_id, parts.c.order_key.in_(keys))
    return list(set(tx.sql.scalars(found.where(parts.c.order_key.is_not(None), ~parts.c.forgotten))))
