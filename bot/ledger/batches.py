"""A batch is what gets one answer: a message, a burst of them, a file, or screenshots sent together."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, bindparam, delete, exists, func, insert, select, update

from bot.domain.submissions import Doubt
from bot.domain.unreadable import Cause
from bot.intake.captions import Caption
from bot.ledger.database import Tx, Work
from bot.ledger.schema import batches, chats, entries, jobs, uploads
from models.results import Refusal

LIVE_SIZE = 30  # somebody is waiting for a batch up to this size; a larger one is bulk, and gets a workbook


class Kind(StrEnum):
    MESSAGE = "message"
    BURST = "burst"
    FILE = "file"
    PICTURES = "pictures"


class Stage(StrEnum):
    UNREAD = "unread"  # its uploads have yet to become reviews
    ASKING = "asking"  # its sender has to name a column
    STORED = "stored"
    ANSWERED = "answered"


@dataclass(frozen=True, slots=True)
class Notes:
    """How a batch was read, and what in it was no review."""

    caption: Caption = field(default_factory=Caption)
    words: str = ""  # a picture's caption, masked: it is the review if the picture holds none. Kept until that is known
    author: int | None = None  # a checksum of whoever wrote the last forward, unless that is its sender
    own_lines: tuple[str, ...] = ()  # ids of forwards that its sender wrote, while nobody else's has come
    column: str | None = None
    empty: int = 0
    default_texts: int = 0
    skipped: int = 0
    chatter: int = 0
    replies: int = 0  # the merchant's own
    bad_pictures: int = 0
    unread_dates: int = 0
    refused: dict[Refusal, int] = field(default_factory=dict)
    doubt: Doubt | None = None
    unreadable: Cause | None = None
    details: tuple[str, ...] = ()
    attempts: int = 0  # at reading its uploads
    edited: bool = False  # it is a message as edited
    superseded: bool = False  # one of its messages has since been edited
    overtaken: bool = False  # its sender has since changed another review, and may mean that by /undo


@dataclass(frozen=True, slots=True)
class Batch:
    id: int
    chat_id: int
    person_id: int
    message_id: str
    thread: str | None
    kind: Kind
    stage: Stage
    opened_at: float
    closes_at: float
    size: int
    notes: Notes
    digest: str | None
    told_at: float | None

    @property
    def is_text(self) -> bool:
        return self.kind in (Kind.MESSAGE, Kind.BURST)


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    key: str
    fault: str | None = None


_NOTES = TypeAdapter(Notes)
_BY_ID = select(batches).where(batches.c.id == bindparam("id"))
_AT_STAGE = (
    select(batches)
    .join(chats)
    .where(batches.c.stage == bindparam("stage"), chats.c.platform.in_(bindparam("platforms")))
    .order_by(batches.c.id)
)


def _batch(row: Row[Any]) -> Batch:
    parsed = {"kind": Kind(row.kind), "stage": Stage(row.stage), "notes": _NOTES.validate_json(row.notes)}
    return Batch(**{**row._asdict(), **parsed})


def _first(tx: Tx, *conditions: ColumnElement[bool]) -> Batch | None:
    row = tx.sql.execute(select(batches).where(*conditions).order_by(batches.c.id.desc()).limit(1)).first()
    return _batch(row) if row else None


def by_id(tx: Tx, batch_id: int) -> Batch | None:
    row = tx.sql.execute(_BY_ID, {"id": batch_id}).first()
    return _batch(row) if row else None


def last_of(tx: Tx, chat_id: int, person_id: int) -> Batch | None:
    return _first(tx, batches.c.chat_id == chat_id, batches.c.person_id == person_id)


def last_with_reviews(tx: Tx, chat_id: int, person_id: int) -> Batch | None:
    """Something that was refused whole, or edited since, left nothing to take back."""
    substantial = exists().where(entries.c.batch_id == batches.c.id) | batches.c.stage.in_([Stage.UNREAD, Stage.ASKING])
    return _first(tx, batches.c.chat_id == chat_id, batches.c.person_id == person_id, substantial)


def of_message(tx: Tx, chat_id: int, message_id: str) -> Batch | None:
    return _first(tx, batches.c.chat_id == chat_id, batches.c.message_id == message_id)


def asking(tx: Tx, chat_id: int, person_id: int) -> Batch | None:
    theirs = (batches.c.chat_id == chat_id, batches.c.person_id == person_id)
    return _first(tx, *theirs, batches.c.stage == Stage.ASKING)


def twin_of(tx: Tx, batch: Batch, shop_id: int) -> Batch | None:
    """The shop's last batch with the same content."""
    ours = batches.c.chat_id.in_(select(chats.c.id).where(chats.c.shop_id == shop_id))
    return _first(tx, batches.c.digest == batch.digest, batches.c.id != batch.id, ours) if batch.digest else None


def create(tx: Tx, chat_id: int, person_id: int, message_id: str, thread: str | None, kind: Kind) -> Batch:
    stage = Stage.UNREAD if kind in (Kind.FILE, Kind.PICTURES) else Stage.STORED
    fields = {"chat_id": chat_id, "person_id": person_id, "message_id": message_id, "thread": thread, "kind": kind}
    created = insert(batches).values(**fields, stage=stage, opened_at=tx.now, closes_at=tx.now, notes="{}")
    return _batch(tx.sql.execute(created.returning(batches)).one())


def save(tx: Tx, batch: Batch) -> None:
    """Its size is left alone: bot.ledger.entries keeps that."""
    fields = {name: getattr(batch, name) for name in ("stage", "closes_at", "digest", "told_at")}
    notes = _NOTES.dump_json(batch.notes, exclude_defaults=True).decode()
    tx.sql.execute(update(batches).where(batches.c.id == batch.id).values(**fields, notes=notes))
    if batch.stage is Stage.UNREAD:
        tx.left.add(Work.UPLOADS)
    elif batch.stage is Stage.STORED and Work.JOBS not in tx.left:  # else its results will wake the answerer
        tx.left.add(Work.ANSWERS)


def note_overtaken(tx: Tx, batch_id: int) -> None:
    noted = func.json_set(batches.c.notes, "$.overtaken", func.json("true"))
    tx.sql.execute(update(batches).where(batches.c.id == batch_id).values(notes=noted))


def remove(tx: Tx, batch_id: int) -> None:
    tx.sql.execute(delete(batches).where(batches.c.id == batch_id))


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
    tx.sql.execute(
        update(batches).where(batches.c.id == batch_id).values(notes=func.json_remove(batches.c.notes, "$.words"))
    )


def upload_keys(tx: Tx) -> set[str]:
    return set(tx.sql.scalars(select(uploads.c.key)))


def holding_uploads(tx: Tx, opened_before: float) -> list[Batch]:
    holding = select(batches).where(batches.c.id.in_(select(uploads.c.batch_id)), batches.c.opened_at < opened_before)
    return [_batch(row) for row in tx.sql.execute(holding)]
