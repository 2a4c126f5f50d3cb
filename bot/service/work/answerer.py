"""Answers each batch once all its reviews are judged, and raises the alerts that it calls for."""

import logging
from dataclasses import replace

from bot.alerts import alert_rise, alert_unsafe, look_for_rises
from bot.chat.replies.batch import MOST_LISTED, Outcome, batch_reply
from bot.chat.replies.voice import lines
from bot.chat.replies.workbook import workbook
from bot.domain.replies import Reply
from bot.insights.findings import find
from bot.insights.rises import Rise
from bot.ledger import batches, entries, outbox, reviews, shops
from bot.ledger.batches import LIVE_SIZE, Batch, Stage
from bot.ledger.database import LedgerBusy, Tx
from bot.ledger.reviews import Selection
from bot.ledger.shops import Chat
from bot.service.context import Context

log = logging.getLogger(__name__)

_A_TURN = 3  # batches of one chat, before the others are looked at again


class Answerer:
    """One runs for the batches that somebody waits for, and one for those that get a workbook."""

    def __init__(self, context: Context, *, large: bool) -> None:
        self._context = context
        self._ledger = context.ledger
        self._large = large

    def step(self) -> float | None:
        with self._ledger.read() as tx:
            now, analysed = tx.now, batches.analysed(tx, self._context.platforms, large=self._large)
        by_chat: dict[int, list[Batch]] = {}
        for batch in analysed:
            if batch.closes_at <= now:
                by_chat.setdefault(batch.chat_id, []).append(batch)
        answered = sum(self._answer(batch.id) for due in sorted(by_chat.values(), key=len) for batch in due[:_A_TURN])
        if answered < sum(map(len, by_chat.values())):
            return 0
        return min((batch.closes_at - now for batch in analysed if batch.closes_at > now), default=None)

    def _answer(self, batch_id: int) -> bool:
        promised = self._ledger.scrubs_promised
        with self._ledger.read() as tx:
            batch = batches.by_id(tx, batch_id)
            if batch is None or batch.stage is not Stage.STORED or batches.count_waiting(tx, batch_id):
                return False
            chat = shops.chat_by_id(tx, batch.chat_id)
            reply, rises = self._compose_safely(tx, chat, batch)
        voice = self._context.voice(chat)
        with self._ledger.write() as tx:
            current = batches.by_id(tx, batch_id)
            if (
                current is None
                or replace(current, told_at=batch.told_at) != batch
                or promised != self._ledger.scrubs_promised
            ):
                return False  # more of its burst has come, or it was undone or edited
            batches.save(tx, replace(current, stage=Stage.ANSWERED))
            chat = shops.chat_by_id(tx, batch.chat_id)  # it may have moved
            outbox.post(tx, chat.destination(batch.message_id, batch.thread), reply)
            alert_unsafe(tx, voice, Selection(chat.shop.id, batch_id=batch_id), told=chat)
            for rise in rises:
                alert_rise(tx, voice, chat.shop.id, rise)
        if not self._large:
            self._context.metrics.latency.observe(tx.now - batch.opened_at)
        return True

    def _compose_safely(self, tx: Tx, chat: Chat, batch: Batch) -> tuple[Reply, list[Rise]]:
        try:
            return self._compose(tx, chat, batch)
        except LedgerBusy:
            raise
        except Exception:
            log.exception("A batch's answer could not be worded")
            return Reply(self._context.voice(chat).say("batch.stored_only")), []

    def _compose(self, tx: Tx, chat: Chat, batch: Batch) -> tuple[Reply, list[Rise]]:
        voice, selection = self._context.voice(chat), Selection(chat.shop.id, batch_id=batch.id)
        today, findings = voice.local(tx.now).date(), find(tx, selection)
        listed = list(reviews.in_order(tx, selection)) if findings.tally.total <= MOST_LISTED else []
        reply = batch_reply(voice, Outcome(batch.notes, entries.counts(tx, batch.id), findings, listed), today)
        if batch.size > LIVE_SIZE:
            repeat = voice.say("workbook.repeat")
            rows = ((review, repeat if is_repeat else "") for review, is_repeat in reviews.as_entered(tx, batch.id))
            book = workbook(voice, rows, today)
            fits = len(book.content) <= self._context.platforms[chat.address.platform].abilities.file_limit
            text = lines(reply.text, voice.say("batch.workbook" if fits else "export.too_big"))
            reply = replace(reply, text=text, documents=(book,) if fits else ())
        return reply, look_for_rises(tx, chat.shop.id, findings.tally.complaints.keys())
