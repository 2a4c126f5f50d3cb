"""Messages on their way to the inbox, for platforms that never send one again. They outlive their connection."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress

from bot.adapters.contract import Inbox, Unavailable

log = logging.getLogger(__name__)

Step = Callable[[Inbox], Awaitable[None]]


class Backlog:
    """Takes steps in order within a lane, such as a chat, and at once in different lanes.

    A step that raises Unavailable, or is cut short, stays at the head of its lane until the next `deliver_to`.
    """

    def __init__(self) -> None:
        self._inbox: Inbox | None = None
        self._lanes: dict[Hashable, deque[Step]] = {}
        self._workers: dict[Hashable, asyncio.Task[None]] = {}

    def add(self, lane: Hashable, step: Step) -> None:
        self._lanes.setdefault(lane, deque()).append(step)
        self._dispatch(lane)

    def deliver_to(self, inbox: Inbox) -> None:
        self._inbox = inbox
        for lane in self._lanes:
            self._dispatch(lane)

    async def pause(self, seconds: float) -> None:
        """Stops delivering, after handing over what it can within these seconds."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while self._workers:  # a step may add to another lane
                        await asyncio.wait(self._workers.values())
        finally:
            self._inbox = None
            workers, self._workers = self._workers.values(), {}
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)

    def _dispatch(self, lane: Hashable) -> None:
        if self._inbox is not None and lane not in self._workers:
            self._workers[lane] = asyncio.create_task(self._drain(lane, self._inbox))

    async def _drain(self, lane: Hashable, inbox: Inbox) -> None:
        steps = self._lanes[lane]
        while steps:
            try:
                await steps[0](inbox)
            except Unavailable:
                break
            except Exception as error:  # anybody can write to the bot, and nobody may silence a chat that way
                log.error("Passed over a message after a %s", type(error).__name__)
            steps.popleft()
        if not steps:
            del self._lanes[lane]
        self._workers.pop(lane, None)
