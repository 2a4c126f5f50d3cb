"""The long poll. The library's own confirms updates before they are handled, and so loses them in a crash."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NoReturn

from bot.adapters.contract import Inbox, Unavailable
from bot.adapters.lanes import Lanes
from bot.adapters.telegram.client import Client, RawUpdate
from bot.adapters.telegram.events import Departure, Event, EventReader, Migration, is_in_album
from bot.adapters.telegram.failures import REFUSALS
from bot.domain.messages import Address, Incoming

# While one chat's update is slow to commit, a poll returns it again at once. Then we look for others' this often.
# Within half a second of a poll with the same offset, Telegram would answer with a single update.
LOOK_AGAIN_SECONDS = 0.6
ANSWER_SECONDS = 3


class Poller:
    """Delivers in order within a chat and at once across chats, and confirms only what has been delivered."""

    def __init__(self, client: Client, reader: EventReader, inbox: Inbox, moves: dict[Address, Address]) -> None:
        self._client = client
        self._reader = reader
        self._inbox = inbox
        self._moves = moves
        self._unconfirmed: dict[int, asyncio.Task[None]] = {}  # by update id, oldest first
        self._lanes = Lanes()

    async def run(self) -> NoReturn:
        try:
            while True:
                new = await self._new_updates()
                if any(map(is_in_album, new)):  # its first part ends the poll, and its caption may be on the last
                    await asyncio.sleep(LOOK_AGAIN_SECONDS)
                    new = await self._new_updates()
                for update_id, event in self._reader.read(new).items():
                    chats = event.chats if event else ()
                    self._unconfirmed[update_id] = self._lanes.start(chats, partial(self._deliver, event))
                if self._unconfirmed:
                    await asyncio.wait(self._unconfirmed.values(), timeout=LOOK_AGAIN_SECONDS)
        finally:
            await self._lanes.cancel()  # Telegram will bring their updates again

    async def _new_updates(self) -> list[RawUpdate]:
        updates = await self._client.updates(self._next_offset())
        return [update for update in updates if update["update_id"] not in self._unconfirmed]

    def _next_offset(self) -> int | None:
        """Returns the offset that confirms what was delivered, or None: after a quiet week, ids start anew."""
        offset = None
        for update_id, delivery in list(self._unconfirmed.items()):
            if not delivery.done():
                break
            delivery.result()
            del self._unconfirmed[update_id]
            offset = update_id + 1
        return offset

    async def _deliver(self, event: Event | None) -> None:
        if isinstance(event, Migration):
            self._moves[event.old] = event.new
            await self._inbox.moved(event.old, event.new)
        elif isinstance(event, Departure):
            await self._inbox.left(self._moves.get(event.chat, event.chat), event.person_id)
        elif event:
            await self._receive(event.message)
            if event.query_id:
                await self._stop_spinner(event.query_id)

    async def _receive(self, message: Incoming) -> None:
        """Delivers a message, and again under the chat's new id if a reply has meanwhile found that it moved."""
        if message.chat not in self._moves:
            await self._inbox.receive(message)
        if new := self._moves.get(message.chat):
            await self._inbox.moved(message.chat, new)
            await self._inbox.receive(replace(message, chat=new))

    async def _stop_spinner(self, query_id: str) -> None:
        with suppress(Unavailable, *REFUSALS):  # a press that waited for us is too old to answer
            await self._client.call(lambda bot: bot.answer_callback_query(query_id), ANSWER_SECONDS)
