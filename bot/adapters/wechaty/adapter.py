"""Connect, listen, send and disconnect."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path

from bot.adapters.contract import Abilities, Forbidden, Inbox, Incoming, Outgoing, Rate, Rejected, Unavailable
from bot.adapters.wechaty.backlog import Backlog
from bot.adapters.wechaty.events import Events
from bot.adapters.wechaty.gateway import Gateway, Refused
from bot.adapters.wechaty.messages import Translator
from bot.adapters.wechaty.people import People
from bot.adapters.wechaty.refusals import Refusals
from bot.adapters.wechaty.wire import PLATFORM, Message, Patience

log = logging.getLogger(__name__)

FETCH_TRIES = 3

# WeChat publishes no limits for personal accounts, and bans those that act like machines. So: a person's pace.
ABILITIES = Abilities(
    text_limit=2000,
    private_rates=(Rate(1, 1), Rate(20, 60)),
    group_rates=(Rate(1, 2), Rate(10, 60)),
    overall_rates=(Rate(1, 1), Rate(30, 60), Rate(600, 3600)),
    files_in_groups=True,
    personal_account=True,
)


class WechatyAdapter:
    platform = PLATFORM
    abilities = ABILITIES
    sees_group_forwards = True

    def __init__(
        self, endpoint: str, token: str, *, tls: bool, ca: Path | None, patience: Patience | None = None
    ) -> None:
        self._patience = patience or Patience()
        self._gateway = Gateway(endpoint, token, tls, ca, self._patience)
        self._translator = Translator(self._gateway, People(self._gateway, self._check_connection))
        self._backlog = Backlog(self._fetch, self._translate)
        self._refusals = Refusals(self._patience.refusal)
        self._events: Events | None = None

    async def connect(self) -> None:
        await self.disconnect()
        self._gateway.open()
        self._events = Events(self._gateway, self._backlog.announce, self._patience)
        await self._events.log_in()

    async def listen(self, inbox: Inbox) -> None:
        loss = asyncio.create_task(self._connection.lost())
        delivery = self._backlog.start(inbox)
        try:
            await asyncio.wait((loss, delivery), return_when=asyncio.FIRST_COMPLETED)
        finally:
            loss.cancel()
            # What is announced exists nowhere else, so even when cancelled we hand over what we can.
            self._backlog.finish()
            with suppress(TimeoutError):
                await asyncio.wait_for(delivery, self._patience.parting)
        raise await self._connection.lost()

    async def send(self, message: Outgoing) -> None:
        self._connection.raise_if_lost()
        try:
            if message.document:
                await self._gateway.send_file(message.chat.id, message.document)
            else:
                await self._gateway.send_text(message.chat.id, message.text)
        except Refused:
            if message.in_group and await self._removed_from(message.chat.id):
                raise Forbidden("the WeChat account is no longer in the group") from None
            if self._refusals.is_hopeless(message):
                raise Rejected("the Wechaty puppet keeps refusing this message") from None
            raise
        self._refusals.forget(message.chat)

    async def disconnect(self) -> None:
        # We never ask the gateway to stop: its puppet would drop the login.
        events, self._events = self._events, None
        try:
            if events:
                await events.close()
        finally:
            self._gateway.close()

    @property
    def _connection(self) -> Events:
        if self._events is None or not self._events.account_id:
            raise Unavailable("not logged in to WeChat")
        return self._events

    async def _check_connection(self) -> None:
        await self._connection.check()

    async def _fetch(self, message_id: str) -> Message | None:
        for _ in range(FETCH_TRIES):
            with suppress(Unavailable):
                return await self._gateway.message(message_id)
            await self._check_connection()
            await asyncio.sleep(self._patience.between_tries)
        log.error("The Wechaty gateway announced message %s, but cannot deliver it", message_id)
        return None

    async def _translate(self, message: Message) -> Incoming | None:
        return await self._translator.incoming(message, self._connection.account_id)

    async def _removed_from(self, room_id: str) -> bool:
        try:
            members = (await self._gateway.room(room_id)).member_ids
        except Refused:
            return False
        return bool(members) and self._connection.account_id not in members
