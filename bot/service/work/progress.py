"""Tells a sender that long work is under way."""

from dataclasses import replace

from bot.chat.replies.voice import Voice
from bot.domain.batches import LIVE_SIZE, Batch, Stage
from bot.domain.replies import Reply, Urgency
from bot.ledger import batches, outbox, shops
from bot.ledger.database import Tx
from bot.service.context import Context

_FIRST_NOTICE_SECONDS = {"large": 4.0, "unread": 15.0, "small": 30.0}
_MIN_GAP_SECONDS = 30.0


def report_progress(context: Context) -> None:
    with context.ledger.read() as tx:
        open_ones = [
            b for stage in (Stage.UNREAD, Stage.STORED) for b in batches.unanswered(tx, context.platforms, stage)
        ]
        reassured = {batch.chat_id for batch in open_ones if batch.told_at}
        due = [batch for batch in open_ones if _is_due(batch, tx.now)]
    if not due:
        return
    with context.ledger.write() as tx:
        for batch in filter(None, (batches.by_id(tx, earlier.id) for earlier in due)):
            if batch.stage not in (Stage.UNREAD, Stage.STORED):
                continue
            batches.save(tx, replace(batch, told_at=tx.now))
            if batch.size > LIVE_SIZE or batch.chat_id not in reassured:  # a hundred that wait get one notice
                reassured.add(batch.chat_id)
                chat = shops.chat_by_id(tx, batch.chat_id)
                notice = _notice(tx, context.voice(chat), batch)
                outbox.post(
                    tx, chat.destination(batch.message_id, batch.thread), Reply(notice, urgency=Urgency.PROGRESS)
                )


def _is_due(batch: Batch, now: float) -> bool:
    """Whether a notice is due. The gaps between them grow, so an hour's work makes only a handful."""
    kind = "unread" if batch.stage is Stage.UNREAD else "large" if batch.size > LIVE_SIZE else "small"
    if batch.told_at is None:
        return now > batch.closes_at + _FIRST_NOTICE_SECONDS[kind]
    return kind == "large" and now > batch.told_at + max(_MIN_GAP_SECONDS, 2 * (batch.told_at - batch.opened_at))


def _notice(tx: Tx, voice: Voice, batch: Batch) -> str:
    if batch.stage is Stage.UNREAD:
        return voice.say("batch.reading")
    waiting = batches.count_waiting(tx, batch.id)
    if not waiting:
        return ""
    if batch.size > LIVE_SIZE:
        return voice.say("batch.progress", done=batch.size - waiting, total=batch.size)
    return voice.say("batch.queued")
