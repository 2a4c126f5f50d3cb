"""Deliveries in progress, for platforms that bring a message again until they are told that it arrived."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Hashable


class Lanes:
    """Runs steps in order within a lane, such as a chat, and at once in different lanes.

    So a slow download holds up only its own chat.
    """

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._last: dict[Hashable, asyncio.Task[None]] = {}

    def start(
        self, lanes: Collection[Hashable], step: Callable[[], Awaitable[None]], after: Collection[Hashable] = ()
    ) -> asyncio.Task[None]:
        """Adds a step to these lanes. It also waits for what is in the lanes `after`, but does not hold those up."""
        earlier = [self._last[lane] for lane in (*lanes, *after) if lane in self._last]

        async def run() -> None:
            for predecessor in earlier:
                await predecessor
            await step()

        def forget(task: asyncio.Task[None]) -> None:
            self._tasks.remove(task)
            for lane in lanes:
                if self._last.get(lane) is task:
                    del self._last[lane]

        task = asyncio.create_task(run())
        task.add_done_callback(forget)
        self._tasks.add(task)
        self._last.update(dict.fromkeys(lanes, task))
        return task

    async def cancel(self) -> None:
        """Cancels every step, and waits until each has ended."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
