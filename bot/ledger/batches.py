"""Stores and finds batches, and the uploads that wait in them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, bindparam, delete, exists, func, insert, select, update

from bot.domain.batches import LIVE_SIZE, Authors, Batch, Failure, Kind, Layout, Skip, Stage, Upload
from bot.domain.shops import Actor
from bot.domain.submissions import Caption
from bot.ledger.columns import listed
from bot.ledger.database import Tx, Work
from bot.ledger.schema import batches, chats, entries, jobs, orders, reviews, uploads
from bot.ledger.selecting import UNSAFE

_RECORDS: dict[str, TypeAdapter[Any]] = {
    "caption": TypeAdapter(Caption),
    "skipped": TypeAdapter(Mapping[Skip, int]),
    "layout": TypeAdapter(Layout),
    "authors": TypeAdapter(Authors),
    "failure": TypeAdapter(Failure | None),
}
_CHANGING = ("stage", "closes_at", "digest", "told_at", "attempts", "superseded", "overtaken", "photo_text")
_HAS_REVIEWS = exists().where(entries.c.batch_id == batches.c.id, reviews.c.id == entries.c.review_id)
_IS_UNSTORED = batches.c.stage.in_([Stage.UNREAD, Stage.ASKING])
RECENT_TABLES = 50  # a fortnight of daily exports from three stores
_BY_ID = select(batches).where(batches.c.id == bindparam("id"), batches.c.chat_id.is_not(None))
_SAVE = update(batches).where(batches.c.id == bindparam("batch_id"))
_AT_STAGE = (
    select(batches)
    .join(chats)
    .where(batches.c.stage == bindparam("stage"), chats.c.platform.in_(bindparam("platforms")))
    .order_by(batches.c.id)
)


def _batch(row: Row[Any]) -> Batch:
    records = {name: kind.validate_json(getattr(row, name)) for name, kind in _RECORDS.items()}
    records |= {"kind": Kind(row.kind), "stage": Stage(row.stage)}
    return Batch(**row._asdict() | records)


def _last(tx: Tx, *conditions: ColumnElement[bool]) -> Batch | None:
    row = tx.sql.execute(select(batches).where(*conditions).order_by(batches.c.id.desc()).limit(1)).first()
    return _batch(row) if row else None


def _sent_by(actor: Actor) -> ColumnElement[bool]:
    return (batches.c.chat_id == actor.chat.id) & (batches.c.person_id == actor.member.id)


def by_id(tx: Tx, batch_id: int) -> Batch | None:
    """The batch, or None where it was undone or its chat was removed."""
    row = tx.sql.execute(_BY_ID, {"id": batch_id}).first()
    return _batch(row) if row else None


def last_of(tx: Tx, actor: Actor) -> Batch | None:
    return _last(tx, _sent_by(actor))


def last_with_reviews(tx: Tx, actor: Actor) -> Batch | None:
    return _last(tx, _sent_by(actor), _HAS_REVIEWS | _IS_UNSTORED)


def last_with_content(tx: Tx, actor: Actor) -> Batch | None:
    """The actor's last batch that can be taken back: not one that was refused whole, or edited since."""
    has_orders = exists().where(orders.c.batch_id == batches.c.id)
    return _last(tx, _sent_by(actor), _HAS_REVIEWS | has_orders | _IS_UNSTORED)


def tables_of(tx: Tx, shop_id: int, limit: int | None = None) -> list[Batch]:
    """The shop's batches that were read from a table, the newest first."""
    has_columns = func.json_extract(batches.c.layout, "$.columns").is_not(None)
    ours = select(batches).where(batches.c.shop_id == shop_id, batches.c.chat_id.is_not(None), has_columns)
    return [_batch(row) for row in tx.sql.execute(ours.order_by(batches.c.id.desc()).limit(limit))]


def of_message(tx: Tx, chat_id: int, message_id: str) -> Batch | None:
    return _last(tx, batches.c.chat_id == chat_id, batches.c.message_id == message_id)


def asking(tx: Tx, actor: Actor) -> Batch | None:
    return _last(tx, _sent_by(actor), batches.c.stage == Stage.ASKING)


def create(tx: Tx, actor: Actor, message_id: str, thread: str | None, kind: Kind) -> Batch:
    stage = Stage.UNREAD if kind in (Kind.FILE, Kind.PICTURES) else Stage.STORED
    sender = {"shop_id": actor.shop_id, "chat_id": actor.chat.id, "person_id": actor.member.id}
    fields = {"message_id": message_id, "thread": thread, "kind": kind, "stage": stage}
    created = insert(batches).returning(batches)
    return _batch(tx.sql.execute(created, sender | fields | {"opened_at": tx.now, "closes_at": tx.now}).one())


