"""Messages on their way to the inbox. WeCom never sends one again, so they outlive the connection that brought them."""

import asyncio
import logging
from collections import deque

from bot.adapters.contract import Address, Inbox, Incoming

log = logging.getLogger(__name__)


class Backlog:
    """Delivers in order within a chat, and at once for different chats."""

    def __init__(self) -> None:
        self._inbox: Inbox | None = None
        self._waiting: dict[Address, deque[Incoming]] = {}
        self._couriers: dict[Address, asyncio.Task[None]] = {}

    def add(self, message: Incoming) -> None:
        self._waiting.setdefault(message.chat, deque()).append(message)
        self._dispatch(message.chat)

    def deliver_to(self, inbox: Inbox) -> None:
        self._inbox = inbox
        for chat in self._waiting:
            self._dispatch(chat)

    async def drain(self, seconds: float) -> None:
        if self._couriers:
            await asyncio.wait(self._couriers.values(), timeout=seconds)

    async def pause(self) -> None:
        """Keeps whatever is undelivered for the next `deliver_to`."""
        self._inbox = None
        couriers, self._couriers = self._couriers.values(), {}
        for courier in couriers:
            courier.cancel()
        await asyncio.gather(*couriers, return_exceptions=True)

    def _dispatch(self, chat: Address) -> None:
        if self._inbox is not None and chat not in self._couriers:
            self._couriers[chat] = asyncio.create_task(self._deliver(chat, self._inbox))

    async def _deliver(self, chat: Address, inbox: Inbox) -> None:
        waiting = self._waiting[chat]
        while waiting:
            try:
                await inbox.receive(waiting[0])
            except Exception as error:  # a fault of ours must not silence the chat for good
                log.error("A WeCom message could not be taken in (%s)", type(error).__name__)
            waiting.popleft()
        del self._waiting[chat]
        self._couriers.pop(chat, None)
