"""Messages between their announcement and the inbox.

A gateway announces a message once, so the backlog outlives the connection. Each chat has a lane of its own, and a
message leaves its lane only when the inbox has it.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from bot.adapters.contract import Inbox, Incoming, Unavailable
from bot.adapters.wechaty.wire import Message

T = TypeVar("T")

log = logging.getLogger(__name__)


class Backlog:
    def __init__(
        self,
        fetch: Callable[[str], Awaitable[Message | None]],
        translate: Callable[[Message], Awaitable[Incoming | None]],
    ) -> None:
        """Both return None for a message to pass over, and raise Unavailable only when the connection is lost."""
        self._fetch, self._translate = fetch, translate
        self._announced: deque[str] = deque()
        self._lanes: dict[str, deque[Message]] = {}
        self._news = asyncio.Event()
        self._finishing = False

    def announce(self, message_id: str) -> None:
        self._announced.append(message_id)
        self._news.set()

    def start(self, inbox: Inbox) -> asyncio.Task[None]:
        self._finishing = False
        return asyncio.create_task(self._deliver(inbox))

    def finish(self) -> None:
        """Lets the task end as soon as it has delivered all that it can."""
        self._finishing = True
        self._news.set()

    async def _deliver(self, inbox: Inbox) -> None:
        async with asyncio.TaskGroup() as lanes:
            for chat_id in self._lanes:
                lanes.create_task(self._empty_lane(chat_id, inbox))
            with suppress(Unavailable):
                while await self._more():
                    message = await _unless_unreadable(self._announced[0], self._fetch(self._announced[0]))
                    self._announced.popleft()
                    if message is None:
                        continue
                    if message.chat_id not in self._lanes:
                        self._lanes[message.chat_id] = deque()
                        lanes.create_task(self._empty_lane(message.chat_id, inbox))
                    self._lanes[message.chat_id].append(message)

    async def _more(self) -> bool:
        while not (self._announced or self._finishing):
            self._news.clear()
            await self._news.wait()
        return bool(self._announced)

    async def _empty_lane(self, chat_id: str, inbox: Inbox) -> None:
        lane = self._lanes[chat_id]
        while lane:
            try:
                incoming = await _unless_unreadable(lane[0].id, self._translate(lane[0]))
            except Unavailable:
                return
            if incoming:
                await inbox.receive(incoming)
            lane.popleft()
        del self._lanes[chat_id]


async def _unless_unreadable(message_id: str, reading: Awaitable[T]) -> T | None:
    try:
        return await reading
    except Unavailable:
        raise
    except Exception as error:  # anybody can write to the account, and nobody may stop the bot that way
        log.error("Passed over WeChat message %s after a %s", message_id, type(error).__name__)
        return None
