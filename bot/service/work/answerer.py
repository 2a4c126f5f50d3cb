"""Answers each batch once all its reviews are judged, and raises the alerts that it calls for."""

import logging
from collections import defaultdict
from dataclasses import replace
from functools import partial

from bot.actions.alerts import alert_rise, alert_unsafe, alert_withheld, look_for_rises
from bot.actions.exporting import export_details
from bot.actions.summarising import batch_result, batch_selection
from bot.chat.replies.batch import batch_reply
from bot.chat.replies.voice import lines
from bot.chat.workbook import workbook
from bot.domain.batches import LIVE_SIZE, Batch, Outcome, Stage
from bot.domain.notices import Rise
from bot.domain.replies import Reply
from bot.domain.scope import Selection
from bot.domain.shops import Actor, Chat
from bot.ledger import batches, members, outbox, reviews, shops
from bot.ledger.database import LedgerBusy, Tx
from bot.service.context import Context
from bot.service.work.loop import Pending

log = logging.getLogger(__name__)


class Answerer:
    """Answers either the small batches, which somebody waits for, or the large ones, which get a workbook."""

    def __init__(self, context: Context, *, large: bool) -> None:
        self._context = context
        self._ledger = context.ledger
        self._large = large

    def pending(self) -> Pending:
        with self._ledger.read() as tx:
            now, analysed = tx.now, batches.analysed(tx, self._context.platforms, large=self._large)
        by_shop: defaultdict[int, list[int]] = defaultdict(list)
        for batch in analysed:
            if batch.closes_at <= now:
                by_shop[batch.shop_id].append(batch.id)
        closing = min((batch.closes_at - now for batch in analysed if batch.closes_at > now), default=None)
        return {shop_id: partial(self._answer_all, due) for shop_id, due in by_shop.items()}, closing

    def _answer_all(self, batch_ids: list[int]) -> None:
        for batch_id in batch_ids:
            self._answer(batch_id)

    def _answer(self, batch_id: int) -> None:
        promised = self._ledger.scrubs_promised
        with self._ledger.read() as tx:
            batch = batches.by_id(tx, batch_id)
            if (
                batch is None
                or batch.stage is not Stage.STORED
                or batch.closes_at > tx.now
                or batches.count_waiting(tx, batch_id)
            ):
                return
            chat = shops.chat_by_id(tx, batch.chat_id)
            reply, rises = self._compose_safely(tx, chat, batch)
        with self._ledger.write() as tx:
            current = batches.by_id(tx, batch_id)
            if (
                current is None
                or replace(current, told_at=batch.told_at) != batch
                or promised != self._ledger.scrubs_promised
            ):
                return  # more of its burst has come, or it was undone or edited
            batches.save(tx, replace(current, stage=Stage.ANSWERED))
            chat = shops.chat_by_id(tx, batch.chat_id)  # it may have moved
            outbox.post(tx, chat.destination(batch.message_id, batch.thread), reply)
            alert_unsafe(tx, Selection(chat.shop.id, batch_id=batch_id), told=chat)
            alert_withheld(tx, batch)
            for rise in rises:
                alert_rise(tx, chat.shop.id, rise)
        if not self._large:
            self._context.metrics.latency.observe(tx.now - batch.opened_at)

    def _compose_safely(self, tx: Tx, chat: Chat, batch: Batch) -> tuple[Reply, list[Rise]]:
        try:
            return self._compose(tx, chat, batch)
        except LedgerBusy:
            raise
        except Exception:
            log.exception("A batch's answer could not be worded")
            return Reply(self._context.voice(chat).say("batch.stored_only")), []

    def _compose(self, tx: Tx, chat: Chat, batch: Batch) -> tuple[Reply, list[Rise]]:
        voice, actor = self._context.voice(chat), Actor(members.by_id(tx, batch.person_id), chat)
        today, result = voice.local(tx.now).date(), batch_result(tx, actor, batch)
        reply, findings = batch_reply(voice, result, today), result.findings
        if batch.size > LIVE_SIZE and findings.tally.total:
            notes = {Outcome.REPEAT: voice.say("workbook.repeat")}
            entered = reviews.as_entered(tx, batch_selection(actor, batch))
            rows = ((review, notes.get(outcome, "")) for review, outcome in entered)
            book = workbook(voice, rows, export_details(tx, actor, batch_selection(actor, batch)), today)
            fits = len(book.content) <= self._context.platforms[chat.address.platform].abilities.file_limit
            text = lines(reply.text, voice.say("batch.workbook" if fits else "export.too_big"))
            reply = replace(reply, text=text, documents=(book,) if fits else ())
        return reply, look_for_rises(tx, chat.shop.id, findings.tally.complaints.keys(), voice.zone)
