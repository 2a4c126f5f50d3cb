"""Deletes reviews for good."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, exists, func, select, update

from bot.domain.batches import Stage
from bot.ledger import facets, held, turns
from bot.ledger import parts as stored_parts
from bot.ledger.columns import listed
from bot.ledger.database import Tx
from bot.ledger.outbox import drop_held
from bot.ledger.schema import batches, entries, orders, parts, reviews, shops
from bot.ledger.shops import chats_of

_DAY = 86_400


def forget(tx: Tx, shop_id: int, review_ids: Collection[int]) -> None:
    """Deletes reviews. Their digests stay, so that a later export does not bring them back."""
    stored_parts.blank(tx, review_ids)
    tx.sql.execute(delete(reviews).where(reviews.c.id.in_(listed(review_ids))))
    _drop_leftovers(tx, shop_id)
    turns.forget_shop(tx, shop_id)  # a question may quote them


def count_older(tx: Tx, shop_id: int, days: int) -> int:
    """How many reviews and held texts arrived more than so many days ago."""
    texts = sum(text.held_at < tx.now - days * _DAY for text in held.of_shop(tx, shop_id))
    return texts + tx.sql.execute(select(func.count()).where(_older(tx, shop_id, days))).scalar_one()


def forget_expired(tx: Tx) -> int:
    """Deletes the reviews and held texts that have outlived their shop's limit, and returns how many."""
    total = 0
    turns.forget_expired(tx)
    limits = select(shops.c.id, shops.c.keep_days).where(shops.c.keep_days.is_not(None))
    for shop_id, days in tx.sql.execute(limits).all():
        for chat in chats_of(tx, shop_id):  # what has waited for it so long may quote them
            drop_held(tx, chat.address, older_than=tx.now - days * _DAY)
        total += held.remove_older(tx, shop_id, tx.now - days * _DAY)
        expired = parts.c.review_id.in_(select(reviews.c.id).where(_older(tx, shop_id, days)))
        their_orders = orders.c.order_key.in_(select(parts.c.order_key).where(expired))
        tx.sql.execute(delete(orders).where(orders.c.shop_id == shop_id, their_orders))
        tx.sql.execute(delete(parts).where(expired))
        if deleted := tx.sql.execute(delete(reviews).where(_older(tx, shop_id, days))).rowcount:
            _drop_leftovers(tx, shop_id)
            total += deleted
    return total


def _drop_leftovers(tx: Tx, shop_id: int) -> None:
    """Deletes the facets' values and the captions that no review needs. A caption may hold an order number."""
    facets.drop_unused_values(tx, shop_id)
    has_reviews = exists().where(entries.c.batch_id == batches.c.id, reviews.c.id == entries.c.review_id)
    read = (batches.c.shop_id == shop_id, batches.c.stage.in_([Stage.STORED, Stage.ANSWERED]))
    tx.sql.execute(update(batches).where(*read, batches.c.caption != "{}", ~has_reviews).values(caption="{}"))


def _older(tx: Tx, shop_id: int, days: int) -> ColumnElement[bool]:
    return (reviews.c.shop_id == shop_id) & (reviews.c.received_at < tx.now - days * _DAY)
