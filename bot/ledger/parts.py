"""Stores and reads the parts of reviews."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, exists, select, update

from bot.domain.batches import COPIES, Outcome
from bot.domain.parts import Content, Part, Precision, combine, digest, text_key
from bot.domain.reviews import Dating
from bot.domain.sameness import without_words
from bot.ledger.columns import dump_facets, listed
from bot.ledger.database import Tx, insert_many, next_id
from bot.ledger.schema import entries, parts

_AS_THEY_ARE = (
    *("text", "follow_up", "at", "follow_up_at", "source_id", "message"),
    *("stars", "seller_reply", "competitor", "received_at"),
)
_IS_COPY = ~exists().where(entries.c.part_id == parts.c.id, entries.c.outcome.not_in(COPIES))
_PARTS = select(parts, _IS_COPY.label("is_copy"))


class StoredPart(NamedTuple):
    id: int
    part: Part
    text_key: str  # these two are all that a forgotten part keeps of its text and its order
    order_key: str | None
    forgotten: bool = False
    is_copy: bool = False  # of a colleague's review: it helps to recognise the review, and changes nothing in it


def _stored(row: Row[Any]) -> StoredPart:
    part = Part(
        **{name: getattr(row, name) for name in _AS_THEY_ARE},
        dating=Dating(row.dating),
        precision=Precision(row.precision),
        order=row.order_number,
        facets=json.loads(row.facets),
    )
    return StoredPart(row.id, part, row.text_key, row.order_key, row.forgotten, row.is_copy)


def keyed(part_id: int, part: Part) -> StoredPart:
    return StoredPart(part_id, part, text_key(part.text or part.follow_up), part.order and digest(part.order))


def blanked(stored: StoredPart) -> StoredPart:
    """The part as it is kept once its review is forgotten."""
    return stored._replace(part=without_words(stored.part), forgotten=True)


def content_of(found: Sequence[StoredPart]) -> Content:
    """What a review's parts come to, without the copies that colleagues sent."""
    return combine([stored.part for stored in found if not stored.is_copy])


def _row(stored: StoredPart) -> dict[str, Any]:
    part = stored.part
    return {name: getattr(part, name) for name in _AS_THEY_ARE} | {
        "id": stored.id,
        "forgotten": stored.forgotten,
        "text_key": stored.text_key,
        "order_key": stored.order_key,
        "dating": part.dating.value,
        "precision": part.precision.value,
        "order_number": part.order,
        "facets": dump_facets(part.facets),
    }


def of_reviews(tx: Tx, review_ids: Collection[int]) -> dict[int, list[StoredPart]]:
    """Each review's parts, in order of arrival."""
    found = defaultdict(list)
    for row in tx.sql.execute(_PARTS.where(parts.c.review_id.in_(listed(review_ids))).order_by(parts.c.id)):
        found[row.review_id].append(_stored(row))
    return dict(found)


def first_free_id(tx: Tx) -> int:
    return next_id(tx, parts)


def add(tx: Tx, shop_id: int, new: Sequence[tuple[int, StoredPart]]) -> None:
    """Inserts parts, each given with its review's id."""
    insert_many(tx, parts, [_row(one) | {"review_id": review} for review, one in new], shop_id=shop_id)


def overwrite(tx: Tx, part_id: int, part: Part) -> None:
    tx.sql.execute(update(parts).where(parts.c.id == part_id), _row(keyed(part_id, part)))


def blank(tx: Tx, review_ids: Collection[int]) -> None:
    """Deletes the words of these reviews' parts."""
    found = (stored for its_parts in of_reviews(tx, review_ids).values() for stored in its_parts)
    if rows := [_row(blanked(stored)) | {"part_id": stored.id} for stored in found if not stored.forgotten]:
        tx.sql.execute(update(parts).where(parts.c.id == bindparam("part_id")), rows)


def of_batch(tx: Tx, batch_id: int, *outcomes: Outcome) -> list[tuple[int, StoredPart]]:
    """The part of each of a batch's rows, or of the rows with those outcomes, with its review's id."""
    brought = entries.alias()
    query = _PARTS.join(brought, brought.c.part_id == parts.c.id).where(brought.c.batch_id == batch_id)
    query = query.where(~parts.c.forgotten, brought.c.outcome.in_(outcomes or list(Outcome)))
    return [(row.review_id, _stored(row)) for row in tx.sql.execute(query.order_by(brought.c.position))]
