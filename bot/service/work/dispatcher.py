"""Leases jobs to the runner, shop by shop in turn, and stores what comes back."""

import logging
import math
from bisect import bisect_right
from collections import deque

from bot.actions.analysing import record_analyses
from bot.domain.unreadable import Cause
from bot.ledger import jobs
from bot.ledger.database import LedgerBusy, Tx
from bot.ledger.jobs import Lease
from bot.service.context import Context
from models.results import Decider
from workers.runner import Analysed, Failed, Interrupted, Queue, Report, Runner, Scanned, Task, Working

log = logging.getLogger(__name__)

# A live review waits for the task in hand, so tasks are short. A second one is queued so that no worker idles.
_TASK_SECONDS = 0.4
_IN_FLIGHT = {Queue.LIVE: 2, Queue.OCR: 1, Queue.BULK: 2}  # for each worker
_TASK_CHARACTERS = range(100, 100_000)
_SMOOTHING = 0.3
_UNSERVED_SECONDS = 5  # after a start or an outage, workers take a moment to be heard from


class Dispatcher:
    def __init__(self, context: Context, runner: Runner) -> None:
        self._context = context
        self._ledger = context.ledger
        self._runner = runner
        self._characters_a_second = 500.0
        self._last_served = dict.fromkeys(Queue, 0)
        self._sent: dict[str, int] = {}  # the characters in each lease that this process awaits
        self._unstored: deque[Report] = deque()
        self._queues = tuple(Queue)
        self._unserved_since: dict[Queue, float] = {}

    @property
    def busy(self) -> bool:
        return bool(self._sent)

    def wind_down(self) -> None:
        """Leases only live work from now on."""
        self._queues = (Queue.LIVE,)

    def step(self) -> None:
        for _ in range(len(self._unstored)):
            self.store_report(self._unstored.popleft())
        if self._unstored:
            return
        with self._ledger.read() as tx:
            expired, in_flight = jobs.expired(tx), jobs.in_flight(tx)
            waiting = {queue: jobs.shops_waiting(tx, queue) for queue in self._queues}
        for name in self._sent.copy().keys() - in_flight:  # finished, released or undone
            self._sent.pop(name, None)
        if expired:
            with self._ledger.write() as tx:
                for name in jobs.expired(tx):
                    jobs.release(tx, name)
            return
        for queue, shops in waiting.items():
            workers = self._runner.workers(queue)
            self._warn_if_unserved(queue, is_unserved=bool(shops) and not workers)
            room = _IN_FLIGHT[queue] * workers - list(in_flight.values()).count(queue)
            for lease in self._lease(queue, shops, room) if shops and room > 0 else ():
                self._submit(queue, lease)

    def store_report(self, report: Report) -> None:
        """Stores a worker's report, and keeps it while the disk is full.

        If it were dropped, its lease would run out and count against its reviews.
        """
        characters = self._sent.get(report.lease, 0)
        try:
            with self._ledger.write() as tx:
                self._store(tx, report)
            if isinstance(report, Analysed):
                self._measure(report, characters)
        except LedgerBusy:
            if not isinstance(report, Working):
                self._unstored.append(report)
        except Exception:
            log.exception("A worker's report could not be stored")

    def _warn_if_unserved(self, queue: Queue, *, is_unserved: bool) -> None:
        now = self._ledger.clock()
        if not is_unserved:
            self._unserved_since.pop(queue, None)
        elif now - self._unserved_since.setdefault(queue, now) > _UNSERVED_SECONDS:
            log.warning("No worker serves %s, and work waits. Start `tingke worker` with this TINGKE_REDIS_URL.", queue)
            self._unserved_since[queue] = math.inf  # said once

    def _lease(self, queue: Queue, waiting: list[int], tasks: int) -> list[Lease]:
        size = min(max(int(self._characters_a_second * _TASK_SECONDS), _TASK_CHARACTERS.start), _TASK_CHARACTERS.stop)
        leases: list[Lease] = []
        with self._ledger.write() as tx:
            while waiting and len(leases) < tasks:
                turn = bisect_right(waiting, self._last_served[queue]) % len(waiting)
                shop_id = self._last_served[queue] = waiting[turn]
                if lease := jobs.lease(tx, queue, shop_id, size):
                    leases.append(lease)
                else:
                    waiting.remove(shop_id)
        return leases

    def _submit(self, queue: Queue, lease: Lease) -> None:
        self._sent[lease.id] = sum(map(len, lease.inputs))
        if queue is not Queue.OCR:
            self._runner.submit(Task(lease.id, queue, lease.jobs, texts=lease.inputs))
        elif picture := self._context.attachments.content(lease.inputs[0]):
            self._runner.submit(Task(lease.id, queue, lease.jobs, picture=picture))
        else:
            self.store_report(Scanned(lease.id, lease.jobs[0]))

    def _store(self, tx: Tx, report: Report) -> None:
        match report:
            case Working():
                jobs.renew(tx, report.lease)
            case Failed():
                log.warning("A task failed with %s; its reviews are tried again in smaller ones.", report.reason)
                jobs.release(tx, report.lease)
            case Interrupted():
                jobs.release(tx, report.lease, blameless=True)
            case Scanned() if key := jobs.picture_key(tx, report.job):
                if report.page:
                    self._context.attachments.keep_page(tx, key, report.page)
                jobs.finish_picture(tx, report.job, report.fault and Cause.of(report.fault))
            case Analysed():
                record_analyses(tx, dict(zip(report.jobs, report.analyses, strict=True)))

    def _measure(self, report: Analysed, characters: int) -> None:
        """Counts the results, and updates the workers' speed, by which tasks are sized."""
        metrics = self._context.metrics
        metrics.analysed.inc(len(report.jobs))
        metrics.cache_hits.inc(report.cached)
        metrics.by_dictionary.inc(sum(analysis.decided_by is Decider.DICTIONARY for analysis in report.analyses))
        # Cached texts cost nothing, and a lone review leaves cores idle: neither shows the workers' pace.
        computed = characters * (1 - report.cached / len(report.jobs))
        is_representative = (
            len(report.jobs) - report.cached > 1 or computed >= self._characters_a_second * _TASK_SECONDS / 4
        )
        if computed and is_representative and report.seconds > 0:
            self._characters_a_second += _SMOOTHING * (computed / report.seconds - self._characters_a_second)
