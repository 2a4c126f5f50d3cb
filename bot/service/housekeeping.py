"""Deletes what has outlived its time, and makes what was deleted unreadable."""

from dataclasses import replace

from bot.intake.reading import Cause
from bot.ledger import batches, outbox, reviews
from bot.ledger.batches import Stage
from bot.service.context import Context

_HOUR, _DAY = 3_600, 86_400


class Housekeeper:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._ledger = context.ledger
        self._tidied_at = self._scrubbed_at = 0.0
        self._owes_scrub = False

    def step(self) -> None:
        now = self._ledger.clock()
        if now - self._tidied_at >= _HOUR:
            self._expire()
            self._tidied_at = now
        self._context.attachments.sweep()
        with self._ledger.read() as tx:
            promised = outbox.awaiting_scrub(tx)
        # A scrub rewrites the whole ledger, so reviews that merely expired share one a day.
        if (promised or (self._owes_scrub and now - self._scrubbed_at >= _DAY)) and self._ledger.scrub():
            self._owes_scrub, self._scrubbed_at = False, now
            with self._ledger.write() as tx:
                outbox.release(tx, promised)

    def _expire(self) -> None:
        with self._ledger.write() as tx:
            self._owes_scrub |= reviews.forget_expired(tx) > 0
            for batch in batches.holding_uploads(tx, opened_before=tx.now - _DAY + _HOUR):
                batches.drop_uploads(tx, batch.id)
                stage = Stage.ANSWERED if batch.stage is Stage.ASKING else Stage.STORED
                batches.save(tx, replace(batch, stage=stage, notes=replace(batch.notes, unreadable=Cause.NOT_READ)))
