"""The long poll. The library's own confirms updates before they are handled, and so loses them in a crash."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from bot.adapters.contract import Address, Inbox, Unavailable
from bot.adapters.telegram.client import Client
from bot.adapters.telegram.events import Event, EventReader, Migration
from bot.adapters.telegram.failures import REFUSALS

# While one chat's update is slow to commit, a poll returns it again at once. Then we look for others' this often.
LOOK_AGAIN_SECONDS = 0.6
ANSWER_SECONDS = 3


class Poller:
    """Delivers in order within a chat and at once across chats, and confirms only what has been delivered."""

    def __init__(self, client: Client, reader: EventReader, inbox: Inbox) -> None:
        self._client = client
        self._reader = reader
        self._inbox = inbox
        self._unconfirmed: dict[int, asyncio.Task[None]] = {}  # by update id, oldest first
        self._latest: dict[Address, asyncio.Task[None]] = {}

    async def run(self) -> NoReturn:
        try:
            while True:
                updates = await self._client.updates(self._next_offset())
                new = [update for update in updates if update["update_id"] not in self._unconfirmed]
                for update_id, event in self._reader.read(new).items():
                    self._unconfirmed[update_id] = self._start(event)
                if self._unconfirmed:
                    await asyncio.wait(self._unconfirmed.values(), timeout=LOOK_AGAIN_SECONDS)
        finally:
            for delivery in self._unconfirmed.values():
                delivery.cancel()  # Telegram will bring it again
            await asyncio.gather(*self._unconfirmed.values(), return_exceptions=True)

    def _next_offset(self) -> int | None:
        """None where there is nothing new to confirm: after a quiet week, ids start anew below any old offset."""
        offset = None
        for update_id, delivery in list(self._unconfirmed.items()):
            if not delivery.done():
                break
            delivery.result()
            del self._unconfirmed[update_id]
            offset = update_id + 1
        pending = set(self._unconfirmed.values())
        self._latest = {chat: delivery for chat, delivery in self._latest.items() if delivery in pending}
        return offset

    def _start(self, event: Event | None) -> asyncio.Task[None]:
        chats = event.chats if event else ()
        earlier = [self._latest[chat] for chat in chats if chat in self._latest]
        delivery = asyncio.create_task(self._deliver(event, earlier))
        self._latest.update(dict.fromkeys(chats, delivery))
        return delivery

    async def _deliver(self, event: Event | None, earlier: list[asyncio.Task[None]]) -> None:
        for delivery in earlier:
            await delivery
        if isinstance(event, Migration):
            await self._inbox.moved(event.old, event.new)
        elif event:
            await self._inbox.receive(event.message)
            if event.query_id:
                await self._stop_spinner(event.query_id)

    async def _stop_spinner(self, query_id: str) -> None:
        with suppress(Unavailable, *REFUSALS):  # a press that waited for us is too old to answer
            await self._client.call(lambda bot: bot.answer_callback_query(query_id), ANSWER_SECONDS)
