"""Turns a batch's file, or the text found in its pictures, into reviews."""

import hashlib
import logging
import time
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from zoneinfo import ZoneInfo

from bot.actions.admission import SentRows
from bot.actions.uploading import relabel, store_orders, store_rows, with_inferred_store
from bot.chat.replies.unreadable import ask_for_column
from bot.domain.batches import Batch, Failure, Kind, Layout, Skip, Stage, Upload
from bot.domain.reviews import Dating
from bot.domain.shops import Chat
from bot.domain.unreadable import Cause, Unreadable
from bot.intake.files import read_file
from bot.intake.parts import to_parts
from bot.intake.reading import Draft, Reading
from bot.intake.screenshots import read_screenshots
from bot.ledger import batches, column_choices, jobs, outbox, shops
from bot.ledger.database import LedgerBusy, Tx
from bot.service.context import Context
from bot.service.work.loop import Pending, Step
from models.page import Page

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.002  # a lock is not fair: without a pause we would take it again at once
_MAX_ATTEMPTS = 4  # a file that kills the process must not do so after every restart


class Reader:
    """Reads the uploads of one kind. A file that is read again after a crash goes on from its last stored row."""

    def __init__(self, context: Context, kind: Kind) -> None:
        self._context = context
        self._ledger = context.ledger
        self._kind = kind
        self._begun: dict[int, int] = {}  # each shop's batch: tried again after a full disk, it is the same attempt

    def pending(self) -> Pending:
        with self._ledger.read() as tx:
            unread = [b for b in batches.unanswered(tx, self._context.platforms, Stage.UNREAD) if b.kind is self._kind]
            ready = [batch for batch in unread if batch.closes_at <= tx.now and batches.is_scanned(tx, batch.id)]
            closing = [batch.closes_at - tx.now for batch in unread if batch.closes_at > tx.now]
        oldest: dict[int, Step] = {}
        for batch in ready:
            oldest.setdefault(batch.shop_id, partial(self._take, batch.id))
        return oldest, min(closing, default=None)

    def _take(self, batch_id: int) -> None:
        with self._ledger.write() as tx:
            batch = batches.by_id(tx, batch_id)
            if batch is None or batch.stage is not Stage.UNREAD or not batches.is_scanned(tx, batch_id):
                return
            batch = replace(batch, attempts=max(1, batch.attempts + (batch_id != self._begun.get(batch.shop_id))))
            batches.save(tx, batch)
            chat, uploads = shops.chat_by_id(tx, batch.chat_id), batches.uploads_of(tx, batch_id)
        self._begun[batch.shop_id] = batch_id
        try:
            if batch.attempts > _MAX_ATTEMPTS:
                raise Unreadable(Cause.NOT_READ)
            self._store(*self._read(chat, batch, uploads))
        except Unreadable as refusal:
            self._refuse(chat, batch_id, refusal)
        except LedgerBusy:
            raise
        except Exception:
            log.exception("An upload could not be read")
            self._refuse(chat, batch_id, Unreadable(Cause.NOT_READ))
        self._context.attachments.sweep()

    def _read(self, chat: Chat, batch: Batch, uploads: list[Upload]) -> tuple[Batch, Reading]:
        folder, voice = self._context.attachments, self._context.voice(chat)
        today = voice.local(batch.opened_at).date()
        contents = [content for upload in uploads if (content := folder.content(upload.key)) is not None]
        if not contents:
            raise Unreadable(Cause.NOT_READ)
        if batch.kind is Kind.FILE:
            with self._ledger.read() as tx:
                choices = column_choices.of_shop(tx, batch.shop_id)
            reading = read_file(
                contents[0], uploads[0].name, voice.zone, today=today, column=batch.layout.column, facet_columns=choices
            )
        elif pages := [page for upload in uploads if (page := folder.page(upload.key))]:
            batch, reading = _read_pictures(
                pages, batch.skipping({Skip.BAD_PICTURE: len(uploads) - len(pages)}), voice.zone, today
            )
        else:
            raise Unreadable(Cause(uploads[0].fault or Cause.NOT_READ))
        digest = hashlib.sha256(b"".join(contents) + (reading.column or batch.photo_text).encode()).hexdigest()
        layout = Layout(reading.column, reading.columns, unread_dates=reading.unread_dates, orders=len(reading.orders))
        return replace(batch, layout=layout, digest=digest), reading

    def _store(self, batch: Batch, reading: Reading) -> None:
        rows, skipped = to_parts(reading, batch.caption, batch.opened_at, undated=Dating.UNKNOWN)
        with self._ledger.read() as tx:
            sent = SentRows(tx, batch, rows, is_export=True)
        sent.note_stored(0, batch.size)
        stored_orders = 0
        while True:
            with self._ledger.write() as tx:
                if (current := batches.by_id(tx, batch.id)) is None:  # undone meanwhile
                    return
                size = _chunk_size(tx)
                if some_orders := reading.orders[stored_orders : stored_orders + size]:
                    store_orders(tx, current, some_orders, stored_orders)
                elif current.size < len(rows):
                    store_rows(tx, current, sent, size)
                else:
                    if current.caption != batch.caption:  # edited meanwhile
                        relabel(tx, current, batch.caption)
                    batch = batch if current.caption == batch.caption else replace(batch, caption=current.caption)
                    batch = with_inferred_store(tx, batch)
                    batches.save(tx, replace(batch.skipping(skipped), stage=Stage.STORED, told_at=current.told_at))
                    batches.drop_uploads(tx, batch.id)
                    return
            stored_orders += len(some_orders)
            time.sleep(_PAUSE_SECONDS)

    def _refuse(self, chat: Chat, batch_id: int, refusal: Unreadable) -> None:
        with self._ledger.write() as tx:
            if (batch := batches.by_id(tx, batch_id)) is None:
                return
            batch = replace(batch, failure=Failure(refusal.cause, refusal.details))
            if refusal.cause in (Cause.WHICH_COLUMN, Cause.NO_SUCH_COLUMN):
                question = ask_for_column(self._context.voice(chat), refusal.details, refusal.samples)
                outbox.post(tx, chat.destination(batch.message_id, batch.thread), question)
                batches.save(tx, replace(batch, stage=Stage.ASKING))
            else:
                batches.save(tx, replace(batch, stage=Stage.STORED))
                batches.drop_uploads(tx, batch_id)


def _chunk_size(tx: Tx) -> int:
    """How many rows to store in one transaction.

    Large chunks store a file sooner. But a live review takes five writes, and each of them waits for a chunk or two.
    """
    return 100 if jobs.has_live_work(tx) else 500


def _read_pictures(pages: list[Page], batch: Batch, zone: ZoneInfo, today: date) -> tuple[Batch, Reading]:
    try:
        return batch, read_screenshots(pages, zone, today=today)
    except Unreadable:
        if not batch.photo_text:
            raise
    # A photo of the fruit, with the buyer's words under it.
    words = Draft(batch.photo_text, written_at=datetime.fromtimestamp(batch.opened_at, zone))
    return replace(batch, caption=replace(batch.caption, unused=False)), Reading((words,))
