"""Turns a batch's file, or the text found in its pictures, into reviews."""

import hashlib
import logging
import time
from dataclasses import replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from bot.admission import prepared
from bot.chat.replies.unreadable import ask_for_column
from bot.domain.unreadable import Cause, Unreadable
from bot.domain.verdicts import Dating
from bot.intake.files import read_file
from bot.intake.reading import Draft, Reading
from bot.intake.screenshots import read_screenshots
from bot.ledger import batches, entries, outbox, shops
from bot.ledger.batches import Batch, Kind, Stage, Upload
from bot.ledger.database import LedgerBusy
from bot.ledger.shops import Chat
from bot.service.context import Context
from models.page import Page

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 500  # for each transaction, so that other chats get their turn in between
_MOST_ATTEMPTS = 4  # a file that kills the process must not do so after every restart


class Reader:
    """One runs for files and one for pictures. A file read again after a crash goes on from its last stored row."""

    def __init__(self, context: Context, kind: Kind) -> None:
        self._context = context
        self._ledger = context.ledger
        self._kind = kind
        self._begun: int | None = None  # tried again after a full disk, it is still the same attempt

    def step(self) -> float | None:
        with self._ledger.read() as tx:
            unread = [b for b in batches.unanswered(tx, self._context.platforms, Stage.UNREAD) if b.kind is self._kind]
            ready = [batch for batch in unread if batch.closes_at <= tx.now and batches.is_scanned(tx, batch.id)]
            closing = [batch.closes_at - tx.now for batch in unread if batch.closes_at > tx.now]
        for batch in {batch.chat_id: batch for batch in reversed(ready)}.values():  # each chat's oldest
            self._take(batch.id)
            self._context.attachments.sweep()
        return 0 if ready else min(closing, default=None)

    def _take(self, batch_id: int) -> None:
        with self._ledger.write() as tx:
            batch = batches.by_id(tx, batch_id)
            if batch is None or not batches.is_scanned(tx, batch_id):
                return
            attempts = max(1, batch.notes.attempts + (batch_id != self._begun))
            batches.save(tx, replace(batch, notes=replace(batch.notes, attempts=attempts)))
            chat, uploads = shops.chat_by_id(tx, batch.chat_id), batches.uploads_of(tx, batch_id)
        self._begun = batch_id
        try:
            if attempts > _MOST_ATTEMPTS:
                raise Unreadable(Cause.NOT_READ)
            self._store(chat, *self._read(chat, batch, uploads))
        except Unreadable as refusal:
            self._refuse(chat, batch_id, refusal)
        except LedgerBusy:
            raise
        except Exception:
            log.exception("An upload could not be read")
            self._refuse(chat, batch_id, Unreadable(Cause.NOT_READ))

    def _read(self, chat: Chat, batch: Batch, uploads: list[Upload]) -> tuple[Batch, Reading]:
        folder, voice = self._context.attachments, self._context.voice(chat)
        today = voice.local(batch.opened_at).date()
        contents = [content for upload in uploads if (content := folder.content(upload.key)) is not None]
        if not contents:
            raise Unreadable(Cause.NOT_READ)
        notes = batch.notes
        if batch.kind is Kind.FILE:
            reading = read_file(contents[0], uploads[0].name, voice.zone, today=today, column=notes.column)
        elif pages := [page for upload in uploads if (page := folder.page(upload.key))]:
            reading = _read_pictures(pages, batch, voice.zone, today)
            notes = replace(notes, bad_pictures=len(uploads) - len(pages))
        else:
            raise Unreadable(Cause(uploads[0].fault or Cause.NOT_READ))
        digest = hashlib.sha256(b"".join(contents) + (reading.column or notes.words).encode()).hexdigest()
        return replace(batch, notes=notes, digest=digest), reading

    def _store(self, chat: Chat, batch: Batch, reading: Reading) -> None:
        accepted, notes = prepared(batch, reading, batch.opened_at, undated=Dating.UNKNOWN)
        while True:
            with self._ledger.write() as tx:
                current = batches.by_id(tx, batch.id)
                if current is None:  # undone meanwhile
                    return None
                if current.size >= len(accepted):
                    if current.notes.caption != notes.caption:
                        entries.relabel(tx, batch.id, current.notes.caption, notes.caption)
                    finished = replace(notes, caption=current.notes.caption)
                    batches.save(tx, replace(current, stage=Stage.STORED, notes=finished, digest=batch.digest))
                    return batches.drop_uploads(tx, batch.id)
                rows = accepted[current.size : current.size + _ROWS_AT_ONCE]
                twin = batches.twin_of(tx, batch, chat.shop.id)
                entries.enter(tx, chat.shop.id, current, rows, batch.message_id, twin=twin)
            time.sleep(0.002)  # a lock is not fair: without a pause we would take it again at once

    def _refuse(self, chat: Chat, batch_id: int, refusal: Unreadable) -> None:
        with self._ledger.write() as tx:
            if (batch := batches.by_id(tx, batch_id)) is None:
                return
            batch = replace(batch, notes=replace(batch.notes, unreadable=refusal.cause, details=refusal.details))
            if refusal.cause in (Cause.WHICH_COLUMN, Cause.NO_SUCH_COLUMN):
                question = ask_for_column(self._context.voice(chat), refusal.details, refusal.samples)
                outbox.post(tx, chat.destination(batch.message_id, batch.thread), question)
                batches.save(tx, replace(batch, stage=Stage.ASKING))
            else:
                batches.save(tx, replace(batch, stage=Stage.STORED))
                batches.drop_uploads(tx, batch_id)


def _read_pictures(pages: list[Page], batch: Batch, zone: ZoneInfo, today: date) -> Reading:
    try:
        return read_screenshots(pages, zone, today=today)
    except Unreadable:
        if not batch.notes.words:
            raise
    # A photo of the fruit, with the buyer's words under it.
    return Reading((Draft(batch.notes.words, written_at=datetime.fromtimestamp(batch.opened_at, zone)),))
