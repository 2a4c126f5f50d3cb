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
        self._couriers: dict[Hashable, asyncio.Task[None]] = {}

    def add(self, lane: Hashable, step: Step) -> None:
        self._lanes.setdefault(lane, deque()).append(step)
        self._dispatch(lane)

    def deliver_to(self, inbox: Inbox) -> None:
        self._inbox = inbox
        for lane in self._lanes:
            self._dispatch(lane)

    async def pause(self, seconds: float) -> None:
        """First hands over what it can in that time."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while self._couriers:  # a step may add to another lane
                        await asyncio.wait(self._couriers.values())
        finally:
            self._inbox = None
            couriers, self._couriers = self._couriers.values(), {}
            for courier in couriers:
                courier.cancel()
            await asyncio.gather(*couriers, return_exceptions=True)

    def _dispatch(self, lane: Hashable) -> None:
        if self._inbox is not None and lane not in self._couriers:
            self._couriers[lane] = asyncio.create_task(self._empty(lane, self._inbox))

    async def _empty(self, lane: Hashable, inbox: Inbox) -> None:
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
        self._couriers.pop(lane, None)