def save(tx: Tx, batch: Batch) -> None:
    """Saves all but its size, which bot.ledger.entries keeps."""
    fields = {name: getattr(batch, name) for name in _CHANGING}
    for name, kind in _RECORDS.items():
        fields[name] = kind.dump_json(getattr(batch, name), exclude_defaults=True).decode()
    tx.sql.execute(_SAVE, fields | {"batch_id": batch.id})
    if batch.stage is Stage.UNREAD:
        tx.left.add(Work.UPLOADS)
    elif batch.stage is Stage.STORED and Work.JOBS not in tx.left:  # else its results will wake the answerer
        tx.left.add(Work.ANSWERS)


def remove(tx: Tx, batch_id: int) -> None:
    tx.sql.execute(delete(batches).where(batches.c.id == batch_id))


def close_all(tx: Tx, chat_id: int) -> None:
    """Ends the batches of a chat that is being removed. Nobody is left to answer, and its files are not read."""
    theirs = batches.c.chat_id == chat_id
    tx.sql.execute(delete(uploads).where(uploads.c.batch_id.in_(select(batches.c.id).where(theirs))))
    tx.sql.execute(update(batches).where(theirs).values(stage=Stage.ANSWERED, photo_text=""))


def unanswered(tx: Tx, platforms: Collection[str], stage: Stage) -> list[Batch]:
    return [_batch(row) for row in tx.sql.execute(_AT_STAGE, {"stage": stage, "platforms": list(platforms)})]


def is_busy(tx: Tx, chat_id: int) -> bool:
    open_here = (batches.c.stage.in_([Stage.UNREAD, Stage.STORED]), batches.c.chat_id + 0 == chat_id)
    return bool(tx.sql.scalar(select(exists().where(*open_here))))


def _jobs_of(batch_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    return (entries.c.batch_id == batch_id) & (jobs.c.review_id == entries.c.review_id)


# A batch's last review is the likeliest to wait.
_LAST_WAITING = select(entries.c.position).where(_jobs_of(batches.c.id)).order_by(entries.c.position.desc()).limit(1)
_ANALYSED = _AT_STAGE.where(
    (batches.c.size > LIVE_SIZE) == bindparam("large"), _LAST_WAITING.scalar_subquery().is_(None)
)


def analysed(tx: Tx, platforms: Collection[str], *, large: bool) -> list[Batch]:
    """Unanswered batches with no review left waiting."""
    rows = tx.sql.execute(_ANALYSED, {"stage": Stage.STORED, "platforms": list(platforms), "large": large})
    return [_batch(row) for row in rows]


def count_waiting(tx: Tx, batch_id: int) -> int:
    return tx.sql.execute(select(func.count()).where(_jobs_of(batch_id))).scalar_one()


def unsafe_after_answer(tx: Tx, review_ids: Collection[int]) -> dict[int, list[int]]:
    """By shop, the numbers of the safety complaints among these reviews whose batches have all been answered."""
    unanswered = exists().where(
        entries.c.review_id == reviews.c.id, batches.c.id == entries.c.batch_id, batches.c.stage != Stage.ANSWERED
    )
    late = select(reviews.c.shop_id, reviews.c.number).where(reviews.c.id.in_(listed(review_ids)), UNSAFE, ~unanswered)
    found = defaultdict(list)
    for shop_id, number in tx.sql.execute(late):
        found[shop_id].append(number)
    return dict(found)


def is_scanned(tx: Tx, batch_id: int) -> bool:
    return not tx.sql.scalar(select(exists().where(uploads.c.batch_id == batch_id, jobs.c.upload_id == uploads.c.id)))


def add_upload(tx: Tx, batch_id: int, upload: Upload) -> int:
    added = insert(uploads).values(batch_id=batch_id, name=upload.name, key=upload.key, fault=upload.fault)
    return int(tx.sql.execute(added.returning(uploads.c.id)).scalar_one())


def uploads_of(tx: Tx, batch_id: int) -> list[Upload]:
    listed = select(uploads.c.name, uploads.c.key, uploads.c.fault).where(uploads.c.batch_id == batch_id)
    return [Upload(*row) for row in tx.sql.execute(listed.order_by(uploads.c.id))]


def drop_uploads(tx: Tx, batch_id: int) -> None:
    tx.sql.execute(delete(uploads).where(uploads.c.batch_id == batch_id))
    tx.sql.execute(update(batches).where(batches.c.id == batch_id).values(photo_text=""))


def upload_keys(tx: Tx) -> set[str]:
    return set(tx.sql.scalars(select(uploads.c.key)))


def holding_uploads(tx: Tx, opened_before: float) -> list[Batch]:
    holding = select(batches).where(batches.c.id.in_(select(uploads.c.batch_id)), batches.c.opened_at < opened_before)
    return [_batch(row) for row in tx.sql.execute(holding)]
