"""Stores and reads the parts of reviews."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, select, update

from bot.domain.batches import Outcome
from bot.domain.parts import Part, Precision, digest, text_key
from bot.domain.reviews import Dating
from bot.ledger.columns import dump_facets, listed
from bot.ledger.database import Tx, insert_many, next_id
from bot.ledger.schema import entries, parts

_AS_THEY_ARE = (
    *("text", "follow_up", "at", "follow_up_at", "source_id", "message"),
    *("stars", "seller_reply", "competitor", "received_at"),
)


class StoredPart(NamedTuple):
    id: int
    part: Part
    text_key: str  # these two are all that a forgotten part keeps of its text and its order
    order_key: str | None
    forgotten: bool = False


def _stored(row: Row[Any]) -> StoredPart:
    part = Part(
        **{name: getattr(row, name) for name in _AS_THEY_ARE},
        dating=Dating(row.dating),
        precision=Precision(row.precision),
        order=row.order_number,
        facets=json.loads(row.facets),
    )
    return StoredPart(row.id, part, row.text_key, row.order_key, row.forgotten)


def keyed(part_id: int, part: Part) -> StoredPart:
    return StoredPart(part_id, part, text_key(part.text or part.follow_up), part.order and digest(part.order))


def _row(stored: StoredPart) -> dict[str, Any]:
    part = stored.part
    return {name: getattr(part, name) for name in _AS_THEY_ARE} | {
        "id": stored.id,
        "text_key": stored.text_key,
        "order_key": stored.order_key,
        "dating": part.dating.value,
        "precision": part.precision.value,
        "order_number": part.order,
        "facets": dump_facets(part.facets),
    }


def of_reviews(tx: Tx, review_ids: Collection[int]) -> dict[int, list[StoredPart]]:
    """By review, in order of arrival."""
    found = defaultdict(list)
    for row in tx.sql.execute(select(parts).where(parts.c.review_id.in_(listed(review_ids))).order_by(parts.c.id)):
        found[row.review_id].append(_stored(row))
    return dict(found)


def first_free_id(tx: Tx) -> int:
    return next_id(tx, parts)


def add(tx: Tx, shop_id: int, new: Sequence[tuple[int, StoredPart]]) -> None:
    """Each part comes with its review's id."""
    insert_many(tx, parts, [_row(one) | {"review_id": review} for review, one in new], shop_id=shop_id)


def overwrite(tx: Tx, part_id: int, part: Part) -> None:
    tx.sql.execute(update(parts).where(parts.c.id == part_id), _row(keyed(part_id, part)))


def of_batch(tx: Tx, batch_id: int) -> list[tuple[int, StoredPart]]:
    """The parts that this batch's rows became or repeated, each with its review's id."""
    brought = select(entries.c.part_id).where(entries.c.batch_id == batch_id)
    rows = tx.sql.execute(select(parts).where(parts.c.id.in_(brought), ~parts.c.forgotten))
    return [(row.review_id, _stored(row)) for row in rows]


def new_in_batch(tx: Tx, batch_id: int) -> list[tuple[int, StoredPart]]:
    """The parts of the reviews that this batch brought first, each with its review's id."""
    brought = select(entries.c.part_id).where(entries.c.batch_id == batch_id, entries.c.outcome == Outcome.NEW)
    rows = tx.sql.execute(select(parts).where(parts.c.id.in_(brought), ~parts.c.forgotten))
    return [(row.review_id, _stored(row)) for row in rows]
