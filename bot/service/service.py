"""The whole bot: its platforms on the event loop, and a thread for each kind of work that the ledger holds."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.adapters.contract import Adapter, Misconfigured
from bot.chat.replies.voice import Voice
from bot.domain.batches import Kind
from bot.ledger.attachments import Attachments
from bot.ledger.database import Ledger, Work
from bot.service.connection import Connection
from bot.service.context import Context
from bot.service.metrics import Metrics
from bot.service.work.announcer import announce
from bot.service.work.answerer import Answerer
from bot.service.work.dispatcher import Dispatcher
from bot.service.work.housekeeping import Housekeeper
from bot.service.work.loop import Loop, PerShopLoop
from bot.service.work.progress import report_progress
from bot.service.work.reader import Reader
from bot.service.work.rejudging import apply_term_changes, reanalyse
from bot.service.work.reporter import Reporter, request_digests
from workers.runner import Runner

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 8.0
_JOIN_SECONDS = 2.0  # a loop still busy then is cut short, which the ledger survives like any crash


class Service:
    def __init__(
        self, ledger: Ledger, runner: Runner, platforms: Sequence[Adapter], voice: Voice, *, open_access: bool = False
    ) -> None:
        by_name = {platform.name: platform for platform in platforms}
        self.context = context = Context(ledger, Attachments(ledger), Metrics(), by_name, voice, open_access)
        self.runner = runner
        self.connections = [Connection(context, platform) for platform in platforms]
        self._dispatcher = Dispatcher(context, runner)
        self._stopping = asyncio.Event()
        dispatcher = Loop("dispatcher", self._dispatcher.step)
        answerer = PerShopLoop("answerer", Answerer(context, large=False).pending)
        reporter = PerShopLoop("reporter", Reporter(context, heavy=False).pending)
        announcer = Loop("announcer", partial(announce, context))
        self._awaited = (dispatcher, answerer, reporter, announcer)  # somebody is waiting for their work
        self._loops: dict[Work | None, list[Loop]] = {
            Work.JOBS: [dispatcher],
            Work.UPLOADS: [PerShopLoop("reader", Reader(context, kind).pending) for kind in (Kind.FILE, Kind.PICTURES)],
            Work.ANSWERS: [answerer, PerShopLoop("answerer", Answerer(context, large=True).pending)],
            Work.REQUESTS: [reporter, PerShopLoop("reporter", Reporter(context, heavy=True).pending)],
            Work.NOTICES: [announcer],
            Work.SCRUB: [Loop("housekeeper", Housekeeper(context).step)],
            Work.TERM_CHANGES: [Loop("term changes", partial(apply_term_changes, ledger))],
            None: [
                Loop("progress", partial(report_progress, context)),
                Loop("reanalysis", partial(reanalyse, ledger, runner, by_name)),
                Loop("digests", partial(request_digests, context)),
            ],
        }

    def stop(self) -> None:
        self._stopping.set()

    async def run(self) -> None:
        """Serves until it is stopped. Raises Misconfigured once every platform has refused its settings."""
        self.context.ledger.on_work = partial(self._wake, asyncio.get_running_loop())
        self.runner.start(self._dispatcher.store_report)
        for loop in self._every_loop():
            loop.start()
        serving = asyncio.create_task(self._serve_all())
        stopping = asyncio.create_task(self._stopping.wait())
        try:
            await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
            if serving.done():
                return serving.result()
            await self._drain()
        finally:
            for task in (serving, stopping):
                task.cancel()
            await asyncio.wait([serving, stopping])
            await asyncio.to_thread(self._shut_down)

    async def _serve_all(self) -> None:
        left = len(self.connections)

        async def serve(connection: Connection) -> None:
            nonlocal left
            try:
                await connection.run()
            except Misconfigured as failure:
                left -= 1
                if not left:
                    raise
                log.error("%s The other platforms go on.", failure)

        tasks = [asyncio.create_task(serve(connection)) for connection in self.connections]
        try:
            await asyncio.gather(*tasks)
        finally:
            await asyncio.wait(tasks)  # cancelled with us, they have yet to say goodbye

    async def _drain(self) -> None:
        """Answers those who are waiting. Files and all else stay in the ledger for the next start."""
        log.info("Stopping. Those who are waiting are answered first.")
        self._dispatcher.wind_down()
        deadline, idle_checks = time.monotonic() + _DRAIN_SECONDS, 0
        while idle_checks < 3 and time.monotonic() < deadline:
            sending = any(connection.sender.busy for connection in self.connections)
            working = self._dispatcher.busy or any(loop.busy for loop in self._awaited)
            idle_checks = 0 if sending or working else idle_checks + 1  # one alone may fall between two loops
            await asyncio.sleep(0.02)

    def _shut_down(self) -> None:
        for loop in self._every_loop():
            loop.stop()
        deadline = time.monotonic() + _JOIN_SECONDS
        for loop in self._every_loop():
            loop.join(deadline)
        self.runner.close()

    def _wake(self, events: asyncio.AbstractEventLoop, work: Work) -> None:
        for loop in self._loops.get(work, ()):
            loop.wake()
        if work is Work.OUTBOX:
            with suppress(RuntimeError):  # the event loop has closed; the reply leaves after the next start
                for connection in self.connections:
                    events.call_soon_threadsafe(connection.sender.woken.set)

    def _every_loop(self) -> list[Loop]:
        return [loop for loops in self._loops.values() for loop in loops]
