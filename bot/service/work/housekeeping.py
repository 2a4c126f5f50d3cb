"""Deletes what has outlived its time, and makes what was deleted unreadable."""

import time
from dataclasses import replace

from bot.domain.batches import Failure, Stage
from bot.domain.unreadable import Cause
from bot.ledger import batches, forgetting, outbox
from bot.service.context import Context

_HOUR, _DAY = 3_600, 86_400
_REST_FACTOR = 20


class Housekeeper:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._ledger = context.ledger
        self._tidied_at = self._scrubbed_at = self._rested_at = 0.0
        self._owes_scrub = False
        self._rewritten_for: list[int] | None = None  # the replies that now wait only for the log to be emptied

    def step(self) -> None:
        now = self._ledger.clock()
        if now - self._tidied_at >= _HOUR:
            self._expire()
            self._tidied_at = now
        self._context.attachments.sweep()
        if self._rewritten_for is None and time.monotonic() >= self._rested_at:
            self._rewrite(now)
        if self._rewritten_for is not None and self._ledger.empty_log():
            with self._ledger.write() as tx:
                outbox.release(tx, self._rewritten_for)
            self._rewritten_for = None

    def _rewrite(self, now: float) -> None:
        """Rewrites the ledger if deleted text is to be scrubbed from it.

        That holds up every shop, so several /forget share one rewrite, and expired reviews get one a day.
        """
        with self._ledger.read() as tx:
            promised = outbox.awaiting_scrub(tx)
        if promised or (self._owes_scrub and now - self._scrubbed_at >= _DAY):
            began = time.monotonic()
            self._ledger.rewrite()
            self._rested_at = time.monotonic() + _REST_FACTOR * (time.monotonic() - began)
            self._owes_scrub, self._scrubbed_at, self._rewritten_for = False, now, promised

    def _expire(self) -> None:
        with self._ledger.write() as tx:
            self._owes_scrub |= forgetting.forget_expired(tx) > 0
            for batch in batches.holding_uploads(tx, opened_before=tx.now - _DAY + _HOUR):
                stage = Stage.ANSWERED if batch.stage is Stage.ASKING else Stage.STORED
                batches.save(tx, replace(batch, stage=stage, failure=Failure(Cause.NOT_READ)))
                batches.drop_uploads(tx, batch.id)
